// What the gate found. Its reports and its certificate are views of this.
#pragma once

#include <algorithm>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "check/audit/audit.hpp"
#include "check/result.hpp"
#include "project/policy.hpp"
#include "project/project.hpp"

namespace assay::gate {

/// In folding order. To be degraded is to have no answer.
enum class Status : uint8_t { failed, degraded, waived, passed };

/// The remark on each result of the second round that a contract with an initialiser gets.
inline constexpr std::string_view from_empty_storage = "from empty storage, as behind a proxy";

inline bool starts_empty(const check::Result& result) {
    return std::ranges::contains(result.remarks, from_empty_storage);
}

/// A reason not to ship.
struct Finding {
    Status status = Status::failed;
    /// What a waiver selects it by. All are empty if it is about the stage as a whole.
    std::string contract;
    std::string contract_file;
    std::string name;
    std::string message;
    std::optional<check::SourceLine> source;
    /// Its place in `Decision::results`, if it is about one.
    std::optional<size_t> result;
    /// The stage whose waivers apply, where that is not its own.
    std::string waived_under;
    bool can_be_waived = true;
    /// The reason that its waiver gives.
    std::string waiver;

    /// "Vault.withdraw", or as much of that as there is.
    [[nodiscard]] std::string subject() const {
        return contract + (contract.empty() || name.empty() ? "" : ".") + name;
    }
};

struct Stage {
    std::string name;
    /// What it did: "12 tests passed".
    std::string summary;
    std::vector<Finding> findings;
    double seconds = 0;

    [[nodiscard]] Status status() const {
        if (findings.empty()) return Status::passed;
        return std::ranges::min_element(findings, {}, &Finding::status)->status;
    }
};

struct Decision {
    /// Empty if the build did not finish.
    std::shared_ptr<const project::Project> project = std::make_shared<project::Project>();
    project::Policy policy;
    std::vector<Stage> stages;
    std::vector<check::Result> results;
    std::vector<check::Inapplicable> inapplicable;
    /// What would ship: the project's deployable contracts, and the libraries that they link.
    std::vector<const project::Contract*> subjects;
    /// The ids of those whose claims were also all proved from empty storage.
    std::set<std::string> proved_from_empty_storage;
    /// Versions, by name.
    std::map<std::string, std::string> tools;
    std::vector<std::string> warnings;

    [[nodiscard]] bool ships() const {
        const auto lets_through = [](const Stage& stage) {
            return stage.status() >= Status::waived;
        };
        return stages.size() == project::stage_names.size() &&
               std::ranges::all_of(stages, lets_through);
    }
    [[nodiscard]] std::string_view word() const { return ships() ? "SHIP" : "NO_SHIP"; }

    /// The reason for which the result at this place was waived, or nothing.
    [[nodiscard]] std::string_view waiver_of(size_t result) const {
        std::string_view reason;
        for (const Stage& stage : stages) {
            for (const Finding& finding : stage.findings) {
                if (finding.result != result) continue;
                if (finding.waiver.empty()) return {};
                reason = finding.waiver;
            }
        }
        return reason;
    }
};

constexpr std::string_view name_of(Status status) {
    switch (status) {
        case Status::failed: return "failed";
        case Status::degraded: return "degraded";
        case Status::waived: return "waived";
        case Status::passed: return "passed";
    }
    std::unreachable();
}

}  // namespace assay::gate
