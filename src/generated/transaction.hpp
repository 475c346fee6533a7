// Printed from spec/Evm/Transaction.lean by ./dev generate. Do not edit.
#pragma once

#include "generated/accounts.hpp"
#include "generated/domain.hpp"
#include "generated/validation.hpp"

namespace assay::generated {

namespace gas {
inline constexpr Natural existing_authority_refund = 12500_n;
}  // namespace gas

template <class D>
WordOf<D> effective_gas_price(D& d, const Transaction& tx, const WordOf<D>& base_fee) {
    const auto headroom = d.sub(tx.max_fee_per_gas, base_fee);
    return d.add(base_fee,
        d.select(d.ult(tx.max_priority_fee_per_gas, headroom), tx.max_priority_fee_per_gas,
            headroom));
}

/// EELS: `utils/message.py`, `prepare_message`.
template <class D>
void warm_up(D& d, const Transaction& tx) {
    const auto& rules = d.get_rules();
    const auto& block = d.get_block();
    access_account(d, tx.sender);
    if (rules.warm_coinbase) access_account(d, block.coinbase);
    for (const auto& entry : tx.access_list) {
        access_account(d, entry.address);
        for (const auto& key : entry.keys) {
            const auto slot = d.find_slot(entry.address, key);
            d.warm_slot(slot);
        }
    }
}

template <class D>
BytesOf<D> delegation_to(D& d, const AddressOf<D>& delegate) {
    return d.select(d.eq(delegate, d.address(0_w)), d.bytes_empty(),
        d.concat(d.bytes_of_word(d.word(delegation_prefix), 3_n), address_bytes(d, delegate)));
}

/// An authorization that does not apply is skipped. EELS: `eoa_delegation.py`, `set_delegation`.
template <class D>
void apply_authorization(D& d, const Authorization& authorization) {
    const auto& block = d.get_block();
    const auto is_for_this_chain =
        d.eq(authorization.chain_id, d.word(0_w)) || d.eq(authorization.chain_id, block.chain_id);
    if (d.branch(is_for_this_chain && authorization.nonce != max_nonce &&
            authorization.is_signed)) {
        const auto authority = authorization.authority;
        access_account(d, authority);
        const auto code = d.get_code(authority);
        const auto nonce = d.get_nonce(authority);
        if (d.branch((d.length(code) == 0_n || is_delegation(d, code)) &&
                nonce == authorization.nonce)) {
            const auto is_present = d.account_exists(authority);
            if (d.branch(is_present)) d.adjust_refund(gas::existing_authority_refund, 0_n);
            d.set_code(authority, delegation_to(d, authorization.delegate));
            increment_nonce(d, authority);
        }
    }
}

template <class D>
void open_transaction_frame(D& d, const Transaction& tx, NatOf<D> gas) {
    const auto& rules = d.get_rules();
    if (d.branch(tx.is_creation)) {
        d.open_frame(MessageOf<D>{
            .kind = CallKind::create,
            .caller = tx.sender,
            .target = d.address(0_w),
            .code_address = d.address(0_w),
            .value = tx.value,
            .gas = gas,
            .depth = 0_n,
            .is_static = false,
            .data = d.bytes_empty(),
            .init_code = tx.data,
            .salt = d.word(0_w),
            .output_offset = d.word(0_w),
            .output_size = d.word(0_w),
        });
    } else {
        increment_nonce(d, tx.sender);
        for (const auto& authorization : tx.authorizations) {
            apply_authorization(d, authorization);
        }
        access_account(d, tx.to);
        const auto code = d.get_code(tx.to);
        if (d.branch(rules.delegation && is_delegation(d, code))) {
            access_account(d, delegate_of(d, code));
        }
        d.open_frame(MessageOf<D>{
            .kind = CallKind::call,
            .caller = tx.sender,
            .target = tx.to,
            .code_address = tx.to,
            .value = tx.value,
            .gas = gas,
            .depth = 0_n,
            .is_static = false,
            .data = tx.data,
            .init_code = d.bytes_empty(),
            .salt = d.word(0_w),
            .output_offset = d.word(0_w),
            .output_size = d.word(0_w),
        });
    }
}

/// Gives the sender back what was not used, and the coinbase its share of the rest.
template <class D>
void settle_fees(D& d, const Transaction& tx, const WordOf<D>& gas_price, NatOf<D> gas_used) {
    const auto& block = d.get_block();
    credit(d, tx.sender, d.mul(d.word_of_nat(tx.gas - gas_used), gas_price));
    credit(d, block.coinbase, d.mul(d.word_of_nat(gas_used), d.sub(gas_price, block.base_fee)));
}

/// Deletes the accounts that self-destructed or were touched while empty, and commits.
template <class D>
void sweep_and_commit(D& d) {
    const auto& rules = d.get_rules();
    const auto& doomed = d.get_doomed_accounts();
    for (const auto& account : doomed) {
        d.destroy_account(account);
    }
    if (rules.clears_empty_accounts) {
        const auto& touched = d.get_touched_accounts();
        for (const auto& account : touched) {
            const auto is_empty = is_empty_account(d, account);
            if (d.branch(is_empty)) d.destroy_account(account);
        }
    }
    d.commit();
}

/// Runs a transaction and files its receipt. It exits only if the transaction is invalid.
template <class D>
Exit process_transaction(D& d, const Transaction& tx) {
    const auto& rules = d.get_rules();
    const auto& block = d.get_block();
    const auto zeros = d.count_zeros(tx.data);
    const auto intrinsic_gas = intrinsic_cost(d, rules, tx, zeros);
    const auto floor_gas = floor_cost(d, rules, tx, zeros);
    ASSAY_TRY(validate_transaction(d, rules, block.chain_id, tx, max(intrinsic_gas, floor_gas)));
    ASSAY_TRY(check_transaction(d, tx));
    const auto gas_price = effective_gas_price(d, tx, block.base_fee);
    const auto blob_gas = blob_gas_of(d, tx);
    debit(d, tx.sender,
        d.add(d.mul(d.word_of_nat(tx.gas), gas_price),
            d.mul(d.word_of_nat(blob_gas), block.blob_base_fee)));
    d.set_transaction(TransactionEnvironmentOf<D>{
        .origin = tx.sender,
        .gas_price = gas_price,
        .blob_hashes = tx.blob_hashes,
    });
    warm_up(d, tx);
    open_transaction_frame(d, tx, tx.gas - intrinsic_gas);
    const auto outcome = d.run_frames();
    const auto left = d.gas_left();
    d.close_frame();
    const auto spent = tx.gas - left;
    const auto refund = d.get_refund();
    const auto gas_used = max(floor_gas, spent - min(refund, spent / rules.refund_quotient));
    settle_fees(d, tx, gas_price, gas_used);
    d.add_receipt(outcome, gas_used, blob_gas);
    sweep_and_commit(d);
    return Exit::none;
}

}  // namespace assay::generated
