// Runs every check on a project, and decides whether it ships.
#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>

#include "check/effort.hpp"
#include "gate/decision.hpp"

namespace assay::gate {

struct Options {
    /// A Foundry project or one .sol file.
    std::filesystem::path path = ".";
    /// It is read in place of the project's assay.toml.
    std::optional<std::string> policy;
    std::optional<std::string> solc;
    /// Its `stop` ends the gate early, with NO_SHIP.
    check::Effort effort;
    unsigned jobs = 1;
    /// For each run of Forge or Slither.
    double tool_seconds = 600;
    /// Whether to check the project's Lean proofs, which runs their code.
    bool uses_lean = false;
    /// Called as each stage ends.
    std::function<void(const Stage&)> on_stage;
    /// Called once it is known what would ship, before any check. What it throws ends the gate.
    std::function<void(const Decision&)> on_build;
};

/// Throws InputError only on a bad path or policy. Any other trouble is a stage that has not
/// passed.
Decision decide(const Options& options);

}  // namespace assay::gate
