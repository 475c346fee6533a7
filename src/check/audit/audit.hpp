// The built-in properties, for contracts that come with no specification.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "check/effort.hpp"
#include "check/result.hpp"
#include "project/policy.hpp"
#include "project/project.hpp"

namespace assay::check {

struct AuditOptions {
    /// By name. If there are none, every deployable contract outside tests and dependencies.
    std::vector<std::string> contracts;
    /// By id. If there are none, all.
    std::vector<std::string> properties;
    /// It binds roles to names, and may be null.
    const project::Policy* policy = nullptr;
    Effort effort;
    unsigned jobs = 1;
};

/// A property that says nothing about a contract.
struct Inapplicable {
    std::string contract;
    std::string contract_file;
    std::string property;
    std::string reason;
};

struct Audit {
    /// By contract, and then in the order of the properties.
    std::vector<Result> results;
    std::vector<Inapplicable> inapplicable;
};

/// Called with each contract's part as it finishes: from any thread, but never from two at once.
using OnAudited = std::function<void(const Audit&)>;

/// Those that `audit` takes. Throws InputError if a name fits none.
std::vector<const project::Contract*> contracts_to_audit(const project::Project& project,
                                                         const AuditOptions& options);

/// Throws InputError on a contract, property, role or bound name that does not exist.
Audit audit(const project::Project& project, const AuditOptions& options,
            const OnAudited& on_audited = {});

}  // namespace assay::check
