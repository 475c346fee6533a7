// Printed from spec/Evm/Gas.lean by ./dev generate. Do not edit.
#pragma once

#include "generated/domain.hpp"

namespace assay::generated {

namespace gas {
inline constexpr Natural keccak_word = 6_n;
inline constexpr Natural copy_word = 3_n;
inline constexpr Natural memory_word = 3_n;
inline constexpr Natural log_byte = 8_n;
inline constexpr Natural warm_access = 100_n;
inline constexpr Natural cold_slot = 2100_n;
inline constexpr Natural cold_account = 2600_n;
inline constexpr Natural storage_set = 20000_n;
inline constexpr Natural call_value = 9000_n;
inline constexpr Natural call_stipend = 2300_n;
inline constexpr Natural new_account = 25000_n;
inline constexpr Natural init_code_word = 2_n;
inline constexpr Natural code_deposit_byte = 200_n;
}  // namespace gas

/// How many words it takes to hold `size` bytes.
template <class D>
NatOf<D> word_count(D& /*d*/, NatOf<D> size) {
    return (size + 31_n) / 32_n;
}

/// How many bytes it takes to write a number.
template <class D>
NatOf<D> byte_length(D& d, const WordOf<D>& value) {
    return (d.bit_length(value) + 7_n) / 8_n;
}

/// EELS: `vm/gas.py`, `calculate_memory_gas_cost`.
template <class D>
NatOf<D> memory_cost(D& /*d*/, NatOf<D> words) {
    return gas::memory_word * words + words * words / 512_n;
}

/// EELS: `vm/gas.py`, `calculate_gas_extend_memory`.
template <class D>
NatOf<D> expansion_cost(D& d, NatOf<D> memory_size, const WordOf<D>& offset,
    const WordOf<D>& size) {
    const auto current = word_count(d, memory_size);
    const auto needed =
        d.select(d.eq(size, d.word(0_w)), 0_n, word_count(d, d.to_nat(offset) + d.to_nat(size)));
    return memory_cost(d, max(current, needed)) - memory_cost(d, current);
}

template <class D>
Exit pay_for_memory(D& d, const WordOf<D>& offset, const WordOf<D>& size) {
    const auto memory_size = d.get_memory_size();
    ASSAY_TRY(d.charge(expansion_cost(d, memory_size, offset, size)));
    d.grow_memory(offset, size);
    return Exit::none;
}

/// Makes memory cover a range, at its price.
template <class D>
Exit expand_memory(D& d, const WordOf<D>& offset, const WordOf<D>& size) {
    const auto covered = d.memory_covers(offset, size);
    if (d.branch(!covered)) ASSAY_TRY(pay_for_memory(d, offset, size));
    return Exit::none;
}

template <class D>
NatOf<D> copy_cost(D& d, const WordOf<D>& size) {
    return gas::copy_word * word_count(d, d.to_nat(size));
}

/// The most of `available` that a frame may give to a child. EELS: `max_message_call_gas`.
template <class D>
NatOf<D> max_call_gas(D& /*d*/, NatOf<D> available) {
    return available - available / 64_n;
}

/// The price of SSTORE, less that of a cold slot. EELS: `vm/instructions/storage.py`, `sstore`.
template <class D>
NatOf<D> storage_cost(D& d, const Rules& rules, const WordOf<D>& original, const WordOf<D>& current,
    const WordOf<D>& the_new) {
    if (rules.net_storage_gas) {
        return d.select(d.ne(original, current) || d.eq(current, the_new), rules.storage_read_gas,
            d.select(d.eq(original, d.word(0_w)), gas::storage_set, rules.storage_reset_gas));
    }
    return d.select(d.eq(current, d.word(0_w)) && d.ne(the_new, d.word(0_w)), gas::storage_set,
        rules.storage_reset_gas);
}

/// What SSTORE adds to the refund: for clearing a slot, and for restoring its original value.
template <class D>
NatOf<D> storage_refund_gain(D& d, const Rules& rules, const WordOf<D>& original,
    const WordOf<D>& current, const WordOf<D>& the_new) {
    const auto clears = d.ne(current, d.word(0_w)) && d.eq(the_new, d.word(0_w));
    if (rules.net_storage_gas) {
        const auto paid =
            d.select(d.eq(original, d.word(0_w)), gas::storage_set, rules.storage_reset_gas);
        const auto for_clearing =
            d.select(clears && d.ne(original, d.word(0_w)), rules.storage_clear_refund, 0_n);
        const auto for_restoring =
            d.select(d.ne(current, the_new) && d.eq(original, the_new),
                paid - rules.storage_read_gas, 0_n);
        return for_clearing + for_restoring;
    }
    return d.select(clears, rules.storage_clear_refund, 0_n);
}

/// What SSTORE takes back from the refund, when it refills a slot that was cleared.
template <class D>
NatOf<D> storage_refund_loss(D& d, const Rules& rules, const WordOf<D>& original,
    const WordOf<D>& current, const WordOf<D>& the_new) {
    return d.select(rules.net_storage_gas && d.ne(original, d.word(0_w)) &&
            d.eq(current, d.word(0_w)) &&
            d.ne(the_new, d.word(0_w)),
        rules.storage_clear_refund, 0_n);
}

}  // namespace assay::generated
