// The oracles behind the precompiles. Of a symbolic input, nothing is known but that the same input
// gives the same answer, and that it may be refused.
#include "crypto/bls12.hpp"
#include "crypto/bn254.hpp"
#include "crypto/hashes.hpp"
#include "crypto/kzg.hpp"
#include "crypto/modexp.hpp"
#include "crypto/p256.hpp"
#include "symbolic/values.hpp"

namespace assay::symbolic {
namespace {

template <size_t Size>
Bytes answer(const std::optional<FixedBytes<Size>>& result) {
    return result ? to_bytes(*result) : Bytes{};
}

Bytes answer(std::optional<bool> verdict) {
    return verdict ? to_bytes(to_hash(*verdict ? 1 : 0)) : Bytes{};
}

template <auto function>
Bytes refusing(ByteView input) {
    return answer(function(input));
}

Bytes accepted_if(bool is_valid) { return Bytes(is_valid ? 1 : 0); }

}  // namespace

Term Values::call_real(const std::string& name, const Data& input, const assay::Word& greatest,
                       const std::function<assay::Word(ByteView)>& real) {
    const int64_t size = choose_size(input.size, "bytes of a precompile's input");
    const auto usual = [real, size](std::span<const assay::Word> words) {
        return real(bytes_of(words, size));
    };
    const term::Function function = theory.symbols.function(
        {name + " of " + std::to_string(size), 0, greatest, usual}, Symbols::Nature::real);
    return theory.symbols.call(function, words_of(*this, input, size));
}

Data Values::ask(const std::string& name, const Data& input, int64_t size, const Oracle& oracle) {
    Buffer output;
    for (int64_t at = 0; at < size; at += word_size) {
        const int64_t part = std::min(word_size, size - at);
        const auto real = [oracle, at, part](ByteView bytes) {
            const assay::Bytes whole = oracle(bytes);
            return whole.empty() ? assay::Word{} : to_word(ByteView{whole}.subspan(at, part));
        };
        const Term value =
            call_real(name + " at " + std::to_string(at), input, term::low_mask(8 * part), real);
        output.write(store, store.constant(at), value, part);
    }
    return output.read(*this, term::zero, store.constant(size));
}

Bool Values::accepts(const std::string& name, const Data& input, const Oracle& oracle) {
    const auto real = [oracle](ByteView bytes) { return oracle(bytes).empty() ? 0U : 1U; };
    return {store, call_real(name + " accepts", input, 1, real)};
}

Data Values::ask_or_refuse(const std::string& name, const Data& input, int64_t size,
                           const Oracle& oracle) {
    return decide(accepts(name, input, oracle).term()) ? ask(name, input, size, oracle) : Data{};
}

Data Values::sha256(const Data& input) {
    return ask("sha256", input, 32, [](ByteView bytes) { return to_bytes(crypto::sha256(bytes)); });
}

Data Values::ripemd160(const Data& input) {
    return ask("ripemd160", input, 20,
               [](ByteView bytes) { return to_bytes(crypto::ripemd160(bytes)); });
}

Data Values::blake2f(const Data& input) {
    return ask("blake2f", input, 64, refusing<crypto::blake2_f>);
}

Data Values::modular_power(const Data& base, const Data& exponent, const Data& modulus) {
    const auto size_of = [&](const Data& data) {
        return choose_size(data.size, "bytes of a number given to modexp");
    };
    const int64_t first = size_of(base);
    const int64_t second = size_of(exponent);
    const int64_t third = size_of(modulus);
    const auto real = [=](ByteView bytes) {
        return crypto::modexp(bytes.first(first), bytes.subspan(first, second), bytes.last(third));
    };
    return ask("modexp " + std::to_string(first) + " " + std::to_string(second),
               concat(concat(base, exponent), modulus), third, real);
}

Bool Values::verify_kzg_proof(const Data& commitment, const Data& z, const Data& y,
                              const Data& proof) {
    return accepts("kzg", concat(concat(commitment, z), concat(y, proof)), [](ByteView bytes) {
        return accepted_if(crypto::kzg_verify_proof(bytes.first(48), bytes.subspan(48, 32),
                                                    bytes.subspan(80, 32), bytes.last(48)));
    });
}

Bool Values::verify_p256(const Data& input) {
    return accepts("p256", input,
                   [](ByteView bytes) { return accepted_if(crypto::p256_verify(bytes)); });
}

Data Values::bn254_add(const Data& input) {
    return ask_or_refuse("bn254_add", input, 64, refusing<crypto::bn254_add>);
}

Data Values::bn254_mul(const Data& input) {
    return ask_or_refuse("bn254_mul", input, 64, refusing<crypto::bn254_mul>);
}

Data Values::bn254_pairing(const Data& input) {
    return ask_or_refuse("bn254_pairing", input, 32, refusing<crypto::bn254_pairing_check>);
}

Data Values::bls_g1_add(const Data& input) {
    return ask_or_refuse("bls_g1_add", input, 128, refusing<crypto::bls12_g1_add>);
}

Data Values::bls_g1_msm(const Data& input) {
    return ask_or_refuse("bls_g1_msm", input, 128, refusing<crypto::bls12_g1_msm>);
}

Data Values::bls_g2_add(const Data& input) {
    return ask_or_refuse("bls_g2_add", input, 256, refusing<crypto::bls12_g2_add>);
}

Data Values::bls_g2_msm(const Data& input) {
    return ask_or_refuse("bls_g2_msm", input, 256, refusing<crypto::bls12_g2_msm>);
}

Data Values::bls_pairing(const Data& input) {
    return ask_or_refuse("bls_pairing", input, 32, refusing<crypto::bls12_pairing_check>);
}

Data Values::bls_map_to_g1(const Data& input) {
    return ask_or_refuse("bls_map_to_g1", input, 128, refusing<crypto::bls12_map_to_g1>);
}

Data Values::bls_map_to_g2(const Data& input) {
    return ask_or_refuse("bls_map_to_g2", input, 256, refusing<crypto::bls12_map_to_g2>);
}

}  // namespace assay::symbolic
