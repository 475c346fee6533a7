// A compiled project. It never changes once loaded, so threads may share it.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "project/contract.hpp"

namespace assay::project {

class Syntax;

struct Source {
    enum class Role : uint8_t { dependency, source, test };

    /// From the project's root, or from the folder of a lone file.
    std::string path;
    std::string text;
    /// The paths of the sources that it imports.
    std::vector<std::string> imports;
    Role role = Role::dependency;
};

/// A source range as people read it.
struct Location {
    std::string file;
    /// From 1.
    unsigned line = 0;
    /// The part of the range that is on that line.
    std::string text;
};

/// The block in which tests start. The defaults are Forge's, and foundry.toml may give others.
struct TestBlock {
    Word chain_id = 31337;
    Word number = 1;
    Word timestamp = 1;
    Word base_fee{};
    Word gas_price{};
    Word coinbase{};
    Word difficulty{};
    Word prev_randao{};
};

struct Project {
    /// The absolute folder from which the paths of sources count.
    std::string root;
    std::vector<Source> sources;
    /// Dependencies' too; by file, then in the order of the source.
    std::vector<Contract> contracts;
    /// Ways in which the build differs from what the project asks for.
    std::vector<std::string> warnings;
    /// Whether foundry.toml makes a target's revert fail an invariant test.
    bool fails_on_revert = false;
    /// Whether it lets `vm.expectRevert` catch a revert of the test's own frame.
    bool allows_internal_expect_revert = false;
    TestBlock test_block{};
    /// The syntax trees (syntax.hpp).
    std::shared_ptr<const Syntax> syntax;

    [[nodiscard]] Location locate(const SourceRange& range) const;

    /// All that match "Vault", "Vault.sol", "Vault.sol:Vault" or "src/Vault.sol:Vault".
    [[nodiscard]] std::vector<const Contract*> find_contracts(std::string_view name) const;
    /// The contract that deployed code came from, or null. This searches: keep the answer.
    [[nodiscard]] const Contract* find_by_runtime_code(ByteView code) const;
    /// The same for creation code, which constructor arguments may follow.
    [[nodiscard]] const Contract* find_by_creation_code(ByteView code) const;

    /// Revert data in words: `"too late"`, `Panic(0x11): arithmetic overflow`, `TooSmall(1)`.
    [[nodiscard]] std::string describe_revert(ByteView data) const;
    /// The same without a custom error's arguments, so that reverts can be counted by reason.
    [[nodiscard]] std::string describe_revert(Selector selector) const;
    /// `Transfer(from = 0x…, to = 0x…, amount = 5)`, or else the words themselves.
    [[nodiscard]] std::string describe_log(std::span<const Word> topics, ByteView data) const;
};

}  // namespace assay::project
