// How code answers selectors, found by running it.
#pragma once

#include <chrono>
#include <map>
#include <optional>
#include <stop_token>
#include <vector>

#include "project/abi.hpp"

namespace assay::check {

/// Zeros after a selector, since Vyper checks the size of the arguments as it dispatches.
inline constexpr size_t argument_bytes = 2048;

/// Where a run is once only one selector could have led there.
struct FunctionEntry {
    /// The jump that settled it, and the instruction after that.
    size_t branch = 0;
    size_t pc = 0;
    /// The items that are constants. The top comes last.
    std::vector<std::optional<Word>> stack;
};

struct Dispatch {
    std::map<project::Selector, FunctionEntry> entries;
    bool is_complete = true;
};

/// Runs the code with the selector as its only unknown, which finds the functions whether they are
/// looked up in turn, by halves or in a table. It may miss some, so no proof may rest on it.
Dispatch find_dispatch(ByteView code, std::chrono::steady_clock::duration budget,
                       std::stop_token stop = {});

}  // namespace assay::check
