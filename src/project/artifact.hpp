// One compiled contract, however the user names it.
#pragma once

#include <memory>
#include <string>

#include "project/load.hpp"

namespace assay::project {

struct Artifact {
    /// Unless it was compiled here, it has one source with no text, and no syntax trees.
    std::shared_ptr<const Project> project;
    /// One of the project's. From hex it has a name and code, and nothing else.
    const Contract* contract = nullptr;
};

/// Loads `File.sol:Contract`; the JSON of Forge, Hardhat, solc or Vyper, with `:Contract` if that
/// holds several; or a file of hex, which serves as both the runtime and the creation code. A file
/// with one deployable contract needs no name. Throws InputError.
Artifact load_artifact(const std::string& name, const LoadOptions& options = {});

}  // namespace assay::project
