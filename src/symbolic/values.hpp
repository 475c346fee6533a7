// The primitives on values: spec/Evm/Primitive/Word.lean, Bytes.lean and Oracle.lean.
#pragma once

#include <functional>
#include <optional>
#include <string>

#include "symbolic/cursor.hpp"

namespace assay::symbolic {

class Values : public Types, public Cursor {
public:
    using Cursor::Cursor;
    using Message = symbolic::Message;
    using TransactionEnvironment = symbolic::TransactionEnvironment;
    using BlockEnvironment = symbolic::BlockEnvironment;

    Term select(const Bool& condition, Term a, Term b) { return store.ite(condition.term(), a, b); }
    Nat select(const Bool& condition, const Nat& a, const Nat& b) {
        return Nat::select(store, condition, a, b);
    }
    static Bool select(const Bool& condition, const Bool& a, const Bool& b) {
        return (condition && a) || (!condition && b);
    }
    Data select(const Bool& condition, const Data& a, const Data& b);

    Term word(const assay::Word& constant) { return store.constant(constant); }
    Term address(const assay::Word& constant) { return store.constant(constant); }
    Term word_of_nat(const Nat& number);
    static Term word_of_bool(const Bool& condition) { return condition.term(); }
    static Term word_of_address(Term account) { return account; }
    Term to_address(Term value) { return store.slice(value, 0, 160); }
    Nat to_nat(Term value);

    Bool eq(Term a, Term b) { return {store, theory.hashes.equal(*this, a, b)}; }
    Bool ne(Term a, Term b) { return !eq(a, b); }
    Bool ult(Term a, Term b) { return {store, store.lt(a, b)}; }
    Bool ule(Term a, Term b) { return {store, store.le(a, b)}; }
    Bool slt(Term a, Term b) { return {store, store.slt(a, b)}; }

    Term add(Term a, Term b) { return store.add(a, b); }
    Term sub(Term a, Term b) { return store.sub(a, b); }
    Term mul(Term a, Term b) { return store.mul(a, b); }
    Term udiv(Term a, Term b) { return store.div(a, b); }
    Term umod(Term a, Term b) { return store.mod(a, b); }
    Term sdiv(Term a, Term b) { return store.sdiv(a, b); }
    Term smod(Term a, Term b) { return store.smod(a, b); }
    Term addmod(Term a, Term b, Term modulus) { return store.addmod(a, b, modulus); }
    Term mulmod(Term a, Term b, Term modulus) { return store.mulmod(a, b, modulus); }
    Term pow(Term base, Term exponent) { return store.exp(base, exponent); }
    Term bit_and(Term a, Term b) { return store.bit_and(a, b); }
    Term bit_or(Term a, Term b) { return store.bit_or(a, b); }
    Term bit_xor(Term a, Term b) { return store.bit_xor(a, b); }
    Term bit_not(Term a) { return store.bit_not(a); }
    Term shl(Term value, Term shift) { return store.shl(value, shift); }
    Term lshr(Term value, Term shift) { return store.shr(value, shift); }
    Term ashr(Term value, Term shift) { return store.sar(value, shift); }
    Nat bit_length(Term value) { return {store, store.sub(term::small(256), store.clz(value))}; }

    static Data bytes_empty() { return {}; }
    Nat length(const Data& data) { return {store, data.size}; }
    Term word_at(const Data& data, Term offset) { return symbolic::word_at(*this, data, offset); }
    Data concat(const Data& first, const Data& second) {
        return symbolic::concat(*this, first, second);
    }
    Data slice(const Data& data, const Nat& offset, const Nat& size) {
        return symbolic::slice(*this, data, offset.term(store), size.term(store));
    }
    Data bytes_of_word(Term value, const Nat& size);
    static Nat count(const auto& items) { return Natural{items.size()}; }
    Term item_at(Words items, const Nat& index);
    Nat item_at(std::span<const Natural> items, const Nat& index);

    Term keccak(const Data& data);
    Data recover_signer(Term hash, const Bool& parity, Term r, Term s);
    Data sha256(const Data& input);
    Data ripemd160(const Data& input);
    Data blake2f(const Data& input);
    Data modular_power(const Data& base, const Data& exponent, const Data& modulus);
    Bool verify_kzg_proof(const Data& commitment, const Data& z, const Data& y, const Data& proof);
    Bool verify_p256(const Data& input);
    Data bn254_add(const Data& input);
    Data bn254_mul(const Data& input);
    Data bn254_pairing(const Data& input);
    Data bls_g1_add(const Data& input);
    Data bls_g1_msm(const Data& input);
    Data bls_g2_add(const Data& input);
    Data bls_g2_msm(const Data& input);
    Data bls_pairing(const Data& input);
    Data bls_map_to_g1(const Data& input);
    Data bls_map_to_g2(const Data& input);

protected:
    [[nodiscard]] bool is_metered() const { return !state.machine.frame.gas.is_ample(); }

private:
    /// It gives no bytes for an input that it refuses.
    using Oracle = std::function<assay::Bytes(ByteView)>;

    Term byte_below(const Data& data, Term index, Term end);
    Term keccak_of_any_length(const Data& data);
    /// An oracle with answers of `size` bytes, as real functions of its input's words.
    Data ask(const std::string& name, const Data& input, int64_t size, const Oracle& oracle);
    Bool accepts(const std::string& name, const Data& input, const Oracle& oracle);
    Data ask_or_refuse(const std::string& name, const Data& input, int64_t size,
                       const Oracle& oracle);
    Term call_real(const std::string& name, const Data& input, const assay::Word& greatest,
                   const std::function<assay::Word(ByteView)>& real);
};

}  // namespace assay::symbolic
