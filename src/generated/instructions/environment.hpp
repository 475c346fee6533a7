// Printed from spec/Evm/Instructions/Environment.lean by ./dev generate. Do not edit.
#pragma once

#include "generated/accounts.hpp"
#include "generated/domain.hpp"
#include "generated/gas.hpp"

namespace assay::generated {

template <class D>
Exit op_address(D& d) {
    const auto& message = d.get_message();
    d.push(d.word_of_address(message.target));
    return Exit::none;
}

template <class D>
Exit op_caller(D& d) {
    const auto& message = d.get_message();
    d.push(d.word_of_address(message.caller));
    return Exit::none;
}

template <class D>
Exit op_callvalue(D& d) {
    const auto& message = d.get_message();
    d.push(message.value);
    return Exit::none;
}

template <class D>
Exit op_calldatasize(D& d) {
    const auto& message = d.get_message();
    d.push(d.word_of_nat(d.length(message.data)));
    return Exit::none;
}

template <class D>
Exit op_codesize(D& d) {
    const auto bytes = d.get_own_code();
    d.push(d.word_of_nat(d.length(bytes)));
    return Exit::none;
}

template <class D>
Exit op_returndatasize(D& d) {
    const auto bytes = d.get_return_data();
    d.push(d.word_of_nat(d.length(bytes)));
    return Exit::none;
}

template <class D>
Exit op_origin(D& d) {
    const auto& transaction = d.get_transaction();
    d.push(d.word_of_address(transaction.origin));
    return Exit::none;
}

template <class D>
Exit op_gasprice(D& d) {
    const auto& transaction = d.get_transaction();
    d.push(transaction.gas_price);
    return Exit::none;
}

template <class D>
Exit op_coinbase(D& d) {
    const auto& block = d.get_block();
    d.push(d.word_of_address(block.coinbase));
    return Exit::none;
}

template <class D>
Exit op_timestamp(D& d) {
    const auto& block = d.get_block();
    d.push(block.timestamp);
    return Exit::none;
}

template <class D>
Exit op_number(D& d) {
    const auto& block = d.get_block();
    d.push(block.number);
    return Exit::none;
}

template <class D>
Exit op_gaslimit(D& d) {
    const auto& block = d.get_block();
    d.push(d.word_of_nat(block.gas_limit));
    return Exit::none;
}

template <class D>
Exit op_chainid(D& d) {
    const auto& block = d.get_block();
    d.push(block.chain_id);
    return Exit::none;
}

template <class D>
Exit op_basefee(D& d) {
    const auto& block = d.get_block();
    d.push(block.base_fee);
    return Exit::none;
}

template <class D>
Exit op_blobbasefee(D& d) {
    const auto& block = d.get_block();
    d.push(block.blob_base_fee);
    return Exit::none;
}

/// DIFFICULTY, before the Merge.
template <class D>
Exit op_prevrandao(D& d) {
    const auto& rules = d.get_rules();
    const auto& block = d.get_block();
    d.push(d.select(rules.proof_of_stake, block.prev_randao, block.difficulty));
    return Exit::none;
}

template <class D>
Exit op_blockhash(D& d) {
    const auto wanted = d.pop();
    const auto& block = d.get_block();
    if (d.branch(d.ult(wanted, block.number) &&
            d.ule(d.sub(block.number, wanted), d.word(256_w)))) {
        const auto hash = d.get_block_hash(wanted);
        d.push(hash);
        return Exit::none;
    }
    d.push(d.word(0_w));
    return Exit::none;
}

template <class D>
Exit op_blobhash(D& d) {
    const auto index = d.pop();
    const auto& transaction = d.get_transaction();
    d.push(d.item_at(transaction.blob_hashes, d.to_nat(index)));
    return Exit::none;
}

template <class D>
Exit op_calldataload(D& d) {
    const auto offset = d.pop();
    const auto& message = d.get_message();
    d.push(d.word_at(message.data, offset));
    return Exit::none;
}

/// Pays for a copy into memory, and makes it.
template <class D>
Exit copy_in(D& d, const WordOf<D>& destination, const BytesOf<D>& source, const WordOf<D>& offset,
    const WordOf<D>& size) {
    ASSAY_TRY(d.charge(copy_cost(d, size)));
    ASSAY_TRY(expand_memory(d, destination, size));
    d.copy_to_memory(destination, source, offset, size);
    return Exit::none;
}

template <class D>
Exit op_calldatacopy(D& d) {
    const auto destination = d.pop();
    const auto offset = d.pop();
    const auto size = d.pop();
    const auto& message = d.get_message();
    return copy_in(d, destination, message.data, offset, size);
}

template <class D>
Exit op_codecopy(D& d) {
    const auto destination = d.pop();
    const auto offset = d.pop();
    const auto size = d.pop();
    const auto code = d.get_own_code();
    return copy_in(d, destination, code, offset, size);
}

template <class D>
Exit op_returndatacopy(D& d) {
    const auto destination = d.pop();
    const auto offset = d.pop();
    const auto size = d.pop();
    const auto data = d.get_return_data();
    const auto available = d.word_of_nat(d.length(data));
    if (d.branch(!(d.ule(offset, available) && d.ule(size, d.sub(available, offset))))) {
        return Exit::return_data_out_of_bounds;
    }
    return copy_in(d, destination, data, offset, size);
}

template <class D>
Exit op_balance(D& d) {
    const auto word = d.pop();
    const auto account = d.to_address(word);
    const auto& rules = d.get_rules();
    ASSAY_TRY(charge_account_access(d, account, rules.balance_gas));
    const auto amount = d.get_balance(account);
    d.push(amount);
    return Exit::none;
}

template <class D>
Exit op_selfbalance(D& d) {
    const auto& message = d.get_message();
    const auto amount = d.get_balance(message.target);
    d.push(amount);
    return Exit::none;
}

template <class D>
Exit op_extcodesize(D& d) {
    const auto word = d.pop();
    const auto account = d.to_address(word);
    const auto& rules = d.get_rules();
    ASSAY_TRY(charge_account_access(d, account, rules.external_code_gas));
    const auto size = d.get_code_size(account);
    d.push(d.word_of_nat(size));
    return Exit::none;
}

template <class D>
Exit op_extcodecopy(D& d) {
    const auto word = d.pop();
    const auto destination = d.pop();
    const auto offset = d.pop();
    const auto size = d.pop();
    const auto account = d.to_address(word);
    const auto& rules = d.get_rules();
    ASSAY_TRY(charge_account_access(d, account, rules.external_code_gas));
    const auto code = d.get_code(account);
    return copy_in(d, destination, code, offset, size);
}

template <class D>
Exit op_extcodehash(D& d) {
    const auto word = d.pop();
    const auto account = d.to_address(word);
    const auto& rules = d.get_rules();
    ASSAY_TRY(charge_account_access(d, account, rules.external_code_hash_gas));
    const auto is_empty = is_empty_account(d, account);
    const auto hash = d.get_code_hash(account);
    d.push(d.select(is_empty, d.word(0_w), hash));
    return Exit::none;
}

}  // namespace assay::generated
