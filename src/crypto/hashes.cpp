#include "crypto/hashes.hpp"

// OpenSSL's newer interface allocates and looks up a provider on each call, which takes longer than
// hashing a short input, and lets the system's configuration withhold RIPEMD-160.
#define OPENSSL_SUPPRESS_DEPRECATED
#include <openssl/ripemd.h>
#include <openssl/sha.h>

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <optional>

#include "base/bytes.hpp"

namespace assay::crypto {
namespace {

// The constants of RFC 7693.
constexpr std::array<uint64_t, 8> blake2_iv = {
    0x6a09e667f3bcc908, 0xbb67ae8584caa73b, 0x3c6ef372fe94f82b, 0xa54ff53a5f1d36f1,
    0x510e527fade682d1, 0x9b05688c2b3e6c1f, 0x1f83d9abfb41bd6b, 0x5be0cd19137e2179};

constexpr std::array<std::array<uint8_t, 16>, 10> blake2_schedule = {{
    {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15},
    {14, 10, 4, 8, 9, 15, 13, 6, 1, 12, 0, 2, 11, 7, 5, 3},
    {11, 8, 12, 0, 5, 2, 15, 13, 10, 14, 3, 6, 7, 1, 9, 4},
    {7, 9, 3, 1, 13, 12, 11, 14, 2, 6, 5, 10, 4, 0, 15, 8},
    {9, 0, 5, 7, 2, 4, 10, 15, 14, 1, 11, 12, 6, 8, 3, 13},
    {2, 12, 6, 10, 0, 11, 8, 3, 4, 13, 7, 5, 15, 14, 1, 9},
    {12, 5, 1, 15, 14, 13, 4, 10, 0, 7, 6, 3, 9, 2, 8, 11},
    {13, 11, 7, 14, 12, 1, 3, 9, 5, 0, 15, 4, 8, 6, 2, 10},
    {6, 15, 14, 9, 11, 3, 0, 8, 12, 2, 13, 7, 1, 4, 10, 5},
    {10, 2, 8, 4, 7, 6, 1, 5, 15, 11, 9, 14, 3, 12, 13, 0},
}};

/// The part of the input between the rounds and the flag.
struct Blake2Block {
    std::array<uint64_t, 8> state;
    std::array<uint64_t, 16> message;
    std::array<uint64_t, 2> offset;
};

[[gnu::always_inline]] inline void blake2_round(std::array<uint64_t, 16>& work,
                                                const std::array<uint64_t, 16>& message,
                                                const std::array<uint8_t, 16>& order) {
    // Four columns, then four diagonals.
#pragma unroll
    for (size_t step = 0; step < 8; ++step) {
        const size_t slant = step / 4;
        uint64_t& a = work[step % 4];
        uint64_t& b = work[4 + ((step + slant) % 4)];
        uint64_t& c = work[8 + ((step + (2 * slant)) % 4)];
        uint64_t& d = work[12 + ((step + (3 * slant)) % 4)];
        a += b + message[order[2 * step]];
        d = std::rotr(d ^ a, 32);
        c += d;
        b = std::rotr(b ^ c, 24);
        a += b + message[order[(2 * step) + 1]];
        d = std::rotr(d ^ a, 16);
        c += d;
        b = std::rotr(b ^ c, 63);
    }
}

}  // namespace

Hash sha256(ByteView input) {
    SHA256_CTX context;
    SHA256_Init(&context);
    SHA256_Update(&context, input.data(), input.size());
    Hash hash;
    SHA256_Final(hash.data(), &context);
    return hash;
}

FixedBytes<20> ripemd160(ByteView input) {
    FixedBytes<20> hash;
    RIPEMD160(input.data(), input.size(), hash.data());
    return hash;
}

std::optional<FixedBytes<64>> blake2_f(ByteView input) {
    if (input.size() != 4 + sizeof(Blake2Block) + 1 || input.back() > 1) return std::nullopt;
    const uint64_t rounds = to_word(input.first(4)).low();
    Blake2Block block{};
    std::memcpy(&block, &input[4], sizeof block);

    auto work = std::bit_cast<std::array<uint64_t, 16>>(std::array{block.state, blake2_iv});
    work[12] ^= block.offset[0];
    work[13] ^= block.offset[1];
    if (input.back() == 1) work[14] = ~work[14];
    // Unrolling a whole turn of the schedule makes each word's place a constant.
    for (uint64_t turn = 0; turn < rounds / blake2_schedule.size(); ++turn) {
#pragma unroll
        for (const auto& order : blake2_schedule) blake2_round(work, block.message, order);
    }
    for (size_t round = 0; round < rounds % blake2_schedule.size(); ++round) {
        blake2_round(work, block.message, blake2_schedule[round]);
    }
#pragma unroll
    for (size_t i = 0; i < 8; ++i) block.state[i] ^= work[i] ^ work[i + 8];
    return std::bit_cast<FixedBytes<64>>(block.state);
}

}  // namespace assay::crypto
