// Printed from spec/Evm/Instructions/Memory.lean by ./dev generate. Do not edit.
#pragma once

#include "generated/accounts.hpp"
#include "generated/domain.hpp"
#include "generated/gas.hpp"

namespace assay::generated {

template <class D>
Exit op_mload(D& d) {
    const auto offset = d.pop();
    ASSAY_TRY(expand_memory(d, offset, d.word(32_w)));
    const auto value = d.read_word(offset);
    d.push(value);
    return Exit::none;
}

template <class D>
Exit op_mstore(D& d) {
    const auto offset = d.pop();
    const auto value = d.pop();
    ASSAY_TRY(expand_memory(d, offset, d.word(32_w)));
    d.write_word(offset, value);
    return Exit::none;
}

template <class D>
Exit op_mstore8(D& d) {
    const auto offset = d.pop();
    const auto value = d.pop();
    ASSAY_TRY(expand_memory(d, offset, d.word(1_w)));
    d.write_byte(offset, value);
    return Exit::none;
}

template <class D>
Exit op_msize(D& d) {
    const auto size = d.get_memory_size();
    d.push(d.word_of_nat(size));
    return Exit::none;
}

template <class D>
Exit op_mcopy(D& d) {
    const auto destination = d.pop();
    const auto source = d.pop();
    const auto size = d.pop();
    ASSAY_TRY(d.charge(copy_cost(d, size)));
    ASSAY_TRY(expand_memory(d, source, size));
    ASSAY_TRY(expand_memory(d, destination, size));
    const auto data = d.read_memory(source, size);
    d.copy_to_memory(destination, data, d.word(0_w), size);
    return Exit::none;
}

/// EELS: `keccak`.
template <class D>
Exit op_keccak256(D& d) {
    const auto offset = d.pop();
    const auto size = d.pop();
    ASSAY_TRY(d.charge(gas::keccak_word * word_count(d, d.to_nat(size))));
    ASSAY_TRY(expand_memory(d, offset, size));
    const auto data = d.read_memory(offset, size);
    const auto hash = d.keccak(data);
    d.push(hash);
    return Exit::none;
}

template <class D>
Exit emit_log(D& d, const WordOf<D>& offset, const WordOf<D>& size, const WordsOf<D>& topics) {
    ASSAY_TRY(d.charge(gas::log_byte * d.to_nat(size)));
    ASSAY_TRY(expand_memory(d, offset, size));
    ASSAY_TRY(require_writable(d));
    const auto& message = d.get_message();
    const auto data = d.read_memory(offset, size);
    d.add_log(message.target, topics, data);
    return Exit::none;
}

template <class D>
Exit op_log0(D& d) {
    const auto offset = d.pop();
    const auto size = d.pop();
    const auto& topics = d.pop_many(0);
    return emit_log(d, offset, size, topics);
}

template <class D>
Exit op_log1(D& d) {
    const auto offset = d.pop();
    const auto size = d.pop();
    const auto& topics = d.pop_many(1);
    return emit_log(d, offset, size, topics);
}

template <class D>
Exit op_log2(D& d) {
    const auto offset = d.pop();
    const auto size = d.pop();
    const auto& topics = d.pop_many(2);
    return emit_log(d, offset, size, topics);
}

template <class D>
Exit op_log3(D& d) {
    const auto offset = d.pop();
    const auto size = d.pop();
    const auto& topics = d.pop_many(3);
    return emit_log(d, offset, size, topics);
}

template <class D>
Exit op_log4(D& d) {
    const auto offset = d.pop();
    const auto size = d.pop();
    const auto& topics = d.pop_many(4);
    return emit_log(d, offset, size, topics);
}

}  // namespace assay::generated
