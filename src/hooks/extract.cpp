#include "hooks/extract.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <optional>

#include "base/error.hpp"
#include "chain/byte_strings.hpp"
#include "chain/encoding.hpp"

namespace assay::hooks {
namespace {

/// Added code costs gas that the sender never allowed for.
constexpr uint64_t shadow_loan = 30'000'000;

/// A transaction on the real state before it, but with other code.
class Shadow {
public:
    Shadow(const ExecutedBlock& block, const ExecutedTransaction& real, const Overrides& overrides)
        : real_state_(real.before()), state_(real_state_, overrides) {
        run(block, real, 0);
        // Gas can be seen, so it is lent only where it is missed.
        const auto starved = [](const Call& call) { return call.exit == evm::Exit::out_of_gas; };
        const auto is_changed = [&](const Call& call) { return overrides.contains(call.to); };
        const std::vector<Call>& calls = rehearsal_->trace.calls;
        if (real.succeeded() && std::ranges::any_of(calls, starved) &&
            std::ranges::any_of(calls, is_changed)) {
            run(block, real, shadow_loan);
        }
        // The receipt's own logs last only until the next run.
        const Trace& trace = rehearsal_->trace;
        for (const TracedLog& log : trace.logs) {
            if (!trace.calls[log.call].is_reverted) logs_.push_back(log);
        }
    }

    void stand_in_for(ExecutedTransaction& transaction) const {
        transaction.receipt = rehearsal_->receipt;
        transaction.receipt.logs = logs_;
        transaction.trace = &rehearsal_->trace;
        transaction.history = &rehearsal_->history;
        transaction.step = 0;
    }

private:
    void run(const ExecutedBlock& block, const ExecutedTransaction& real, uint64_t loan) {
        block.evm.enter_block(block.chain_id, block.block.header);
        rehearsal_.emplace(rehearse(block.evm, state_, *real.transaction, loan));
        if (rehearsal_->rejection == evm::Exit::none) return;
        throw InputError(fmt::format("--override makes transaction {} of block {} invalid: {}",
                                     real.index, block.block.header.number.value,
                                     name_of(rehearsal_->rejection)));
    }

    chain::StateHistory::View real_state_;
    OverriddenState state_;
    std::optional<Rehearsal> rehearsal_;
    std::vector<evm::Log> logs_;
};

std::vector<Hash> hashes_of(std::span<const chain::Transaction> transactions) {
    chain::ByteStrings encoded;
    for (const chain::Transaction& transaction : transactions) {
        encoded.add([&](Bytes& out) { chain::encode(out, transaction); });
    }
    return encoded.hashes();
}

std::vector<Table> fill(ExecutedBlock& block, const Overrides& overrides,
                        std::span<const Query* const> queries) {
    std::deque<Shadow> shadows;
    size_t logs = 0;
    for (ExecutedTransaction& transaction : block.transactions) {
        if (!overrides.empty()) {
            shadows.emplace_back(block, transaction, overrides).stand_in_for(transaction);
        }
        transaction.first_log = logs;
        logs += transaction.receipt.logs.size();
    }
    std::vector<Table> tables;
    for (const Query* query : queries) {
        Rows rows(*query, block);
        query->dataset.fill(block, rows);
        tables.push_back(rows.take());
    }
    return tables;
}

}  // namespace

std::vector<Table> extract(evm::Evm& evm, const chain::VerifiedBlock& block,
                           std::span<const Trace> traces, const Overrides& overrides,
                           std::span<const Query* const> queries) {
    const chain::Header& header = block.block.header;
    ExecutedBlock executed{.block = block.block,
                           .hash = block.result.hash,
                           .chain_id = block.schedule.chain_id_of(block.block),
                           .evm = evm,
                           .trust = name_of(block.result.state)};
    evm.set_rules(block.schedule.fork_of(header).rules);
    evm.set_block_hashes(block.block_hashes);
    evm.enter_block(executed.chain_id, header);
    const std::vector<Hash> hashes = hashes_of(block.block.transactions);
    executed.transactions.reserve(hashes.size());
    for (size_t i = 0; const chain::Transaction& transaction : block.block.transactions) {
        executed.transactions.push_back({.index = i,
                                         .hash = hashes[i],
                                         .transaction = &transaction,
                                         .receipt = block.receipts[i],
                                         .trace = traces.empty() ? nullptr : &traces[i],
                                         .history = block.history,
                                         .step = i + 1});
        ++i;
    }
    if (block.history == nullptr) return fill(executed, overrides, queries);

    chain::StateHistory::View real_before = block.history->before_block();
    chain::StateHistory::View real_after = block.history->after_block();
    OverriddenState before(real_before, overrides);
    OverriddenState after(real_after, overrides);
    executed.before = &before;
    executed.after = &after;
    try {
        return fill(executed, overrides, queries);
    } catch (const chain::UnknownState& unknown) {
        throw InputError(
            fmt::format("block {}: --where or --override reads beyond what the block did, and {}; "
                        "replay it from a node",
                        header.number.value, unknown.what()));
    }
}

}  // namespace assay::hooks
