// The files in which other tools keep compiled code.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "project/contract.hpp"

namespace assay::project {

/// Hardhat spreads a contract over several files, so this may read those beside `file`.
/// Throws InputError, which does not name the file.
std::vector<Contract> read_contracts(const std::string& text, const std::filesystem::path& file);

/// The code is both its runtime and its creation code.
Contract contract_from_hex(const std::string& name, std::string_view text);

}  // namespace assay::project
