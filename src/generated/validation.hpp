// Printed from spec/Evm/Validation.lean by ./dev generate. Do not edit.
#pragma once

#include "generated/accounts.hpp"
#include "generated/domain.hpp"
#include "generated/gas.hpp"
#include "generated/instructions/system.hpp"
#include "generated/precompiles/basic.hpp"

namespace assay::generated {

namespace gas {
inline constexpr Natural transaction = 21000_n;
inline constexpr Natural zero_data_byte = 4_n;
inline constexpr Natural access_list_address = 2400_n;
inline constexpr Natural access_list_key = 1900_n;
inline constexpr Natural authorization = 25000_n;
inline constexpr Natural per_blob = 131072_n;
inline constexpr Natural transaction_cap = 16777216_n;
}  // namespace gas

inline constexpr Natural blob_transaction_type = 3_n;

inline constexpr Natural set_code_transaction_type = 4_n;

inline constexpr Natural max_transaction_blobs = 6_n;

/// `zeros` is the number of zero bytes in the data. EELS: `calculate_intrinsic_cost`.
template <class D>
NatOf<D> intrinsic_cost(D& d, const Rules& rules, const Transaction& tx, NatOf<D> zeros) {
    const auto size = d.length(tx.data);
    const auto for_data = gas::zero_data_byte * zeros + rules.non_zero_data_gas * (size - zeros);
    const auto for_init_code =
        d.select(rules.limits_init_code, gas::init_code_word * word_count(d, size), 0_n);
    const auto for_creation =
        d.select(tx.is_creation, rules.transaction_create_gas + for_init_code, 0_n);
    const auto for_addresses = gas::access_list_address * d.count(tx.access_list);
    const auto for_keys = gas::access_list_key * d.count_storage_keys(tx.access_list);
    const auto for_authorizations = gas::authorization * d.count(tx.authorizations);
    return gas::transaction + for_data + for_creation + for_addresses + for_keys +
        for_authorizations;
}

/// The least that a transaction pays, by EIP-7623; zero before that.
template <class D>
NatOf<D> floor_cost(D& d, const Rules& rules, const Transaction& tx, NatOf<D> zeros) {
    const auto tokens = zeros + 4_n * (d.length(tx.data) - zeros);
    return d.select(rules.floor_token_gas == 0_n, 0_n,
        gas::transaction + rules.floor_token_gas * tokens);
}

/// EELS: `vm/gas.py`, `calculate_total_blob_gas`.
template <class D>
NatOf<D> blob_gas_of(D& d, const Transaction& tx) {
    return gas::per_blob * d.count(tx.blob_hashes);
}

template <class D>
Exit check_blobs(D& d, const Transaction& tx) {
    const auto& rules = d.get_rules();
    const auto& block = d.get_block();
    const auto used = d.get_block_blob_gas_used();
    if (d.branch(!(d.count(tx.blob_hashes) != 0_n))) return Exit::no_blobs;
    if (rules.limits_transaction_blobs) {
        if (d.branch(!(d.count(tx.blob_hashes) <= max_transaction_blobs))) {
            return Exit::too_many_blobs;
        }
    }
    if (d.branch(!(used + blob_gas_of(d, tx) <= gas::per_blob * rules.max_blobs))) {
        return Exit::block_blob_gas_exceeded;
    }
    for (const auto& hash : tx.blob_hashes) {
        if (d.branch(!d.eq(d.lshr(hash, d.word(248_w)), d.word(precompile::kzg_version)))) {
            return Exit::invalid_blob_hash;
        }
    }
    if (d.branch(!d.ule(block.blob_base_fee, tx.max_fee_per_blob_gas))) {
        return Exit::max_blob_fee_too_low;
    }
    return Exit::none;
}

/// Whether `funds` cover the value and the greatest fee. A cost that wraps is too great.
template <class D>
BoolOf<D> can_afford(D& d, const Transaction& tx, const WordOf<D>& funds) {
    const auto gas_limit = d.word_of_nat(tx.gas);
    const auto blob_gas = d.word_of_nat(blob_gas_of(d, tx));
    const auto gas_wraps = d.mul_overflows(gas_limit, tx.max_fee_per_gas);
    const auto blobs_wrap = d.mul_overflows(blob_gas, tx.max_fee_per_blob_gas);
    const auto gas_fee = d.mul(gas_limit, tx.max_fee_per_gas);
    const auto blob_fee = d.mul(blob_gas, tx.max_fee_per_blob_gas);
    const auto covers_fees = d.ule(gas_fee, funds) && d.ule(blob_fee, d.sub(funds, gas_fee));
    return !gas_wraps && !blobs_wrap && covers_fees &&
        d.ule(tx.value, d.sub(d.sub(funds, gas_fee), blob_fee));
}

template <class D>
Exit check_sender(D& d, const Transaction& tx) {
    const auto& rules = d.get_rules();
    const auto nonce = d.get_nonce(tx.sender);
    if (d.branch(!(nonce <= tx.nonce))) return Exit::nonce_too_low;
    if (d.branch(!(tx.nonce <= nonce))) return Exit::nonce_too_high;
    const auto funds = d.get_balance(tx.sender);
    if (d.branch(!can_afford(d, tx, funds))) return Exit::insufficient_funds;
    const auto code = d.get_code(tx.sender);
    if (d.branch(!(d.length(code) == 0_n || (rules.delegation && is_delegation(d, code))))) {
        return Exit::sender_has_code;
    }
    return Exit::none;
}

/// The checks that need no state. `leastGas` is the greater of the intrinsic and floor costs.
template <class D>
Exit validate_transaction(D& d, const Rules& rules, const WordOf<D>& chain_id,
    const Transaction& tx, NatOf<D> least_gas) {
    if (d.branch(!(tx.type <= rules.last_transaction_type))) {
        return Exit::type_not_supported;
    }
    if (d.branch(tx.has_chain_id)) {
        if (d.branch(!(rules.replay_protection && d.eq(tx.chain_id, chain_id)))) {
            return Exit::wrong_chain_id;
        }
    }
    if (d.branch(!(least_gas <= tx.gas))) return Exit::intrinsic_gas_too_low;
    if (d.branch(!(tx.nonce != max_nonce))) return Exit::nonce_overflow;
    if (rules.limits_transaction_gas) {
        if (d.branch(!(tx.gas <= gas::transaction_cap))) return Exit::gas_limit_above_cap;
    }
    if (d.branch(tx.is_creation)) {
        if (d.branch(!(tx.type < blob_transaction_type))) return Exit::type_cannot_create;
        if (rules.limits_init_code) {
            if (d.branch(!(d.length(tx.data) <= max_init_code_size))) {
                return Exit::init_code_too_large;
            }
        }
    }
    if (d.branch(!d.ule(tx.max_priority_fee_per_gas, tx.max_fee_per_gas))) {
        return Exit::priority_fee_above_max_fee;
    }
    if (d.branch(tx.type == set_code_transaction_type)) {
        if (d.branch(!(d.count(tx.authorizations) != 0_n))) return Exit::no_authorizations;
    }
    return Exit::none;
}

/// The checks against the block so far and the sender's account.
template <class D>
Exit check_transaction(D& d, const Transaction& tx) {
    const auto& block = d.get_block();
    const auto used = d.get_block_gas_used();
    if (d.branch(!(tx.gas <= block.gas_limit - used))) return Exit::block_gas_exceeded;
    if (d.branch(!d.ule(block.base_fee, tx.max_fee_per_gas))) {
        return Exit::max_fee_below_base_fee;
    }
    if (d.branch(tx.type == blob_transaction_type)) ASSAY_TRY(check_blobs(d, tx));
    return check_sender(d, tx);
}

}  // namespace assay::generated
