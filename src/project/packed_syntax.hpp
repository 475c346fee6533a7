// Syntax trees as a digest holds them: compressed, so that a run that needs none pays for none.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "project/syntax.hpp"

namespace assay::project {

/// One source in one run of the compiler.
struct PackedTree {
    uint32_t source = 0;
    /// The compiler numbers the nodes of a file consecutively, and its SourceUnit last.
    int64_t first_id = 0;
    int64_t last_id = 0;
    /// From `pack_tree`.
    std::string packed;
};

/// Compresses a tree's JSON, to text.
std::string pack_tree(const std::string& json);

/// `texts` has the text of each source.
std::shared_ptr<const Syntax> make_syntax(std::vector<std::vector<PackedTree>> runs,
                                          std::vector<std::string> texts);

}  // namespace assay::project
