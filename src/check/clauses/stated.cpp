#include "check/clauses/stated.hpp"

#include <algorithm>

#include "check/clauses/modifies.hpp"
#include "project/syntax.hpp"

namespace assay::check::clauses {
namespace {

using contract::Claim;
using contract::Door;
using contract::Outcome;
using contract::Run;
using contract::Statement;
using lang::Clause;
using lang::FunctionClauses;
using lang::Tag;
using Kind = FunctionClauses::Kind;

std::vector<lang::TypeRef> types_in(const project::Node* definition, std::string_view list) {
    std::vector<lang::TypeRef> types;
    if (const project::Node* parameters = definition ? definition->child(list) : nullptr) {
        for (const project::Node* parameter : parameters->children("parameters")) {
            types.push_back(lang::type_of(*parameter));
        }
    }
    return types;
}

std::vector<lang::TypeRef> types_of(std::span<const project::AbiType> abi) {
    std::vector<lang::TypeRef> types;
    types.reserve(abi.size());
    for (const project::AbiType& type : abi) types.push_back(lang::type_of(type));
    return types;
}

/// The clauses of one comment, on a function that strangers can call.
class Outer {
public:
    Outer(const project::Contract& contract, const FunctionClauses& group)
        : group_(&group),
          has_receive_(contract.has_receive),
          arguments_(group.function ? types_of(group.function->inputs)
                                    : types_in(group.definition, "parameters")),
          results_(group.function ? types_of(group.function->outputs)
                                  : std::vector<lang::TypeRef>{}) {}

    [[nodiscard]] bool concerns(const Door& door) const {
        if (group_->kind == Kind::external) return door.function == group_->function;
        return door.kind ==
               (group_->kind == Kind::constructor ? Door::Kind::deployment : Door::Kind::fallback);
    }

    void state(const Clause& clause, const std::shared_ptr<std::string>& obstacle, Scene& scene,
               Statement& statement) const {
        const Run& run = scene.run;
        const bool is_about_reverts = clause.tag == Tag::ensures_err;
        if (is_about_reverts && run.is_malformed) return;
        const bool is_checked = is_about_reverts ? run.outcome == Outcome::revert : run.succeeds();
        if (!is_checked && !is_about_reverts && clause.tag != Tag::assume) return;

        Frame whole = outer_frame(run.end, run.entry, arguments_, results_);
        whole.obstacle = obstacle;
        Frame on_entry = whole;
        on_entry.now = &run.entry;
        const Term is_chosen = chooses_it(scene, is_about_reverts);
        if (clause.tag == Tag::assume) {
            const Term assumed = holds(scene, on_entry, clause.condition);
            return statement.grants.push_back({0, scene.store.implies(is_chosen, assumed)});
        }
        Statement::Check check{.holds = term::one, .given = {{SIZE_MAX, is_chosen}}};
        if (is_about_reverts) {
            check.given.push_back(
                {SIZE_MAX, has_valid_enums(scene, types_in(group_->definition, "parameters"))});
        }
        const std::vector<const Clause*> required = preconditions(clause);
        for (size_t i = 0; i < required.size(); ++i) {
            check.given.push_back({i, holds(scene, on_entry, required[i]->condition)});
            whole.given = scene.store.both(whole.given, check.given.back().holds);
        }
        // A function that never reverts keeps its `ensures-err`, if it can be called at all.
        if (is_checked) fill(check, clause, scene, whole, on_entry);
        statement.checks.push_back(std::move(check));
    }

    [[nodiscard]] std::vector<const Clause*> preconditions(const Clause& clause) const {
        return clause.tag == Tag::guard ? std::vector<const Clause*>{}
                                        : with_tag(Tag::precondition);
    }

private:
    [[nodiscard]] std::vector<const Clause*> with_tag(Tag tag) const {
        std::vector<const Clause*> found;
        for (const Clause& clause : group_->clauses) {
            if (clause.tag == tag) found.push_back(&clause);
        }
        return found;
    }

    /// That the run is one of this function's, among those of its door.
    Term chooses_it(Scene& scene, bool leaves_out_refused_ether) const {
        term::Store& store = scene.store;
        const Run& run = scene.run;
        Term is_chosen = term::one;
        if (group_->kind == Kind::receive) is_chosen = store.is_zero(run.calldata.size);
        if (group_->kind == Kind::fallback && has_receive_)
            is_chosen = store.truth(run.calldata.size);
        if (leaves_out_refused_ether && group_->kind != Kind::external &&
            group_->definition->text("stateMutability") != "payable") {
            is_chosen = store.both(is_chosen, store.is_zero(run.value));
        }
        return is_chosen;
    }

