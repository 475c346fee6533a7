// A read walks the log from its newest entry. It passes an entry that the path shows to lie apart,
// and stops at one that is shown to hold it. Otherwise it blends the two, a word at a time, with a
// formula that is right however they overlap.
#include "symbolic/gather.hpp"

#include <algorithm>

namespace assay::symbolic {
namespace {

using term::small;
using term::Store;
using term::zero;

Term bits_in(Store& store, Term bytes) { return store.shl(bytes, small(3)); }

/// The mask of a word's first `count` bytes.
Term leading_mask(Store& store, Term count) {
    return store.bit_not(store.shr(store.constant(Word::max()), bits_in(store, count)));
}

bool is_aligned(const Store& store, Term offset) {
    return (store.facts(offset).may.low() % word_size) == 0;
}

class Gatherer {
public:
    explicit Gatherer(Reasoner& path) : path_(path), store_(path.store) {}

    void from_data(const Data& data, Term offset, int64_t size, int64_t to, Runs& out) {
        // The bytes that are there at the least need no reasoning.
        if (const auto start = small_constant(store_, offset)) {
            const Word fewest = std::min(store_.facts(data.size).min, Word{uint64_t{INT64_MAX}});
            const auto least = static_cast<int64_t>(fewest.low());
            const int64_t sure = std::clamp<int64_t>(least - *start, 0, size);
            from_log(data.layers.get(), Place::of(store_, data.offset) + *start, sure, to, out);
            if (sure == size || data.size.is_constant()) return;
            offset = store_.constant(*start + sure);
            size -= sure;
            to += sure;
        }
        const Place place = Place::of(store_, store_.add(data.offset, offset));
        const Tape* tape = data.layers ? std::get_if<Tape>(&data.layers->write) : nullptr;
        if (tape != nullptr && !offset.is_constant()) {
            const Term begins_inside = store_.lt(offset, data.size);
            const bool is_sure = path_.implies(begins_inside);
            return by_words(size, to, out, [&](int64_t at) {
                const Term word = from_tape(*tape, (place + at).offset(store_));
                return is_sure ? word : store_.ite(begins_inside, word, zero);
            });
        }
        const Term length = store_.constant(size);
        // Unlike the other offsets here, this one may be any word.
        const Term inside = store_.both(store_.lt(offset, data.size),
                                        store_.le(store_.add(offset, length), data.size));
        if (path_.implies(inside)) return from_log(data.layers.get(), place, size, to, out);
        if (path_.implies(store_.le(data.size, offset))) return;
        const Term available = excess(data.size, offset);
        const bool is_in_words = is_aligned(store_, offset) && is_aligned(store_, data.size);
        by_words(size, to, out, [&](int64_t at) {
            if (is_in_words) {
                const Term is_there =
                    store_.both(store_.lt(offset, data.size),
                                store_.lt(store_.add(offset, store_.constant(at)), data.size));
                return store_.ite(is_there, word_of_log(data.layers.get(), place + at), zero);
            }
            const Term mask = leading_mask(store_, excess(available, store_.constant(at)));
            return store_.bit_and(word_of_log(data.layers.get(), place + at), mask);
        });
    }

    void from_patch(const Patch& patch, const Layer* below, Place place, int64_t size, int64_t to,
                    Runs& out) {
        if (misses(patch, place, size)) return from_log(below, place, size, to, out);
        from_overlapping_patch(patch, below, place, size, to, out);
    }

private:
    void from_log(const Layer* layer, Place place, int64_t size, int64_t to, Runs& out) {
        for (; layer != nullptr && size > 0; layer = layer->below.get()) {
            const Layer* below = layer->below.get();
            if (const auto* patch = std::get_if<Patch>(&layer->write)) {
                if (misses(*patch, place, size)) continue;
                return from_overlapping_patch(*patch, below, place, size, to, out);
            }
            if (const auto* copy = std::get_if<Copy>(&layer->write)) {
                if (lies_apart(place, size, copy->start, store_.add(copy->start, copy->size))) {
                    continue;
                }
                return from_copy(*copy, below, place, size, to, out);
            }
            if (const auto* tape = std::get_if<Tape>(&layer->write)) {
                return by_words(size, to, out, [&](int64_t at) {
                    return from_tape(*tape, (place + at).offset(store_));
                });
            }
            const auto& words = std::get<Generator>(layer->write);
            return by_words(size, to, out, [&](int64_t at) {
                return generate(words, (place + at).offset(store_));
            });
        }
    }

