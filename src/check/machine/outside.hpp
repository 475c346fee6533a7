#pragma once

#include <atomic>
#include <expected>
#include <filesystem>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <set>
#include <stop_token>
#include <string>
#include <vector>

#include "check/cache/proof_cache.hpp"
#include "project/project.hpp"
#include "project/test_settings.hpp"

namespace assay::check {

class ForkedChain;

/// What tests may learn from the user's machine. An answer never changes, so the run that confirms
/// a counterexample sees what the search saw. A cached proof must not outlive the answers that it
/// had, so each question is noted as an inquiry. Threads may share it.
class Outside {
public:
    Outside(std::filesystem::path root, bool runs_commands, std::stop_token stop)
        : root_(std::move(root)), runs_commands_(runs_commands), stop_(std::move(stop)) {}
    /// One with the same answers and inquiries of its own, for tests that see an excerpt of
    /// `whole`.
    Outside(const Outside& other, const project::Project& whole);

    /// From the environment, or else from the project's .env.
    std::optional<std::string> variable(const std::string& name);

    /// The command's output, or why there is none.
    using Output = std::expected<std::string, std::string>;
    Output run(const std::vector<std::string>& command);

    /// Those of the project that the test sees. If the whole has others, they are missed.
    std::vector<const project::Contract*> find_contracts(const project::Project& seen,
                                                         const std::string& name);
    [[nodiscard]] bool has_missed_contract() const { return has_missed_contract_; }

    [[nodiscard]] std::vector<Inquiry> inquiries() const;
    [[nodiscard]] bool answers_alike(const Inquiry& earlier, const project::Project& whole) const;

    /// The chain that tests start from, if any.
    ForkedChain* chain = nullptr;
    /// Then every variable is unset.
    bool hides_variables = false;
    project::TestSettings settings;

private:
    struct Answers {
        std::mutex mutex;
        std::optional<std::map<std::string, std::string>> dotenv;
        std::map<std::vector<std::string>, Output> outputs;
    };

    [[nodiscard]] std::optional<std::string> look_up(const std::string& name) const;
    [[nodiscard]] Output run_afresh(const std::vector<std::string>& command) const;

    std::filesystem::path root_;
    bool runs_commands_;
    std::stop_token stop_;
    std::shared_ptr<Answers> answers_ = std::make_shared<Answers>();
    const project::Project* whole_ = nullptr;
    std::atomic<bool> has_missed_contract_ = false;
    mutable std::mutex mutex_;
    std::set<Inquiry> inquiries_;
};

}  // namespace assay::check
