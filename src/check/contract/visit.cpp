#include "check/contract/visit.hpp"

#include <algorithm>
#include <ranges>

#include "check/contract/assertions.hpp"
#include "check/contract/explore.hpp"
#include "check/contract/home.hpp"
#include "check/contract/immutables.hpp"
#include "check/contract/leaper.hpp"
#include "check/contract/loop_closer.hpp"
#include "check/contract/outline.hpp"
#include "check/contract/padding.hpp"
#include "check/ether.hpp"
#include "check/foundry/foundry.hpp"
#include "check/search/arbitrary.hpp"
#include "check/search/dead_ends.hpp"
#include "symbolic/strangers.hpp"

namespace assay::check::contract {
namespace {

using namespace std::chrono_literals;
using project::AbiType;
using symbolic::Domain;
using symbolic::State;
using symbolic::Stop;

constexpr auto feasibility_budget = 250ms;
/// Unless the user says otherwise, a loop is cut once it has been left on this many turns.
constexpr uint32_t most_exits = 4;
/// The same in the search for a claim about each turn. Only a view's runs are no part of histories.
constexpr uint32_t most_watched_exits = 16;
constexpr uint32_t most_watched_exits_of_view = 128;
constexpr uint32_t least_turns = 2;
constexpr size_t runs_before_giving_up = 150;
constexpr auto longest_unrolling = 2s;
/// A search of checkpoints has no end of paths, and none of them matters.
constexpr auto longest_skimming = 500ms;

constexpr const char* too_many_paths = "too many paths to hold in memory";

constexpr unsigned selector_size = sizeof(project::Selector);

}  // namespace

bool has_dynamic(std::span<const AbiType> types) {
    return std::ranges::any_of(types, &AbiType::is_dynamic);
}

size_t weight_of(std::span<const Run> runs) {
    constexpr size_t of_bare_run = 16;
    size_t weight = 0;
    for (const Run& run : runs) weight += of_bare_run + run.events.size();
    return weight;
}

Visit::Visit(Subject& subject, Door door) : subject_(subject), store_(subject.store) {
    model_ = idle_run(subject);
    model_.door = door;
    const project::Function* function = door.function;
    if (function == nullptr || function->mutability == project::Mutability::payable) {
        model_.value = variable("value", all_ether - 1);
    }
    if (door.kind == Door::Kind::deployment) prepare_deployment();
}

Data Visit::any_input(Domain& domain) {
    const project::Function* function = model_.door.function;
    if (model_.door.kind == Door::Kind::fallback) {
        const Wish wish{.kind = Wish::Kind::calldata, .contract = &subject_.contract};
        return make_arbitrary(domain, wish, 1).data;
    }
    if (leaps_in(monitor, model_.door)) {
        return symbolic::any_calldata(subject_.theory, "any calldata",
                                      store_.constant(function->selector));
    }
    const Wish wish{.types = function ? function->inputs : subject_.contract.constructor_inputs,
                    .lengths = lengths};
    Data arguments = make_arbitrary(domain, wish, function ? 1 : 0).data;
    if (function == nullptr) return arguments;
    Data whole = with_selector(domain, arguments);
    if (has_dynamic(function->inputs) || lengths != nullptr) return whole;
    return concat(domain, whole, symbolic::any_bytes(subject_.theory, "surplus"));
}

Data Visit::malformed_input(Domain& domain) {
    const project::Function& function = *model_.door.function;
    const Data data =
        symbolic::any_calldata(subject_.theory, "malformed", store_.constant(function.selector));
    Term is_fine = function.mutability == project::Mutability::payable
                       ? term::one
                       : store_.is_zero(model_.value);
    if (!has_dynamic(function.inputs)) {
        size_t size = selector_size;
        for (const AbiType& type : function.inputs) {
            is_fine = store_.both(is_fine, is_clean(domain, type, data, size));
        }
        is_fine = store_.both(is_fine, store_.le(store_.constant(size), data.size));
    }
    if (is_fine == term::one) throw Stop{.kind = Stop::Kind::infeasible};
    domain.state.path.add(store_, store_.is_zero(is_fine));
    return data;
}

Data Visit::with_selector(Domain& domain, const Data& arguments) {
    const Term selector = store_.constant(model_.door.function->selector);
    return concat(domain, symbolic::word_data(selector, selector_size), arguments);
}

std::vector<Run> Visit::run(const Recorder::MakeInput& input) {
    while (true) {
        Recorder recorder(subject_, model_.door, model_.sender, input, monitor);
        recorder.follows_any_self_call = is_for_search;
        runs_.clear();
        weight_ = 0;
        follow(recorder);
        const auto is_cut_short = [](const Run& run) { return run.is_general && !run.stop; };
        is_inexact = recorder.has_streams || recorder.calls_itself ||
                     std::ranges::any_of(runs_, is_cut_short);
        has_streams = recorder.has_streams;
        calls_itself = recorder.calls_itself;
        if (monitor == nullptr || !monitor->needs_rerun() || subject_.limits.reached()) break;
    }
    return std::move(runs_);
}

std::optional<std::vector<Run>> Visit::run_with_outline() {
    // Clauses, which always have a monitor, are checked as far as without an outline.
    static const Lengths of_properties{.arrays = {0, 1, 2}};
    static const Lengths of_clauses{.arrays = {0, 1, 2, 3}};
    const Lengths& few_items = monitor == nullptr ? of_properties : of_clauses;
    const project::Function* function = model_.door.function;
    if (!function || leaps_in(monitor, model_.door) || !has_nested_arrays(function->inputs))
        return std::nullopt;
    const auto any_bytes = [&](Domain&) {
        return symbolic::any_calldata(subject_.theory, "outline",
                                      store_.constant(function->selector));
    };
    Recorder recorder(subject_, model_.door, model_.sender, any_bytes, nullptr);
    recorder.outlines = true;
    const symbolic::Message first = message();
    auto endings =
        close_call(subject_, recorder, door_settings(), first_state(first.caller), first);
    if (!endings) return std::nullopt;
    runs_.clear();
    for (symbolic::Ending& ending : *endings) take(recorder, std::move(ending));
    std::vector<Run> outline = std::move(runs_);
    for (Run& run : outline) {
        if (run.stop) return std::nullopt;
        run.is_general = true;
        run.stop = Stop{Stop::Kind::bounded, items_beyond_outline, few_items.arrays.back()};
    }

    lengths = &few_items;
    std::vector<Run> runs = run();
    lengths = nullptr;
    std::erase_if(runs, [](const Run& run) {
        return run.stop && run.stop->flag == "--default-array-lengths";
    });
    if (!is_faithful(subject_, outline, runs)) return std::nullopt;
    runs.append_range(outline | std::views::as_rvalue);
    is_inexact = true;
    calls_itself |= recorder.calls_itself;
    return runs;
}

Term Visit::variable(const std::string& name, const Word& greatest) {
    return subject_.theory.symbols.variable((deploys() ? "first " : "") + name, greatest);
}

void Visit::prepare_deployment() {
    model_.sender = first_sender(subject_);
    model_.origin = variable("origin", any_address);
    model_.gas_price = variable("gas price", Word::max());
    symbolic::BlockEnvironment& block = model_.block;
    for (Term* field : {&block.chain_id, &block.coinbase, &block.number, &block.timestamp,
                        &block.prev_randao, &block.base_fee, &block.blob_base_fee}) {
        *field = variable(std::string(store_.name(*field)), store_.facts(*field).max);
    }
    block.difficulty = block.prev_randao;
    block.gas_limit = {store_, variable("gas limit", UINT64_MAX)};
    model_.code = nullptr;
    symbolic::World world = *model_.entry.world;
    world.accounts.front() = std::make_shared<const symbolic::Account>(
        subject_.self, std::make_shared<const symbolic::Code>());
    const Term creator = store_.constant(to_word(subject_.deployer));
    model_.entry = {.balance = variable("ether", all_ether - 1),
                    .timestamp = block.timestamp,
                    .number = block.number,
                    .starts_segment = true};
    world.unknown_code = nullptr;
    subject_.forget_code(world, "first world");
    forget_balances(subject_.theory, world, "first world");
    world.balances = {{subject_.self, model_.entry.balance}};
    world.nonces = {{creator, term::one}};
    model_.entry.world = std::make_shared<const symbolic::World>(std::move(world));
}

symbolic::Message Visit::message() {
    using symbolic::CallKind;
    if (!deploys()) {
        return {CallKind::call, model_.sender, subject_.self,
                subject_.self,  model_.value,  symbolic::Nat::ample()};
    }
    const Bytes code = subject_.contract.creation.link(library_address);
    return {.kind = CallKind::create,
            .caller = store_.constant(to_word(subject_.deployer)),
            .value = model_.value,
            .gas = symbolic::Nat::ample(),
            .init_code = symbolic::constant_data(store_, code)};
}

State Visit::first_state(Term payer) {
    symbolic::Accounts accounts(subject_.theory, subject_.settings());
    State& state = accounts.state;
    state.machine.world = model_.entry.world;
    state.machine.block = model_.block;
    state.machine.transaction = {.origin = model_.origin, .gas_price = model_.gas_price};
    state.machine.attachment = std::make_shared<const Trail>();
    if (!model_.is_own_call) state.path.add(store_, store_.ne(model_.sender, subject_.self));
    state.path.add(store_, store_.le(model_.value, accounts.get_balance(payer)));
    if (!model_.is_own_call) {
        const Term total = store_.add(model_.entry.balance, model_.value);
        state.path.add(store_, store_.lt(total, store_.constant(all_ether)));
    }
    return std::move(state);
}

uint32_t Visit::exits_wanted() const {
    const auto is_watched = [](const Run& run) {
        return std::ranges::contains(run.events, Event::Kind::instruction, &Event::kind);
    };
    if (!goes_deep || std::ranges::none_of(runs_, is_watched)) return most_exits;
    return model_.door.is_view() ? most_watched_exits_of_view : most_watched_exits;
}

symbolic::Settings Visit::door_settings() const {
    symbolic::Settings settings = subject_.settings();
    // One door with too many paths must leave time for the others.
    settings.limits =
        symbolic::within(settings.limits, (settings.limits.deadline - solve::Clock::now()) / 3);
    settings.shows_instructions = true;
    settings.hashes_any_length = !is_for_search;
    return settings;
}

void Visit::follow(Recorder& recorder) {
    symbolic::Settings settings = door_settings();
    if (const auto fork = may_be_skimmed ? harmless_fork(recorder) : std::nullopt;
        fork && !remainder_of(*fork)->may_assert) {
        settings.limits = symbolic::within(settings.limits, longest_skimming);
    }
    symbolic::Explorer explorer(subject_.theory, settings, &recorder);
    const symbolic::Message first = message();
    explorer.start(first_state(first.caller), first);
    const auto began = solve::Clock::now();
    const std::optional<unsigned> stated = subject_.options.effort.loop_turns;
    for (uint32_t exits = 0;; explorer.start_next_round()) {
        const auto successes = [&] { return std::ranges::count_if(runs_, &Run::succeeds); };
        const auto before = successes();
        while (auto ending = explorer.next()) {
            if (weight_ > most_weight) return give_up(recorder, too_many_paths);
            take(recorder, *std::move(ending));
        }
        if (const auto& failure = explorer.failure()) return give_up(recorder, *failure);
        if (explorer.paused().empty()) return;
        if (successes() > before) ++exits;
        const uint32_t turns = explorer.most_forks() - 1;
        const bool is_tired = exits >= exits_wanted() || runs_.size() > runs_before_giving_up ||
                              solve::Clock::now() - began > longest_unrolling;
        const bool gives_up = (!stated && turns >= least_turns && is_tired) ||
                              turns >= stated.value_or(default_loop_turns) ||
                              is_idle_loop(explorer.paused()) ||
                              (deploys() && is_compilers(explorer.paused()));
        if (!gives_up) continue;

        for (const State& paused : explorer.paused()) {
            if (weight_ > most_weight) return give_up(recorder, too_many_paths);
            cover(recorder, settings, paused, turns);
        }
        return;
    }
}

void Visit::give_up(Recorder& recorder, const std::string& reason) {
    const std::optional<State> fork = harmless_fork(recorder);
    if (!fork) return take(recorder, {first_state(message().caller), Stop{.reason = reason}});
    take(recorder, {*fork, Stop{Stop::Kind::bounded, "paths in the time allowed", runs_.size(),
                                "--timeout"}});
}

std::optional<State> Visit::harmless_fork(Recorder& recorder) {
    if (!model_.door.is_view() || is_for_search) return std::nullopt;
    symbolic::Settings settings = subject_.settings();
    settings.shows_instructions = true;
    Domain domain(subject_.theory, settings, &recorder);
    const symbolic::Message first = message();
    domain.state = first_state(first.caller);
    domain.open_frame(first);
    try {
        while (domain.state.machine.phase != symbolic::Phase::done && domain.pending.empty())
            domain.step();
    } catch (const symbolic::Pause&) {
        State paused = domain.before_step();
        if (domain.pending.empty() && remainder_of(paused)) return paused;
    } catch (const symbolic::OutOfTime&) {
        return std::nullopt;
    } catch (const Stop&) {
        return std::nullopt;
    }
    return std::nullopt;
}

bool Visit::is_compilers(std::span<const State> paused) {
    return std::ranges::all_of(paused, [&](const State& state) {
        const auto line = subject_.line_at(model_.door, state.machine.frame.pc);
        return !state.machine.waiting && (!line || line->text.starts_with("contract "));
    });
}

void Visit::cover(Recorder& recorder, const symbolic::Settings& settings, const State& paused,
                  uint32_t turns) {
    Stop bound{Stop::Kind::bounded, "loop turns", turns, "--loop"};
    const auto rest = remainder_of(paused);
    const bool is_idle = rest && !rest->may_assert &&
                         !subject_.options.unrolled_views.contains(model_.door.function);
    auto endings =
        is_idle || is_for_search ? std::nullopt : close_loop(subject_, recorder, settings, paused);
    if (!endings) return take(recorder, {paused, bound});
    bound.reason += place_of(store_, subject_.locator, paused.machine);
    const size_t first = runs_.size();
    for (symbolic::Ending& ending : *endings) take(recorder, std::move(ending));
    for (Run& run : std::span(runs_).subspan(first)) run.stop = bound;
}

std::optional<Remainder> Visit::remainder_of(const State& state) {
    const symbolic::Machine& machine = state.machine;
    if (deploys() || machine.waiting || machine.phase != symbolic::Phase::running) return {};
    const auto rest = harmless_remainder(store_, machine.frame, subject_.options.watched);
    return rest && rest->may_call && !model_.door.is_view() ? std::nullopt : rest;
}

bool Visit::is_idle_loop(std::span<const State> paused) {
    if (!model_.door.is_view()) return false;
    if (subject_.options.unrolled_views.contains(model_.door.function)) return false;
    return std::ranges::all_of(paused, [&](const State& state) {
        const auto rest = remainder_of(state);
        return rest && !rest->may_assert;
    });
}

bool Visit::may_be_taken(symbolic::Path& path, bool reverts) {
    if (path.standing != symbolic::Path::Standing::unchecked) return true;
    solve::Limits brief = symbolic::within(subject_.limits, feasibility_budget);
    brief.cheap_only = reverts;
    return path.check(subject_.theory, brief).status != solve::Status::Unsat;
}

void Visit::take(Recorder& recorder, symbolic::Ending ending) {
    const symbolic::Machine& machine = ending.state.machine;
    std::optional<Stop>& stop = ending.stop;
    const bool is_cut = stop && (stop->reason == cut_by_monitor || stop->reason == end_of_turn);
    if (stop && stop->kind == Stop::Kind::discarded && !is_cut) return;
    const bool reverts = !stop && machine.exit != symbolic::Exit::success;
    if (!may_be_taken(ending.state.path, reverts)) return;

    const Trail& trail = trail_of(machine);
    Run run = model_;
    run.calldata = trail.calldata;
    run.events = trail.journal.events();
    run.end = !stop && trail.end ? *trail.end : recorder.snapshot_of(ending.state);
    run.is_general = trail.is_general || machine.is_havocked;
    if (const symbolic::Frame& frame = machine.frame; !machine.waiting && frame.code) {
        run.last_branch = frame.last_branch;
        run.callers = callers_in(store_, *frame.code, std::span(frame.stack).first(frame.height));
    }
    run.path = ending.state.path;
    if (is_cut) {
        run.outcome = Outcome::cut;
    } else if (stop) {
        run.outcome = Outcome::stopped;
        run.stop = stop;
        run.stop->reason += place_of(store_, subject_.locator, machine);
        if (stop->kind == Stop::Kind::too_long) run.stop->flag = "--length";
        const bool is_bound = stop->kind == Stop::Kind::bounded && !is_for_search;
        if (const auto rest = is_bound ? remainder_of(ending.state) : std::nullopt) {
            return guess_ends(std::move(run), *rest);
        }
    } else {
        run.outcome = reverts ? Outcome::revert : Outcome::success;
        run.exit = machine.exit;
        run.output = machine.frame.output;
        if (deploys() && !reverts) finish_deployment(run, *machine.world);
    }
    keep(std::move(run));
}

void Visit::keep(Run run) {
    weight_ += weight_of({&run, 1});
    runs_.push_back(std::move(run));
}

void Visit::guess_ends(Run run, const Remainder& rest) {
    run.is_general = true;
    run.output = symbolic::any_bytes(subject_.theory, "guessed output");
    run.outcome = Outcome::success;
    keep(run);
    run.outcome = Outcome::revert;
    run.exit = symbolic::Exit::revert;
    if (!rest.may_assert) {
        symbolic::Reasoner anywhere(store_);
        run.path.add(store_, store_.is_zero(fails_assertion(anywhere, run)));
    }
    keep(std::move(run));
}

void Visit::finish_deployment(Run& run, const symbolic::World& world) {
    run.code = world.accounts.front()->code;
    const project::Code& runtime = subject_.contract.runtime;
    if (!run.code || run.code->bytes().size() != runtime.bytes.size() ||
        !runtime.is_prefix_of(run.code->bytes())) {
        run.code = nullptr;
        run.outcome = Outcome::stopped;
        run.stop = Stop{.reason = "the constructor returns other code than the contract's"};
    } else if (subject_.options.effort.starts_empty) {
        empty_deployment(run);
    }
}

}  // namespace assay::check::contract
