#include "check/clauses/inner/inner.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "check/clauses/inner/doors.hpp"
#include "check/clauses/inner/moments.hpp"
#include "lang/parse.hpp"

namespace assay::check::inner {
namespace {

using clauses::Stated;
using contract::Claim;
using lang::Clause;
using lang::Tag;

/// Gives a claim its statement, and the doors through which its code can run.
template <class State>
void fill(Stated& stated, const InnerClauses& all, State state) {
    stated.claim.of_run = [&all, state, obstacle = stated.obstacle](
                              contract::Scene& scene, contract::Statement& statement) {
        Moments moments{scene, all.places_of(scene.run), statement, obstacle};
        state(moments);
    };
}

void erase(Stated& stated, const std::string& obstacle) {
    stated.is_erased = true;
    *stated.obstacle = obstacle;
}

/// One that is only there to serve others.
Stated hint_from(Stated stated, std::string text) {
    stated.claim = {
        .role = Claim::Role::hint, .text = std::move(text), .concerns = stated.claim.concerns};
    stated.obstacle = std::make_shared<std::string>();
    stated.clause = nullptr;
    return stated;
}

}  // namespace

InnerClauses::InnerClauses(const project::Project& project, const lang::ContractClauses& clauses)
    : project_(project),
      clauses_(clauses),
      creation_(project, *clauses.contract, true),
      runtime_(project, *clauses.contract, false),
      cutter_(*clauses.contract, creation_, runtime_) {}

const lang::Expr* InnerClauses::test_of(const Node& loop) try {
    const lang::SolidityScope scope(project_, *clauses_.contract, &loop);
    return &tests_.emplace_back(
        lang::parse_condition(loop.child("condition")->source_text(), scope));
} catch (const InputError&) {
    return nullptr;
}

void InnerClauses::add_loop(const lang::LoopClauses& loop, std::vector<Stated>& all) {
    auto obstacle = runtime_.add_loop(*loop.loop);
    if (!obstacle) obstacle = creation_.add_loop(*loop.loop);
    if (obstacle) runtime_.remove_loop(*loop.loop);
    const Node& around = *loop.function;
    const std::string name(around.name().empty() ? around.text("kind") : around.name());
    const auto invariant = [&loop](const lang::Expr& condition) {
        return [&loop, &condition](Moments& moments) {
            moments.state_invariant(*loop.loop, condition);
        };
    };
    for (const Clause& clause : loop.invariants) {
        Stated& stated = all.emplace_back(clauses::stated_for(clause, name));
        stated.claim.concerns = doors_to(project_, *clauses_.contract, around);
        fill(stated, *this, invariant(clause.condition));
        if (obstacle) erase(stated, *obstacle);
    }
    if (obstacle) return;
    const Stated model = all.back();
    // Most loops keep the contract's invariants, and few say so.
    for (const Clause& clause : clauses_.invariants) {
        const std::string text = clauses::text_of(clause) + ", in a loop of " + name;
        fill(all.emplace_back(hint_from(model, text)), *this, invariant(clause.condition));
    }
    if (const lang::Expr* test =
            loop.loop->is("DoWhileStatement") ? test_of(*loop.loop) : nullptr) {
        fill(all.emplace_back(hint_from(model, "the condition of a loop of " + name)), *this,
             [&loop, test](Moments& moments) { moments.state_test(*loop.loop, *test); });
    }
}

void InnerClauses::add_function(const lang::FunctionClauses& group, std::vector<Stated>& all) {
    auto obstacle = runtime_.add_function(*group.definition);
    if (!obstacle) obstacle = creation_.add_function(*group.definition);
    for (const Clause& clause : group.clauses) {
        Stated& stated = all.emplace_back(clauses::stated_for(clause, group.name));
        stated.preconditions = preconditions_of(group, clause);
        stated.claim.concerns = doors_to(project_, *clauses_.contract, *group.definition);
        stated.claim.can_be_vacuous = clause.tag != Tag::guard;
        fill(stated, *this,
             [&group, &clause](Moments& moments) { moments.state_calls(group, clause); });
        if (obstacle) erase(stated, *obstacle);
    }
}

std::vector<Stated> InnerClauses::claims() {
    std::vector<Stated> all;
    for (const lang::FunctionClauses& group : clauses_.functions) {
        if (group.kind == lang::FunctionClauses::Kind::internal) add_function(group, all);
    }
    for (const lang::LoopClauses& loop : clauses_.loops) add_loop(loop, all);
    return all;
}

void InnerClauses::equip(contract::Options& options, bool cuts_loops) {
    options.watched = runtime_.watched();
    options.watched_in_constructor = creation_.watched();
    options.monitor = &cutter_;
    cutter_.cuts_loops = cuts_loops;
    cutter_.views = options.unrolled_views;
    std::vector<const Node*> bearers;
    bearers.reserve(clauses_.loops.size());
    for (const lang::LoopClauses& loop : clauses_.loops) bearers.push_back(loop.function);
    for (const lang::FunctionClauses& group : clauses_.functions) {
        if (group.kind == lang::FunctionClauses::Kind::internal)
            bearers.push_back(group.definition);
    }
    for (const Node* bearer : bearers) {
        const auto leads_there = doors_to(project_, *clauses_.contract, *bearer);
        for (const contract::Door& door : all_doors(*clauses_.contract)) {
            if (leads_there(door)) cutter_.views.insert(door.function);
        }
    }
}

}  // namespace assay::check::inner
