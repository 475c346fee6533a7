// The options by which `assay replay` writes datasets.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "chain/replay/observer.hpp"
#include "cli/command.hpp"

namespace assay::hooks {
class Export;
}  // namespace assay::hooks

namespace assay::cli {

class HookFlags {
public:
    HookFlags();
    ~HookFlags();

    /// Adds its options.
    Usage extend(Usage usage);

    /// Null if no dataset is asked for. It lives as long as this does. Throws InputError.
    chain::Observer* observer(bool follows, bool has_store);

    /// Says on standard error what was written.
    void report() const;

private:
    [[nodiscard]] std::vector<std::string> datasets() const;
    [[nodiscard]] std::optional<bool> calls_each_transaction() const;

    std::vector<std::string> datasets_;
    std::optional<std::string> where_;
    std::vector<std::string> calls_;
    std::optional<std::string> call_each_;
    std::vector<std::string> overrides_;
    std::optional<std::string> folder_;
    std::optional<std::string> format_;
    std::optional<unsigned> chunk_;
    bool overwrites_ = false;
    std::unique_ptr<hooks::Export> export_;
};

}  // namespace assay::cli
