// Printed from spec/Evm/Block.lean by ./dev generate. Do not edit.
#pragma once

#include "generated/accounts.hpp"
#include "generated/dao.hpp"
#include "generated/domain.hpp"
#include "generated/header.hpp"
#include "generated/system_calls.hpp"
#include "generated/transaction.hpp"

namespace assay::generated {

inline constexpr Word wei_per_gwei = 0x3b9aca00_w;

/// Makes `header` the block that transactions run in, and changes no account.
template <class D>
void enter_block(D& d, const WordOf<D>& chain_id, const Header& header) {
    const auto& rules = d.get_rules();
    d.set_block(BlockEnvironmentOf<D>{
        .chain_id = chain_id,
        .coinbase = header.coinbase,
        .number = d.word_of_nat(header.number),
        .timestamp = d.word_of_nat(header.timestamp),
        .gas_limit = header.gas_limit,
        .difficulty = header.difficulty,
        .prev_randao = header.prev_randao,
        .base_fee = d.select(rules.base_fee, header.base_fee, d.word(0_w)),
        .blob_base_fee = d.select(rules.blobs, blob_gas_price(d, rules, header.excess_blob_gas),
            d.word(0_w)),
    });
}

/// All that comes before the transactions.
template <class D>
void begin_block(D& d, const WordOf<D>& chain_id, const Header& header, BoolOf<D> is_dao_block) {
    const auto& rules = d.get_rules();
    enter_block(d, chain_id, header);
    if (d.branch(is_dao_block)) {
        apply_dao(d);
        sweep_and_commit(d);
    }
    if (rules.beacon_roots) {
        notify_contract(d, d.address(beacon_roots_address), header.parent_beacon_root);
    }
    if (rules.block_hash_history) {
        notify_contract(d, d.address(history_address), header.parent_hash);
    }
}

/// EELS: `gray_glacier/fork.py`, `pay_rewards`.
template <class D>
void pay_rewards(D& d, const auto& ommers) {
    const auto& rules = d.get_rules();
    const auto& block = d.get_block();
    const auto reward = d.word_of_nat(rules.block_reward);
    credit(d, block.coinbase,
        d.add(reward, d.mul(d.word_of_nat(d.count(ommers)), d.udiv(reward, d.word(32_w)))));
    for (const auto& ommer : ommers) {
        const auto age = d.sub(block.number, d.word_of_nat(ommer.number));
        credit(d, ommer.coinbase, d.udiv(d.mul(d.sub(d.word(8_w), age), reward), d.word(8_w)));
    }
}

/// EELS: `process_withdrawals`.
template <class D>
void pay_withdrawals(D& d, const auto& withdrawals) {
    for (const auto& withdrawal : withdrawals) {
        credit(d, withdrawal.address, d.mul(d.word_of_nat(withdrawal.gwei), d.word(wei_per_gwei)));
    }
}

/// All that comes after the transactions.
template <class D>
Exit end_block(D& d, const AddressOf<D>& deposit_contract, const auto& ommers,
    const auto& withdrawals) {
    const auto& rules = d.get_rules();
    if (!rules.proof_of_stake) pay_rewards(d, ommers);
    if (rules.withdrawals) pay_withdrawals(d, withdrawals);
    sweep_and_commit(d);
    if (rules.requests) ASSAY_TRY(process_requests(d, deposit_contract));
    return Exit::none;
}

/// Runs a whole block. It exits only if the block is invalid.
template <class D>
Exit apply_body(D& d, const WordOf<D>& chain_id, const AddressOf<D>& deposit_contract,
    BoolOf<D> is_dao_block, const Header& header, const auto& transactions, const auto& ommers,
    const auto& withdrawals) {
    begin_block(d, chain_id, header, is_dao_block);
    for (const auto& tx : transactions) {
        ASSAY_TRY(process_transaction(d, tx));
    }
    return end_block(d, deposit_contract, ommers, withdrawals);
}

}  // namespace assay::generated
