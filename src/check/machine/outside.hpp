#pragma once

#include <expected>
#include <filesystem>
#include <map>
#include <mutex>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

namespace assay::check {

class ForkedChain;

/// What tests may learn from the user's machine. An answer never changes, so the run that confirms
/// a counterexample sees what the search saw. Threads may share it.
class Outside {
public:
    Outside(std::filesystem::path root, bool runs_commands, std::stop_token stop)
        : root_(std::move(root)), runs_commands_(runs_commands), stop_(std::move(stop)) {}

    /// From the environment, or else from the project's .env.
    std::optional<std::string> variable(const std::string& name);

    /// The command's output, or why there is none.
    using Output = std::expected<std::string, std::string>;
    Output run(const std::vector<std::string>& command);

    /// The chain that tests start from, if any.
    ForkedChain* chain = nullptr;
    /// Then every variable is unset.
    bool hides_variables = false;

private:
    [[nodiscard]] Output run_afresh(const std::vector<std::string>& command) const;

    std::filesystem::path root_;
    bool runs_commands_;
    std::stop_token stop_;
    std::mutex mutex_;
    std::optional<std::map<std::string, std::string>> dotenv_;
    std::map<std::vector<std::string>, Output> outputs_;
};

}  // namespace assay::check