    void fill(Statement::Check& check, const Clause& clause, Scene& scene, const Frame& whole,
              const Frame& on_entry) const {
        const std::string& name = group_->name;
        if (clause.tag == Tag::modifies) {
            std::vector<const lang::Expr*> locations;
            for (const Clause* each : with_tag(Tag::modifies)) {
                for (const lang::Expr& location : each->locations) locations.push_back(&location);
            }
            check.holds = changes_only(scene, whole, locations);
            check.failure = name + " changes a variable that is not listed";
        } else if (clause.tag == Tag::ensures) {
            check.holds = holds(scene, whole, clause.condition);
            check.failure = name + " returns, and the clause is false";
        } else {
            check.holds = holds(scene, on_entry, clause.condition);
            check.failure = name + (clause.tag == Tag::guard ? " succeeds" : " reverts") +
                            ", though the clause is false on entry";
        }
    }

    const FunctionClauses* group_;
    bool has_receive_;
    std::vector<lang::TypeRef> arguments_;
    std::vector<lang::TypeRef> results_;
};

contract::StateFact fact_of(const Clause& clause, const std::shared_ptr<std::string>& obstacle) {
    return [&clause, obstacle](Scene& scene, const Snapshot& moment) {
        return holds(scene, {&moment, &moment, nullptr, obstacle}, clause.condition);
    };
}

bool names_the_call(const lang::Expr& condition) {
    return std::ranges::any_of(lang::parts_of(condition), [](const lang::Expr* part) {
        return part->kind == lang::Expr::Kind::context && part->context >= lang::Context::sender &&
               part->context <= lang::Context::gas_price;
    });
}

/// It is taken to be true of the state that the constructor leaves, and wherever a call begins.
Stated assumption_of(const Clause& clause) {
    Stated stated = stated_for(clause, "assume");
    const contract::StateFact fact = fact_of(clause, stated.obstacle);
    const bool is_about_state = !names_the_call(clause.condition);
    if (is_about_state) stated.claim.invariant = fact;
    stated.claim.of_run = [fact, is_about_state](Scene& scene, Statement& statement) {
        const Run& run = scene.run;
        if (run.door.kind == Door::Kind::deployment) {
            if (run.succeeds()) statement.grants.push_back({SIZE_MAX, fact(scene, run.end)});
        } else if (!is_about_state && run.door.kind != Door::Kind::wait) {
            statement.grants.push_back({0, fact(scene, run.entry)});
        }
    };
    return stated;
}

}  // namespace

std::string text_of(const Clause& clause) {
    return "@custom:" + std::string(lang::name_of(clause.tag)) + " " + clause.text;
}

void add_grounds(Result& into, const Result& other) {
    const auto add = [](std::vector<std::string>& list, const std::vector<std::string>& more) {
        for (const std::string& item : more) {
            if (!std::ranges::contains(list, item)) list.push_back(item);
        }
    };
    add(into.assumptions, other.assumptions);
    add(into.vouchers, other.vouchers);
    for (const Bound& bound : other.bounds) {
        if (!std::ranges::contains(into.bounds, bound.what, &Bound::what))
            into.bounds.push_back(bound);
    }
}

Stated stated_for(const Clause& clause, std::string name) {
    const std::string text = text_of(clause);
    const auto role = clause.tag == Tag::assume ? Claim::Role::assumption : Claim::Role::goal;
    return {.claim = {.role = role, .text = text, .may_assume_state = true},
            .range = clause.range,
            .name = std::move(name),
            .source = {clause.file, clause.line, text},
            .clause = &clause};
}

std::vector<Stated> outer_claims(const lang::ContractClauses& clauses, bool starts_empty) {
    std::vector<Stated> all;
    all.reserve(clauses.assumptions.size() + clauses.invariants.size());
    for (const Clause& clause : clauses.assumptions) all.push_back(assumption_of(clause));
    for (const Clause& clause : clauses.invariants) {
        Stated& stated = all.emplace_back(stated_for(clause, "invariant"));
        stated.claim.invariant = fact_of(clause, stated.obstacle);
    }
    for (const FunctionClauses& group : clauses.functions) {
        if (group.kind == Kind::internal || (group.kind == Kind::constructor && starts_empty))
            continue;
        const auto outer = std::make_shared<const Outer>(*clauses.contract, group);
        for (const Clause& clause : group.clauses) {
            if (clause.tag == Tag::precondition) continue;
            Stated& stated = all.emplace_back(stated_for(clause, group.name));
            stated.preconditions = outer->preconditions(clause);
            stated.claim.concerns = [outer](const Door& door) { return outer->concerns(door); };
            stated.claim.can_be_vacuous = clause.tag != Tag::guard;
            stated.claim.of_run = [outer, &clause, obstacle = stated.obstacle](
                                      Scene& scene, Statement& statement) {
                outer->state(clause, obstacle, scene, statement);
            };
        }
    }
    return all;
}

}  // namespace assay::check::clauses
