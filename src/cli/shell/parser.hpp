#pragma once

#include <string>
#include <vector>

#include "cli/shell/menu.hpp"

namespace assay::cli {

struct Request {
    enum class Kind { run, help, version };
    Kind kind = Kind::run;
    /// To run, it is a group only if the line stopped short of a command.
    const Entry* entry = nullptr;
};

/// Fills in the options of the command that the words after "assay" name. Throws InputError.
Request parse(const Entry& menu, std::vector<std::string> words);

}  // namespace assay::cli
