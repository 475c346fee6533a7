#include "check/machine/forked_chain.hpp"

#include <fmt/format.h>

#include "base/hex.hpp"
#include "chain/printed_rules.hpp"
#include "check/machine/outside.hpp"
#include "check/obligation.hpp"
#include "symbolic/domain.hpp"
#include "symbolic/stop.hpp"

namespace assay::check {
namespace {

/// A node that fails leaves the result unknown.
auto asking(const auto& ask) {
    try {
        return ask();
    } catch (const InputError& error) {
        throw symbolic::Stop{symbolic::Stop::Kind::unknown, error.what()};
    }
}

}  // namespace

ForkedChain::ForkedChain(chain::Node& node, std::optional<uint64_t> number)
    : node_(node),
      state_(node, number ? node.header(*number) : node.tip()),
      chain_id_(node.chain_id()) {
    const chain::Header& header = state_.block().header;
    if (header.excess_blob_gas.value == 0) return;
    if (const std::optional<chain::Schedule> schedule = node.schedule()) {
        evm::Evm evm;
        blob_base_fee_ =
            chain::blob_gas_price(evm, schedule->fork_of(header).rules, header.excess_blob_gas);
    }
}

std::optional<evm::Account> ForkedChain::account(const Address& address) {
    return asking([&] { return state_.account(address); });
}

symbolic::Chain::Holder ForkedChain::holder(const Address& address) {
    // The state keeps the code alive.
    const evm::Account found = account(address).value_or(evm::Account{});
    return {found.nonce, found.balance, found.code_bytes()};
}

Word ForkedChain::storage(const Address& address, const Word& key) {
    const Holder owner = holder(address);
    if (owner.nonce == 0 && owner.code.empty()) return 0;
    return asking([&] { return state_.storage(address, key); });
}

Hash ForkedChain::block_hash(const Word& number) {
    if (number > this->number()) return symbolic::made_up_block_hash(number);
    return asking([&] {
        const std::optional<Hash> recent = state_.block_hash(number.low());
        return recent ? *recent : node_.header(number.low()).hash;
    });
}

void ForkedChain::set_scene(Host& host) const {
    const chain::Header& header = state_.block().header;
    const auto set = [&](Setting setting, const Word& value) {
        host.set(setting, host.store.constant(value));
    };
    set(Setting::chain_id, chain_id_);
    set(Setting::number, header.number.value);
    set(Setting::timestamp, header.timestamp.value);
    set(Setting::base_fee, header.base_fee);
    set(Setting::blob_base_fee, blob_base_fee_);
    set(Setting::coinbase, to_word(header.coinbase));
    set(Setting::difficulty, header.difficulty);
    // Code that was built for a later EVM reads this with the same opcode.
    set(Setting::prev_randao, header.difficulty.is_zero() ? header.prev_randao : header.difficulty);
}

std::string ForkedChain::assumption() const {
    return fmt::format(
        "the test starts from the state after block {} ({}) of chain {}, which is trusted from the "
        "node; what is read there at a symbolic address or slot is taken as arbitrary",
        number(), to_hex(state_.block().hash), to_decimal(chain_id_));
}

ForkedChain* chain_of(const Start& start) {
    return start.outside != nullptr ? start.outside->chain : nullptr;
}

}  // namespace assay::check
