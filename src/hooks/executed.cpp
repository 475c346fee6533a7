#include "hooks/executed.hpp"

#include "evm/machine.hpp"
#include "generated/block.hpp"

namespace assay::hooks {

Word ExecutedBlock::gas_price(const evm::Transaction& transaction) const {
    return generated::effective_gas_price(evm.machine(), transaction, block.header.base_fee);
}

std::vector<Reward> ExecutedBlock::rewards() const {
    evm::Machine& machine = evm.machine();
    if (machine.get_rules().proof_of_stake) return {};
    // The specification pays them on an empty state, each to an account of its own.
    std::vector<evm::Header> ommers(block.ommers.begin(), block.ommers.end());
    Word stand_in = to_word(block.header.coinbase);
    for (evm::Header& ommer : ommers) ommer.coinbase = to_address(stand_in += 1);
    evm::State state;
    evm.set_state(state);
    generated::pay_rewards(machine, ommers);
    machine.commit();

    const auto paid = [&](const Address& payee) { return state.account(payee)->balance; };
    std::vector<Reward> rewards{{block.header.coinbase, paid(block.header.coinbase)}};
    for (size_t i = 0; i < ommers.size(); ++i) {
        rewards.emplace_back(block.ommers[i].coinbase, paid(ommers[i].coinbase), true);
    }
    return rewards;
}

}  // namespace assay::hooks
