// Printed from spec/Evm/BlockLimits.lean by ./dev generate. Do not edit.
#pragma once

#include "generated/domain.hpp"

namespace assay::generated {

inline constexpr Natural max_ommers = 2_n;

inline constexpr Natural max_ommer_age = 6_n;

/// Ten MiB, less a margin of two for the beacon block.
inline constexpr Natural max_block_size = 8388608_n;

/// "dao-hard-fork" in ASCII, at the start of a word.
inline constexpr Word dao_mark =
    0x64616f2d686172642d666f726b00000000000000000000000000000000000000_w;

inline constexpr Natural dao_mark_size = 13_n;

inline constexpr Natural dao_marked_blocks = 10_n;

/// EELS: `gray_glacier/fork.py`, `validate_ommers`.
template <class D>
BoolOf<D> allows_ommer_count(D& d, const auto& ommers) {
    return d.count(ommers) <= max_ommers;
}

/// EELS: `gray_glacier/fork.py`, `validate_ommers`.
template <class D>
BoolOf<D> allows_ommer_age(D& /*d*/, const Header& header, const Header& ommer) {
    return ommer.number < header.number && header.number - ommer.number <= max_ommer_age;
}

/// `size` is that of the block's RLP. EELS: `osaka/fork.py`, `state_transition`.
template <class D>
BoolOf<D> allows_block_size(D& /*d*/, const Rules& rules, NatOf<D> size) {
    return !rules.limits_block_size || size <= max_block_size;
}

/// The first blocks of the DAO fork say so. EELS: `dao_fork/fork.py`, `validate_header`.
template <class D>
BoolOf<D> allows_extra_data(D& d, NatOf<D> dao_block, const Header& header) {
    const auto needs_mark =
        dao_block <= header.number && header.number - dao_block < dao_marked_blocks;
    const auto has_mark =
        d.length(header.extra_data) == dao_mark_size &&
            d.eq(d.word_at(header.extra_data, d.word(0_w)), d.word(dao_mark));
    return !needs_mark || has_mark;
}

}  // namespace assay::generated
