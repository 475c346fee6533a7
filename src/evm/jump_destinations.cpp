// A block of transactions touches megabytes of code and runs little of it, so code is not scanned
// from its start. If none of the 32 bytes before a position could be a PUSH whose data reaches it,
// then an instruction starts there, whatever comes earlier. Such a position is nearly always close.

#include "evm/jump_destinations.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

namespace assay::evm {
namespace {

/// Code that is made to defeat the search is scanned in full instead.
constexpr size_t farthest_search = 512;

using Lanes = int8_t __attribute__((vector_size(32)));
using LaneFlags = bool __attribute__((ext_vector_type(32)));

/// How far back the farthest byte is that, as an opcode, would have this one as data; or zero.
size_t farthest_reaching_push(const uint8_t* position) {
    // As signed bytes, the PUSH opcodes are the greatest, from 0x60 to 0x7f.
    constexpr Lanes too_short = {0x7e, 0x7d, 0x7c, 0x7b, 0x7a, 0x79, 0x78, 0x77, 0x76, 0x75, 0x74,
                                 0x73, 0x72, 0x71, 0x70, 0x6f, 0x6e, 0x6d, 0x6c, 0x6b, 0x6a, 0x69,
                                 0x68, 0x67, 0x66, 0x65, 0x64, 0x63, 0x62, 0x61, 0x60, 0x5f};
    Lanes before;
    std::memcpy(&before, position - sizeof before, sizeof before);
    const LaneFlags reaches = __builtin_convertvector(before > too_short, LaneFlags);
    return sizeof before - std::countr_zero(__builtin_bit_cast(uint32_t, reaches));
}

}  // namespace

bool JumpDestinations::contains(uint64_t position, Arena& arena) {
    if (position >= code_.size() || code_[position] != jump_destination_byte) return false;
    if (bitmap_ != nullptr) return contains_by_full_scan(position, arena);
    size_t start = position;
    while (const size_t distance = farthest_reaching_push(code_.data() + start)) {
        start -= distance;
        if (position - start > farthest_search) return contains_by_full_scan(position, arena);
    }
    while (start < position) start += 1 + push_data_size(code_[start]);
    return start == position;
}

bool JumpDestinations::contains_by_full_scan(uint64_t position, Arena& arena) {
    if (position >= code_.size()) return false;
    if (bitmap_ == nullptr) {
        const size_t words = (code_.size() + 63) / 64;
        auto* bitmap = arena.allocate<uint64_t>(words);
        std::fill_n(bitmap, words, 0);
        for (size_t pc = 0; pc < code_.size(); pc += 1 + push_data_size(code_[pc])) {
            bitmap[pc / 64] |= uint64_t{code_[pc] == jump_destination_byte} << (pc % 64);
        }
        bitmap_ = bitmap;
    }
    return ((bitmap_[position / 64] >> (position % 64)) & 1U) != 0;
}

}  // namespace assay::evm
