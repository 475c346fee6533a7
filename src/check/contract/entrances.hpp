// The circumstances in which the contract can be entered: at rest, or during one of its own calls.
//
// A caller that has set a lock shuts out the runs that need it open. What the other runs can change
// is all that the call can change, so the rest of the state is the same after it.
#pragma once

#include <map>
#include <vector>

#include "check/contract/runs.hpp"

namespace assay::check::contract {

/// Bits of a slot that have a known value when a run makes a call.
struct Lock {
    Term slot;
    bool is_transient = false;
    Word mask;
    Word value{};
    /// Whether they are instead known to be anything but that.
    bool differs = false;

    friend auto operator<=>(const Lock&, const Lock&) = default;
};

/// A way for a value to change that holds over any number of changes if it does over each.
enum class Trend : uint8_t { rises, falls, is_set_once };

struct Entrance {
    /// `none` stands for the contract at rest. `known` stands for the point at which a loop is
    /// closed, where no run begins but invariants may be believed all the same.
    Reach reach = Reach::none;
    /// No run that is admitted changes them.
    std::vector<Lock> locks;
    /// Those that can begin here.
    std::vector<const Run*> admitted{};
    /// Those of them whose effects last.
    std::vector<const Run*> effective{};
    Effects effects{};
    /// Whether the call can write storage, and a function that is no view can be entered with
    /// success.
    bool demands_invariants = false;

    /// The last position that a run can get to from here.
    [[nodiscard]] size_t limit_of(const Run& run) const;
};

class Entrances {
public:
    static constexpr size_t at_rest = 0;

    explicit Entrances(Runs& runs);

    [[nodiscard]] size_t size() const { return all_.size(); }
    const Entrance& operator[](size_t index) const { return all_[index]; }
    [[nodiscard]] bool has(const Event& event) const { return of_call_.contains(&event); }
    /// Of an event of one of the runs that `lets_in`, or that closes a loop.
    [[nodiscard]] size_t of(const Event& call) const { return of_call_.at(&call); }
    /// For any call and any run, exact ones too.
    bool may_admit(const Event& call, const Run& run);

    /// Adds what is known of a run's state after its calls, for `Scene::complete`.
    void frame(const Run& run, Term application, std::vector<Term>& facts);
    /// The same for the contract's ether.
    std::vector<Term> ether_frames(const Run& run);

private:
    std::vector<Lock> locks_at(const Run& run, const Snapshot& moment);
    bool admits(const Lock& lock, const Run& run);
    Entrance entrance_for(Reach reach, std::vector<Lock> locks);
    size_t index_for(Reach reach, std::vector<Lock> locks);
    bool keeps_to(const Entrance& entrance, Term pattern, const Field& field, Trend trend);
    void add_trends(const Entrance& entrance, Scene& scene, const Event& call, Term application,
                    std::vector<Term>& facts);

    Runs& runs_;
    Subject& subject_;
    std::vector<Entrance> all_;
    std::map<const Event*, size_t> of_call_;
    std::map<std::pair<Lock, const Run*>, bool> admissions_;
    std::map<std::tuple<size_t, Term, unsigned, unsigned, Trend>, bool> trends_;
};

}  // namespace assay::check::contract
