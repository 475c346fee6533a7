#include "check/contract/immutables.hpp"

#include <algorithm>

#include "check/foundry/foundry.hpp"
#include "symbolic/strangers.hpp"

namespace assay::check::contract {
namespace {

using symbolic::Account;
using symbolic::Code;
using term::zero;

std::shared_ptr<const Code> code_of(symbolic::Reasoner& path, const Data& data) {
    return std::make_shared<const Code>(path, data,
                                        *symbolic::small_constant(path.store, data.size));
}

/// What holds in one of the cases, with what they share kept apart.
std::vector<Term> one_of(term::Store& store, std::span<const std::vector<Term>> cases) {
    std::vector<Term> shared = cases.front();
    for (const std::vector<Term>& each : cases) {
        std::erase_if(shared, [&](Term term) { return !std::ranges::contains(each, term); });
    }
    Term any = zero;
    for (std::vector<Term> each : cases) {
        std::erase_if(each, [&](Term term) { return std::ranges::contains(shared, term); });
        any = store.either(any, conjunction(store, each));
    }
    shared.push_back(any);
    return shared;
}

void install_world(Subject& subject, symbolic::Reasoner& anywhere) {
    term::Store& store = subject.store;
    symbolic::World world;
    world.accounts.push_back(std::make_shared<const Account>(
        Account{.address = subject.self,
                .code = subject.code,
                .arbitrary = subject.start.storage.beneath,
                .arbitrary_transient = subject.start.transient.beneath}));
    for (const Endowment& library : subject.libraries) {
        world.accounts.push_back(std::make_shared<const Account>(
            store.constant(to_word(library.address)),
            code_of(anywhere, symbolic::constant_data(store, library.code))));
    }
    subject.forget_code(world, "world");
    forget_balances(subject.theory, world, "world");
    world.balances = {{subject.self, subject.start.balance}};
    world.nonces = {{subject.self, term::one}};
    subject.start.world = std::make_shared<const symbolic::World>(std::move(world));
}

}  // namespace

void install_code(Subject& subject, std::span<const Run> deployments) {
    term::Store& store = subject.store;
    symbolic::Reasoner anywhere(store);
    const project::Code& runtime = subject.contract.runtime;
    std::vector<const Run*> runs;
    for (const Run& run : deployments) {
        if (run.succeeds()) runs.push_back(&run);
    }
    if (std::ranges::contains(deployments, Outcome::stopped, &Run::outcome)) runs.clear();

    symbolic::Buffer code;
    const Data linked = symbolic::constant_data(store, runtime.link(library_address));
    code.copy(anywhere, zero, linked);
    std::vector<std::vector<Term>> cases;
    cases.reserve(runs.size());
    for (const Run* run : runs) cases.push_back(run->path.conditions);
    subject.immutables.clear();
    for (const project::Placeholder& place : runtime.immutables) {
        std::vector<Term> values;
        Word bits = runs.empty() ? Word::max() : Word{};
        for (const Run* run : runs) {
            values.push_back(run->code->immediate(anywhere, place.offset, place.length));
            bits |= store.facts(values.back()).may;
        }
        const bool is_constant = !values.empty() && values[0].is_constant() &&
                                 std::ranges::count(values, values[0]) == std::ssize(values);
        const std::string owner = place.declaration
                                      ? std::to_string(place.declaration->source) + ":" +
                                            std::to_string(place.declaration->offset)
                                      : "";
        const Term value = is_constant
                               ? values[0]
                               : subject.theory.symbols.variable(place.name + "#" + owner,
                                                                 term::low_mask(bit_length(bits)));
        code.write(store, store.constant(place.offset), value);
        if (is_constant) continue;
        subject.immutables.emplace(place.offset, value);
        for (size_t i = 0; i < runs.size(); ++i) cases[i].push_back(store.eq(value, values[i]));
    }
    subject.code = code_of(anywhere, code.read(anywhere, zero, linked.size));
    if (!cases.empty() && !subject.immutables.empty()) subject.deployed = one_of(store, cases);
    install_world(subject, anywhere);
}

void empty_deployment(Run& run) {
    run.events.clear();
    run.end.storage = run.end.transient = {};
    run.end.position = run.end.since = 0;
}

}  // namespace assay::check::contract
