// The primitives that need no state: spec/Evm/Primitive/Word.lean, and reading bytes and lists.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ranges>
#include <span>

#include "evm/types.hpp"

namespace assay::evm {

struct Values : Types {
    using Message = evm::Message;
    using TransactionEnvironment = evm::TransactionEnvironment;
    using BlockEnvironment = evm::BlockEnvironment;

    static bool branch(bool condition) { return condition; }
    template <typename Value>
    static Value select(bool condition, Value if_true, Value if_false) {
        return condition ? if_true : if_false;
    }

    static Word word(const Word& constant) { return constant; }
    static Address address(const Word& constant) { return assay::to_address(constant); }
    static Word word_of_nat(Nat number) { return number.value; }
    static Word word_of_bool(bool condition) { return condition ? 1 : 0; }
    static Word word_of_address(const Address& address) { return to_word(address); }
    static Address to_address(const Word& word) { return assay::to_address(word); }
    static Nat to_nat(const Word& word) { return Nat{word}; }

    static bool eq(const Word& a, const Word& b) { return a == b; }
    static bool ne(const Word& a, const Word& b) { return a != b; }
    static bool eq(const Address& a, const Address& b) { return to_word(a) == to_word(b); }
    static bool ne(const Address& a, const Address& b) { return !eq(a, b); }
    static bool ult(const Word& a, const Word& b) { return a < b; }
    static bool ule(const Word& a, const Word& b) { return a <= b; }
    static bool slt(const Word& a, const Word& b) { return assay::slt(a, b); }

    static Word add(const Word& a, const Word& b) { return a + b; }
    static Word sub(const Word& a, const Word& b) { return a - b; }
    static Word mul(const Word& a, const Word& b) { return a * b; }
    static Word udiv(const Word& a, const Word& b) {
        if ((a | b).fits_uint64() && b.low() != 0) return a.low() / b.low();
        return assay::udiv(a, b);
    }
    static Word umod(const Word& a, const Word& b) { return assay::umod(a, b); }
    static Word sdiv(const Word& a, const Word& b) { return assay::sdiv(a, b); }
    static Word smod(const Word& a, const Word& b) { return assay::smod(a, b); }
    static Word addmod(const Word& a, const Word& b, const Word& modulus) {
        return assay::addmod(a, b, modulus);
    }
    static Word pow(const Word& base, const Word& exponent) { return assay::pow(base, exponent); }
    static bool add_overflows(const Word& a, const Word& b) { return assay::add_overflows(a, b); }
    static bool mul_overflows(const Word& a, const Word& b) { return assay::mul_overflows(a, b); }
    static Word taylor_exponential(Nat numerator, Nat denominator);

    static Word bit_and(const Word& a, const Word& b) { return a & b; }
    static Word bit_or(const Word& a, const Word& b) { return a | b; }
    static Word bit_xor(const Word& a, const Word& b) { return a ^ b; }
    static Word bit_not(const Word& word) { return ~word; }
    static Word shl(const Word& value, const Word& shift) { return assay::shl(value, shift); }
    static Word lshr(const Word& value, const Word& shift) { return assay::lshr(value, shift); }
    static Word ashr(const Word& value, const Word& shift) { return assay::ashr(value, shift); }
    static Nat bit_length(const Word& word) { return Nat{uint64_t{assay::bit_length(word)}}; }

    static Bytes bytes_empty() { return {}; }
    static Nat length(Bytes bytes) { return Nat{bytes.size()}; }
    static Nat count_zeros(Bytes bytes);
    static Word word_at(Bytes bytes, const Word& offset) {
        if (!offset.fits_uint64() || offset.low() >= bytes.size()) return {};
        const Bytes rest = bytes.subspan(offset.low());
        if (rest.size() >= Hash::size()) return Word::load(rest.data());
        return to_word(padded(rest));
    }

    static Nat count(const auto& items) { return Nat{items.size()}; }
    template <typename List>
    static std::ranges::range_value_t<List> item_at(const List& items, Nat index) {
        return index.value < items.size() ? items[index.value] : std::ranges::range_value_t<List>{};
    }
    static Nat count_storage_keys(std::span<const AccessEntry> access_list);
    static Words no_words() { return {}; }

private:
    /// Fewer than 32 bytes, and then zeros.
    static Hash padded(Bytes start);
};

}  // namespace assay::evm
