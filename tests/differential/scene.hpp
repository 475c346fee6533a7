// What the parts of the generator share: the fork, and the addresses that a case is made of.
#pragma once

#include <cstddef>
#include <cstdint>

#include "evm/types.hpp"
#include "tools/drt/choices.hpp"

namespace assay::differential {

/// Whom a case is for.
enum class Audience : uint8_t {
    /// Those that follow the specification everywhere.
    assay,
    /// EELS, which covers only what mainnet can reach. docs/testing.md lists what is left out.
    eels,
};

namespace cast {
inline constexpr uint64_t sender = 0x5e;
/// A contract calls those after it, so that few runs recurse.
inline constexpr uint64_t first_contract = 0xc0;
/// It has ether, and may delegate to the last contract.
inline constexpr Word user = 0xe0e1e2e3e4e5e6e7e8e9eaebecedeeeff0f1f2f3_w;
inline constexpr uint64_t absent = 0xab;
inline constexpr uint64_t maybe_empty = 0xee;
inline constexpr uint64_t coinbase = 0xcb;
/// It reaches an SSTORE that changes nothing after 6 gas.
inline constexpr uint64_t storer = 0x57;
}  // namespace cast

struct Scene {
    drt::Choices& choices;
    const evm::Rules& rules;
    Audience audience;
    size_t contracts = 1;

    uint64_t number(uint64_t low, uint64_t high) const { return choices.between(low, high).low(); }
    [[nodiscard]] Word word() const;
    [[nodiscard]] Word storage_key() const;
    /// Never one of the contracts.
    [[nodiscard]] Word bystander() const;
    [[nodiscard]] Word any_address() const;
    [[nodiscard]] Bytes bytes(size_t most_words) const;
};

inline Word Scene::word() const {
    switch (choices.weighted({3, 4, 1, 1, 2})) {
        case 0: return choices.below(4);
        case 1: return choices.between(0, Word::max());
        case 2:
            return ~choices.between(0, 40);
            // It looks small to code that reads only its lowest limb.
        case 3: return (Word{1} << choices.pick<uint64_t>({64, 128, 192, 255})) + choices.below(8);
        default: return choices.between(0, 258);
    }
}

inline Word Scene::storage_key() const { return choices.one_in(20) ? word() : choices.below(3); }

inline Word Scene::bystander() const {
    if (choices.one_in(4)) return choices.one_in(3) ? 3 : choices.below(5);
    return choices.pick<Word>(
        {cast::absent, cast::user, cast::maybe_empty, cast::sender, cast::coinbase});
}

inline Word Scene::any_address() const {
    switch (choices.weighted({5, 4, 1})) {
        case 0: return bystander();
        case 1: return cast::first_contract + choices.below(contracts);
        default: return choices.one_in(6) ? 0x100 : choices.below(19);
    }
}

inline Bytes Scene::bytes(size_t most_words) const {
    Bytes data;
    choices.repeat({.most = most_words, .usual = most_words},
                   [&] { append(data, to_hash(word())); });
    if (!data.empty() && choices.one_in(2))
        data.erase(data.begin(), data.begin() + choices.below(32));
    return data;
}

}  // namespace assay::differential
