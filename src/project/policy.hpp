// assay.toml: the names that assay cannot guess, and what the project's owners have accepted.
#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "project/contract.hpp"

namespace assay::project {

/// The gate's stages, in the order in which they are listed.
inline constexpr std::array<std::string_view, 7> stage_names{
    "build", "slither", "fake-success", "forge-test", "fuzz", "firewall", "proofs"};

struct Binding {
    /// As in the source.
    std::string name;
    /// For messages: "assay.toml:3".
    std::string place;
};

/// By role.
using Bindings = std::map<std::string, Binding>;

/// What an entry is about. A part that is empty matches anything.
struct Selection {
    /// A contract's name or id.
    std::string contract;
    /// That of a test, a property, a clause's function or a detector.
    std::string name;
    std::string place;
};

/// Lets a stage, or the findings in it that are selected, fail.
struct Waiver : Selection {
    std::string stage;
    std::string reason;
};

/// Accepts a `bounded` result whose bounds all reach `limit`.
struct AcceptedBound : Selection {
    /// If not empty, only bounds whose description holds this text.
    std::string what;
    uint64_t limit = 0;
    std::string reason;
};

/// Accepts a proof that takes something on trust, such as an `@custom:assume` clause.
struct AcceptedAssumption : Selection {
    std::string text;
    std::string reason;
};

/// A result that must exist, so that deleting a test or a clause does not pass the gate.
struct Requirement : Selection {
    /// If not empty, the text of the clause.
    std::string claim;
};

/// Files that the gate does not compile, as Forge's `skip` names them.
struct Skip {
    std::string path;
    std::string reason;
};

/// How much `forge test` tries. The defaults are Forge's.
struct ForgeRuns {
    uint64_t fuzz_runs = 256;
    uint64_t invariant_runs = 256;
    uint64_t invariant_depth = 500;
};

struct Policy {
    /// Empty if there is none.
    std::filesystem::path file;
    /// By a contract's name or id.
    std::map<std::string, Bindings> roles;
    std::vector<Waiver> waivers;
    std::vector<AcceptedBound> bounds;
    std::vector<AcceptedAssumption> assumptions;
    std::vector<Requirement> required;
    std::vector<Skip> skips;
    ForgeRuns forge;

    /// Those under its id, and then those under its name.
    [[nodiscard]] Bindings bindings_of(const Contract& contract) const;
};

/// Reads the file that the user `named`, and then nothing of the project's; or else the assay.toml
/// of `root`, if there is one. Throws InputError.
Policy read_policy(const std::filesystem::path& root, const std::optional<std::string>& named = {});

}  // namespace assay::project
