// The tree of commands, from which the parser, the help and the completions are all made.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "cli/command.hpp"

namespace assay::cli {

/// A command, or a group of them such as `assay evm` or `assay` itself.
struct Entry {
    /// "assay evm run"
    std::string path{};
    /// What the group's help lists it under.
    std::string heading;
    Usage usage;
    /// Null for a group.
    std::unique_ptr<Command> command{};
    std::vector<Entry> children{};
    std::vector<Example> examples{};
};

Entry make_menu();

/// An entry and all below it, each group before its members.
std::vector<const Entry*> flattened(const Entry& entry);

inline bool is_positional(const Option& option) { return !option.name.starts_with('-'); }
inline bool takes_value(const Option& option) {
    return !std::holds_alternative<bool*>(option.target);
}
inline bool is_repeatable(const Option& option) {
    return std::holds_alternative<std::vector<std::string>*>(option.target);
}

/// "-o" and "--out"
std::vector<std::string> spellings_of(const Option& option);

/// The options that are not positional and not hidden, and those that the parser adds.
std::vector<Option> listed_flags(const Entry& entry);

}  // namespace assay::cli
