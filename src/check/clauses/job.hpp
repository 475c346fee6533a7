// Decides all that is claimed of one contract.
#pragma once

#include <expected>
#include <memory>
#include <mutex>

#include "check/clauses/stated.hpp"
#include "check/lean/lane.hpp"
#include "check/prove.hpp"

namespace assay::check::inner {
class InnerClauses;
}

namespace assay::check::clauses {

/// What the jobs of one run share.
class Brief {
public:
    /// All must outlive it.
    Brief(const project::Project& project, const ProveOptions& chosen,
          std::span<const project::SourceRange> ranges);

    struct Build {
        project::Project project;
        lang::ProjectClauses clauses;
    };
    /// It is compiled when it is first asked for.
    std::expected<const Build*, std::string> unoptimised();

    const ProveOptions& options;
    const project::TestSelection selection;
    const std::span<const project::SourceRange> must_not_panic;
    std::optional<lean::Lane> lane;

private:
    std::once_flag once_;
    Build unoptimised_;
    std::string obstacle_;
};

class Job {
public:
    /// All must outlive it.
    Job(Brief& brief, const project::Project& project, const lang::ContractClauses& clauses);
    Job(const Job&) = delete;
    Job& operator=(const Job&) = delete;
    ~Job();

    [[nodiscard]] const project::Contract& subject() const { return *clauses_.contract; }
    /// Those of the clauses that are asked for, in the order of their results.
    [[nodiscard]] std::vector<project::SourceRange> ranges() const;
    /// The excerpt is around the contract.
    std::vector<Result> decide(const project::Project& excerpt);

private:
    using Findings = std::vector<contract::Finding>;

    [[nodiscard]] bool is_reported(const Stated& stated) const;
    /// After earlier findings, loops are unrolled, for the claims that those leave open.
    Findings hold_session(const Findings* earlier, const Effort& effort);
    Findings hold_honoured_session(const Findings* earlier, const Effort& effort);
    void unroll_further(Findings& findings);
    Findings decide_on_own_build();
    void decide_on_unoptimised_build(Findings& findings);
    [[nodiscard]] std::vector<contract::Door> doors_behind(size_t claim,
                                                           const Findings& findings) const;

    Brief& brief_;
    const project::Project* project_;
    const lang::ContractClauses& clauses_;
    std::unique_ptr<inner::InnerClauses> inner_;
    std::vector<Stated> claims_;
};

}  // namespace assay::check::clauses
