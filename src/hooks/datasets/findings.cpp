// The datasets that no index has.

#include "hooks/datasets/rows.hpp"
#include "hooks/false_transfers.hpp"
#include "hooks/sandwiches.hpp"

namespace assay::hooks {
namespace {

using enum ColumnType;

std::string_view kind_of(const FalseTransfer& lie) {
    if (lie.real_change == 0) return "nothing_moved";
    return lie.real_change < lie.logged_change ? "less_than_logged" : "more_than_logged";
}

void fill_false_transfers(const ExecutedBlock& block, Rows& rows) {
    for_each_transaction(block, rows, [&](const ExecutedTransaction& transaction) {
        auto before = transaction.before();
        auto after = transaction.after();
        for (const FalseTransfer& lie :
             find_false_transfers(block.evm, transaction.receipt.logs, before, after)) {
            rows.add({transaction.first_log + lie.log, lie.token, lie.holder, kind_of(lie),
                      lie.logged_change, lie.real_change, lie.balance_before, lie.balance_after});
        }
    });
}

void fill_sandwiches(const ExecutedBlock& block, Rows& rows) {
    SandwichFinder finder;
    for (const ExecutedTransaction& executed : block.transactions) {
        finder.add(executed.index, executed.transaction->sender, executed.receipt.logs);
    }
    for (const auto& [front, victims, back] : finder.sandwiches()) {
        const lang::Integer profit =
            lang::to_integer(back.amount_out) - lang::to_integer(front.amount_in);
        for (const Trade& victim : victims) {
            if (!rows.enter(block.transactions[victim.transaction])) continue;
            rows.add({front.protocol, front.pool, front.pool_id,
                      front.token_in ? front.token_in : back.token_out,
                      front.token_out ? front.token_out : back.token_in, victim.sender,
                      victim.amount_in, victim.amount_out, front.sender, front.transaction,
                      block.transactions[front.transaction].hash, front.amount_in, front.amount_out,
                      back.transaction, block.transactions[back.transaction].hash, back.amount_in,
                      back.amount_out, profit});
        }
    }
}

}  // namespace

Dataset false_transfers_dataset() {
    return {.name = "false_transfers",
            .needs = {.state = true},
            .columns = {{"log_index", index},
                        {"erc20", address},
                        {"holder", address},
                        {"kind", label},
                        {"logged_change", difference},
                        {"real_change", difference},
                        {"balance_before", decimal},
                        {"balance_after", decimal}},
            .fill = fill_false_transfers};
}

Dataset sandwiches_dataset() {
    return {.name = "sandwiches",
            .columns = {{"protocol", label},
                        {"pool", address},
                        {"pool_id", hash},
                        {"token_in", address},
                        {"token_out", address},
                        {"victim", address},
                        {"victim_amount_in", decimal},
                        {"victim_amount_out", decimal},
                        {"attacker", address},
                        {"front_transaction_index", index},
                        {"front_transaction_hash", hash},
                        {"front_amount_in", decimal},
                        {"front_amount_out", decimal},
                        {"back_transaction_index", index},
                        {"back_transaction_hash", hash},
                        {"back_amount_in", decimal},
                        {"back_amount_out", decimal},
                        {"profit", difference}},
            .fill = fill_sandwiches};
}

}  // namespace assay::hooks
