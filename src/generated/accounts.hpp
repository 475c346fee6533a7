// Printed from spec/Evm/Accounts.lean by ./dev generate. Do not edit.
#pragma once

#include "generated/domain.hpp"
#include "generated/gas.hpp"

namespace assay::generated {

inline constexpr Natural p256_address = 256_n;

/// EELS: `vm/precompiled_contracts/mapping.py`.
template <class D>
BoolOf<D> is_precompile(D& d, const Rules& rules, const AddressOf<D>& address) {
    const auto number = d.to_nat(d.word_of_address(address));
    return (number != 0_n && number <= rules.last_precompile) ||
        (rules.p256_precompile && number == p256_address);
}

/// Marks an account as accessed, and says whether it was cold. A precompile never is: EELS adds
/// them all to the accessed addresses in `utils/message.py`, `prepare_message`.
template <class D>
BoolOf<D> access_account(D& d, const AddressOf<D>& address) {
    const auto& rules = d.get_rules();
    if (rules.cold_access) {
        const auto is_new = d.warm_account(address);
        return is_new && !is_precompile(d, rules, address);
    }
    return false;
}

/// Charges for reading an account: `warmCost`, unless it is cold.
template <class D>
Exit charge_account_access(D& d, const AddressOf<D>& address, NatOf<D> warm_cost) {
    const auto is_cold = access_account(d, address);
    return d.charge(d.select(is_cold, gas::cold_account, warm_cost));
}

/// Whether an account is absent, or has no nonce, balance or code. EELS: `is_account_alive`.
template <class D>
BoolOf<D> is_empty_account(D& d, const AddressOf<D>& address) {
    const auto nonce = d.get_nonce(address);
    const auto balance = d.get_balance(address);
    const auto code_size = d.get_code_size(address);
    return nonce == 0_n && d.eq(balance, d.word(0_w)) && code_size == 0_n;
}

/// Whether sending `value` to an account is priced as making a new one.
template <class D>
BoolOf<D> makes_new_account(D& d, const AddressOf<D>& address, const WordOf<D>& value) {
    const auto& rules = d.get_rules();
    if (rules.clears_empty_accounts) {
        const auto is_empty = is_empty_account(d, address);
        return d.ne(value, d.word(0_w)) && is_empty;
    }
    const auto is_present = d.account_exists(address);
    return !is_present;
}

template <class D>
void credit(D& d, const AddressOf<D>& address, const WordOf<D>& amount) {
    d.touch(address);
    const auto balance = d.get_balance(address);
    d.set_balance(address, d.add(balance, amount));
}

template <class D>
void debit(D& d, const AddressOf<D>& address, const WordOf<D>& amount) {
    const auto balance = d.get_balance(address);
    d.set_balance(address, d.sub(balance, amount));
}

/// EELS: `state.py`, `move_ether`.
template <class D>
void move_ether(D& d, const AddressOf<D>& sender, const AddressOf<D>& recipient,
    const WordOf<D>& amount) {
    debit(d, sender, amount);
    credit(d, recipient, amount);
}

template <class D>
void increment_nonce(D& d, const AddressOf<D>& address) {
    const auto nonce = d.get_nonce(address);
    d.set_nonce(address, nonce + 1_n);
}

/// EIP-2681.
inline constexpr Natural max_nonce = 18446744073709551615_n;

inline constexpr Word delegation_prefix = 0xef0100_w;

/// EELS: `vm/eoa_delegation.py`, `is_valid_delegation`.
template <class D>
BoolOf<D> is_delegation(D& d, const BytesOf<D>& code) {
    return d.length(code) == 23_n &&
        d.eq(d.lshr(d.word_at(code, d.word(0_w)), d.word(232_w)), d.word(delegation_prefix));
}

/// EELS: `vm/eoa_delegation.py`, `get_delegated_code_address`.
template <class D>
AddressOf<D> delegate_of(D& d, const BytesOf<D>& code) {
    return d.to_address(d.lshr(d.word_at(code, d.word(3_w)), d.word(96_w)));
}

template <class D>
BytesOf<D> address_bytes(D& d, const AddressOf<D>& address) {
    return d.bytes_of_word(d.word_of_address(address), 20_n);
}

template <class D>
Exit require_writable(D& d) {
    const auto& message = d.get_message();
    if (d.branch(!!message.is_static)) return Exit::write_in_static_context;
    return Exit::none;
}

}  // namespace assay::generated
