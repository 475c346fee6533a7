// One permutation serves every variant: its lanes are plain integers, or vectors that hold the same
// lane of several states. With AVX-512 even a single state is best kept in vector registers, where
// all 25 lanes fit and three-input logic takes one instruction.

#include "crypto/keccak.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cassert>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>

#include "base/bytes.hpp"
#include "crypto/cpu.hpp"

namespace assay::crypto {
namespace {

constexpr size_t rate_lanes = 17;
constexpr size_t rate = 8 * rate_lanes;
constexpr size_t width = 8;

using Pair = uint64_t __attribute__((vector_size(16)));
using Wide = uint64_t __attribute__((vector_size(8 * width)));

template <typename Lane>
using State = std::array<Lane, 25>;

constexpr auto round_constants = [] {
    std::array<uint64_t, 24> constants{};
    unsigned shift_register = 1;
    for (uint64_t& constant : constants) {
        for (unsigned position = 1; position <= 64; position *= 2) {
            constant |= uint64_t{shift_register & 1U} << (position - 1);
            shift_register = (shift_register << 1U) ^ ((shift_register >> 7U) * 0x171);
        }
    }
    return constants;
}();

constexpr State<uint64_t> rotations = {0,  1,  62, 28, 27, 36, 44, 6,  55, 20, 3,  10, 43,
                                       25, 39, 41, 45, 15, 21, 8,  18, 2,  61, 56, 14};

template <typename Lane>
[[gnu::always_inline]] inline void apply_round(const State<Lane>& from, State<Lane>& to,
                                               uint64_t constant) {
    std::array<Lane, 5> parity{};
    std::array<Lane, 5> effect{};
#pragma unroll
    for (size_t x = 0; x < 5; ++x) {
        parity[x] = from[x] ^ from[x + 5] ^ from[x + 10] ^ from[x + 15] ^ from[x + 20];
    }
#pragma unroll
    for (size_t x = 0; x < 5; ++x) {
        const Lane next = parity[(x + 1) % 5];
        effect[x] = parity[(x + 4) % 5] ^ ((next << 1U) | (next >> 63U));
    }
#pragma unroll
    for (size_t y = 0; y < 5; ++y) {
        std::array<Lane, 5> row{};
#pragma unroll
        for (size_t x = 0; x < 5; ++x) {
            const size_t column = (x + (3 * y)) % 5;
            const Lane lane = from[column + (5 * x)] ^ effect[column];
            const uint64_t count = rotations[column + (5 * x)];
            row[x] = (lane << count) | (lane >> (-count % 64));
        }
#pragma unroll
        for (size_t x = 0; x < 5; ++x) {
            to[x + (5 * y)] = row[x] ^ (~row[(x + 1) % 5] & row[(x + 2) % 5]);
        }
    }
    to[0] ^= constant;
}

template <typename Lane>
[[gnu::always_inline]] inline void permute(State<Lane>& state) {
#pragma nounroll
    for (size_t round = 0; round < round_constants.size(); round += 2) {
        State<Lane> other{};
        apply_round(state, other, round_constants[round]);
        apply_round(other, state, round_constants[round + 1]);
    }
}

uint64_t load_lane(const uint8_t* block, size_t index) {
    uint64_t lane = 0;
    std::memcpy(&lane, block + (8 * index), sizeof lane);
    return lane;
}

/// Cuts an input into blocks, and pads the last.
class Blocks {
public:
    void start(ByteView input) {
        rest_ = input;
        finished_ = false;
    }
    [[nodiscard]] bool finished() const { return finished_; }

    [[gnu::always_inline]] const uint8_t* next() {
        if (rest_.size() >= rate) {
            const uint8_t* block = rest_.data();
            rest_ = rest_.subspan(rate);
            return block;
        }
        last_ = {};
        std::ranges::copy(rest_, last_.begin());
        last_.back() = 0x80;
        last_[rest_.size()] |= 1U;
        finished_ = true;
        return last_.data();
    }

private:
    ByteView rest_;
    bool finished_ = true;
    std::array<uint8_t, rate> last_{};
};

template <typename Lane>
[[gnu::always_inline]] inline Hash hash_one(ByteView input) {
    State<Lane> state{};
    Blocks blocks;
    for (blocks.start(input); !blocks.finished(); permute(state)) {
        const uint8_t* block = blocks.next();
#pragma unroll
        for (size_t i = 0; i < rate_lanes; ++i) state[i] ^= Lane{load_lane(block, i)};
    }
    Hash hash;
#pragma unroll
    for (size_t i = 0; i < 4; ++i) std::memcpy(&hash[8 * i], &state[i], 8);
    return hash;
}

[[ASSAY_BMI]] Hash hash_with_bmi(ByteView input) { return hash_one<uint64_t>(input); }
[[ASSAY_AVX512]] Hash hash_with_avx512(ByteView input) { return hash_one<Pair>(input); }

/// Each slot of the vectors takes the next input as soon as it has finished one.
[[ASSAY_AVX512, clang::min_vector_width(512)]] void hash_side_by_side(
    std::span<const ByteView> inputs, std::span<Hash> hashes) {
    State<Wide> state{};
    std::array<Blocks, width> slots;
    std::array<Hash*, width> outputs{};
    size_t started = 0;
    for (size_t finished = 0; finished < inputs.size();) {
        Wide keep{};
        std::array<Wide, rate_lanes> absorbed{};
        for (size_t slot = 0; slot < width; ++slot) {
            if (slots[slot].finished()) {
                if (started == inputs.size()) continue;
                slots[slot].start(inputs[started]);
                outputs[slot] = &hashes[started++];
            } else {
                keep[slot] = UINT64_MAX;
            }
            const uint8_t* block = slots[slot].next();
            for (size_t i = 0; i < rate_lanes; ++i) absorbed[i][slot] = load_lane(block, i);
        }
#pragma unroll
        for (Wide& lane : state) lane &= keep;
#pragma unroll
        for (size_t i = 0; i < rate_lanes; ++i) state[i] ^= absorbed[i];
        permute(state);
        const std::array digest{state[0], state[1], state[2], state[3]};
        for (size_t slot = 0; slot < width; ++slot) {
            if (outputs[slot] == nullptr || !slots[slot].finished()) continue;
            *outputs[slot] = std::bit_cast<Hash>(
                Limbs{digest[0][slot], digest[1][slot], digest[2][slot], digest[3][slot]});
            outputs[slot] = nullptr;
            ++finished;
        }
    }
}

}  // namespace

Hash keccak256(ByteView input, Cpu cpu) {
    if (input.empty()) return empty_keccak256;
    if (cpu == Cpu::avx512) return hash_with_avx512(input);
    if (cpu == Cpu::bmi) return hash_with_bmi(input);
    return hash_one<uint64_t>(input);
}

void keccak256_many(std::span<const ByteView> inputs, std::span<Hash> hashes, Cpu cpu) {
    assert(inputs.size() == hashes.size());
    if (cpu == Cpu::avx512 && inputs.size() > 1) {
        hash_side_by_side(inputs, hashes);
        return;
    }
    for (size_t i = 0; i < inputs.size(); ++i) hashes[i] = keccak256(inputs[i], cpu);
}

}  // namespace assay::crypto
