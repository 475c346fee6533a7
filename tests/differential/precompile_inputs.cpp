#include "crypto/bls12.hpp"
#include "crypto/hashes.hpp"
#include "crypto/secp256k1.hpp"
#include "generator.hpp"

namespace assay::differential {
namespace {

Bytes words(std::initializer_list<Word> values) {
    Bytes all;
    for (const Word& value : values) append(all, to_hash(value));
    return all;
}

PrecompileCall sized(uint64_t address, Bytes input) {
    const size_t size = input.size();
    return {address, std::move(input), size};
}

Bytes ecrecover_input(const Scene& scene) {
    const auto scalar = [&] {
        return scene.choices.one_in(5) ? crypto::secp256k1_order - scene.choices.below(2)
                                       : scene.word();
    };
    return words({scene.word(), scene.choices.pick<Word>({27, 28, 27, 28, 26, 29, 0x11b}), scalar(),
                  scalar()});
}

/// The sizes lie around those at which the price changes its formula.
PrecompileCall modexp_call(const Scene& scene) {
    const auto size = [&](uint64_t longest) -> Word {
        switch (scene.choices.weighted({24, 16, 6, 1})) {
            case 0: return scene.number(0, 66);
            case 1: return scene.choices.pick<uint64_t>({1, 31, 32, 33, 64, 65});
            case 2:
                return scene.choices.pick<uint64_t>(
                    {longest / 4, longest - 1, longest, longest + 1});
            default: return scene.choices.between(Word{1} << 32U, Word::max());
        }
    };
    // A long modulus stays cheap to run, since its digits past the input are zeros.
    Bytes input = words({size(1024), size(scene.choices.one_in(4) ? 1024 : 32), size(1024)});
    append(input, scene.bytes(4));
    return sized(5, std::move(input));
}

Bytes blake2_input(const Scene& scene) {
    Bytes input{0, 0, scene.choices.pick<uint8_t>({0, 0, 1}),
                static_cast<uint8_t>(scene.number(0, 13))};
    append(input, scene.bytes(2));
    input.resize(212);
    input.push_back(scene.choices.below(3));
    return input;
}

/// The zero polynomial is zero everywhere, and both its commitment and its proof are infinity.
Bytes point_evaluation_input(const Scene& scene) {
    Bytes infinity(48);
    infinity[0] = 0xc0;
    Hash versioned = crypto::sha256(infinity);
    versioned[0] = scene.choices.one_in(2) ? 1 : 2;
    Bytes input = words({to_word(versioned), scene.number(0, 9), scene.choices.weighted({3, 1})});
    append(input, infinity);
    append(input, infinity);
    return input;
}

/// With the key 1 and the nonce 1, r is the generator's x, and s is r plus the hash.
Bytes p256_input(const Scene& scene) {
    constexpr Word x = 0x6b17d1f2e12c4247f8bce6e563a440f277037d812deb33a0f4a13945d898c296_w;
    constexpr Word y = 0x4fe342e2fe1a7f9b8ee7eb4a7c0f9e162bce33576b315ececbb6406837bf51f5_w;
    const Word hash = scene.number(0, 1000);
    return words({hash, x, x + hash + scene.choices.weighted({3, 1}), x, y});
}

/// Zeros are the point at infinity, which is valid and quick, so many of them test the discounts.
PrecompileCall bls_call(const Scene& scene, uint64_t address) {
    constexpr std::array<uint64_t, 7> item_sizes = {256, 160, 512, 288, 384, 64, 128};
    const uint64_t size = item_sizes[address - 11];
    if (address >= 16)
        return {
            address,
            words({0, scene.number(0, 9), scene.choices.weighted({7, 1}) == 0 ? 0 : Word::max()}),
            size};
    if (address == 11 || address == 13 || scene.choices.one_in(2)) {
        return {address, scene.choices.one_in(4) ? words({0, 1}) : Bytes{}, size};
    }
    const bool is_long = address != 15 && scene.choices.one_in(3);
    return {address, {}, size * scene.choices.below(is_long ? 131 : 3)};
}

PrecompileCall well_formed_call(const Scene& scene, uint64_t address) {
    drt::Choices& choices = scene.choices;
    const auto y = [&] { return 2 + choices.weighted({5, 1}); };
    switch (address) {
        case 1: return sized(1, ecrecover_input(scene));
        case 2:
        case 3:
        case 4: return sized(address, scene.bytes(3));
        case 5: return modexp_call(scene);
        case 6: return sized(6, words({1, 2, 1, y()}));
        case 7: return sized(7, words({1, y(), scene.number(0, 1000)}));
        case 8: return {8, words({1, y()}), 192 * choices.below(3)};
        case 9: return sized(9, blake2_input(scene));
        case 10: return sized(10, point_evaluation_input(scene));
        case 18: return sized(choices.one_in(8) ? 18 : 0x100, p256_input(scene));
        default: return bls_call(scene, address);
    }
}

}  // namespace

PrecompileCall random_precompile_call(const Scene& scene) {
    drt::Choices& choices = scene.choices;
    const uint64_t last = scene.rules.p256_precompile ? 18 : scene.rules.last_precompile.value;
    uint64_t address = 1 + choices.below(choices.one_in(10) ? 18 : last);
    if (last >= 5 && choices.one_in(5)) address = 5;
    // EELS takes seconds over a pairing.
    const bool is_slow = address == 8 || address == 10 || address == 12 || address >= 14;
    if (scene.audience == Audience::eels && is_slow && !choices.one_in(30)) address = 4;
    PrecompileCall call = well_formed_call(scene, address);
    if (choices.one_in(8))
        call.size = std::max<uint64_t>(call.size + (2 * choices.below(2)), 1) - 1;
    return call;
}

}  // namespace assay::differential
