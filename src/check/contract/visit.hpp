// Explores one kind of call of one door, and turns the end of each path into a run.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "check/conduct.hpp"
#include "check/contract/recorder.hpp"
#include "check/contract/remainder.hpp"
#include "symbolic/explorer.hpp"

namespace assay::check::contract {

inline constexpr Word any_address = (Word{1} << symbolic::address_bits) - 1;

bool has_dynamic(std::span<const project::AbiType> types);

/// About the memory that runs take with their paths and scenes, in units of an event.
size_t weight_of(std::span<const Run> runs);

class Visit {
public:
    Visit(Subject& subject, Door door);

    /// What its runs have in common.
    Run& model() { return model_; }

    Data any_input(symbolic::Domain& domain);

    /// All that `any_input` leaves out, for a function whose arguments have a fixed size.
    Data malformed_input(symbolic::Domain& domain);
    Data with_selector(symbolic::Domain& domain, const Data& arguments);
    std::vector<Run> run(const Recorder::MakeInput& input);
    std::vector<Run> run() { return run(std::bind_front(&Visit::any_input, this)); }

    /// Runs for any input, though it has arrays of arrays: those with short arrays in detail, and
    /// all in outline. Nothing if there is no faithful outline.
    std::optional<std::vector<Run>> run_with_outline();

    Monitor* monitor = nullptr;
    const Lengths* lengths = nullptr;
    bool is_for_search = false;
    /// Whether no claim is about what it returns, if it is a view.
    bool may_be_skimmed = false;
    /// Whether it stands in for a monitor, and so must show many turns of a watched loop.
    bool goes_deep = false;
    /// Once its runs weigh more, what is left of the call is one stopped run.
    size_t most_weight = 50'000;

    // What the last `run` found
    bool is_inexact = false;
    bool has_streams = false;
    bool calls_itself = false;

private:
    [[nodiscard]] bool deploys() const { return model_.door.kind == Door::Kind::deployment; }

    Term variable(const std::string& name, const Word& greatest);

    /// Its symbols are its own, since what it says of immutables joins the terms of other runs.
    void prepare_deployment();
    symbolic::Message message();
    symbolic::State first_state(Term payer);
    [[nodiscard]] uint32_t exits_wanted() const;
    [[nodiscard]] symbolic::Settings door_settings() const;
    void follow(Recorder& recorder);

    /// Adds a stopped run for the whole call. A view is only bounded, if from its first fork on it
    /// can change nothing.
    void give_up(Recorder& recorder, const std::string& reason);
    /// The view at its first fork, if from there on it can change nothing.
    std::optional<symbolic::State> harmless_fork(Recorder& recorder);

    /// Whether they are all in loops that the compiler has made, such as one that stores a string.
    bool is_compilers(std::span<const symbolic::State> paused);

    /// Adds runs for all that can follow a path that is still in a loop.
    void cover(Recorder& recorder, const symbolic::Settings& settings,
               const symbolic::State& paused, uint32_t turns);
    std::optional<Remainder> remainder_of(const symbolic::State& state);
    bool is_idle_loop(std::span<const symbolic::State> paused);

    /// Few claims turn on whether a revert can happen, so only the cheap ways to tell are tried.
    bool may_be_taken(symbolic::Path& path, bool reverts);
    void take(Recorder& recorder, symbolic::Ending ending);
    void keep(Run run);
    void guess_ends(Run run, const Remainder& rest);
    void finish_deployment(Run& run, const symbolic::World& world);

    Subject& subject_;
    term::Store& store_;
    Run model_;
    std::vector<Run> runs_;
    size_t weight_ = 0;
};

}  // namespace assay::check::contract
