// Queues of actions that wait out a delay.
#pragma once

#include <vector>

#include "check/audit/variables.hpp"

namespace assay::check::properties {

/// A time for each action, or a flag whose key commits to one.
struct Queue {
    struct Entrance {
        Door door;
        /// More than one where it is not clear which is meant.
        std::vector<Variable> delays;
    };

    const Variable* eta = nullptr;
    bool counts_blocks = false;
    /// The first stands for doors that only change what is queued.
    std::vector<Entrance> entrances{};
    std::vector<Door> executes{};
    /// What is set beside the time, what of that the caller gives, and what the action sets.
    std::vector<const Variable*> companions{};
    std::vector<const Variable*> payload{};
    std::vector<const Variable*> live{};
    /// The action is a call to an address that is passed in.
    bool calls_anyone = false;

    [[nodiscard]] bool is_flag() const { return eta->type == "bool"; }
    [[nodiscard]] bool is_entrance(const Door& door) const {
        return std::ranges::contains(entrances, door, &Entrance::door);
    }
    [[nodiscard]] const std::vector<Variable>& delays_of(const Door& door) const;
    [[nodiscard]] Term now(const Snapshot& moment) const {
        return counts_blocks ? moment.number : moment.timestamp;
    }
};

std::vector<Queue> queues_of(Survey& survey);

}  // namespace assay::check::properties
