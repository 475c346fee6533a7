// A block of transactions touches megabytes of code and runs little of it, so a plain scan of all
// that code would take longer than running it.

#include "evm/jump_destinations.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <ranges>

#ifdef __x86_64__
#include <immintrin.h>
#endif

namespace assay::evm {
namespace {

constexpr uint8_t jump_destination = 0x5b;

/// Code that is made to defeat the search is scanned in full instead.
constexpr size_t farthest_search = 512;

/// The vector scan takes several chunks side by side, or it would mostly wait for itself.
constexpr size_t chunk_size = 64;
constexpr size_t group = 4;
static_assert(group * chunk_size <= code_padding);

using Lanes = int8_t __attribute__((vector_size(32)));
using LaneFlags = bool __attribute__((ext_vector_type(32)));

/// How far back the farthest byte is that, as an opcode, would have this one as data; or zero.
size_t farthest_reaching_push(const uint8_t* position) {
    constexpr Lanes too_short = {0x7e, 0x7d, 0x7c, 0x7b, 0x7a, 0x79, 0x78, 0x77, 0x76, 0x75, 0x74,
                                 0x73, 0x72, 0x71, 0x70, 0x6f, 0x6e, 0x6d, 0x6c, 0x6b, 0x6a, 0x69,
                                 0x68, 0x67, 0x66, 0x65, 0x64, 0x63, 0x62, 0x61, 0x60, 0x5f};
    Lanes before;
    std::memcpy(&before, position - sizeof before, sizeof before);
    const LaneFlags reaches = __builtin_convertvector(before > too_short, LaneFlags);
    return sizeof before - std::countr_zero(__builtin_bit_cast(uint32_t, reaches));
}

}  // namespace

JumpDestinations::JumpDestinations(ByteView code, Arena& arena) : code_(code) {
    for (size_t start = 0; start < std::min(code.size(), code_prefetch); start += chunk_size) {
        __builtin_prefetch(code.data() + start);
    }
    const size_t words = (code.size() / chunk_size) + group;
    known_ = arena.allocate<uint64_t>(words);
    std::fill_n(known_, words, 0);
}

bool JumpDestinations::contains(uint64_t position, [[maybe_unused]] crypto::Cpu cpu) {
    if (is_known(position)) return true;
    if (position < scanned_ || position >= code_.size()) return false;
#ifdef __x86_64__
    if (cpu == crypto::Cpu::avx512) {
        scan_with_avx512(position);
        return is_known(position);
    }
#endif
    return contains_by_local_search(position);
}

bool JumpDestinations::contains_by_plain_scan(uint64_t position) {
    if (position >= code_.size()) return false;
    for (; scanned_ <= position; scanned_ += 1 + push_data_size(code_[scanned_])) {
        if (code_[scanned_] == jump_destination) add(scanned_);
    }
    return is_known(position);
}

// If none of the 32 bytes before a position could be a PUSH whose data reaches it, an instruction
// starts there, whatever comes earlier. Such a position is nearly always close.
bool JumpDestinations::contains_by_local_search(uint64_t position) {
    if (code_[position] != jump_destination) return false;
    size_t start = position;
    while (const size_t distance = farthest_reaching_push(code_.data() + start)) {
        start -= distance;
        if (position - start > farthest_search) return contains_by_plain_scan(position);
    }
    while (start < position) start += 1 + push_data_size(code_[start]);
    if (start != position) return false;
    add(position);
    return true;
}

#ifdef __x86_64__
// Takes chunks of 64 bytes as fast as memory gives them, and so brings them into the cache too.
// Each lane learns where 1, 2, 4 ... 32 instructions lead from its byte. Then it searches, in
// steps of those sizes, for the last instruction that starts at or before its byte.
[[gnu::target("avx512f,avx512bw,avx512vbmi")]] void JumpDestinations::scan_with_avx512(
    uint64_t position) {
    constexpr size_t levels = 6;
    constexpr auto numbers = [] {
        std::array<uint8_t, 2 * chunk_size> all{};
        std::ranges::copy(std::views::iota(size_t{0}, all.size()), all.begin());
        return all;
    }();
    const __m512i lanes = _mm512_loadu_si512(numbers.data());
    const __m512i beyond = _mm512_loadu_si512(numbers.data() + chunk_size);
    const auto splat = [] [[gnu::target("avx512f,avx512bw")]] (size_t byte) {
        return _mm512_set1_epi8(static_cast<char>(byte));
    };

    size_t chunk = scanned_ / chunk_size;
    __m512i first = splat(scanned_ % chunk_size);
    for (; chunk * chunk_size <= position; chunk += group) {
        const uint8_t* const start = code_.data() + (chunk * chunk_size);
        __m512i steps[group][levels + 1];
        __m512i found[group];
#pragma unroll
        for (size_t i = 0; i < group; ++i) {
            __builtin_prefetch(start + (i * chunk_size) + code_prefetch);
            const __m512i bytes = _mm512_loadu_si512(start + (i * chunk_size));
            const __m512i size = _mm512_sub_epi8(_mm512_max_epi8(bytes, splat(0x5f)), splat(0x5e));
            steps[i][0] = _mm512_add_epi8(lanes, size);
        }
#pragma unroll
        for (size_t level = 0; level < levels; ++level) {
#pragma unroll
            for (auto& step : steps) {
                // A step that leaves the chunk stays where it landed.
                step[level + 1] = _mm512_permutex2var_epi8(step[level], step[level], beyond);
            }
        }
#pragma unroll
        for (size_t i = 0; i < group; ++i) {
            found[i] = first;
            first = _mm512_sub_epi8(_mm512_permutexvar_epi8(first, steps[i][levels]),
                                    splat(chunk_size));
        }
#pragma unroll
        for (size_t level = levels; level-- > 0;) {
#pragma unroll
            for (size_t i = 0; i < group; ++i) {
                const __m512i next = _mm512_permutexvar_epi8(found[i], steps[i][level]);
                found[i] =
                    _mm512_mask_mov_epi8(found[i], _mm512_cmple_epu8_mask(next, lanes), next);
            }
        }
#pragma unroll
        for (size_t i = 0; i < group; ++i) {
            const __m512i bytes = _mm512_loadu_si512(start + (i * chunk_size));
            known_[chunk + i] |= _mm512_cmpeq_epi8_mask(found[i], lanes) &
                                 _mm512_cmpeq_epi8_mask(bytes, splat(jump_destination));
        }
    }
    scanned_ = (chunk * chunk_size) + static_cast<uint8_t>(_mm512_cvtsi512_si32(first));
}
#endif

}  // namespace assay::evm
