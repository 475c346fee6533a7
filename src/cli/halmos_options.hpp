#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "cli/command.hpp"
#include "project/flags.hpp"

namespace assay::cli {

/// Halmos's flags on the command line.
class HalmosOptions {
public:
    /// Adds those that the command does not declare itself. They point into this object.
    void declare(std::vector<Option>& options);

    /// Those that the user gave.
    [[nodiscard]] project::Flags given() const;
    [[nodiscard]] std::optional<std::string> value(const std::string& name) const;

private:
    std::map<std::string, std::optional<std::string>> values_;
    std::map<std::string, bool> switches_;
};

}  // namespace assay::cli
