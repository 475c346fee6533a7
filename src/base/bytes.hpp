#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cassert>
#include <compare>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "base/word.hpp"

namespace assay {

using Bytes = std::vector<uint8_t>;
using ByteView = std::span<const uint8_t>;

/// N bytes, zero by default. Converts to ByteView.
template <size_t N>
struct FixedBytes {
    std::array<uint8_t, N> bytes{};

    static constexpr size_t size() { return N; }
    [[nodiscard]] constexpr uint8_t* data() { return bytes.data(); }
    [[nodiscard]] constexpr const uint8_t* data() const { return bytes.data(); }
    [[nodiscard]] constexpr uint8_t* begin() { return data(); }
    [[nodiscard]] constexpr const uint8_t* begin() const { return data(); }
    [[nodiscard]] constexpr uint8_t* end() { return data() + N; }
    [[nodiscard]] constexpr const uint8_t* end() const { return data() + N; }
    constexpr uint8_t& operator[](size_t index) { return bytes[index]; }
    constexpr const uint8_t& operator[](size_t index) const { return bytes[index]; }
    [[nodiscard]] constexpr bool is_zero() const { return *this == FixedBytes{}; }

    friend constexpr bool operator==(const FixedBytes&, const FixedBytes&) = default;
    friend constexpr std::strong_ordering operator<=>(const FixedBytes&,
                                                      const FixedBytes&) = default;

    /// Abseil finds this by name.
    template <typename State>
    friend State AbslHashValue(State state, const FixedBytes& value) {  // NOLINT(*-naming)
        return State::combine_contiguous(std::move(state), value.data(), N);
    }
};

using Hash = FixedBytes<32>;

struct Address : FixedBytes<20> {};

/// Copies a view of exactly the right size: from_view<Address>(view).
template <typename Fixed>
constexpr Fixed from_view(ByteView view) {
    assert(view.size() == Fixed::size());
    Fixed fixed;
    std::copy_n(view.begin(), Fixed::size(), fixed.begin());
    return fixed;
}

/// Reads a big-endian number of at most 32 bytes.
inline Word to_word(ByteView view) {
    assert(view.size() <= Hash::size());
    Hash padded;
    std::copy(view.begin(), view.end(), padded.end() - view.size());
    return Word::load(padded.data());
}

inline Word to_word(const Hash& hash) { return Word::load(hash.data()); }

inline Word to_word(const Address& address) {
    const auto load = [&]<typename Limb>(Limb limb, size_t offset) {
        std::memcpy(&limb, address.data() + offset, sizeof limb);
        return std::byteswap(limb);
    };
    return {load(uint64_t{}, 12), load(uint64_t{}, 4), load(uint32_t{}, 0), 0};
}

constexpr Hash to_hash(const Word& word) {
    return std::bit_cast<Hash>(Limbs{std::byteswap(word.limbs[3]), std::byteswap(word.limbs[2]),
                                     std::byteswap(word.limbs[1]), std::byteswap(word.limbs[0])});
}

/// Keeps the last 20 bytes.
inline Address to_address(const Hash& hash) {
    return from_view<Address>(ByteView{hash}.last(Address::size()));
}

/// Keeps the low 160 bits.
inline Address to_address(const Word& word) {
    Address address;
    const auto store = [&](auto limb, size_t offset) {
        limb = std::byteswap(limb);
        std::memcpy(address.data() + offset, &limb, sizeof limb);
    };
    store(static_cast<uint32_t>(word.limbs[2]), 0);
    store(word.limbs[1], 4);
    store(word.limbs[0], 12);
    return address;
}

inline Bytes to_bytes(ByteView view) { return {view.begin(), view.end()}; }

inline void append(Bytes& bytes, ByteView more) {
    bytes.insert(bytes.end(), more.begin(), more.end());
}

inline ByteView as_bytes(std::string_view text) {
    return {reinterpret_cast<const uint8_t*>(text.data()), text.size()};
}

inline std::string_view as_text(ByteView view) {
    return {reinterpret_cast<const char*>(view.data()), view.size()};
}

}  // namespace assay

template <>
struct std::hash<assay::Hash> {
    size_t operator()(const assay::Hash& value) const noexcept {
        return assay::hash_value(std::bit_cast<assay::Word>(value));
    }
};

template <>
struct std::hash<assay::Address> {
    size_t operator()(const assay::Address& value) const noexcept {
        return assay::hash_value(assay::to_word(value));
    }
};
