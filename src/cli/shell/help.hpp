#pragma once

#include <string>

#include "cli/shell/menu.hpp"

namespace assay::cli {

std::string help_text(const Entry& entry, bool colour);

/// "assay equiv [OPTIONS] A B"
std::string synopsis(const Entry& entry);

}  // namespace assay::cli
