#include "check/contract/memory_footprint.hpp"

#include <algorithm>
#include "symbolic/strangers.hpp"

namespace assay::check::contract {
namespace {

using symbolic::Domain;
using symbolic::Frame;
using symbolic::Place;
using symbolic::start_of_heap;
using symbolic::word_size;
using term::small;
using term::zero;
using Kind = Region::Kind;

constexpr size_t most_regions = 32;
constexpr Term free_pointer = small(symbolic::free_memory_pointer);
/// solc reverts rather than allocate past 2^64, and no path writes past 2^41.
constexpr unsigned pointer_bits = 64;
constexpr Word end_of_memory = Word{1} << 80;

Term word_in(Domain& domain, const Frame& frame, Term offset) {
    return frame.memory.word_at(domain, offset);
}

/// Nothing if the path does not show it to lie within memory.
std::optional<Range> range_of(Domain& domain, const Frame& entry, const Region& region) {
    term::Store& store = domain.store;
    const auto is_small = [&](Term word) {
        return domain.implies(store.lt(word, store.constant(Word{1} << (pointer_bits + 1))));
    };
    if (region.kind != Kind::fixed && region.kind != Kind::items) {
        const Term start = region.kind == Kind::unallocated ? word_in(domain, entry, free_pointer)
                           : region.kind == Kind::heap      ? small(start_of_heap)
                                                            : zero;
        if (!is_small(start)) return std::nullopt;
        return Range{start, store.sub(store.constant(end_of_memory), start)};
    }
    if (region.depth >= entry.height) return std::nullopt;
    const Term pointer = region.depth ? entry.stack[entry.height - 1 - *region.depth] : zero;
    if (!is_small(pointer)) return std::nullopt;
    const Term start = (Place::of(store, pointer) + region.distance).offset(store);
    if (region.kind == Kind::fixed) return Range{start, store.constant(region.size)};
    const Term length = word_in(domain, entry, pointer);
    if (!is_small(length)) return std::nullopt;
    return Range{start, region.size == word_size ? store.shl(length, small(5)) : length};
}

bool holds(Domain& domain, const Range& outer, const Range& inner) {
    return domain.implies(lies_within(domain.store, inner, outer));
}

/// The same bytes, if they are at a constant distance from zero or from a word on the stack.
std::optional<Region> fixed_region(const term::Store& store, const Frame& entry,
                                   const Range& range) {
    const auto size = symbolic::small_constant(store, range.size);
    const Place place = Place::of(store, range.start);
    if (!size) return std::nullopt;
    if (place.base == zero) return Region{.distance = place.distance, .size = *size};
    for (size_t depth = 0; depth < entry.height; ++depth) {
        const Place pointer = Place::of(store, entry.stack[entry.height - 1 - depth]);
        if (pointer.base != place.base || pointer.distance > place.distance) continue;
        return Region{Kind::fixed, depth, place.distance - pointer.distance, *size};
    }
    return std::nullopt;
}

}  // namespace

std::vector<Range> MemoryFootprint::forget(Domain& domain, const std::string& name) const {
    term::Store& store = domain.store;
    symbolic::Buffer& memory = domain.state.machine.frame.memory;
    const Frame entry = domain.state.machine.frame;
    std::vector<Range> ranges;
    for (const Region& region : regions_) {
        const auto range = range_of(domain, entry, region);
        if (!range) continue;
        const std::string contents = "memory#" + name + "." + std::to_string(ranges.size());
        // A source that is longer than any range can be read with no test of where it ends.
        const symbolic::Data words =
            any_words(domain.theory, contents, store.constant(end_of_memory << 1U));
        memory.copy(domain, range->start, words, zero, range->size);
        ranges.push_back(*range);
    }
    if (growth_ != Growth::none) {
        const auto any = [&](unsigned bits) {
            return domain.theory.symbols.variable("allocated#" + name, term::low_mask(bits));
        };
        const Term more = growth_ == Growth::by_words
                              ? store.shl(any(pointer_bits - 5), small(5))
                              : any(growth_ == Growth::by_bytes ? pointer_bits : 256);
        memory.write(store, free_pointer, store.add(word_in(domain, entry, free_pointer), more));
    }
    memory.seal();
    return ranges;
}

bool MemoryFootprint::widen_growth(Domain& domain, const Frame& entry) {
    term::Store& store = domain.store;
    const Term more =
        store.sub(domain.read_word(free_pointer), word_in(domain, entry, free_pointer));
    const auto suffices = [&](Growth growth) {
        if (growth == Growth::any) return true;
        const Word bits = growth == Growth::none ? Word{} : term::low_mask(pointer_bits);
        const Term is_aligned =
            store.is_zero(store.slice(more, 0, growth == Growth::by_words ? 5 : 0));
        return domain.implies(store.both(is_aligned, store.le(more, store.constant(bits))));
    };
    const Growth before = growth_;
    while (!suffices(growth_)) growth_ = Growth(std::to_underlying(growth_) + 1);
    return growth_ != before;
}

bool MemoryFootprint::cover(Domain& domain, const Frame& entry, const Range& written,
                            std::span<const Region> arrays) {
    std::vector<Region> candidates{{.size = 2 * word_size}, {Kind::unallocated}};
    if (regions_.size() < most_regions) {
        if (const auto fixed = fixed_region(domain.store, entry, written))
            candidates.push_back(*fixed);
        candidates.append_range(arrays);
    }
    candidates.push_back({Kind::heap});
    Region chosen{Kind::everything};
    for (const Region& candidate : candidates) {
        if (std::ranges::contains(regions_, candidate)) continue;
        const auto range = range_of(domain, entry, candidate);
        if (!range || !holds(domain, *range, written)) continue;
        chosen = candidate;
        break;
    }
    if (std::ranges::contains(regions_, chosen)) return false;
    regions_.push_back(chosen);
    return true;
}

bool MemoryFootprint::widen(Domain& domain, const Frame& entry, const Frame& general,
                            std::span<const Range> forgotten, std::span<const Region> arrays) {
    if (widen_growth(domain, entry)) return true;
    std::vector<Range> covered(std::from_range, forgotten);
    covered.push_back({free_pointer, small(word_size)});
    bool has_grown = false;
    const symbolic::Buffer& memory = domain.state.machine.frame.memory;
    for (const Range& written : written_since(domain.store, memory, general.memory.below.get())) {
        const auto has_it = [&](const Range& range) { return holds(domain, range, written); };
        if (std::ranges::any_of(covered, has_it) || !cover(domain, entry, written, arrays))
            continue;
        covered.push_back(range_of(domain, entry, regions_.back()).value_or(written));
        has_grown = true;
    }
    return has_grown;
}

}  // namespace assay::check::contract
