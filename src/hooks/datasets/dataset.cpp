#include "hooks/datasets/dataset.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/error.hpp"

namespace assay::hooks {

Dataset find_dataset(std::string_view name) {
    std::vector<std::string_view> names;
    for (const auto make :
         {blocks_dataset, transactions_dataset, logs_dataset, traces_dataset,
          native_transfers_dataset, erc20_transfers_dataset, erc721_transfers_dataset,
          storage_diffs_dataset, balance_diffs_dataset, nonce_diffs_dataset, eth_calls_dataset,
          false_transfers_dataset, sandwiches_dataset}) {
        Dataset dataset = make();
        if (dataset.name == name) return dataset;
        names.push_back(dataset.name);
    }
    throw InputError(
        fmt::format("--dataset: there is no `{}`; choose from {}", name, fmt::join(names, ", ")));
}

}  // namespace assay::hooks
