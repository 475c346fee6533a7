// One compiled contract, however the user names it.
#pragma once

#include <memory>
#include <string>

#include "project/load.hpp"

namespace assay::project {

/// Its functions throw InputError.
struct Artifact {
    /// Unless it was compiled here, it has one source with no text, and no syntax trees.
    std::shared_ptr<const Project> project;
    /// One of the project's. From hex it has a name and code, and nothing else.
    const Contract* contract = nullptr;
    /// As the user gave it, for messages.
    std::string name;

    /// Throws if the file has only creation code.
    [[nodiscard]] const Code& runtime() const;
    /// Throws if a constructor or a linker has yet to fill something in.
    [[nodiscard]] Bytes runnable_code() const;
    /// Throws unless it has the code that is to be compared, and says where its immutables are.
    void require_comparable(bool by_creation_code) const;
};

/// Loads `File.sol:Contract`; the output of Forge, Hardhat, solc or Vyper, with `:Contract` if that
/// holds several; or hex, which serves as both the runtime and the creation code, and may be in a
/// file or a node's answer. A file with one deployable contract needs no name. Throws InputError.
Artifact load_artifact(const std::string& name, const LoadOptions& options = {});

/// Whether an argument is hex, and not the name of a file, even of one that is missing.
bool is_hex_itself(const std::string& argument);

}  // namespace assay::project
