#include "symbolic/data.hpp"

#include <algorithm>

#include "symbolic/gather.hpp"
#include "symbolic/stop.hpp"

namespace assay::symbolic {
namespace {

using term::Store;
using term::zero;

constexpr uint64_t largest_distance = uint64_t{1} << 40U;
/// A longer range of constant size is kept as a reference, like one of symbolic size.
constexpr int64_t largest_flat_size = int64_t{1} << 18U;

/// Reading and freeing a log both recurse.
constexpr uint32_t deepest_log = 4096;

template <typename Write>
Layers stacked(Write write, Layers below, const Layers& source = nullptr) {
    const uint32_t depth = 1 + std::max(below ? below->depth : 0, source ? source->depth : 0);
    if (depth > deepest_log) {
        unsupported("memory with more than " + std::to_string(deepest_log) + " symbolic writes");
    }
    return std::make_shared<const Layer>(std::move(write), std::move(below), depth);
}

/// Knows all about the one input that a model describes.
class ModelReasoner final : public Reasoner {
public:
    ModelReasoner(Store& terms, const term::Model& model) : Reasoner(terms), model_(model) {}

    Term recall(Term condition) override { return model_.holds(condition) ? term::one : zero; }

private:
    const term::Model& model_;
};

Data flat_data(Runs runs, Term size) {
    return {std::make_shared<const Layer>(Patch{zero, std::move(runs)}), zero, size};
}

std::optional<int64_t> flat_size(const Store& store, Term size) {
    const auto value = small_constant(store, size);
    return value && *value <= largest_flat_size ? value : std::nullopt;
}

/// Fills the gaps, so that nothing older shows through.
Runs with_zeros(std::span<const Run> runs, int64_t size) {
    Runs filled;
    int64_t done = 0;
    const auto fill_to = [&](int64_t end) {
        for (; done < end; done = filled.back().end()) {
            filled.push_back(clip({done, zero}, done, end));
        }
    };
    for (const Run& run : runs) {
        fill_to(run.start);
        filled.push_back(run);
        done = run.end();
    }
    fill_to(size);
    return filled;
}

}  // namespace

std::optional<int64_t> small_constant(const Store& store, Term term) {
    if (!term.is_constant()) return std::nullopt;
    const Word value = store.value(term);
    if (value >= largest_distance) return std::nullopt;
    return static_cast<int64_t>(value.low());
}

Place Place::of(const Store& store, Term offset) {
    if (const auto value = small_constant(store, offset)) return {zero, *value};
    if (store.op(offset) == term::Op::Add && store.operand(offset, 1).is_constant()) {
        const Word distance = store.value(store.operand(offset, 1));
        if (distance < largest_distance || -distance < largest_distance) {
            return {store.operand(offset, 0), static_cast<int64_t>(distance.low())};
        }
    }
    return {offset, 0};
}

Term Place::offset(Store& store) const {
    const Word magnitude{static_cast<uint64_t>(std::abs(distance))};
    return store.add(base, store.constant(distance < 0 ? -magnitude : magnitude));
}

Term padded_size(Store& store, Term size) {
    if (store.facts(size).may.low() % word_size == 0) return size;
    return store.bit_and(store.add(size, term::small(word_size - 1)),
                         store.constant(~Word{word_size - 1}));
}

Data constant_data(Store& store, ByteView bytes) {
    Runs runs;
    runs.reserve((bytes.size() / word_size) + 1);
    for (size_t at = 0; at < bytes.size(); at += word_size) {
        const auto size = static_cast<uint8_t>(std::min<size_t>(word_size, bytes.size() - at));
        runs.push_back({static_cast<int64_t>(at), store.constant(to_word(bytes.subspan(at, size))),
                        static_cast<uint8_t>(word_size - size), size});
    }
    return flat_data(std::move(runs), store.constant(bytes.size()));
}

Data word_data(Term word, unsigned size) {
    if (size == 0) return {};
    const Run run{0, word, static_cast<uint8_t>(word_size - size), static_cast<uint8_t>(size)};
    return flat_data({run}, term::small(size));
}

Data words_data(Store& store, std::span<const Term> words) {
    Runs runs;
    for (const Term word : words) runs.push_back({std::ssize(runs) * word_size, word});
    return flat_data(std::move(runs), store.constant(words.size() * word_size));
}

Data generated_data(Generator words, Term size) {
    return {std::make_shared<const Layer>(std::move(words)), zero, size};
}

Data generated_data(term::Function words, Term size) {
    const auto word = [words](term::Store& store, Term index) {
        return store.apply(words, {&index, 1});
    };
    return generated_data(word, size);
}

Layers Buffer::frozen() const { return top.runs.empty() ? below : stacked(top, below); }

void Buffer::overwrite(Place place, int64_t size, std::span<const Run> runs) {
    if (place.base != top.base) {
        below = frozen();
        top = {place.base, {}};
    }
    const int64_t start = place.distance;
    const int64_t end = start + size;
    const std::span<const Run> hit = overlapping(top.runs, start, end);
    std::optional<Run> before;
    std::optional<Run> after;
    if (!hit.empty() && hit.front().start < start) before = clip(hit.front(), INT64_MIN, start);
    if (!hit.empty() && hit.back().end() > end) after = clip(hit.back(), end, INT64_MAX);

    auto at = top.runs.begin() + (hit.data() - top.runs.data());
    const ptrdiff_t growth =
        std::ssize(runs) + (before ? 1 : 0) + (after ? 1 : 0) - std::ssize(hit);
    at = growth >= 0 ? top.runs.insert(at, growth, Run{}) : top.runs.erase(at, at - growth);
    if (before) *at++ = *before;
    for (Run run : runs) {
        run.start += start;
        *at++ = run;
    }
    if (after) *at = *after;
}

void Buffer::write(Store& store, Term offset, Term word, unsigned size) {
    const Run run{0, word, static_cast<uint8_t>(word_size - size), static_cast<uint8_t>(size)};
    overwrite(Place::of(store, offset), size, {&run, 1});
}

void Buffer::copy(Reasoner& path, Term destination, const Data& source, Term offset, Term size) {
    Store& store = path.store;
    if (size == zero) return;
    if (const auto length = flat_size(store, size)) {
        Runs runs;
        gather(path, source, offset, *length, 0, runs);
        return overwrite(Place::of(store, destination), *length, with_zeros(runs, *length));
    }
    // Any word may be given as either offset, and later sums with it must not wrap.
    const Term far = store.constant(Word{1} << 100);
    if (!path.implies(store.lt(offset, far)))
        offset = store.ite(store.lt(offset, far), offset, far);
    if (!path.implies(store.lt(destination, far))) {
        destination = store.ite(size, destination, zero);
    }
    below = stacked(Copy{destination, size, source, offset}, frozen(), source.layers);
    top = {};
}

Term Buffer::word_at(Reasoner& path, Term offset) const {
    const Place place = Place::of(path.store, offset);
    if (place.base == top.base) {
        const auto hit = overlapping(top.runs, place.distance, place.distance + word_size);
        if (hit.size() == 1 && hit[0].start == place.distance && hit[0].size == word_size) {
            return hit[0].word;
        }
    }
    Runs runs;
    gather(path, top, below.get(), place, word_size, 0, runs);
    return assemble(path.store, runs, 0, word_size);
}

Data Buffer::read(Reasoner& path, Term offset, Term size) const {
    if (size == zero) return {};
    const auto length = flat_size(path.store, size);
    if (!length) return {frozen(), offset, size};
    Runs runs;
    gather(path, top, below.get(), Place::of(path.store, offset), *length, 0, runs);
    return flat_data(std::move(runs), size);
}

Data concat(Reasoner& path, const Data& first, const Data& second) {
    Buffer buffer;
    buffer.copy(path, zero, first);
    buffer.copy(path, first.size, second);
    return buffer.read(path, zero, path.store.add(first.size, second.size));
}

Data slice(Reasoner& path, const Data& data, Term offset, Term size) {
    Buffer buffer;
    buffer.copy(path, zero, data, offset, size);
    return buffer.read(path, zero, size);
}

Term word_at(Reasoner& path, const Data& data, Term offset) {
    Runs runs;
    gather(path, data, offset, word_size, 0, runs);
    return assemble(path.store, runs, 0, word_size);
}

Runs runs_of(Reasoner& path, const Data& data, int64_t size) {
    Runs runs;
    gather(path, data, zero, size, 0, runs);
    return runs;
}

std::vector<Term> words_of(Reasoner& path, const Data& data, int64_t size) {
    const Runs runs = runs_of(path, data, size);
    std::vector<Term> words;
    for (int64_t at = 0; at < size; at += word_size) {
        words.push_back(assemble(path.store, runs, at, std::min(word_size, size - at)));
    }
    return words;
}

assay::Bytes bytes_of(std::span<const Word> words, size_t size) {
    assay::Bytes bytes;
    bytes.reserve(size);
    for (const Word& word : words) {
        const Hash whole = to_hash(word);
        append(bytes, ByteView{whole}.last(std::min<size_t>(word_size, size - bytes.size())));
    }
    return bytes;
}

std::optional<assay::Bytes> constant_bytes(Reasoner& path, const Data& data) {
    const auto size = flat_size(path.store, data.size);
    if (!size) return std::nullopt;
    std::vector<Word> values;
    for (const Term word : words_of(path, data, *size)) {
        if (!word.is_constant()) return std::nullopt;
        values.push_back(path.store.value(word));
    }
    return bytes_of(values, *size);
}

assay::Bytes evaluate(Store& store, const term::Model& model, const Data& data) {
    ModelReasoner path(store, model);
    const uint64_t size = model.evaluate(data.size).low();
    std::vector<Word> values;
    for (const Term word : words_of(path, data, static_cast<int64_t>(size))) {
        values.push_back(model.evaluate(word));
    }
    return bytes_of(values, size);
}

}  // namespace assay::symbolic
