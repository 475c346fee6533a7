// Looks for a history that ends in one of a claim's failed checks, shortest first.
//
// Each step chooses among the runs that can bear on what follows it, and the solver makes all the
// choices at once. Where that is too hard, a step is split by its doors.
#pragma once

#include <deque>
#include <functional>
#include <optional>
#include <vector>

#include "check/contract/composer.hpp"
#include "check/contract/entrances.hpp"
#include "check/contract/held.hpp"
#include "check/contract/needs.hpp"

namespace assay::check::contract {

class Hunt {
public:
    /// Has the concrete EVM play a scenario, and gives the counterexample if it is one.
    using Confirm = std::function<std::optional<Counterexample>(const Scenario&)>;

    Hunt(Runs& runs, Entrances& entrances, Held& held, std::span<Held* const> assumptions,
         Confirm confirm);

    /// With this many transactions between the deployment and the one that fails.
    std::optional<Counterexample> from_deployment(unsigned depth);
    /// From any state of which `given` is true, where it is asked about the run that fails.
    std::optional<Counterexample> from_any_state(
        const std::function<std::vector<Term>(const Run&)>& given);

    /// Whether the solver left some question open, and whether the EVM turned a history down.
    bool was_undecided = false;
    bool was_unconfirmed = false;

private:
    /// How much may happen during calls.
    enum class Nesting : uint8_t { none, in_last, thrice_in_last, in_all };
    struct Goal {
        Option option;
        bool is_nested = false;
        /// A call during which a function that is no view must be entered.
        std::optional<size_t> entered_call;
    };
    /// The last transaction, and what it reads.
    struct Finale {
        Plan plan;
        Needs needs;
        size_t events = 0;
    };

    void add_goals(const Run& run, bool is_nested);
    Option option_for(const Run& run, std::vector<Term> conditions = {});
    Plan plan_for(const Needs& needs, const std::function<bool(const Run&)>& is_allowed);
    static void add_needs(const Plan& plan, Needs& needs);
    bool open_calls(Option& option, Needs& needs, std::optional<size_t> entered_call);
    bool open_calls(Plan& plan, Needs& needs);
    void open_further(Option& option, Needs& needs);
    std::vector<Finale> finales(Nesting nesting);
    void add_hosts(const Goal& goal, std::vector<Finale>& finales);
    std::optional<Counterexample> solve(std::vector<Plan> plans, bool from_any_state);
    std::optional<Counterexample> split(const std::vector<Plan>& plans, bool from_any_state);

    Runs& runs_;
    Subject& subject_;
    Entrances& entrances_;
    Held& held_;
    std::span<Held* const> assumptions_;
    Confirm confirm_;
    std::vector<Goal> goals_;
    /// The exact runs that succeed, but for deployments.
    std::vector<const Run*> moves_;
    Plan deployment_;
};

}  // namespace assay::check::contract