    bool misses(const Patch& patch, Place place, int64_t size) {
        if (patch.runs.empty()) return true;
        if (patch.base == place.base) {
            return overlapping(patch.runs, place.distance, place.distance + size).empty();
        }
        const Term start = Place{patch.base, patch.runs.front().start}.offset(store_);
        const Term end = Place{patch.base, patch.runs.back().end()}.offset(store_);
        return lies_apart(place, size, start, end);
    }

    void from_overlapping_patch(const Patch& patch, const Layer* below, Place place, int64_t size,
                                int64_t to, Runs& out) {
        if (patch.base != place.base) {
            return by_words(size, to, out,
                            [&](int64_t at) { return blend_patch(patch, below, place + at); });
        }
        const int64_t end = place.distance + size;
        const int64_t shift = to - place.distance;
        int64_t done = place.distance;
        for (const Run& whole : overlapping(patch.runs, done, end)) {
            Run run = clip(whole, done, end);
            from_log(below, {place.base, done}, run.start - done, done + shift, out);
            done = run.end();
            run.start += shift;
            out.push_back(run);
        }
        from_log(below, {place.base, done}, end - done, done + shift, out);
    }

    Term blend_patch(const Patch& patch, const Layer* below, Place place) {
        const Term offset = place.offset(store_);
        Term word = word_of_log(below, place);
        for (const Run& run : patch.runs) {
            const Term start = Place{patch.base, run.start}.offset(store_);
            const Term end = Place{patch.base, run.end()}.offset(store_);
            if (lies_apart(place, word_size, start, end)) continue;
            const Term content = store_.shl(run.word, small(8 * run.first));
            if (run.size == word_size && is_aligned(store_, store_.sub(offset, start))) {
                word = store_.ite(path_.recall(store_.eq(offset, start)), content, word);
                continue;
            }
            word = blend(offset, word, start, small(run.size), [&](Term skipped) {
                return store_.shl(content, bits_in(store_, skipped));
            });
        }
        return word;
    }

    void from_copy(const Copy& copy, const Layer* below, Place place, int64_t size, int64_t to,
                   Runs& out) {
        const Term offset = place.offset(store_);
        const auto lead = small_constant(store_, store_.sub(copy.start, offset));
        if (lead && *lead > 0 && *lead < size) {
            from_log(below, place, *lead, to, out);
            return from_copy(copy, below, place + *lead, size - *lead, to + *lead, out);
        }
        const Term end = store_.add(copy.start, copy.size);
        if (at_most(copy.start, offset) && at_most((place + size).offset(store_), end)) {
            const Term within = store_.add(copy.offset, store_.sub(offset, copy.start));
            return from_data(copy.source, within, size, to, out);
        }
        if (size > word_size) {
            for (int64_t at = 0; at < size; at += word_size) {
                const int64_t part = std::min(word_size, size - at);
                if (lies_apart(place + at, part, copy.start, end)) {
                    from_log(below, place + at, part, to + at, out);
                } else {
                    from_copy(copy, below, place + at, part, to + at, out);
                }
            }
            return;
        }
        const auto copied = [&](Term skipped) {
            Runs runs;
            from_data(copy.source, store_.add(copy.offset, skipped), word_size, 0, runs);
            return assemble(store_, runs, 0, word_size);
        };
        const Term word = blend(offset, word_of_log(below, place), copy.start, copy.size, copied);
        out.push_back({to, word, 0, static_cast<uint8_t>(size)});
    }

    /// The word at `offset`, which was `older` until `size` bytes were written at `start`.
    /// `written(n)` is the word that begins at the nth of those bytes.
    template <typename Written>
    Term blend(Term offset, Term older, Term start, Term size, const Written& written) {
        const Term distance = store_.sub(offset, start);
        if (is_aligned(store_, distance) && is_aligned(store_, size)) {
            return store_.ite(store_.lt(distance, size), written(distance), older);
        }
        const Term skipped = at_most(start, offset) ? distance : excess(offset, start);
        const Term lead = bits_in(store_, at_most(start, offset) ? zero : excess(start, offset));
        const Term mask = leading_mask(store_, excess(size, skipped));
        const Term newer = store_.shr(store_.bit_and(written(skipped), mask), lead);
        return store_.bit_or(newer, store_.bit_and(older, store_.bit_not(store_.shr(mask, lead))));
    }

