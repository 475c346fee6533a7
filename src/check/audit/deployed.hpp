// The built-in properties of code on a chain, of which there is no source.
#pragma once

#include <vector>

#include "check/audit/audit.hpp"

namespace assay::check {

namespace contract {
struct Home;
}

namespace properties {
struct Property;
/// Each as it can be stated of bare code, or else as one that does not apply.
std::vector<Property> without_source(std::vector<Property> chosen);
}  // namespace properties

/// The project has one contract, with its runtime code and functions, and no syntax tree.
Audit audit_deployed(const project::Project& project, const contract::Home& home,
                     const AuditOptions& options);

}  // namespace assay::check
