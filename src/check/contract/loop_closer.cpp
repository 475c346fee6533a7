#include "check/contract/loop_closer.hpp"

#include <algorithm>

#include "check/contract/memory_footprint.hpp"
#include "check/contract/outline.hpp"
#include "symbolic/havoc.hpp"
#include "symbolic/merge.hpp"
#include "symbolic/strangers.hpp"

namespace assay::check::contract {
namespace {

using symbolic::Ending;
using symbolic::Frame;
using symbolic::State;
using symbolic::Stop;
using term::zero;

constexpr size_t deepest_nest = 8;
constexpr size_t most_endings = 400;
constexpr size_t most_endings_of_outline = 4000;
constexpr unsigned most_widenings = 24;

/// A word of the stack. Without a stride, it is any word of its width.
struct Cell {
    std::optional<Term> stride = zero;
    unsigned bits = 0;
};

struct Loop {
    State entry;
    std::vector<Cell> cells;
    MemoryFootprint memory{};
    std::vector<Term> patterns{};
    Oblivion oblivion = Oblivion::slots;
    bool forgets_return_data = false;

    // Of the last general state
    symbolic::Machine general{};
    Snapshot moment{};
    std::vector<Range> forgotten{};
};

/// Thrown to explore a loop again.
struct Widened {
    const Loop* loop;
};

bool is_same_call(const term::Store& store, const Frame& a, const Frame& b) {
    return is_same_place(store, a, b) &&
           symbolic::have_same_landings(store, *a.code, std::span(a.stack).first(a.height),
                                        std::span(b.stack).first(b.height));
}

class Closer {
public:
    Closer(Subject& subject, Recorder& recorder, const symbolic::Settings& settings)
        : subject_(subject),
          store_(subject.store),
          recorder_(recorder),
          domain_(subject.theory, settings, &recorder) {
        // So a path pauses when it comes back to a branch.
        domain_.most_forks = 1;
    }

    std::vector<Ending> close(State entry, std::vector<Loop*> open) {
        const Frame& frame = entry.machine.frame;
        if (open.size() == deepest_nest || !frame.gas.is_ample() || is_monitored(entry)) {
            throw symbolic::CannotClose{};
        }
        std::vector<Cell> cells(frame.height);
        Loop loop{std::move(entry), std::move(cells)};
        open.push_back(&loop);
        for (unsigned widenings = 0; widenings < most_widenings; ++widenings) {
            try {
                return explore(generalise(loop, open), open);
            } catch (const Widened& widened) {
                if (widened.loop != &loop) throw;
            }
        }
        throw symbolic::CannotClose{};
    }

    std::vector<Ending> follow(State state, const symbolic::Message& message) {
        domain_.state = std::move(state);
        domain_.open_frame(message);
        return explore(domain_.state, {});
    }

private:
    /// Neither this nor a monitor sees what the turns that the other skips can change.
    static bool is_monitored(const State& state) {
        return std::ranges::contains(trail_of(state.machine).journal.so_far(), Event::Kind::mark,
                                     &Event::kind);
    }

    State generalise(Loop& loop, std::span<Loop* const> open) {
        domain_.state = loop.entry;
        symbolic::Machine& machine = domain_.state.machine;
        const std::string name = recorder_.name_for(domain_, "loop");
        symbolic::Symbols& symbols = subject_.theory.symbols;
        // Each turn costs gas, of which there is less than this.
        const Term turns = symbols.variable("turns of " + name, UINT64_MAX);
        if (recorder_.outlines) forget_memory(domain_);
        loop.forgotten = loop.memory.forget(domain_, name);
        if (loop.forgets_return_data)
            domain_.set_return_data(symbolic::any_bytes(subject_.theory, name + " returned"));
        recorder_.skip_turns(domain_, loop.oblivion, loop.patterns);
        // The gap keeps the words of the stack as they were before it.
        for (size_t i = 0; i < loop.cells.size(); ++i) {
            const auto& [stride, bits] = loop.cells[i];
            Term& word = machine.frame.stack[i];
            word = stride ? store_.add(word, store_.mul(turns, *stride))
                          : symbols.variable(name + " word " + std::to_string(i),
                                             term::low_mask(bits));
        }
        machine.is_havocked = true;
        machine.frame.sites.clear();
        for (const Loop* outer : open.first(open.size() - 1)) {
            if (outer->general.frame.serial == machine.frame.serial) {
                machine.frame.sites.push_back({site_of(store_, outer->general.frame), 1});
            }
        }
        loop.general = machine;
        loop.moment = recorder_.snapshot_of(domain_.state);
        return domain_.state;
    }

    std::vector<Ending> explore(State general, const std::vector<Loop*>& open) {
        std::vector<Ending> endings;
        std::vector<State> pending{std::move(general)};
        const size_t most = recorder_.outlines ? most_endings_of_outline : most_endings;
        while (!pending.empty()) {
            if (endings.size() + pending.size() > most) throw symbolic::CannotClose{};
            domain_.state = std::move(pending.back());
            pending.pop_back();
            domain_.pending.clear();
            std::optional<State> paused;
            try {
                while (domain_.state.machine.phase != symbolic::Phase::done) {
                    if (domain_.settings.limits.reached()) throw symbolic::OutOfTime{};
                    domain_.step();
                }
                endings.push_back({std::move(domain_.state), std::nullopt});
            } catch (const symbolic::Pause&) {
                paused = domain_.before_step();
            } catch (const Stop& stop) {
                if (stop.kind != Stop::Kind::infeasible)
                    endings.push_back({std::move(domain_.state), stop});
            }
            pending.append_range(std::exchange(domain_.pending, {}));
            if (paused) endings.append_range(arrive(*std::move(paused), open));
        }
        return endings;
    }

