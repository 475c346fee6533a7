// What Forge keeps from one transaction for the next, where a chain would keep something else.
#pragma once

#include <vector>

#include "check/machine/host.hpp"
#include "check/obligation.hpp"

namespace assay::check {

/// What lies outside the accounts.
struct Scene {
    CheatState cheats;
    std::vector<Term> settings;
    Term chain_id;
};

Scene scene_of(Host& host);

/// While a test contract is constructed, Forge's senders hold all that a word can, and there is no
/// CREATE2 factory yet.
void begin_construction(Host& host, const Start& start);
void end_construction(Host& host, const Start& start, const Scene& before);

void end_move(Host& host, const Scene& before);
/// Forge undoes only the accounts when a move fails. If the move has left a prank, a mock or
/// another block, this does the same and gives true: the move then counts as one that has
/// succeeded.
bool outlasts_its_failure(Host& host, const Scene& before);

}  // namespace assay::check
