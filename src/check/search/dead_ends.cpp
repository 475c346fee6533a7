#include "check/search/dead_ends.hpp"

#include <algorithm>

#include "check/confirm/reverts.hpp"

namespace assay::check {
namespace {

using namespace std::chrono_literals;
using solve::Status;
using symbolic::Path;
using Assumptions = std::vector<Path::Assumption>;

constexpr auto question_budget = 1s;
constexpr auto explanation_budget = 3s;
constexpr size_t most_causes = 4;

std::string place_of(const term::Store& store, Locator& locator, const symbolic::Frame& frame) {
    if (!frame.code) return "";
    auto line = locator.line_at(frame.code->bytes(), frame.pc);
    // The compiler's own routines have no line, but the place that they return to does.
    for (size_t i = frame.height; !line && i-- > 0;) {
        if (!frame.code->may_be_return_address(store, frame.stack[i])) continue;
        line = locator.line_at(frame.code->bytes(), store.value(frame.stack[i]).low());
    }
    return at_place(line);
}

class Explainer {
public:
    Explainer(symbolic::Theory& theory, const project::Project& project, Locator& locator,
              const solve::Limits& limits)
        : theory_(theory),
          project_(project),
          locator_(locator),
          limits_(symbolic::within(limits, explanation_budget)) {}

    /// Nothing for a path that no input takes, whatever is assumed.
    std::string cause_of(symbolic::Ending& ending) {
        const auto& [state, stop] = ending;
        if (!stop && state.machine.exit == symbolic::Exit::success) {
            const Assumptions core = core_of(state.path, state.path.assumptions, term::one);
            return core.empty() ? "" : "nothing satisfies what is assumed" + places_of(core);
        }
        if (ending.state.path.check(theory_, brief()).status == Status::Unsat) return "";
        if (!stop) {
            return "it reverts with " + describe_revert(theory_.store, project_, state) +
                   place_of_revert(state.machine.frame);
        }
        const std::string place = check::place_of(theory_.store, locator_, state.machine);
        Assumptions others = state.path.assumptions;
        if (others.empty() || others.back().caller != state.machine.waiting) {
            return stop->reason + place;
        }
        others.pop_back();
        others = core_of(state.path, others, state.path.assumptions.back().condition);
        if (others.empty()) return stop->reason + place;
        return stop->reason + place + ", given what is assumed" + places_of(others);
    }

private:
    [[nodiscard]] solve::Limits brief() const { return symbolic::within(limits_, question_budget); }

    /// The optimiser lets every `require` share one REVERT, but each keeps its own branch.
    std::string place_of_revert(const symbolic::Frame& frame) {
        if (!frame.code) return "";
        const auto is_require = [&](size_t pc) {
            const auto line = locator_.line_at(frame.code->bytes(), pc);
            return line && line->text.contains("require(");
        };
        if (is_require(frame.pc) && is_require(frame.last_branch)) {
            return at_place(locator_.line_at(frame.code->bytes(), frame.last_branch));
        }
        return is_require(frame.pc) ? "" : place_of(theory_.store, locator_, frame);
    }

    /// Drops each assumption that the clash with the path's branches and `last` does not need.
    Assumptions core_of(const Path& path, Assumptions core, term::Term last) {
        Path assumed;
        for (const auto& assumption : core) assumed.add(theory_.store, assumption.condition);
        std::vector<term::Term> branches = path.conditions;
        std::erase_if(branches, [&](term::Term condition) {
            return std::ranges::contains(assumed.conditions, condition);
        });
        branches.push_back(last);
        for (size_t i = core.size(); i-- > 0;) {
            std::vector<term::Term> query = branches;
            for (const auto& other : core) {
                if (&other != &core[i]) query.push_back(other.condition);
            }
            if (theory_.solver.check(query, path.witness, brief()).status == Status::Unsat) {
                core.erase(core.begin() + static_cast<ptrdiff_t>(i));
            }
        }
        return core;
    }

    std::string places_of(const Assumptions& assumptions) {
        std::vector<std::string> places;
        std::string text;
        for (const auto& assumption : assumptions) {
            if (!assumption.caller) continue;
            std::string place = place_of(theory_.store, locator_, assumption.caller->frame);
            if (place.empty() || std::ranges::contains(places, place)) continue;
            text += places.empty() ? place : " and" + place;
            places.push_back(std::move(place));
        }
        return text;
    }

    symbolic::Theory& theory_;
    const project::Project& project_;
    Locator& locator_;
    solve::Limits limits_;
};

}  // namespace

std::string place_of(const term::Store& store, Locator& locator, const symbolic::Machine& machine) {
    const bool is_callee = !machine.frame.code && machine.waiting;
    return place_of(store, locator, is_callee ? machine.waiting->frame : machine.frame);
}

std::string explain_dead_ends(symbolic::Theory& theory, const project::Project& project,
                              Locator& locator, std::span<symbolic::Ending> endings,
                              const solve::Limits& limits) {
    Explainer explainer(theory, project, locator, limits);
    std::vector<std::string> causes;
    std::string text;
    for (symbolic::Ending& ending : endings) {
        std::string cause = explainer.cause_of(ending);
        if (cause.empty() || std::ranges::contains(causes, cause)) continue;
        text += (causes.empty() ? ": " : ", or ") + cause;
        causes.push_back(std::move(cause));
        if (causes.size() == most_causes) break;
    }
    return text;
}

}  // namespace assay::check
