// Forge's `expect*` and `mockCall*`. An expectation that is not met fails the test at once.
#pragma once

#include "check/machine/host.hpp"
#include "check/obligation.hpp"

namespace assay::check {

/// Counts a call that is being entered, and answers it if it is mocked.
std::optional<Exit> watch_call(Host& host, FrameView frame);
/// Fails unless the calls of the transaction that is ending were as expected. Forge goes on
/// counting in later transactions.
void check_calls(Host& host, const Invocation& call);

/// Only needed while the state `watches_logs`.
void watch_log(Host& host, LogEntry log);
/// For a frame that is ending with the exit that its caller will see.
void check_logs(Host& host, const FrameView& frame, Exit exit);

/// Undoes a frame whose failure was expected, and gives the exit that its caller sees.
Exit check_revert(Host& host, const Start& start, const Invocation& call, const FrameView& frame,
                  Exit exit);
/// For the frame of a cheatcode that reverts.
void blame_cheatcode(Host& host, const FrameView& frame);
/// If `vm.assumeNoRevert` was said of a frame, its revert becomes that of a broken assumption.
Exit check_assumed_success(Host& host, const Invocation& call, const FrameView& frame, Exit exit);

}  // namespace assay::check
