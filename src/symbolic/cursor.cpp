#include "symbolic/cursor.hpp"

#include <algorithm>

#include "symbolic/stop.hpp"

namespace assay::symbolic {
namespace {

using namespace std::chrono_literals;
using solve::Status;
using Standing = Path::Standing;

// Giving up on either kind of question loses nothing but speed.
constexpr auto feasibility_budget = 500ms;
constexpr auto implication_budget = 250ms;

constexpr uint64_t largest_fixed_size = uint64_t{1} << 24U;

}  // namespace

/// Return addresses tell apart the callers of one internal function. A number that only looks like
/// one splits a site, and so lets a loop run for longer.
uint64_t site_of(const term::Store& store, const Frame& frame) {
    constexpr uint64_t multiplier = 0x9e3779b97f4a7c15;
    uint64_t id = (frame.pc * multiplier) + frame.height;
    for (const Term item : std::span(frame.stack).first(frame.height)) {
        if (frame.code->may_be_return_address(store, item)) id = (id * multiplier) + item.id;
    }
    return id;
}

Cursor::Cursor(Theory& terms, Settings chosen)
    : Reasoner(terms.store), theory(terms), settings(std::move(chosen)) {}

solve::Limits Cursor::limits_for(solve::Clock::duration budget) const {
    solve::Limits limits = within(settings.limits, budget);
    // What was too hard once is not tried again at every step.
    if (state.path.standing == Standing::undecided) limits.cheap_only = true;
    return limits;
}

void Cursor::settle() {
    if (state.path.standing == Standing::witnessed) return;
    if (state.path.check(theory, limits_for(feasibility_budget)).status == Status::Unsat) {
        throw Stop{.kind = Stop::Kind::infeasible};
    }
}

bool Cursor::implies(Term condition) {
    condition = recall(condition);
    if (condition.is_constant()) return condition == term::one;
    if (settings.limits.reached()) throw OutOfTime{};
    Path& path = state.path;
    if (path.standing == Standing::unchecked) settle();
    if (path.standing == Standing::witnessed && !path.witness->holds(condition)) return false;
    std::vector<Term> query = path.conditions;
    query.push_back(store.is_zero(condition));
    const auto answer = theory.solver.check(query, path.witness, limits_for(implication_budget));
    if (answer.status == Status::Unsat) path.consequences.push_back(condition);
    return answer.status == Status::Unsat;
}

bool Cursor::decide_counting(Term condition) {
    condition = recall(condition);
    if (condition.is_constant()) return condition == term::one;
    if (state.path.standing == Standing::unchecked) settle();
    count_fork();
    return decide(condition);
}

void Cursor::count_fork() {
    if (undo_.machine || undo_.is_counted) return;
    undo_.is_counted = true;
    Frame& frame = state.machine.frame;
    const uint64_t id = site_of(store, frame);
    auto site = std::ranges::find(frame.sites, id, &Site::id);
    if (site == frame.sites.end()) site = frame.sites.insert(site, {id});
    if (site->forks >= most_forks) throw Pause{};
    ++site->forks;
}

bool Cursor::decide(Term condition) {
    condition = recall(condition);
    if (condition.is_constant()) return condition == term::one;
    settle();
    const bool side = state.path.witness == nullptr || state.path.witness->holds(condition);
    const Term negation = store.is_zero(condition);
    pending.push_back(before_step());
    pending.back().path.add(store, side ? negation : condition);
    state.path.add(store, side ? condition : negation);
    return side;
}

void Cursor::assume(Term condition, const std::string& otherwise) {
    if (recall(condition) == term::one) return;
    if (state.path.standing == Standing::unchecked) settle();
    state.path.assumptions.push_back({condition, state.machine.waiting});
    Path narrowed = state.path;
    narrowed.add(store, condition);
    if (narrowed.standing != Standing::witnessed &&
        narrowed.check(theory, limits_for(feasibility_budget)).status == Status::Unsat) {
        throw Stop{Stop::Kind::discarded, otherwise};
    }
    state.path = std::move(narrowed);
}

std::optional<Word> Cursor::only_value(Term term) {
    if (term.is_constant()) return store.value(term);
    settle();
    if (state.path.standing != Standing::witnessed) return std::nullopt;
    const Word value = state.path.witness->evaluate(term);
    return implies(store.eq(term, store.constant(value))) ? std::optional(value) : std::nullopt;
}

Word Cursor::choose(Term term) {
    if (term.is_constant()) return store.value(term);
    settle();
    if (state.path.standing == Standing::witnessed) {
        const Word value = state.path.witness->evaluate(term);
        const size_t waiting = pending.size();
        const bool is_it = decide(store.eq(term, store.constant(value)));
        // The other values wait their turn, or else the first of two sizes would never change.
        std::rotate(pending.begin(), pending.begin() + static_cast<ptrdiff_t>(waiting),
                    pending.end());
        if (is_it) return value;
    }
    throw Stop{Stop::Kind::unknown, "the solver could not list the values of a size or a jump"};
}

int64_t Cursor::choose_size(Term size, const std::string& what) {
    if (const auto value = only_value(size)) {
        if (*value > largest_fixed_size) unsupported("more than 16 MiB as the " + what);
        return static_cast<int64_t>(value->low());
    }
    has_forked_on_size = true;
    if (decide(store.lt(store.constant(settings.largest_size), size))) {
        throw Stop{Stop::Kind::too_long, what, settings.largest_size};
    }
    return static_cast<int64_t>(choose(size).low());
}

State Cursor::before_step() const {
    if (undo_.machine) return {*undo_.machine, state.path};
    if (undo_.is_lost) unsupported("a fork after an instruction has taken effect");
    State before = state;
    Frame& frame = before.machine.frame;
    frame.height = undo_.height;
    frame.gas = undo_.gas;
    frame.next_pc = frame.pc;
    frame.extent.least = undo_.least_extent;
    frame.extent.ranges.resize(undo_.ranges);
    if (undo_.world) before.machine.world = undo_.world;
    return before;
}

World& Cursor::edit_world() {
    if (!undo_.world) undo_.world = state.machine.world;
    const auto world = std::make_shared<World>(*state.machine.world);
    state.machine.world = world;
    return *world;
}

}  // namespace assay::symbolic
