#pragma once

#include <vector>

#include "project/project.hpp"
#include "project/syntax.hpp"

namespace assay::lang {

/// The definitions that a transaction can enter: the constructors of the contract and its bases,
/// and the external functions, getters, `receive` and `fallback` that are not overridden.
std::vector<const project::Node*> entries_of(const project::Project& project,
                                             const project::Contract& contract);

/// Those, and the functions and modifiers that their code refers to, however indirectly: of the
/// contract and its bases, of libraries, and free ones.
std::vector<const project::Node*> reachable_in(const project::Project& project,
                                               const project::Contract& contract);

/// The state variables and lists of bases, whose expressions run before the constructors do.
std::vector<const project::Node*> initialisers_of(const project::Node& contract);

/// These nodes, and the functions and modifiers that they refer to, however indirectly.
std::vector<const project::Node*> reachable_from(std::vector<const project::Node*> reached,
                                                 const project::Node& contract);

/// The function or modifier that a name, or a user-defined operator, runs in `contract`; or null.
const project::Node* code_named_by(const project::Node& node, const project::Node& contract);

/// The definition that a ModifierInvocation runs in `contract`; null if it names a base.
const project::Node* modifier_of(const project::Node& invocation, const project::Node& contract);

}  // namespace assay::lang
