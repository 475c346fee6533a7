// Forge keeps some cheatcodes out of its journal, so they outlast the revert of their frame.
#pragma once

#include <string>

#include "check/machine/host.hpp"

namespace assay::check {

/// Whether the caller of the current frame is not the outermost, whose revert undoes everything.
bool can_be_reverted(Host& host);

/// Comes before the balance is set.
void note_lasting_deal(Host& host, Term account, Term balance);
/// For a change whose remains after a revert are not modelled; a path that needs them is unknown.
void note_lasting(Host& host, const std::string& cheatcode);

/// For a frame that is ending. If it has failed, this undoes it and makes its deals again.
void carry_lasting_changes(Host& host, const FrameView& frame, Exit exit);

}  // namespace assay::check
