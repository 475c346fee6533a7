// Printed from spec/Evm/Frames.lean by ./dev generate. Do not edit.
#pragma once

#include "generated/accounts.hpp"
#include "generated/domain.hpp"
#include "generated/gas.hpp"
#include "generated/instructions/system.hpp"
#include "generated/precompiles.hpp"

namespace assay::generated {

inline constexpr Natural depth_limit = 1024_n;

inline constexpr Word ripemd160_address = 3_w;

template <class D>
BoolOf<D> is_create(D& /*d*/, CallKind kind) {
    return kind == CallKind::create || kind == CallKind::create2;
}

/// The RLP of a number.
template <class D>
BytesOf<D> encode_number(D& d, const WordOf<D>& value) {
    const auto size = byte_length(d, value);
    return d.select(d.ne(value, d.word(0_w)) && d.ult(value, d.word(128_w)),
        d.bytes_of_word(value, 1_n),
        d.concat(d.bytes_of_word(d.word_of_nat(128_n + size), 1_n), d.bytes_of_word(value, size)));
}

/// Hashes the RLP of the two. EELS: `utils/address.py`, `compute_contract_address`.
template <class D>
AddressOf<D> create_address(D& d, const AddressOf<D>& creator, NatOf<D> nonce) {
    const auto encoded_creator =
        d.concat(d.bytes_of_word(d.word(148_w), 1_n), address_bytes(d, creator));
    const auto items = d.concat(encoded_creator, encode_number(d, d.word_of_nat(nonce)));
    const auto hash =
        d.keccak(d.concat(d.bytes_of_word(d.word_of_nat(192_n + d.length(items)), 1_n), items));
    return d.to_address(hash);
}

/// EELS: `utils/address.py`, `compute_create2_contract_address`.
template <class D>
AddressOf<D> create2_address(D& d, const AddressOf<D>& creator, const WordOf<D>& salt,
    const BytesOf<D>& init_code) {
    const auto code_hash = d.keccak(init_code);
    const auto marked_creator =
        d.concat(d.bytes_of_word(d.word(255_w), 1_n), address_bytes(d, creator));
    const auto salted_code =
        d.concat(d.bytes_of_word(salt, 32_n), d.bytes_of_word(code_hash, 32_n));
    const auto hash = d.keccak(d.concat(marked_creator, salted_code));
    return d.to_address(hash);
}

template <class D>
AddressOf<D> new_address(D& d, const MessageOf<D>& message, NatOf<D> nonce) {
    if (message.kind == CallKind::create2) {
        return create2_address(d, message.caller, message.salt, message.init_code);
    }
    return create_address(d, message.caller, nonce);
}

/// EELS: `process_create_message`, up to running the code.
template <class D>
Exit begin_create(D& d, const MessageOf<D>& message) {
    const auto& rules = d.get_rules();
    const auto nonce = d.get_nonce(message.caller);
    if (d.branch(!(nonce != max_nonce))) return Exit::nonce_overflow;
    const auto target = new_address(d, message, nonce);
    d.set_target(target);
    increment_nonce(d, message.caller);
    access_account(d, target);
    d.set_checkpoint();
    const auto target_nonce = d.get_nonce(target);
    const auto target_code_size = d.get_code_size(target);
    const auto target_has_storage = d.has_storage(target);
    if (d.branch(!(target_nonce == 0_n && target_code_size == 0_n && !target_has_storage))) {
        return Exit::address_collision;
    }
    d.mark_created(target);
    if (rules.clears_empty_accounts) d.set_nonce(target, 1_n);
    move_ether(d, message.caller, target, message.value);
    d.load_init_code(message.init_code);
    return Exit::none;
}

/// Loads an account's code, or that of its delegate; a precompile as a delegate has none.
template <class D>
void load_callee(D& d, const AddressOf<D>& address) {
    const auto& rules = d.get_rules();
    if (rules.delegation) {
        const auto code = d.get_code(address);
        if (d.branch(is_delegation(d, code))) {
            d.load_code(delegate_of(d, code));
        } else {
            d.load_code(address);
        }
    } else {
        d.load_code(address);
    }
}

/// EELS: `process_message`, and `execute_code` up to its loop.
template <class D>
Exit begin_call(D& d, const MessageOf<D>& message) {
    const auto& rules = d.get_rules();
    d.touch(message.target);
    if (message.kind == CallKind::call) {
        move_ether(d, message.caller, message.target, message.value);
    }
    if (d.branch(is_precompile(d, rules, message.code_address))) {
        ASSAY_TRY(run_precompile(d, message.code_address, message.data));
        return Exit::success;
    }
    load_callee(d, message.code_address);
    return Exit::none;
}

/// Readies the frame that was just opened. Unless it exits, the frame then runs its code.
template <class D>
Exit begin_frame(D& d) {
    const auto& message = d.get_message();
    if (d.branch(!(message.depth <= depth_limit))) return Exit::call_too_deep;
    if (message.kind != CallKind::delegate_call && message.kind != CallKind::static_call &&
        message.kind != CallKind::system) {
        const auto funds = d.get_balance(message.caller);
        if (d.branch(!d.ule(message.value, funds))) return Exit::insufficient_balance;
    }
    if (d.branch(is_create(d, message.kind))) return begin_create(d, message);
    return begin_call(d, message);
}

/// EELS: `process_create_message`, after running the code.
template <class D>
Exit deposit_code(D& d, const AddressOf<D>& target, const BytesOf<D>& code) {
    const auto& rules = d.get_rules();
    const auto size = d.length(code);
    if (rules.reserves_code_prefix) {
        if (d.branch(!d.ne(d.lshr(d.word_at(code, d.word(0_w)), d.word(248_w)), d.word(239_w)))) {
            return Exit::invalid_code_prefix;
        }
    }
    if (rules.limits_code_size) {
        if (d.branch(!(size <= max_code_size))) return Exit::code_too_large;
    }
    const auto cost = gas::code_deposit_byte * size;
    const auto left = d.gas_left();
    if (d.branch(rules.unpaid_code_fails || cost <= left)) {
        ASSAY_TRY(d.charge(cost));
        d.set_code(target, code);
    }
    return Exit::none;
}

/// The last step of a frame that succeeded. If it exits, the frame has failed after all.
template <class D>
Exit finish_frame(D& d) {
    const auto& message = d.get_message();
    if (d.branch(is_create(d, message.kind))) {
        const auto code = d.get_output();
        ASSAY_TRY(deposit_code(d, message.target, code));
    }
    return Exit::none;
}

template <class D>
BoolOf<D> keeps_gas(D& /*d*/, Exit exit) {
    return exit == Exit::revert || exit == Exit::call_too_deep ||
        exit == Exit::insufficient_balance ||
        exit == Exit::nonce_overflow;
}

/// Undoes a frame that failed. EELS: `vm/__init__.py`, `incorporate_child_on_error`.
template <class D>
void leave_frame(D& d, Exit exit) {
    if (exit != Exit::success) {
        const auto& rules = d.get_rules();
        const auto was_touched = d.is_touched(d.address(ripemd160_address));
        d.roll_back();
        if (d.branch(rules.clears_empty_accounts && was_touched)) {
            d.touch(d.address(ripemd160_address));
        }
        if (d.branch(!keeps_gas(d, exit))) {
            d.burn_gas();
            d.set_output(d.bytes_empty());
        }
    }
}

/// Closes a frame that has ended, and gives its gas and result to its caller.
template <class D>
void resume_caller(D& d, Exit exit) {
    const auto& child = d.get_message();
    const auto left = d.gas_left();
    const auto output = d.get_output();
    d.close_frame();
    d.return_gas(left);
    if (d.branch(is_create(d, child.kind))) {
        d.set_return_data(d.select(exit == Exit::success, d.bytes_empty(), output));
        d.push(d.select(exit == Exit::success, d.word_of_address(child.target), d.word(0_w)));
    } else {
        const auto available = d.word_of_nat(d.length(output));
        const auto size =
            d.select(d.ult(available, child.output_size), available, child.output_size);
        d.set_return_data(output);
        const auto return_data = d.get_return_data();
        d.copy_to_memory(child.output_offset, return_data, d.word(0_w), size);
        d.push(d.word_of_bool(exit == Exit::success));
    }
}

}  // namespace assay::generated
