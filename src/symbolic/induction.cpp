#include "symbolic/induction.hpp"

#include <algorithm>
#include <ranges>
#include <set>

#include "symbolic/candidates.hpp"
#include "symbolic/explorer.hpp"
#include "symbolic/merge.hpp"

namespace assay::symbolic {
namespace {

using namespace std::chrono_literals;
using solve::Status;

/// One more fork at a site shows a loop.
constexpr uint32_t forks_outside_loops = 2;
constexpr size_t most_paths = 4096;
constexpr size_t deepest_nest = 16;
constexpr unsigned turns_of_endless_loop = 257;
constexpr auto hint_budget = 100ms;

/// A JUMPDEST that a path has passed.
struct Landing {
    uint32_t serial = 0;
    uint64_t site = 0;
    size_t height = 0;
    size_t pc = 0;
};

/// Where the paths from one state have got to.
struct Frontier {
    /// At the head of the innermost open loop, of one around it, and of one that is not open.
    std::vector<State> backs;
    std::vector<State> escapes;
    std::vector<State> entries;
    std::vector<Ending> endings;

    [[nodiscard]] size_t size() const {
        return backs.size() + escapes.size() + entries.size() + endings.size();
    }
};

class Prover {
public:
    Prover(Theory& theory, Settings settings, Interceptor* interceptor)
        : domain_(theory, std::move(settings), interceptor),
          theory_(theory),
          store_(theory.store),
          limits_(domain_.settings.limits) {
        domain_.most_forks = forks_outside_loops;
        domain_.stops_at_landings = true;
    }

    void prove(const State& start, const Message& message) {
        domain_.state = start;
        domain_.open_frame(message);
        Frontier frontier = explore(State(domain_.state));
        judge(frontier.endings);
        close_entries(frontier);
    }

    Induction result;

private:
    /// The conditions that a path has met since it left the head of the loop.
    static std::span<const Term> conditions_since(const State& general, const State& later) {
        return std::span(later.path.conditions).subspan(general.path.conditions.size());
    }

    Frontier explore(const State& start) {
        while (true) {
            try {
                return explore_with_known_heads(start);
            } catch (const Pause&) {
                learn_head();
            }
        }
    }

    Frontier explore_with_known_heads(const State& start) {
        Frontier frontier;
        domain_.pending = {start};
        trail_lengths_ = {0};
        while (!domain_.pending.empty()) {
            if (frontier.size() + domain_.pending.size() > most_paths) throw CannotClose{};
            domain_.state = std::move(domain_.pending.back());
            domain_.pending.pop_back();
            trail_.resize(trail_lengths_.back());
            trail_lengths_.pop_back();
            try {
                follow(frontier);
            } catch (Stop& stop) {
                if (stop.kind != Stop::Kind::infeasible && stop.kind != Stop::Kind::discarded) {
                    frontier.endings.push_back({std::move(domain_.state), std::move(stop)});
                }
            }
            trail_lengths_.resize(domain_.pending.size(), trail_.size());
        }
        return frontier;
    }

    void follow(Frontier& frontier) {
        State& state = domain_.state;
        while (state.machine.phase != Phase::done) {
            if (limits_.reached()) throw OutOfTime{};
            if (store_.size() > most_terms / 2) throw CannotClose{};
            domain_.step();
            trail_lengths_.resize(domain_.pending.size(), trail_.size());
            if (!has_landed(state.machine)) continue;
            if (std::vector<State>* arrivals = arrivals_at(state.machine.frame, frontier)) {
                domain_.settle();
                return arrivals->push_back(std::move(state));
            }
        }
        if (state.machine.exit == Exit::success) {
            frontier.endings.push_back({std::move(state), std::nullopt});
        }
    }

    std::vector<State>* arrivals_at(const Frame& frame, Frontier& frontier) {
        const auto is_here = [&](const Frame* head) { return is_same_place(store_, *head, frame); };
        if (!open_.empty() && is_here(open_.back())) return &frontier.backs;
        if (std::ranges::any_of(open_, is_here)) return &frontier.escapes;
        const uint64_t site = site_of(store_, frame);
        if (heads_.contains(site)) return &frontier.entries;
        trail_.push_back({frame.serial, site, frame.height, frame.pc});
        return nullptr;
    }

    /// Any place on the cycle would do. The one with the least on the stack is outside every
    /// expression, so what its words have to do with one another is simplest.
    void learn_head() {
        const uint32_t serial = domain_.state.machine.frame.serial;
        std::erase_if(trail_, [&](const Landing& landing) { return landing.serial != serial; });
        std::set<uint64_t> seen;
        for (auto first = trail_.rbegin(); first != trail_.rend(); ++first) {
            if (seen.insert(first->site).second) continue;
            const auto last =
                std::ranges::find(trail_.rbegin(), first, first->site, &Landing::site);
            const auto rank = [](const Landing& at) { return std::pair(at.height, at.pc); };
            heads_.insert(std::ranges::min_element(last, first, {}, rank)->site);
            return;
        }
        throw CannotClose{};
    }

    void judge(std::span<Ending> endings) {
        for (auto& [state, stop] : endings) {
            if (!stop && result.may_succeed) continue;
            const solve::Limits limits = stop ? limits_ : within(limits_, hint_budget);
            if (state.path.check(theory_, limits).status == Status::Unsat) continue;
            if (stop) throw CannotClose{};
            result.may_succeed = true;
        }
    }

    /// Replaces the entries with the paths that come back through them to an open loop.
    void close_entries(Frontier& frontier) {
        for (State& entry : std::exchange(frontier.entries, {})) {
            for (State& state : close(std::move(entry))) {
                arrivals_at(state.machine.frame, frontier)->push_back(std::move(state));
            }
        }
    }

