// Printed from spec/Evm/Instructions/System.lean by ./dev generate. Do not edit.
#pragma once

#include "generated/accounts.hpp"
#include "generated/domain.hpp"
#include "generated/gas.hpp"

namespace assay::generated {

inline constexpr Natural max_code_size = 24576_n;

inline constexpr Natural max_init_code_size = 49152_n;

/// EELS: `vm/eoa_delegation.py`, `access_delegation`.
template <class D>
Exit charge_delegation_access(D& d, const AddressOf<D>& address) {
    const auto& rules = d.get_rules();
    if (rules.delegation) {
        const auto code = d.get_code(address);
        if (d.branch(is_delegation(d, code))) {
            ASSAY_TRY(charge_account_access(d, delegate_of(d, code), gas::warm_access));
        }
    }
    return Exit::none;
}

/// What CALL and CALLCODE pay for sending ether, and CALL for making an account.
template <class D>
Exit charge_transfer(D& d, CallKind kind, const AddressOf<D>& recipient, const WordOf<D>& value) {
    ASSAY_TRY(d.charge(d.select(d.eq(value, d.word(0_w)), 0_n, gas::call_value)));
    if (kind == CallKind::call) {
        const auto is_new = makes_new_account(d, recipient, value);
        ASSAY_TRY(d.charge(d.select(is_new, gas::new_account, 0_n)));
    }
    return Exit::none;
}

/// EELS: `generic_call`, and `vm/gas.py`, `calculate_message_call_gas`.
template <class D>
Exit generic_call(D& d, CallKind kind, const WordOf<D>& requested_gas, const AddressOf<D>& callee,
    const WordOf<D>& value, const WordOf<D>& input_offset, const WordOf<D>& input_size,
    const WordOf<D>& output_offset, const WordOf<D>& output_size) {
    const auto& rules = d.get_rules();
    const auto& parent = d.get_message();
    ASSAY_TRY(expand_memory(d, input_offset, input_size));
    ASSAY_TRY(expand_memory(d, output_offset, output_size));
    ASSAY_TRY(charge_account_access(d, callee, rules.call_gas));
    ASSAY_TRY(charge_delegation_access(d, callee));
    if (kind == CallKind::call || kind == CallKind::call_code) {
        ASSAY_TRY(charge_transfer(d, kind, callee, value));
    }
    if (kind == CallKind::call) {
        if (d.branch(!(!parent.is_static || d.eq(value, d.word(0_w))))) {
            return Exit::write_in_static_context;
        }
    }
    const auto left = d.gas_left();
    const auto given =
        d.select(rules.retains_gas, min(d.to_nat(requested_gas), max_call_gas(d, left)),
            d.to_nat(requested_gas));
    ASSAY_TRY(d.charge(given));
    const auto data = d.read_memory(input_offset, input_size);
    d.open_frame(MessageOf<D>{
        .kind = kind,
        .caller = d.select(kind == CallKind::delegate_call, parent.caller, parent.target),
        .target = d.select(kind == CallKind::call || kind == CallKind::static_call, callee,
            parent.target),
        .code_address = callee,
        .value = d.select(kind == CallKind::delegate_call, parent.value, value),
        .gas = given + d.select(d.eq(value, d.word(0_w)), 0_n, gas::call_stipend),
        .depth = parent.depth + 1_n,
        .is_static = kind == CallKind::static_call || parent.is_static,
        .data = data,
        .init_code = d.bytes_empty(),
        .salt = d.word(0_w),
        .output_offset = output_offset,
        .output_size = output_size,
    });
    return Exit::call;
}

template <class D>
Exit op_call(D& d) {
    const auto requested_gas = d.pop();
    const auto callee = d.pop();
    const auto value = d.pop();
    const auto input_offset = d.pop();
    const auto input_size = d.pop();
    const auto output_offset = d.pop();
    const auto output_size = d.pop();
    return generic_call(d, CallKind::call, requested_gas, d.to_address(callee), value, input_offset,
        input_size, output_offset, output_size);
}

template <class D>
Exit op_callcode(D& d) {
    const auto requested_gas = d.pop();
    const auto callee = d.pop();
    const auto value = d.pop();
    const auto input_offset = d.pop();
    const auto input_size = d.pop();
    const auto output_offset = d.pop();
    const auto output_size = d.pop();
    return generic_call(d, CallKind::call_code, requested_gas, d.to_address(callee), value,
        input_offset, input_size, output_offset, output_size);
}

template <class D>
Exit op_delegatecall(D& d) {
    const auto requested_gas = d.pop();
    const auto callee = d.pop();
    const auto value = d.word(0_w);
    const auto input_offset = d.pop();
    const auto input_size = d.pop();
    const auto output_offset = d.pop();
    const auto output_size = d.pop();
    return generic_call(d, CallKind::delegate_call, requested_gas, d.to_address(callee), value,
        input_offset, input_size, output_offset, output_size);
}

template <class D>
Exit op_staticcall(D& d) {
    const auto requested_gas = d.pop();
    const auto callee = d.pop();
    const auto value = d.word(0_w);
    const auto input_offset = d.pop();
    const auto input_size = d.pop();
    const auto output_offset = d.pop();
    const auto output_size = d.pop();
    return generic_call(d, CallKind::static_call, requested_gas, d.to_address(callee), value,
        input_offset, input_size, output_offset, output_size);
}

/// EELS: `generic_create`.
template <class D>
Exit generic_create(D& d, CallKind kind, const WordOf<D>& value, const WordOf<D>& offset,
    const WordOf<D>& size, const WordOf<D>& salt) {
    const auto& rules = d.get_rules();
    ASSAY_TRY(require_writable(d));
    ASSAY_TRY(expand_memory(d, offset, size));
    if (rules.limits_init_code) {
        if (d.branch(!(d.to_nat(size) <= max_init_code_size))) return Exit::init_code_too_large;
        ASSAY_TRY(d.charge(gas::init_code_word * word_count(d, d.to_nat(size))));
    }
    const auto left = d.gas_left();
    const auto given = d.select(rules.retains_gas, max_call_gas(d, left), left);
    ASSAY_TRY(d.charge(given));
    const auto& parent = d.get_message();
    const auto init_code = d.read_memory(offset, size);
    d.open_frame(MessageOf<D>{
        .kind = kind,
        .caller = parent.target,
        .target = d.address(0_w),
        .code_address = d.address(0_w),
        .value = value,
        .gas = given,
        .depth = parent.depth + 1_n,
        .is_static = false,
        .data = d.bytes_empty(),
        .init_code = init_code,
        .salt = salt,
        .output_offset = d.word(0_w),
        .output_size = d.word(0_w),
    });
    return Exit::call;
}

template <class D>
Exit op_create(D& d) {
    const auto value = d.pop();
    const auto offset = d.pop();
    const auto size = d.pop();
    return generic_create(d, CallKind::create, value, offset, size, d.word(0_w));
}

template <class D>
Exit op_create2(D& d) {
    const auto value = d.pop();
    const auto offset = d.pop();
    const auto size = d.pop();
    const auto salt = d.pop();
    ASSAY_TRY(d.charge(gas::keccak_word * word_count(d, d.to_nat(size))));
    return generic_create(d, CallKind::create2, value, offset, size, salt);
}

/// EELS: `return_`.
template <class D>
Exit op_return(D& d) {
    const auto offset = d.pop();
    const auto size = d.pop();
    ASSAY_TRY(expand_memory(d, offset, size));
    const auto output = d.read_memory(offset, size);
    d.set_output(output);
    return Exit::success;
}

template <class D>
Exit op_revert(D& d) {
    const auto offset = d.pop();
    const auto size = d.pop();
    ASSAY_TRY(expand_memory(d, offset, size));
    const auto output = d.read_memory(offset, size);
    d.set_output(output);
    return Exit::revert;
}

template <class D>
Exit op_selfdestruct(D& d) {
    const auto word = d.pop();
    const auto heir = d.to_address(word);
    const auto& rules = d.get_rules();
    const auto& message = d.get_message();
    const auto estate = d.get_balance(message.target);
    const auto is_cold = access_account(d, heir);
    const auto is_new = makes_new_account(d, heir, estate);
    const auto access_cost = d.select(is_cold, gas::cold_account, 0_n);
    const auto new_account_cost = d.select(is_new, rules.self_destruct_new_account_gas, 0_n);
    ASSAY_TRY(d.charge(rules.self_destruct_gas + access_cost + new_account_cost));
    ASSAY_TRY(require_writable(d));
    move_ether(d, message.target, heir, estate);
    const auto is_young = d.is_created(message.target);
    if (d.branch(!rules.self_destruct_only_new || is_young)) {
        const auto was_doomed = d.is_doomed(message.target);
        d.adjust_refund(d.select(was_doomed, 0_n, rules.self_destruct_refund), 0_n);
        d.set_balance(message.target, d.word(0_w));
        d.mark_doomed(message.target);
    }
    return Exit::success;
}

}  // namespace assay::generated
