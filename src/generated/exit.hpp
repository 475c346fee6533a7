// Printed from spec/Evm/Exit.lean by ./dev generate. Do not edit.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

namespace assay::generated {

/// Why a frame stopped running, or why a transaction or block is invalid. 
/// `none` means that the action came to its end.
enum class Exit : uint8_t {
    none,
    success,
    call,
    revert,
    call_too_deep,
    insufficient_balance,
    nonce_overflow,
    out_of_gas,
    stack_underflow,
    stack_overflow,
    invalid_opcode,
    invalid_jump,
    write_in_static_context,
    return_data_out_of_bounds,
    address_collision,
    code_too_large,
    invalid_code_prefix,
    init_code_too_large,
    precompile_failure,
    type_not_supported,
    wrong_chain_id,
    intrinsic_gas_too_low,
    gas_limit_above_cap,
    block_gas_exceeded,
    priority_fee_above_max_fee,
    max_fee_below_base_fee,
    nonce_too_low,
    nonce_too_high,
    insufficient_funds,
    sender_has_code,
    type_cannot_create,
    no_blobs,
    too_many_blobs,
    block_blob_gas_exceeded,
    invalid_blob_hash,
    max_blob_fee_too_low,
    no_authorizations,
    invalid_number,
    invalid_timestamp,
    invalid_gas_limit,
    gas_used_above_limit,
    invalid_base_fee,
    invalid_difficulty,
    invalid_seal,
    unexpected_ommers,
    extra_data_too_long,
    invalid_excess_blob_gas,
    invalid_deposit_log,
    system_contract_missing,
    system_call_failed,
    out_of_fuel,
};

constexpr std::string_view name_of(Exit value) {
    constexpr std::array names = {"none", "success", "call", "revert", "call_too_deep",
        "insufficient_balance", "nonce_overflow", "out_of_gas", "stack_underflow", "stack_overflow",
        "invalid_opcode", "invalid_jump", "write_in_static_context", "return_data_out_of_bounds",
        "address_collision", "code_too_large", "invalid_code_prefix", "init_code_too_large",
        "precompile_failure", "type_not_supported", "wrong_chain_id", "intrinsic_gas_too_low",
        "gas_limit_above_cap", "block_gas_exceeded", "priority_fee_above_max_fee",
        "max_fee_below_base_fee", "nonce_too_low", "nonce_too_high", "insufficient_funds",
        "sender_has_code", "type_cannot_create", "no_blobs", "too_many_blobs",
        "block_blob_gas_exceeded", "invalid_blob_hash", "max_blob_fee_too_low", "no_authorizations",
        "invalid_number", "invalid_timestamp", "invalid_gas_limit", "gas_used_above_limit",
        "invalid_base_fee", "invalid_difficulty", "invalid_seal", "unexpected_ommers",
        "extra_data_too_long", "invalid_excess_blob_gas", "invalid_deposit_log",
        "system_contract_missing", "system_call_failed", "out_of_fuel"};
    return names[static_cast<size_t>(value)];
}

}  // namespace assay::generated
