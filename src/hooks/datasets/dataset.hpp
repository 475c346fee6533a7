// The built-in tables. To add one, write a function that fills it, and list it in dataset.cpp.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "hooks/executed.hpp"
#include "hooks/row.hpp"

namespace assay::hooks {

class Rows;

struct Dataset {
    std::string_view name;
    Needs needs;
    /// Those beside the ones that Rows adds to every dataset.
    std::vector<Column> columns;
    void (*fill)(const ExecutedBlock& block, Rows& rows) = nullptr;
    /// Whether it has `transaction_index` and `transaction_hash`.
    bool has_transactions = true;
};

/// Throws InputError.
Dataset find_dataset(std::string_view name);

// records.cpp
Dataset blocks_dataset();
Dataset transactions_dataset();
Dataset logs_dataset();
Dataset erc20_transfers_dataset();
Dataset erc721_transfers_dataset();
// traces.cpp
Dataset traces_dataset();
Dataset native_transfers_dataset();
// state.cpp
Dataset storage_diffs_dataset();
Dataset balance_diffs_dataset();
Dataset nonce_diffs_dataset();
Dataset eth_calls_dataset();
// findings.cpp
Dataset false_transfers_dataset();
Dataset sandwiches_dataset();

}  // namespace assay::hooks