    std::vector<Ending> arrive(State paused, const std::vector<Loop*>& open) {
        const auto found = std::ranges::find_if(open, [&](const Loop* loop) {
            return is_same_call(store_, loop->general.frame, paused.machine.frame);
        });
        if (found == open.end()) return close(std::move(paused), open);
        if (is_monitored(paused)) throw symbolic::CannotClose{};
        domain_.state = std::move(paused);
        Loop& loop = **found;
        // What a turn is seen to change while a counter is taken for a constant is too narrow.
        if (widen_stack(loop) || widen_frame(loop) || widen_world(loop)) throw Widened{&loop};
        recorder_.skip_turns(domain_, Oblivion::slots, {});
        return {{std::move(domain_.state), Stop{Stop::Kind::discarded, end_of_turn}}};
    }

    bool widen_stack(Loop& loop) {
        bool has_widened = false;
        for (size_t i = 0; i < loop.cells.size(); ++i) {
            Cell& cell = loop.cells[i];
            const Term now = domain_.state.machine.frame.stack[i];
            const Term step = store_.sub(now, loop.general.frame.stack[i]);
            const unsigned bits =
                bit_length(store_.facts(now).max | store_.facts(loop.general.frame.stack[i]).max);
            if (cell.stride ? step == *cell.stride : bits <= cell.bits) continue;
            if (cell.stride == zero && step.is_constant()) {
                cell.stride = step;
            } else {
                cell.bits = cell.stride && bits == 1 ? 1 : 256;
                cell.stride.reset();
            }
            has_widened = true;
        }
        return has_widened;
    }

    bool widen_frame(Loop& loop) {
        const Frame& general = loop.general.frame;
        if (!loop.forgets_return_data && !is_same(general.return_data, domain_.get_return_data())) {
            return loop.forgets_return_data = true;
        }
        if (recorder_.outlines) return false;
        return loop.memory.widen(domain_, loop.entry.machine.frame, general, loop.forgotten, {});
    }

    /// How much of the other accounts has changed.
    static Oblivion change_around(const symbolic::World& before, const symbolic::World& now) {
        if (before.nonces != now.nonces || before.accounts.size() != now.accounts.size()) {
            throw symbolic::CannotClose{};
        }
        bool is_same = before.balances == now.balances && have_same_unknowns(before, now);
        for (size_t i = 1; i < now.accounts.size(); ++i)
            is_same &= before.accounts[i] == now.accounts[i];
        return is_same ? Oblivion::slots : Oblivion::ether;
    }

    bool widen_world(Loop& loop) {
        Oblivion needed = change_around(*loop.general.world, *domain_.state.machine.world);
        const size_t known = loop.patterns.size();
        const auto add = [&](Term pattern) {
            if (!std::ranges::contains(loop.patterns, pattern)) loop.patterns.push_back(pattern);
        };
        const std::vector<const Event*> events = trail_of(domain_.state.machine).journal.so_far();
        const Snapshot now = recorder_.snapshot_of(domain_.state);
        const Table& transient = loop.moment.transient;
        if (now.transient.beneath != transient.beneath ||
            now.transient.writes != transient.writes) {
            needed = Oblivion::everything;
        }
        for (const Snapshot* moment = &now; needed != Oblivion::everything;) {
            for (const symbolic::Entry& write : moment->storage.writes) {
                add(pattern_of(subject_.theory, domain_, &subject_.contract.storage, write.key));
            }
            if (moment->since == loop.moment.since) break;
            const Contents& contents = *moment->storage.beneath;
            if (!contents.kept) needed = Oblivion::everything;
            std::ranges::for_each(contents.patterns, add);
            moment = &events[moment->since - 1]->before;
        }
        const bool has_widened = needed > loop.oblivion || loop.patterns.size() > known;
        loop.oblivion = std::max(loop.oblivion, needed);
        return has_widened;
    }

    Subject& subject_;
    term::Store& store_;
    Recorder& recorder_;
    symbolic::Domain domain_;
};

std::optional<std::vector<Ending>> if_closed(const std::function<std::vector<Ending>()>& close) {
    try {
        return close();
    } catch (const symbolic::CannotClose&) {
        return std::nullopt;
    } catch (const symbolic::OutOfTime&) {
        return std::nullopt;
    } catch (const Stop&) {
        return std::nullopt;
    }
}

}  // namespace

std::optional<std::vector<Ending>> close_loop(Subject& subject, Recorder& recorder,
                                              const symbolic::Settings& settings, State paused) {
    return if_closed(
        [&] { return Closer(subject, recorder, settings).close(std::move(paused), {}); });
}

std::optional<std::vector<Ending>> close_call(Subject& subject, Recorder& recorder,
                                              const symbolic::Settings& settings, State state,
                                              const symbolic::Message& message) {
    return if_closed(
        [&] { return Closer(subject, recorder, settings).follow(std::move(state), message); });
}

}  // namespace assay::check::contract
