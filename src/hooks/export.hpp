// The observer that writes datasets.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "chain/replay/observer.hpp"
#include "hooks/output/series.hpp"
#include "hooks/shadow.hpp"

namespace assay::hooks {

struct ExportOptions {
    std::vector<std::string> datasets;
    std::optional<std::string> where;
    /// As `parse_probe` reads them.
    std::vector<std::string> calls;
    /// By default, they come after each transaction if the condition or a call is about one.
    std::optional<bool> calls_each_transaction;
    Overrides overrides;
    OutputOptions output;
    /// Whether the newest blocks may yet leave the chain.
    bool follows = false;
    /// Whether the source can run a block that it has run before, as a store cannot.
    bool can_repeat = true;
};

class Export : public chain::Observer {
public:
    [[nodiscard]] virtual std::vector<SeriesTotals> totals() const = 0;
};

/// Throws InputError.
std::unique_ptr<Export> make_export(ExportOptions options);

}  // namespace assay::hooks
