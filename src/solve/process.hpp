// Runs a solver on a file, with no shell, and leaves nothing of it behind.
#pragma once

#include <expected>
#include <string>
#include <string_view>
#include <vector>

#include "solve/limits.hpp"

namespace assay::solve {

/// All that `command` prints on either stream, given a file of `input` as its last argument; or how
/// it failed, if its status is not 0. At the limits it is killed, with whatever it has started.
std::expected<std::string, std::string> run_on_file(std::vector<std::string> command,
                                                    std::string_view input, const Limits& limits);

}  // namespace assay::solve
