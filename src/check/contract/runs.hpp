// The symbolic runs of a session, each with its scene and with what it changes.
#pragma once

#include <deque>
#include <map>
#include <memory>
#include <vector>

#include "check/contract/explore.hpp"

namespace assay::check::contract {

/// Some bits of the slots that match a pattern.
struct Change {
    Term pattern;
    Word bits;
    bool is_transient = false;

    friend bool operator==(const Change&, const Change&) = default;
};

/// What a run itself may change, apart from what it lets in.
struct Effects {
    std::vector<Change> changes;
    bool spends = false;
    bool is_anything = false;

    void add(const Effects& more);
    /// The bits that may change in a slot, or in the slots of a pattern.
    Word bits_in(symbolic::Theory& theory, symbolic::Reasoner& path, Term slot,
                 bool is_transient) const;
};

/// The bytes of a word that are not plainly the same in another.
Word changed_bits(term::Store& store, Term old, Term value);

class Runs {
public:
    explicit Runs(Subject& about);

    Subject& subject;
    const Exploration explored;

    [[nodiscard]] std::span<const Run> all() const { return explored.runs; }
    /// Those of one door that can be made concrete.
    std::vector<const Run*> exact(const Door& door);
    std::vector<Door> doors() const;

    Scene& scene(const Run& run);
    Scene& idle_scene() { return scene(idle_); }
    /// If it does not revert.
    const Effects& effects(const Run& run);
    /// Whether a ghost may have another value after it than before, apart from what it lets in.
    bool changes(const Run& run, const Ghost& ghost);

private:
    Run idle_;
    std::deque<std::pair<Door, std::vector<Run>>> exact_;
    std::map<const Run*, std::unique_ptr<Scene>> scenes_;
    std::map<const Run*, Effects> effects_;
};

inline bool deploys(const Run& run) { return run.door.kind == Door::Kind::deployment; }
inline bool waits(const Run& run) { return run.door.kind == Door::Kind::wait; }
/// Whether it is a call during which the contract can be entered.
inline bool lets_in(const Event& event) {
    return event.kind == Event::Kind::call && event.reach > Reach::none;
}

}  // namespace assay::check::contract
