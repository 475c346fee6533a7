// Joins runs, each of which starts from any state, into one formula for a whole history.
//
// A step is a choice among runs. Each gets fresh inputs, and reads the state that the step before
// has left. Nothing rests on this being right: what the solver finds is then played on the EVM.
#pragma once

#include <deque>
#include <map>
#include <optional>
#include <vector>

#include "check/contract/runs.hpp"
#include "check/contract/tables.hpp"
#include "check/induction/translation.hpp"

namespace assay::check::contract {

struct Plan;

/// One run that a step may take.
struct Option {
    const Run* run = nullptr;
    /// In the run's own terms: what must be true beside its path.
    std::vector<Term> conditions{};
    /// What may happen during its calls, by the places of their events.
    std::map<size_t, std::vector<Plan>> during{};
};

/// What one step may be.
struct Plan {
    std::vector<Option> options;
    bool may_be_skipped = false;
};

class Composer {
public:
    explicit Composer(Runs& runs);
    Composer(const Composer&) = delete;
    Composer& operator=(const Composer&) = delete;

    /// The first is the deployment.
    void append(const Plan& plan);
    /// Makes the state arbitrary from here on.
    void assume_any_state();

    [[nodiscard]] const std::vector<Term>& conditions() const { return conditions_; }
    /// Conditions that make a history easier to read, most wanted first.
    [[nodiscard]] const std::vector<Term>& preferences() const { return preferences_; }
    /// That the steps take the runs that they do in a model.
    Term same_choices(const term::Model& model);
    /// The model must have real hashes.
    Scenario scenario(const term::Model& model);

private:
    struct Stage {
        std::shared_ptr<const Contents> storage;
        std::shared_ptr<const Contents> transient;
        Term balance;
        std::function<Term(const Ghost&)> ghost;
    };
    struct Step;
    struct Instance {
        Instance(Composer& composer, Step& owner, const Option& option, Term is_chosen);

        Step& step;
        const Run& run;
        Term chosen;
        Translation translate;
        /// Just after each of its events that has been asked about.
        std::map<size_t, Stage> stages;
        std::map<size_t, std::vector<Step*>> during;
    };
    struct Step {
        Stage before;
        Stage after;
        Term choice;
        Term timestamp;
        Term number;
        /// The run during which it happens, if any.
        Instance* host = nullptr;
        std::vector<Instance*> instances;
        std::map<Term, Term> variables;
        std::map<term::Function, term::Function> functions;
    };

    Step& add_step(const Plan& plan, Stage before, Instance* host, Term is_reached);
    void add_instance(Step& step, const Option& option, Term chosen);
    void constrain(Instance& instance);
    void constrain_call(Instance& instance, size_t index);
    std::optional<Term> translate_leaf(Instance& instance, Term term,
                                       std::span<const Term> operands);
    Term translate_variable(Instance& instance, Term variable);
    const Stage& stage_at(Instance& instance, size_t since);
    Stage lift(Instance& instance, const Snapshot& moment);
    std::shared_ptr<const Contents> contents_of(const Table& table);
    Stage join(const Step& step);
    Term has_code(Term account);
    void require(const Instance& instance, Term condition);

    // In scenario_of.cpp
    Bytes bytes_in(const term::Model& model, Instance& instance, const Data& data);
    std::optional<Move> move_in(const term::Model& model, const Step& step);
    Scenario::State state_in(const term::Model& model, std::span<const Term> terms);

    Runs& runs_;
    Subject& subject_;
    term::Store& store_;
    Hopeful hopeful_;
    symbolic::Reasoner anywhere_;
    Arithmetic integers_;
    Tables tables_;
    term::Function code_sizes_;

    std::deque<Step> steps_;
    std::deque<Instance> instances_;
    std::vector<Step*> transactions_;
    Stage stage_;
    Term timestamp_ = term::one;
    Term number_ = term::one;
    Term first_balance_;
    std::optional<Stage> assumed_;
    /// What unknown code writes when it runs as the contract, by the instance and the event.
    std::map<std::pair<const Instance*, size_t>, symbolic::Entry> overwrites_;
    std::vector<Term> conditions_;
    std::vector<Term> preferences_;
};

}  // namespace assay::check::contract
