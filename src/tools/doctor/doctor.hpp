// Looks for all that assay uses outside itself, as the commands do, and asks each for its version.
#pragma once

#include <chrono>
#include <optional>
#include <span>
#include <stop_token>
#include <string>
#include <vector>

namespace assay::doctor {

struct Finding {
    enum class Status { found, missing, broken };

    std::string name;
    std::string needed_for;
    std::string how_to_get;
    /// Whether `assay prove` needs it on a Foundry project.
    bool is_essential = false;

    Status status = Status::missing;
    std::string path{};
    std::string version{};
    /// Whether it came with assay.
    bool is_bundled = false;
    /// What is wrong with a broken one.
    std::string fault{};
};

struct Options {
    std::optional<std::string> solc;
    /// The programs run side by side, so this bounds the whole.
    std::chrono::duration<double> timeout{10};
    std::stop_token stop;
};

std::vector<Finding> examine(const Options& options);

/// Whether all that is essential is there, and nothing is broken.
bool is_healthy(std::span<const Finding> findings);

}  // namespace assay::doctor
