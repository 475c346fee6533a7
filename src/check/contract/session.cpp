#include "check/contract/session.hpp"

#include <algorithm>

#include "base/clock.hpp"
#include "check/contract/decider.hpp"
#include "check/contract/play.hpp"
#include "check/engine.hpp"

namespace assay::check::contract {

struct Session::Parts {
    Parts(const project::Project& project, const project::Contract& contract, Options options)
        : testimony(options.effort), subject(project, contract, std::move(options)) {}

    /// What is shared among claims has the time of one, and takes none of theirs.
    void renew_limits() { subject.limits = limits_from_now(testimony.effort()); }

    Runs& runs() {
        if (!explored) {
            renew_limits();
            explored.emplace(subject);
            renew_limits();
        }
        return *explored;
    }

    Entrances& entrances() {
        if (!found_entrances) {
            runs();
            Clock::time_point& deadline = subject.limits.deadline;
            const Clock::duration left = deadline - Clock::now();
            deadline = Clock::now() + from_seconds(subject.options.effort.timeout_seconds / 2);
            found_entrances.emplace(runs());
            deadline = Clock::now() + left;
        }
        return *found_entrances;
    }

    Testimony testimony;
    Subject subject;
    std::optional<Runs> explored;
    std::optional<Entrances> found_entrances;
    std::optional<Decider> decider;
};

Session::Session(const project::Project& project, const project::Contract& contract,
                 Options options)
    : parts_(std::make_unique<Parts>(project, contract, std::move(options))) {}

Session::~Session() = default;

std::vector<Finding> Session::decide(std::vector<Claim> claims) {
    const auto began = solve::Clock::now();
    if (!parts_->decider) parts_->decider.emplace(*this, parts_->runs(), parts_->entrances());
    // The first goal has the time that is left, which hints and guesses must share with it.
    const double goals = std::ranges::count(claims, Claim::Role::goal, &Claim::role);
    const double more = std::max(goals - 1, 0.0) * subject().options.effort.timeout_seconds;
    subject().limits.deadline += from_seconds(std::min(more, longest_timeout));
    std::vector<Finding> findings = parts_->decider->decide(std::move(claims), parts_->testimony);
    if (subject().options.explains) parts_->renew_limits();
    // What no claim has spent by itself is shared out.
    double shared = seconds_since(began);
    for (const Finding& finding : findings) shared -= finding.result.seconds;
    for (Finding& finding : findings) {
        finding.result.seconds += std::max(shared, 0.0) / static_cast<double>(findings.size());
    }
    return findings;
}

symbolic::Theory& Session::theory() { return parts_->subject.theory; }
Subject& Session::subject() { return parts_->subject; }
std::span<const Run> Session::runs() { return parts_->runs().all(); }
std::vector<const Run*> Session::exact_runs(const Door& door) { return parts_->runs().exact(door); }
Scene& Session::scene(const Run& run) { return parts_->runs().scene(run); }
Scene& Session::scene() { return parts_->runs().idle_scene(); }
const Snapshot& Session::start() { return scene().run.entry; }
Replay Session::play(const Scenario& scenario) { return contract::play(subject(), scenario); }

bool Session::is_about_state(Term term) {
    return contract::is_about_state(parts_->runs().subject, term);
}

Term Session::rigid(const std::string& name, unsigned bits) {
    // The mark keeps it apart from the keys of patterns, whatever it is called.
    const Term variable = theory().symbols.variable(name + "#", term::low_mask(bits));
    if (!std::ranges::contains(subject().rigid, variable)) subject().rigid.push_back(variable);
    return variable;
}

std::optional<Session::View> Session::view(const project::Function& function,
                                           std::span<const Term> arguments) {
    Subject& about = parts_->runs().subject;
    term::Store& store = about.store;
    View view;
    for (const Run& run : explore_call(about, function, arguments)) {
        if (run.stop || std::ranges::any_of(run.events, lets_in)) return std::nullopt;
        if (!run.succeeds()) continue;
        std::vector<Term> conditions = run.path.conditions;
        std::erase(conditions, store.ne(run.sender, about.self));
        const Term takes_it = conjunction(store, conditions);
        const Term value = Scene(about, run).word(run.output, term::zero);
        view.value = view.succeeds == term::zero ? value : store.ite(takes_it, value, view.value);
        view.succeeds = store.either(view.succeeds, takes_it);
    }
    return view;
}

std::vector<const Run*> Session::entrants(const Run& /*run*/, const Event& call) {
    if (!lets_in(call)) return {};
    std::vector<const Run*> admitted;
    for (const Run& other : runs()) {
        if (!deploys(other) && parts_->entrances().may_admit(call, other))
            admitted.push_back(&other);
    }
    return admitted;
}

}  // namespace assay::check::contract