    Term generate(const Generator& words, Term offset) {
        const Term index = store_.shr(offset, small(5));
        const Term first = words(store_, index);
        if (is_aligned(store_, offset)) return first;
        const Term second = words(store_, store_.add(index, term::one));
        const Term shift = bits_in(store_, store_.slice(offset, 0, 5));
        return store_.bit_or(store_.shl(first, shift),
                             store_.shr(second, store_.sub(small(256), shift)));
    }

    /// A tape is taken to hold zeros past the end of its data, which is left for the same lemma.
    Term from_tape(const Tape& tape, Term offset) {
        if (!offset.is_constant()) return tape.word_at(store_, offset);
        return generate([&](Store& store,
                            Term index) { return tape.word_at(store, store.shl(index, small(5))); },
                        offset);
    }

    Term word_of_log(const Layer* layer, Place place) {
        Runs runs;
        from_log(layer, place, word_size, 0, runs);
        return assemble(store_, runs, 0, word_size);
    }

    template <typename WordAt>
    static void by_words(int64_t size, int64_t to, Runs& out, const WordAt& word_at) {
        for (int64_t at = 0; at < size; at += word_size) {
            const auto part = static_cast<uint8_t>(std::min(word_size, size - at));
            out.push_back({to + at, word_at(at), 0, part});
        }
    }

    /// a - b, stopping at zero.
    Term excess(Term a, Term b) {
        if (b == zero) return a;
        return store_.ite(path_.recall(store_.lt(b, a)), store_.sub(a, b), zero);
    }

    /// Offsets are small, so the sign of their difference orders them, and common terms cancel.
    std::optional<bool> at_most_at_sight(Term a, Term b) {
        const term::Facts difference = store_.facts(store_.sub(b, a));
        if (!difference.max.is_negative()) return true;
        if (difference.min.is_negative()) return false;
        return std::nullopt;
    }

    bool at_most(Term a, Term b) {
        if (const auto seen = at_most_at_sight(a, b)) return *seen;
        return path_.implies(store_.le(a, b));
    }

    bool lies_apart(Place place, int64_t size, Term start, Term end) {
        const Term read_end = (place + size).offset(store_);
        const Term read_start = place.offset(store_);
        if (at_most_at_sight(end, read_start) == true) return true;
        return at_most(read_end, start) || at_most(end, read_start);
    }

    Reasoner& path_;
    Store& store_;
};

}  // namespace

void gather(Reasoner& path, const Data& data, Term offset, int64_t size, int64_t to, Runs& out) {
    Gatherer(path).from_data(data, offset, size, to, out);
}

void gather(Reasoner& path, const Patch& top, const Layer* below, Place place, int64_t size,
            int64_t to, Runs& out) {
    Gatherer(path).from_patch(top, below, place, size, to, out);
}

Term assemble(Store& store, std::span<const Run> runs, int64_t start, int64_t size) {
    const int64_t end = start + size;
    Term value = zero;
    int64_t done = start;
    const auto append = [&](Term low, int64_t bytes) {
        if (bytes > 0) value = value == zero ? low : store.concat(value, low, 8 * bytes);
        done += bytes;
    };
    for (const Run& whole : overlapping(runs, start, end)) {
        const Run run = clip(whole, start, end);
        if (run.size == word_size) return run.word;
        append(zero, run.start - done);
        append(store.slice(run.word, 8 * (word_size - run.first - run.size), 8 * run.size),
               run.size);
    }
    append(zero, end - done);
    return value;
}

std::span<const Run> overlapping(std::span<const Run> runs, int64_t start, int64_t end) {
    const auto first =
        std::ranges::partition_point(runs, [&](const Run& run) { return run.end() <= start; });
    const auto last =
        std::find_if(first, runs.end(), [&](const Run& run) { return run.start >= end; });
    return {first, start < end ? last : first};
}

Run clip(const Run& run, int64_t start, int64_t end) {
    const int64_t from = std::max(run.start, start);
    return {from, run.word, static_cast<uint8_t>(run.first + (from - run.start)),
            static_cast<uint8_t>(std::min(run.end(), end) - from)};
}

}  // namespace assay::symbolic
