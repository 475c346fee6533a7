#pragma once

#include <string>

#include "tools/inspect/inspect.hpp"

namespace assay::report {

/// The signature that has a selector, or nothing.
using Signatures = std::map<project::Selector, std::string>;

std::string summary_of(const inspect::Inspection& inspection, const Signatures& names);
std::string disassembly_of(const inspect::Inspection& inspection, const Signatures& names);
/// The control-flow graph, for Graphviz.
std::string to_dot(const inspect::Inspection& inspection, const Signatures& names);
/// One JSON document, in ASCII.
std::string to_json(const inspect::Inspection& inspection, const Signatures& names);

}  // namespace assay::report
