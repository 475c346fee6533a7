#include "check/clauses/explain.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <ranges>

#include "check/clauses/lower.hpp"
#include "check/contract/explore.hpp"
#include "check/ether.hpp"
#include "symbolic/strangers.hpp"

namespace assay::check::clauses {
namespace {

using namespace std::chrono_literals;
using contract::Finding;
using lang::Clause;
using lang::Tag;

constexpr auto budget = 1s;
/// A position that no run reaches, so that the storage there has symbols of its own.
constexpr size_t never = SIZE_MAX / 2;

/// A run that ends in any state at all.
contract::Run lawless_run(contract::Subject& subject) {
    contract::Run run = idle_run(subject);
    symbolic::Theory& theory = subject.theory;
    run.value = theory.symbols.variable("value", all_ether - 1);
    run.calldata = symbolic::any_bytes(theory, "lawless calldata");
    const auto contents = [&](bool is_transient) {
        return std::make_shared<const contract::Contents>(
            subject.contents(is_transient, never, false));
    };
    run.end.storage = {{}, contents(false)};
    run.end.transient = {{}, contents(true)};
    run.end.balance = theory.symbols.variable("lawless ether", all_ether - 1);
    symbolic::World world = *run.entry.world;
    forget_balances(theory, world, "lawless world");
    subject.forget_code(world, "lawless world");
    world.balances = {{subject.self, run.end.balance}};
    run.end.world = std::make_shared<const symbolic::World>(std::move(world));
    run.door.kind = contract::Door::Kind::fallback;
    return run;
}

/// Any value of its type. Only a scalar argument of a function's clause is sure to stay the same.
Place any_place(bool is_in_loop, Scene& scene, const lang::Expr& node) {
    const lang::Variable& variable = node.variable;
    const bool may_change = is_in_loop || node.location == lang::Location::memory;
    const std::string name =
        fmt::format("{}#lawless {} {} {}", variable.name, std::to_underlying(variable.kind),
                    variable.index, may_change && node.is_old);
    const Term word = scene.theory.symbols.variable(name, Word::max());
    if (node.type->is_scalar()) return {.at = word};
    if (node.is_stored()) return {Place::Kind::storage, word};
    return {.kind = Place::Kind::encoded,
            .data = symbolic::any_bytes(scene.theory, name),
            .length = scene.store.slice(word, 0, 32)};
}

/// Whether the clause is true however the state changes, given these others on entry.
bool is_always_true(Scene& scene, const Clause& clause, std::span<const Clause* const> given) {
    const contract::Run& run = scene.run;
    const bool is_on_entry = clause.tag != Tag::ensures && clause.tag != Tag::invariant;
    const Frame on_entry{&run.entry, &run.entry, std::bind_front(any_place, false)};
    const Frame at_end{&run.end, &run.entry,
                       std::bind_front(any_place, clause.tag == Tag::invariant)};
    std::vector conditions{
        scene.store.is_zero(holds(scene, is_on_entry ? on_entry : at_end, clause.condition))};
    for (const Clause* other : given) {
        if (!is_on_entry &&
            std::ranges::any_of(lang::parts_of(other->condition), [](const lang::Expr* part) {
                return part->location == lang::Location::memory;
            }))
            continue;
        conditions.push_back(holds(scene, on_entry, other->condition));
    }
    return scene.subject.ask(scene.complete(std::move(conditions)), budget).status ==
           solve::Status::Unsat;
}

void remark_on_emptiness(Scene& scene, const Stated& stated, Result& result) {
    if (stated.clause == nullptr || stated.clause->tag == Tag::modifies) return;
    if (is_always_true(scene, *stated.clause, {})) {
        result.remarks.emplace_back(
            "it is true of any code, so it says nothing about this contract");
    } else if (!stated.preconditions.empty() &&
               is_always_true(scene, *stated.clause, stated.preconditions)) {
        result.remarks.emplace_back("it is true of any code that is called as `requires` says");
    }
}

bool has_proof(const Finding& finding) { return finding.result.verdict >= Verdict::bounded; }

class Explainer {
public:
    Explainer(std::span<const Stated> claims, std::span<Finding> findings)
        : all_(claims, findings) {}

    void remark_on_uses(const Stated& stated, Finding& finding) {
        std::vector<std::string> uses = finding.uses;
        for (const Clause* required : stated.preconditions) {
            if (needs(stated, finding, *required)) uses.push_back(text_of(*required));
        }
        std::vector<std::string>& remarks = finding.result.remarks;
        if (uses.empty()) remarks.emplace_back("uses no other clause");
        for (const std::string& used : uses) {
            if (!std::ranges::contains(remarks, "uses " + used)) remarks.push_back("uses " + used);
        }
    }

    /// It is said once, on the first clause that is claimed under it. An internal function's is
    /// true wherever it is called, so no proof could be shown to need it.
    void remark_if_unneeded(const Clause& required) {
        Result* place = nullptr;
        for (const auto& [stated, finding] : all_) {
            if (stated.clause == &required) return;
            if (!std::ranges::contains(stated.preconditions, &required)) continue;
            if (!has_proof(finding) || needs(stated, finding, required)) return;
            if (place == nullptr) place = &finding.result;
        }
        if (place != nullptr) place->remarks.push_back("no proof needs " + text_of(required));
    }

private:
    static bool needs(const Stated& stated, const Finding& finding, const Clause& required) {
        const auto tag =
            std::ranges::find(stated.preconditions, &required) - stated.preconditions.begin();
        return std::ranges::contains(finding.needed, static_cast<size_t>(tag));
    }

    std::ranges::zip_view<std::span<const Stated>, std::span<Finding>> all_;
};

}  // namespace

void explain(contract::Session& session, std::span<const Stated> claims,
             std::span<Finding> findings) {
    if (std::ranges::none_of(findings, has_proof)) return;
    Explainer explainer(claims, findings);
    const contract::Run run = lawless_run(session.subject());
    std::vector<const Clause*> required;
    for (const auto& [stated, finding] : std::views::zip(claims, findings)) {
        if (stated.claim.role != contract::Claim::Role::goal || stated.is_erased ||
            !has_proof(finding))
            continue;
        explainer.remark_on_uses(stated, finding);
        Scene scene(session.subject(), run);
        remark_on_emptiness(scene, stated, finding.result);
        for (const Clause* clause : stated.preconditions) {
            if (!std::ranges::contains(required, clause)) required.push_back(clause);
        }
    }
    for (const Clause* clause : required) explainer.remark_if_unneeded(*clause);
}

}  // namespace assay::check::clauses
