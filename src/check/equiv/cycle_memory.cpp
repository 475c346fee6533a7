// The memory of a general pair is that on entry, and over it, in order: arbitrary bytes past what
// was allocated, mirrored arrays, filled words, and cells. Every write of a turn must fall in one.
#include "check/equiv/cycle.hpp"
#include "check/equiv/differences.hpp"
#include "symbolic/strangers.hpp"

namespace assay::check::equiv {
namespace {

using symbolic::Domain;
using symbolic::start_of_heap;
using symbolic::word_size;
using term::small;
using term::zero;

/// Past any memory that a path can reach.
constexpr uint64_t end_of_memory = symbolic::farthest_offset * 4;
/// Sums of offsets up to this do not wrap.
constexpr Word far = Word{1} << 80;

bool lies_below_heap(const term::Store& store, Term start, Term size) {
    const Word most = store.facts(size).max;
    return most <= start_of_heap && store.facts(start).max <= Word{start_of_heap} - most;
}

Term is_pointer(term::Store& store, Term word) {
    return store.both(store.le(small(start_of_heap), word), store.le(word, store.constant(far)));
}

}  // namespace

bool Cycle::keeps_memory() const {
    return std::ranges::none_of(heaps_, [](const Heap& heap) { return heap.scratch.has_value(); });
}

Term Cycle::next_of(const Fill& fill) const {
    return store_.add(fill.start, store_.mul(turns_, small(word_size)));
}

void Cycle::forget_memory(Pair& pair, size_t side) {
    const Heap& heap = heaps_[side];
    symbolic::Theory& theory = stepper_.inputs.theory;
    const auto any_bytes = [&](const std::string& name, Term size) {
        Data bytes = symbolic::any_bytes(theory, name_ + " " + name);
        bytes.size = size;
        return bytes;
    };
    stepper_.on(pair, side, [&](Domain& domain) {
        symbolic::Frame& frame = domain.state.machine.frame;
        const std::string own = "side " + std::to_string(side);
        if (heap.forgets_return_data) {
            frame.return_data = symbolic::any_bytes(theory, name_ + " answer to " + own);
        }
        if (heap.scratch) {
            frame.memory.copy(domain, *heap.scratch,
                              any_bytes(own, store_.constant(end_of_memory)));
        }
        for (size_t i = 0; i < heap.mirrors.size(); ++i) {
            const auto& [start, size] = heap.mirrors[i];
            frame.memory.copy(domain, start, any_bytes(std::to_string(i), size));
        }
        for (const Fill& fill : heap.fills) {
            const auto word = [turns = turns_, term = fill.word](term::Store& store, Term index) {
                return substitute(store, term, {{turns, index}});
            };
            const Term size = store_.mul(turns_, small(word_size));
            frame.memory.copy(domain, fill.start, symbolic::generated_data(word, size));
        }
    });
}

std::vector<Cycle::Range> Cycle::writes_of(const Pair& back, size_t side) {
    const symbolic::Layer* sealed = general_.sides[side].machine.frame.memory.below.get();
    return written_since(store_, back.sides[side].machine.frame.memory, sealed);
}

void Cycle::cover_scratch_words(Pair& back, size_t side) {
    for (const Range& write : writes_of(back, side)) {
        if (!lies_below_heap(store_, write.start, write.size)) continue;
        const term::Facts start = store_.facts(write.start);
        const uint64_t end = (start.max + store_.facts(write.size).max).low();
        for (uint64_t at = start.min.low() / word_size * word_size; at < end; at += word_size) {
            add_cell(back, side, Home::memory, store_.constant(at));
        }
    }
}

void Cycle::cover_write(std::span<Pair> backs, Pair& back, size_t side, const Range& write) {
    Heap& heap = heaps_[side];
    if (lies_below_heap(store_, write.start, write.size)) return;
    const auto size = symbolic::small_constant(store_, write.size);
    const bool is_word = size == word_size;
    if (is_word && has_cell(side, Home::memory, write.start)) return;
    const auto is_next = [&](const Fill& fill) {
        return is_word && implies(back, store_.eq(write.start, next_of(fill)));
    };
    const auto holds_it = [&](const Range& range) {
        return implies(back, lies_within(store_, write, range));
    };
    if (std::ranges::any_of(heap.fills, is_next) || std::ranges::any_of(heap.mirrors, holds_it))
        return;
    if (is_word && add_fill(backs, side, write)) return;

    const Term free = read(
        entry_, {.side = side, .home = Home::memory, .key = small(symbolic::free_memory_pointer)});
    const bool has_heap = heap.scratch || implies(entry_, is_pointer(store_, free));
    if (has_heap && implies(back, store_.implies(write.size, store_.le(free, write.start)))) {
        has_widened_ |= !heap.scratch;
        heap.scratch = free;
    } else if (nature_of(write.start) == Nature::rigid && size && *size <= word_size) {
        add_cell(back, side, Home::memory, write.start);
    } else if (!add_mirror(back, side, write)) {
        throw CannotClose{};
    }
}

bool Cycle::add_fill(std::span<Pair> backs, size_t side, const Range& write) {
    if (nature_of(write.start) != Nature::counted) return false;
    Heap& heap = heaps_[side];
    Fill fill{.start = substitute(store_, write.start, {{turns_, zero}})};
    if (std::ranges::contains(heap.failed_fills, fill.start)) return false;
    for (Pair& back : backs) {
        if (!implies(back, store_.eq(write.start, next_of(fill)))) return false;
        const Term word = read(back, {.side = side, .home = Home::memory, .key = write.start});
        Term is_taken = term::one;
        for (const Term condition : conditions_since(back))
            is_taken = store_.both(is_taken, condition);
        fill.word = &back == backs.data() ? word : store_.ite(is_taken, word, fill.word);
    }
    if (nature_of(fill.word) > Nature::counted) return false;
    heap.fills.push_back(fill);
    return has_widened_ = true;
}

/// The array is one that the stack points to, of words or of bytes.
bool Cycle::add_mirror(Pair& back, size_t side, const Range& write) {
    if (!is_lock_step()) return false;
    const symbolic::Frame frame = entry_.sides[side].machine.frame;

    for (const unsigned scale : {1U, 32U}) {
        for (const Term pointer : std::span(frame.stack).first(frame.height)) {
            if (!implies(entry_, is_pointer(store_, pointer))) continue;
            const Term length = read(entry_, {.side = side, .home = Home::memory, .key = pointer});
            const Range array{store_.add(pointer, small(word_size)),
                              store_.mul(length, small(scale))};
            if (implies(back, lies_within(store_, write, array)) &&
                implies(entry_, store_.le(length, store_.constant(far)))) {
                heaps_[side].mirrors.push_back(array);
                return has_widened_ = true;
            }
        }
    }
    return false;
}

/// A fill holds if the turn leaves the next word as it says, and the earlier ones alone.
void Cycle::drop_broken_fills(Pair& back, size_t side) {
    Heap& heap = heaps_[side];
    const std::vector<Range> writes = writes_of(back, side);
    std::erase_if(heap.fills, [&](const Fill& fill) {
        const Term next = next_of(fill);
        const auto lies_apart = [&](const Range& write) {
            const Term is_before = store_.le(store_.add(write.start, write.size), fill.start);
            return implies(
                back,
                store_.implies(write.size, store_.either(is_before, store_.le(next, write.start))));
        };
        const Term word = read(back, {.side = side, .home = Home::memory, .key = next});
        if (implies(back, store_.eq(word, fill.word)) && std::ranges::all_of(writes, lies_apart)) {
            return false;
        }
        heap.failed_fills.push_back(fill.start);
        return has_widened_ = true;
    });
}

void Cycle::check_mirrors(Pair& pair) {
    if (heaps_[0].mirrors.size() != heaps_[1].mirrors.size()) throw CannotClose{};
    for (size_t i = 0; i < heaps_[0].mirrors.size(); ++i) {
        const auto contents = [&](size_t side) {
            const auto& [start, size] = heaps_[side].mirrors[i];
            return stepper_.on(pair, side,
                               [&](Domain& domain) { return domain.read_memory(start, size); });
        };
        const Differences found = differences_in_data(stepper_, pair, contents(0), contents(1));
        if (!are_ruled_out(stepper_.inputs, pair.path, found, stepper_.limits()))
            throw CannotClose{};
    }
}

}  // namespace assay::check::equiv
