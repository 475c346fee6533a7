// The scripts by which shells complete assay's commands, flags and values.
#pragma once

#include <string>

#include "cli/shell/menu.hpp"

namespace assay::cli {

std::string bash_script(const Entry& menu);
std::string zsh_script(const Entry& menu);
std::string fish_script(const Entry& menu);

}  // namespace assay::cli
