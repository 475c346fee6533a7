#pragma once

#include <filesystem>
#include <initializer_list>
#include <memory>

#include "check/cache/proof_cache.hpp"
#include "check/effort.hpp"
#include "cli/command.hpp"

namespace assay::cli {

/// For a command that talks to no node. The others have this option among the node's.
Option no_cache_option(bool& is_uncached);

/// The user's, for checking code in these trees. Null if it is turned off, or lies in one of them.
std::unique_ptr<check::ProofCache> open_proof_cache(
    bool is_uncached, const check::Effort& effort,
    std::initializer_list<std::filesystem::path> trees);

}  // namespace assay::cli
