#include "check/contract/explore.hpp"

#include <algorithm>
#include <ranges>

#include "check/contract/home.hpp"
#include "check/contract/immutables.hpp"
#include "check/contract/leaper.hpp"
#include "check/contract/visit.hpp"
#include "check/ether.hpp"
#include "symbolic/strangers.hpp"

namespace assay::check::contract {
namespace {

using symbolic::Domain;
using term::zero;

/// Of all doors' runs together. As with time, each door may use a third of what is left.
constexpr size_t most_weight = 600'000;
constexpr size_t least_share = 3'000;

bool may_write_transient(const Run& run) {
    return std::ranges::any_of(run.events, [](const Event& event) {
        return (event.kind == Event::Kind::write && event.is_transient) ||
               event.reach == Reach::total;
    });
}

bool gives_stipend(const Run& run) {
    return std::ranges::contains(run.events, Reach::stipend, &Event::reach);
}

/// Everything but the contract's storage may change between two calls. Transient storage may last
/// from one to the next, since one transaction can make both.
std::vector<Run> waiting_runs(Subject& subject) {
    term::Store& store = subject.store;
    symbolic::Symbols& symbols = subject.theory.symbols;
    Run run = idle_run(subject);
    run.end.balance = symbols.variable("later ether", all_ether - 1);
    run.end.timestamp = symbols.variable("later timestamp", UINT64_MAX);
    run.end.number = symbols.variable("later number", UINT64_MAX);
    run.path.add(store, store.le(run.entry.balance, run.end.balance));
    run.path.add(store, store.le(run.entry.timestamp, run.end.timestamp));
    run.path.add(store, store.le(run.entry.number, run.end.number));
    symbolic::World world = *run.entry.world;
    forget_balances(subject.theory, world, "later world");
    subject.forget_code(world, "later world");
    run.end.world = std::make_shared<const symbolic::World>(std::move(world));
    Run ends_transaction = run;
    ends_transaction.end.transient = {};
    if (!subject.has_transient) return {run};
    return {run, ends_transaction};
}

}  // namespace

std::vector<Door> doors_of(const project::Contract& contract) {
    std::vector<Door> doors;
    doors.reserve(contract.functions.size() + 1);
    for (const project::Function& function : contract.functions) {
        doors.push_back({Door::Kind::function, &function});
    }
    doors.push_back({Door::Kind::fallback});
    return doors;
}

Term first_sender(Subject& subject) {
    return subject.theory.symbols.variable("first sender", any_address);
}

Run idle_run(Subject& subject) {
    const auto variable = std::bind_front(&symbolic::Symbols::variable, &subject.theory.symbols);
    Run run{.sender = variable("sender", any_address),
            .origin = variable("origin", any_address),
            .block = {.chain_id = variable("chain id", UINT64_MAX),
                      .coinbase = variable("coinbase", any_address),
                      .number = subject.start.number,
                      .timestamp = subject.start.timestamp,
                      .gas_limit = {subject.store, variable("gas limit", UINT64_MAX)},
                      .difficulty = variable("prevrandao", Word::max()),
                      .prev_randao = variable("prevrandao", Word::max()),
                      .base_fee = variable("base fee", Word::max()),
                      .blob_base_fee = variable("blob base fee", Word::max())},
            .gas_price = variable("gas price", Word::max()),
            .code = subject.code,
            .entry = subject.start,
            .end = subject.start};
    run.end.starts_segment = false;
    return run;
}

Exploration explore(Subject& subject) {
    Exploration found;
    bool calls_itself = false;
    size_t room = most_weight;
    const auto keep = [&](std::vector<Run> runs) {
        room -= std::min(room, weight_of(runs));
        found.runs.append_range(runs | std::views::as_rvalue);
    };
    const auto visit = [&](const Door& door, bool is_own_call) {
        Visit whole(subject, door);
        whole.monitor = subject.options.monitor;
        whole.most_weight = std::max(room / 3, least_share);
        whole.model().is_own_call = is_own_call;
        if (is_own_call) whole.model().sender = subject.self;
        Visit malformed = whole;
        whole.may_be_skimmed = !subject.options.unrolled_views.contains(door.function);
        auto outlined = whole.run_with_outline();
        keep(outlined ? *std::move(outlined) : whole.run());
        calls_itself |= whole.calls_itself;
        const bool deploys = door.kind == Door::Kind::deployment;
        const bool is_dynamic = deploys ? has_dynamic(subject.contract.constructor_inputs)
                                        : door.function && has_dynamic(door.function->inputs);
        if (whole.is_inexact || (deploys && is_dynamic)) found.inexact.push_back(door);
        if (is_dynamic && !is_own_call && !leaps_in(whole.monitor, door)) {
            found.assumptions.emplace_back(door, "arrays and strings are in the standard encoding");
        }
        if (door.function == nullptr) return;
        malformed.model().is_malformed = true;
        malformed.model().value = subject.theory.symbols.variable("value", all_ether - 1);
        keep(malformed.run(std::bind_front(&Visit::malformed_input, &malformed)));
        calls_itself |= malformed.calls_itself;
    };
    install_code(subject, {});
    if (subject.home != nullptr) {
        found.runs.push_back(arrival(subject));
    } else {
        visit({Door::Kind::deployment}, false);
    }
    install_code(subject, found.runs);
    std::vector<Door> doors = doors_of(subject.contract);
    // Those that may take all their share of the time come last.
    std::ranges::stable_partition(doors, &Door::is_view);
    for (const Door& door : doors) visit(door, false);
    if (calls_itself) {
        for (const Door& door : doors) visit(door, true);
    }
    // Assembly can use transient storage that no layout lists.
    if (!subject.has_transient && std::ranges::any_of(found.runs, may_write_transient)) {
        subject.has_transient = true;
        if (std::ranges::any_of(found.runs, gives_stipend)) return explore(subject);
    }
    found.runs.append_range(waiting_runs(subject));
    return found;
}

std::vector<Run> explore_exactly(Subject& subject, const Door& door) {
    static const Lengths short_lengths{.arrays = {0, 1, 2}, .bytes = {4}};
    static const Lengths lengths_of_calls{.arrays = {1, 2}, .bytes = {0, 4, 36, 68}};
    static const Lengths hashed_lengths{.arrays = {0, 1, 2}, .bytes = {4, 1}};
    Visit visit(subject, door);
    visit.is_for_search = true;
    visit.goes_deep = subject.options.monitor != nullptr;
    if (door.kind == Door::Kind::deployment) {
        visit.lengths = &short_lengths;
    } else {
        Visit trial(subject, door);
        trial.goes_deep = visit.goes_deep;
        std::vector<Run> runs = trial.run();
        if (!trial.has_streams && !trial.calls_itself) return runs;
        visit.lengths = trial.has_streams ? &hashed_lengths : &lengths_of_calls;
    }
    return visit.run();
}

std::vector<Run> explore_call(Subject& subject, const project::Function& function,
                              std::span<const Term> arguments) {
    Visit visit(subject, {Door::Kind::function, &function});
    visit.model().value = zero;
    return visit.run([&](Domain& domain) {
        return visit.with_selector(domain, symbolic::words_data(subject.store, arguments));
    });
}

}  // namespace assay::check::contract
