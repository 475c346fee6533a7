#include "check/contract/subject.hpp"

#include "check/contract/unpacked.hpp"
#include "check/engine.hpp"
#include "check/ether.hpp"
#include "check/foundry/foundry.hpp"
#include "check/search/layout.hpp"
#include "check/search/literals.hpp"
#include "symbolic/strangers.hpp"

namespace assay::check::contract {
namespace {

constexpr Word creator = 0x1804c8ab1f12e6bbf3894d4083f33e07309d1f38_w;
/// What it creates with a nonce of 1.
constexpr Word first_contract = 0x7fa9385be102ac3eac297483dd6233d62b3e1496_w;

}  // namespace

Subject::Subject(const project::Project& whole, const project::Contract& one, Options chosen)
    : project(whole),
      contract(one),
      options(std::move(chosen)),
      theory(literals_of(whole)),
      locator(whole),
      limits(limits_from_now(options.effort)),
      deployer(to_address(creator)),
      address(to_address(first_contract)),
      self(store.constant(first_contract)),
      has_transient(!one.transient_storage.variables.empty()) {
    if (auto surroundings = surroundings_of(project, contract)) {
        rules = surroundings->rules;
        libraries = std::move(surroundings->accounts);
    } else {
        obstacle = surroundings.error();
    }
    start = {.storage = {{}, std::make_shared<const Contents>(contents(false, 0, false))},
             .transient = {{}, std::make_shared<const Contents>(contents(true, 0, false))},
             .balance = theory.symbols.variable("ether", all_ether - 1),
             .timestamp = theory.symbols.variable("timestamp", UINT64_MAX),
             .number = theory.symbols.variable("number", UINT64_MAX),
             .starts_segment = true};
}

Contents Subject::contents(bool is_transient, size_t since, bool is_of_deployment) {
    const Leaf leaf{is_transient ? Leaf::Kind::transient : Leaf::Kind::storage, since,
                    is_of_deployment};
    Contents made;
    made.since = since;
    made.values = function_for(leaf, is_transient ? "transient" : "storage", Word::max());
    made.read = [this, values = made.values, is_transient](symbolic::Reasoner&, Term slot) {
        const Term value = store.apply(values, {&slot, 1});
        if (is_transient) return value;
        const Term is_length = is_array_length(theory, contract.storage, slot);
        return store.ite(is_length, store.slice(value, 0, 64), value);
    };
    return made;
}

void Subject::forget_code(symbolic::World& world, const std::string& name) {
    symbolic::forget_code(theory, world, name);
    leaves_.try_emplace(world.unknown_code->sizes, Leaf::Kind::code_size);
}

const Leaf* Subject::leaf_of(Term term) const {
    if (store.op(term) != term::Op::Apply) return nullptr;
    const auto found = leaves_.find(store.function(term));
    return found == leaves_.end() ? nullptr : &found->second;
}

term::Function Subject::function_for(const Leaf& leaf, const std::string& name,
                                     const Word& greatest) {
    const auto& [pattern, field] = leaf.family;
    const auto [entry, is_new] =
        functions_.try_emplace({leaf.kind, leaf.since, leaf.is_of_deployment, pattern, field.from,
                                field.width, leaf.limb, leaf.ghost});
    if (is_new) {
        const std::string place = leaf.since == 0 ? "" : "@" + std::to_string(leaf.since);
        entry->second = store.declare({.name = name + place, .max = greatest});
        leaves_.emplace(entry->second, leaf);
    }
    return entry->second;
}

symbolic::Settings Subject::settings() const {
    return {rules, limits, options.effort.length.value_or(default_length)};
}

solve::Answer Subject::ask(std::span<const Term> conditions, solve::Clock::duration budget,
                           const solve::Witness& hint) {
    return theory.solver.check(unpacked(store, conditions), hint, symbolic::within(limits, budget));
}

std::optional<SourceLine> Subject::line_at(const Door& door, size_t pc) {
    const bool deploys = door.kind == Door::Kind::deployment;
    return locator.line_at(deploys ? contract.creation.bytes : contract.runtime.bytes, pc);
}

Term conjunction(term::Store& store, std::span<const Term> conditions) {
    Term all = term::one;
    for (const Term condition : conditions) all = store.both(all, condition);
    return all;
}

}  // namespace assay::check::contract
