// A block that has run, as datasets and conditions read it.
#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

#include "chain/block.hpp"
#include "chain/replay/history.hpp"
#include "evm/evm.hpp"
#include "hooks/recorder.hpp"

namespace assay::hooks {

/// What has to be gathered while a block runs. Its receipts come for free.
struct Needs {
    bool calls = false;
    /// Their inputs and outputs too.
    bool call_data = false;
    bool state = false;

    Needs& operator|=(const Needs& other) {
        calls = calls || other.calls;
        call_data = call_data || other.call_data;
        state = state || other.state;
        return *this;
    }
};

struct ExecutedTransaction {
    size_t index = 0;
    Hash hash;
    const chain::Transaction* transaction = nullptr;
    evm::Receipt receipt;
    /// Its first log's place among those of the block.
    size_t first_log = 0;
    // These are there if they are needed.
    const Trace* trace = nullptr;
    const chain::StateHistory* history = nullptr;
    /// Its place in `history`.
    size_t step = 0;

    [[nodiscard]] bool succeeded() const { return receipt.outcome == evm::Exit::success; }
    [[nodiscard]] chain::StateChanges changes() const { return history->changes(step); }
    [[nodiscard]] chain::StateHistory::View before() const { return history->after_steps(step); }
    [[nodiscard]] chain::StateHistory::View after() const { return history->after_steps(step + 1); }
};

struct Reward {
    Address author;
    Word value;
    bool is_for_ommer = false;
};

struct ExecutedBlock {
    const chain::Block& block;
    Hash hash;
    Word chain_id;
    /// A spare one, which has the block's rules and has entered it.
    evm::Evm& evm;
    /// Why its state is believed.
    std::string_view trust;
    std::vector<ExecutedTransaction> transactions;
    // These are there if state is needed.
    evm::Source* before = nullptr;
    evm::Source* after = nullptr;

    /// What the sender paid for each unit.
    [[nodiscard]] Word gas_price(const evm::Transaction& transaction) const;
    /// The miner's, and then that of each ommer. None after the Merge.
    [[nodiscard]] std::vector<Reward> rewards() const;
};

}  // namespace assay::hooks
