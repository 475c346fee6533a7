#include "cli/proof_cache.hpp"

#include "base/environment.hpp"
#include "check/cache/build_id.hpp"
#include "project/cache_folder.hpp"
#include "solve/externals.hpp"

namespace assay::cli {

Option no_cache_option(bool& is_uncached) {
    return {"--no-cache", &is_uncached, "Neither use nor keep cached proofs"};
}

std::unique_ptr<check::ProofCache> open_proof_cache(
    bool is_uncached, const check::Effort& effort,
    std::initializer_list<std::filesystem::path> trees) {
    const bool wants_queries = effort.externals != nullptr && effort.externals->dump_folder;
    const bool is_off = environment_variable("ASSAY_NO_CACHE").value_or("0") != "0";
    if (is_uncached || is_off || wants_queries) return nullptr;
    std::optional<std::filesystem::path> folder;
    for (const std::filesystem::path& tree : trees) {
        folder = project::cache_folder_outside(tree, "proofs");
        if (!folder) return nullptr;
    }
    const auto build = check::build_id();
    return folder && build ? std::make_unique<check::ProofCache>(*folder, *build) : nullptr;
}

}  // namespace assay::cli
