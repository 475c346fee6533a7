// Runs `assay prove`, and Forge.
#pragma once

#include <nlohmann/json.hpp>

#include "base/environment.hpp"
#include "solidity.hpp"

namespace assay::test {

inline project::Invocation prove_invocation(std::vector<std::string> arguments) {
    arguments.insert(arguments.begin(), "prove");
    const std::string cache = environment_variable("XDG_CACHE_HOME").value_or("");
    return {.program = ASSAY_PROGRAM,
            .arguments = arguments,
            .environment = {"XDG_CACHE_HOME=" + cache, "ASSAY_NO_CACHE=1"},
            .folder = std::filesystem::current_path()};
}

inline project::Completion prove(std::vector<std::string> arguments) {
    return project::run(prove_invocation(std::move(arguments)));
}

/// Each result under "Contract.name".
inline std::map<std::string, nlohmann::json> results_of(std::vector<std::string> arguments) {
    arguments.emplace_back("--json");
    const project::Completion done = prove(arguments);
    EXPECT_NE(done.status, 2) << done.errors;
    const nlohmann::json document = nlohmann::json::parse(done.output);
    std::map<std::string, nlohmann::json> results;
    for (const nlohmann::json& result : document.at("results")) {
        results[result.value("contract", "") + "." + result.value("name", "")] = result;
    }
    return results;
}

}  // namespace assay::test
