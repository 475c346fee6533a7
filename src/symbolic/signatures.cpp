#include "symbolic/signatures.hpp"

#include <algorithm>

#include "crypto/secp256k1.hpp"

namespace assay::symbolic {
namespace {

using Arguments = std::span<const Word>;
using Nature = Symbols::Nature;

Word word_or_zero(const std::optional<Address>& address) {
    return address ? to_word(*address) : Word{};
}

Word real_recover(Arguments in) {
    return word_or_zero(crypto::recover({to_hash(in[0]), in[2], in[3], !in[1].is_zero()}));
}

Word real_address(Arguments in) { return word_or_zero(crypto::address_of_key(in[0])); }

crypto::SignedHash real_signature(Arguments in) {
    return crypto::sign(to_hash(in[1]), in[0]).value_or(crypto::SignedHash{.r = 1, .s = 1});
}

}  // namespace

Signatures::Signatures(term::Store& store, Symbols& symbols) : store_(store), symbols_(symbols) {
    const Word last_address = term::low_mask(160);
    const Word order = crypto::secp256k1_order;
    recover_ = symbols.function({"ecrecover", 0, last_address, real_recover}, Nature::real);
    address_ =
        symbols.function({"addr", 0, last_address, real_address}, Nature::real_and_injective);
    const auto parity = [](Arguments in) { return Word{real_signature(in).parity ? 1U : 0U}; };
    const auto r = [](Arguments in) { return real_signature(in).r; };
    const auto s = [](Arguments in) { return real_signature(in).s; };
    sign_ = {symbols.function({"sign.parity", 0, 1, parity}, Nature::real),
             symbols.function({"sign.r", 1, order - 1, r}, Nature::real),
             symbols.function({"sign.s", 1, order >> 1, s}, Nature::real)};
}

Term Signatures::recover(Term hash, const Signature& signature) {
    return symbols_.call(recover_, std::array{hash, signature.parity, signature.r, signature.s});
}

bool Signatures::is_recovery(Term term) const {
    return store_.op(term) == term::Op::Apply && store_.function(term) == recover_;
}

Term Signatures::is_key(Term key) {
    return store_.both(key, store_.lt(key, store_.constant(crypto::secp256k1_order)));
}

Term Signatures::address_of(Term key) {
    if (!std::ranges::contains(keys, key)) keys.push_back(key);
    return symbols_.call(address_, std::array{key});
}

Signature Signatures::sign(Term key, Term hash) {
    if (!std::ranges::contains(keys, key)) keys.push_back(key);
    const std::array arguments{key, hash};
    return {symbols_.call(sign_[0], arguments), symbols_.call(sign_[1], arguments),
            symbols_.call(sign_[2], arguments)};
}

}  // namespace assay::symbolic
