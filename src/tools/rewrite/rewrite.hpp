// Asks a model for rewrites until one is proved equivalent to the original.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "check/effort.hpp"
#include "check/result.hpp"
#include "project/load.hpp"
#include "tools/rewrite/model.hpp"
#include "tools/rewrite/subject.hpp"

namespace assay::rewrite {

struct Change {
    /// A contract, for its size, or a function, for its gas.
    std::string name;
    uint64_t before = 0;
    uint64_t after = 0;
};

struct Attempt {
    /// It is `unknown` if there was nothing to compare.
    check::Verdict verdict = check::Verdict::unknown;
    /// Unless it is proved, why not. The model is told this.
    std::string objection{};
    std::vector<check::Result> results{};
    // Only if it is proved: the subject's whole file, and what it gains.
    std::string text{};
    std::vector<Change> sizes{};
    std::vector<Change> gas{};
};

struct Outcome {
    /// None but the last can be proved.
    std::vector<Attempt> attempts;
    /// Why the model gave no further reply, if it did not.
    std::optional<std::string> failure;

    [[nodiscard]] check::Verdict verdict() const {
        return attempts.empty() || failure ? check::Verdict::unknown : attempts.back().verdict;
    }
};

struct Task {
    /// What the subject's project was loaded from, and how.
    std::filesystem::path path;
    project::LoadOptions loading;
    std::string goal;
    unsigned attempts = 1;
    check::Effort effort;
    unsigned jobs = 1;
    std::function<void(const Attempt&)> on_attempt = [](const Attempt&) {};
};

/// Compiles the text in place of the subject's file, and compares the two builds.
Attempt judge(const Subject& subject, const std::string& text, const Task& task);

Outcome rewrite(const Subject& subject, const Model& model, const Task& task);

/// From the subject's file to the text, for `patch -p1` in the project's root.
std::string unified_diff(const Subject& subject, const std::string& text);

}  // namespace assay::rewrite
