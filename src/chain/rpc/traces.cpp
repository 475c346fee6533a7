// A trace shows the state before its own transaction, so a value is the parent's only if no earlier
// transaction has touched it. Earlier traces do not tell: geth leaves out the accounts that were
// empty, such as one that is paid or created. So the block is run, to see what they leave out.
#include "chain/rpc/traces.hpp"

#include <set>
#include <utility>

#include "chain/execute.hpp"

namespace assay::chain {
namespace {

class Traced final : public evm::Source {
public:
    explicit Traced(NodeState& parent) : parent_(parent) {}

    void adopt(const evm::State& trace) {
        has_begun_ = true;
        for (const evm::AccountEntry& account : trace.accounts()) {
            if (!left_out_.contains(account.address)) parent_.offer(account.address, account);
        }
        for (const evm::SlotEntry& slot : trace.slots()) {
            const Address& address = trace.accounts()[slot.account].address;
            if (left_out_.contains(address) || slots_left_out_.contains({address, slot.key})) {
                continue;
            }
            parent_.offer(address, slot.key, slot.value);
        }
    }

    std::optional<evm::Account> account(const Address& address) override {
        if (!has_begun_ || parent_.holds(address)) return parent_.account(address);
        left_out_.insert(address);
        return std::nullopt;
    }

    Word storage(const Address& address, const Word& key) override {
        if (!has_begun_ || parent_.holds(address, key)) return parent_.storage(address, key);
        slots_left_out_.emplace(address, key);
        return 0;
    }

private:
    NodeState& parent_;
    /// What the block reads before its first transaction is in no trace, and is fetched.
    bool has_begun_ = false;
    std::set<Address> left_out_;
    std::set<std::pair<Address, Word>> slots_left_out_;
};

}  // namespace

void adopt_traces(evm::Evm& evm, const Block& block, const Schedule& schedule,
                  std::span<const evm::State> traces, NodeState& parent) {
    Traced traced(parent);
    evm::State state(traced);
    evm.set_state(state);
    begin_block(evm, block, schedule);
    for (size_t i = 0; i < traces.size(); ++i) {
        traced.adopt(traces[i]);
        if (i + 1 == traces.size()) return;
        try {
            // After a transaction that does not run, the rest is left to plain calls.
            if (evm.process_transaction(block.transactions[i]) != evm::Exit::none) return;
        } catch (const SourceError&) {
            throw;
        } catch (const InputError&) {
            return;
        }
    }
}

}  // namespace assay::chain
