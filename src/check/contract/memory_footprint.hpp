// The part of memory that a loop changes. It is a guess until a turn has been seen to keep to it.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "symbolic/domain.hpp"
#include "symbolic/writes.hpp"

namespace assay::check::contract {

using symbolic::Range;
using term::Term;

/// Memory that is described by the frame in which a loop is entered.
struct Region {
    enum class Kind : uint8_t {
        /// `size` bytes at `distance` from the pointer, or from zero if there is none.
        fixed,
        /// The items of the dynamic array at the pointer, each of `size` bytes.
        items,
        unallocated,
        heap,
        everything,
    };

    Kind kind = Kind::fixed;
    /// The place of the pointer, from the top of the stack.
    std::optional<size_t> depth{};
    int64_t distance = 0;
    int64_t size = 0;

    friend bool operator==(const Region&, const Region&) = default;
};

class MemoryFootprint {
public:
    /// Makes it arbitrary in the domain's frame, and gives the ranges that it came to there.
    std::vector<Range> forget(symbolic::Domain& domain, const std::string& name) const;

    /// The domain is at the end of a turn from `general`, which `forget` made of `entry`. Says
    /// whether the footprint had to grow. It prefers the regions of `arrays`.
    bool widen(symbolic::Domain& domain, const symbolic::Frame& entry,
               const symbolic::Frame& general, std::span<const Range> forgotten,
               std::span<const Region> arrays);

private:
    /// How the pointer to free memory moves.
    enum class Growth : uint8_t { none, by_words, by_bytes, any };

    bool widen_growth(symbolic::Domain& domain, const symbolic::Frame& entry);
    bool cover(symbolic::Domain& domain, const symbolic::Frame& entry, const Range& written,
               std::span<const Region> arrays);

    std::vector<Region> regions_;
    Growth growth_ = Growth::none;
};

}  // namespace assay::check::contract