    /// Gives the paths that leave the loop for the head of one around it.
    std::vector<State> close(State entry) {
        if (open_.size() == deepest_nest) throw CannotClose{};
        Havoc havoc(domain_, std::move(entry));
        open_.push_back(&havoc.entry().machine.frame);
        std::optional<Frontier> proof;
        while (!proof) proof = verify(havoc, survey(havoc));
        open_.pop_back();
        judge(proof->endings);
        return std::move(proof->escapes);
    }

    static bool widen(Havoc& havoc, std::span<const State> backs) {
        bool has_widened = false;
        for (const State& back : backs) has_widened = havoc.widen(back) || has_widened;
        return has_widened;
    }

    /// Finds what the loop changes, and a likely invariant. Nothing here needs to be right.
    std::vector<Term> survey(Havoc& havoc) {
        while (true) {
            State general = havoc.general();
            general.path.add(store_, store_.lt(havoc.turns(), store_.constant(UINT32_MAX)));
            const Frontier frontier = explore(general);
            try {
                if (widen(havoc, frontier.backs)) continue;
            } catch (const CannotClose&) {
                note_if_endless(havoc, general, frontier.backs);
                throw;
            }
            note_if_endless(havoc, general, frontier.backs);
            return likely_invariant(havoc, general, frontier);
        }
    }

    std::vector<Term> likely_invariant(Havoc& havoc, const State& general,
                                       const Frontier& frontier) {
        std::vector<Term> conditions;
        for (const auto* states : {&frontier.backs, &frontier.entries}) {
            for (const State& state : *states) {
                conditions.append_range(conditions_since(general, state));
            }
        }
        std::vector<Term> goals;
        for (const auto& [state, stop] : frontier.endings) {
            if (stop && !conditions_since(general, state).empty()) {
                goals.push_back(store_.is_zero(state.path.conditions.back()));
            }
        }
        std::vector<term::Substitution> turns;
        turns.reserve(frontier.backs.size());
        for (const State& back : frontier.backs) turns.push_back(havoc.after(back));
        std::vector<Term> candidates = propose_candidates(store_, havoc, conditions, goals, turns);
        prune(theory_, candidates, havoc.entry().path, Premise::path_alone, havoc.on_entry(),
              limits_);
        while (prune_by_turns(havoc, candidates, frontier.backs)) {
        }
        return candidates;
    }

    bool prune_by_turns(Havoc& havoc, std::vector<Term>& candidates, std::span<const State> backs) {
        bool has_pruned = false;
        for (const State& back : backs) {
            has_pruned = prune(theory_, candidates, back.path, Premise::path_and_candidates,
                               havoc.after(back), limits_) ||
                         has_pruned;
        }
        return has_pruned;
    }

    /// The candidates hold on entry. Gives the paths from a general state that every turn keeps,
    /// invariant and all, or nothing if that state had to be widened.
    std::optional<Frontier> verify(Havoc& havoc, std::vector<Term> candidates) {
        while (true) {
            State general = havoc.general();
            for (const Term candidate : candidates) general.path.add(store_, candidate);
            Frontier frontier = explore(general);
            size_t checked = 0;
            bool is_kept = true;
            // Other loops are costly, so they wait until the turns that avoid them are in order.
            for (const bool is_whole : {false, true}) {
                if (is_whole) close_entries(frontier);
                const auto backs = std::span(frontier.backs).subspan(checked);
                if (widen(havoc, backs)) return std::nullopt;
                is_kept = !prune_by_turns(havoc, candidates, backs);
                if (!is_kept) break;
                checked = frontier.backs.size();
            }
            if (is_kept) return frontier;
        }
    }

    void note_if_endless(const Havoc& havoc, const State& general, std::span<const State> backs) {
        if (result.has_endless_loop || backs.empty()) return;
        const std::span<const Term> turn = conditions_since(general, backs.front());
        if (turn.empty() || havoc.nature_of(turn.front()) != Havoc::Nature::counted) return;
        Path path = havoc.entry().path;
        for (unsigned count = 0; count < turns_of_endless_loop; ++count) {
            path.add(store_,
                     substitute(store_, turn.front(), {{havoc.turns(), term::small(count)}}));
        }
        const solve::Answer answer = path.check(theory_, within(limits_, hint_budget));
        result.has_endless_loop = answer.status == Status::Sat;
    }

    Domain domain_;
    Theory& theory_;
    term::Store& store_;
    const solve::Limits& limits_;

    /// The sites at which loops have been found to begin.
    std::set<uint64_t> heads_;
    /// The heads of the loops that are being closed, outermost first.
    std::vector<const Frame*> open_;
    /// That of the running path, and how much of it each pending path shares.
    std::vector<Landing> trail_;
    std::vector<size_t> trail_lengths_;
};

}  // namespace

Induction prove_by_induction(Theory& theory, Settings settings, Interceptor* interceptor,
                             std::span<const State> starts, const Message& message) {
    const solve::Limits limits = settings.limits;
    settings.hashes_any_length = true;
    // Coverage counts only the lines that real runs reach.
    settings.shows_instructions = false;
    Prover prover(theory, std::move(settings), interceptor);
    const auto giving_up = [&] {
        using enum Induction::Outcome;
        prover.result.outcome = limits.reached() ? out_of_time : not_shown;
        return prover.result;
    };
    try {
        for (const State& start : starts) prover.prove(start, message);
    } catch (const CannotClose&) {
        return giving_up();
    } catch (const OutOfTime&) {
        return giving_up();
    } catch (const Stop&) {
        return giving_up();
    }
    prover.result.outcome = Induction::Outcome::safe;
    return prover.result;
}

}  // namespace assay::symbolic
