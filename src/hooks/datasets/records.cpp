// The datasets that need only a block and its receipts.

#include <algorithm>

#include "hooks/datasets/rows.hpp"
#include "hooks/tokens.hpp"

namespace assay::hooks {
namespace {

using enum ColumnType;
using chain::HeaderLayout;

void fill_blocks(const ExecutedBlock& block, Rows& rows) {
    if (!rows.enter_block()) return;
    const chain::Header& header = block.block.header;
    rows.add({block.hash, header.parent_hash, header.timestamp.value, header.coinbase,
              header.state_root, header.gas_used.value, header.gas_limit.value, header.extra_data,
              cell_if(header.layout >= HeaderLayout::london, header.base_fee),
              block.transactions.size(), block.trust});
}

void fill_transactions(const ExecutedBlock& block, Rows& rows) {
    for_each_transaction(block, rows, [&](const ExecutedTransaction& executed) {
        const chain::Transaction& sent = *executed.transaction;
        const bool has_fee_caps = sent.kind() >= chain::TransactionType::fee_market;
        const uint64_t zeros = std::ranges::count(sent.data, 0);
        rows.add({sent.nonce.value, sent.sender, cell_if(!sent.is_creation, sent.to), sent.value,
                  sent.data, sent.gas.value, executed.receipt.gas_used, block.gas_price(sent),
                  sent.type.value, cell_if(has_fee_caps, sent.max_priority_fee_per_gas),
                  cell_if(has_fee_caps, sent.max_fee_per_gas), executed.succeeded(),
                  sent.data.size(), zeros, sent.data.size() - zeros});
    });
}

/// Calls `visit(log, its index in the block)`.
template <typename Visit>
void for_each_log(const ExecutedBlock& block, Rows& rows, const Visit& visit) {
    for_each_transaction(block, rows, [&](const ExecutedTransaction& transaction) {
        size_t log_index = transaction.first_log;
        for (const evm::Log& log : transaction.receipt.logs) visit(log, log_index++);
    });
}

void fill_logs(const ExecutedBlock& block, Rows& rows) {
    if (block.transactions.empty()) return;
    const ExecutedTransaction& last = block.transactions.back();
    rows.reserve(last.first_log + last.receipt.logs.size());
    for_each_log(block, rows, [&](const evm::Log& log, size_t log_index) {
        const auto topic = [&](size_t i) { return i < log.topics.size() ? log.topics[i] : Cell(); };
        rows.add({log_index, log.address, topic(0), topic(1), topic(2), topic(3), log.data,
                  log.data.size()});
    });
}

template <auto Decode>
void fill_transfers(const ExecutedBlock& block, Rows& rows) {
    for_each_log(block, rows, [&](const evm::Log& log, size_t log_index) {
        if (const std::optional<TokenTransfer> transfer = Decode(log)) {
            rows.add({log_index, transfer->token, transfer->from, transfer->to, transfer->value});
        }
    });
}

/// cryo calls the contract `erc20` in both kinds.
std::vector<Column> transfer_columns(std::string_view value) {
    return {{"log_index", index},
            {"erc20", address},
            {"from_address", address},
            {"to_address", address},
            {value, amount}};
}

}  // namespace

Dataset blocks_dataset() {
    return {.name = "blocks",
            .columns = {{"block_hash", hash},
                        {"parent_hash", hash},
                        {"timestamp", number},
                        {"author", address},
                        {"state_root", hash},
                        {"gas_used", number},
                        {"gas_limit", number},
                        {"extra_data", bytes},
                        {"base_fee_per_gas", number},
                        {"n_transactions", index},
                        {"state", label}},
            .fill = fill_blocks,
            .has_transactions = false};
}

Dataset transactions_dataset() {
    return {.name = "transactions",
            .columns = {{"nonce", number},
                        {"from_address", address},
                        {"to_address", address},
                        {"value", amount},
                        {"input", bytes},
                        {"gas_limit", number},
                        {"gas_used", number},
                        {"gas_price", number},
                        {"transaction_type", index},
                        {"max_priority_fee_per_gas", number},
                        {"max_fee_per_gas", number},
                        {"success", boolean},
                        {"n_input_bytes", index},
                        {"n_input_zero_bytes", index},
                        {"n_input_nonzero_bytes", index}},
            .fill = fill_transactions};
}

Dataset logs_dataset() {
    return {.name = "logs",
            .columns = {{"log_index", index},
                        {"address", address},
                        {"topic0", hash},
                        {"topic1", hash},
                        {"topic2", hash},
                        {"topic3", hash},
                        {"data", bytes},
                        {"n_data_bytes", index}},
            .fill = fill_logs};
}

Dataset erc20_transfers_dataset() {
    return {"erc20_transfers", {}, transfer_columns("value"), fill_transfers<erc20_transfer>};
}

Dataset erc721_transfers_dataset() {
    return {"erc721_transfers", {}, transfer_columns("token_id"), fill_transfers<erc721_transfer>};
}

}  // namespace assay::hooks
