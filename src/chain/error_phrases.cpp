#include "chain/error_phrases.hpp"

namespace assay::chain {

std::string_view error_phrase(evm::Exit exit) {
    using enum evm::Exit;
    switch (exit) {
        case revert: return "execution reverted";
        case call_too_deep: return "max call depth exceeded";
        case insufficient_balance: return "insufficient balance for transfer";
        case nonce_overflow: return "nonce has max value";
        case out_of_gas: return "out of gas";
        case stack_underflow: return "stack underflow";
        case stack_overflow: return "stack limit reached";
        case invalid_opcode: return "invalid opcode";
        case invalid_jump: return "invalid jump destination";
        case write_in_static_context: return "write protection";
        case return_data_out_of_bounds: return "return data out of bounds";
        case address_collision: return "contract address collision";
        case code_too_large: return "max code size exceeded";
        case invalid_code_prefix: return "invalid code: must not begin with 0xef";
        case init_code_too_large: return "max initcode size exceeded";
        case type_not_supported: return "transaction type not supported";
        case wrong_chain_id: return "invalid chain id for signer";
        case intrinsic_gas_too_low: return "intrinsic gas too low";
        case gas_limit_above_cap: return "transaction gas limit too high";
        case block_gas_exceeded: return "gas limit reached";
        case priority_fee_above_max_fee:
            return "max priority fee per gas higher than max fee per gas";
        case max_fee_below_base_fee: return "max fee per gas less than block base fee";
        case nonce_too_low: return "nonce too low";
        case nonce_too_high: return "nonce too high";
        case insufficient_funds: return "insufficient funds for gas * price + value";
        case sender_has_code: return "sender not an eoa";
        case no_blobs: return "blob transaction missing blob hashes";
        case too_many_blobs: return "blob transaction has too many blobs";
        case block_blob_gas_exceeded: return "blob gas would exceed maximum allowance";
        case invalid_blob_hash: return "a blob has invalid hash version";
        case max_blob_fee_too_low: return "max fee per blob gas less than block blob gas fee";
        case no_authorizations: return "EIP-7702 transaction with empty auth list";
        case invalid_deposit_log: return "failed to parse deposit logs";
        case system_call_failed: return "system call failed to execute";
        default: return name_of(exit);
    }
}

}  // namespace assay::chain
