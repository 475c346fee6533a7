// Byte strings whose length, contents and layout may all be symbolic. Each is a window on a log of
// writes. Writes at constant distances from one another share an entry, in which a later one
// replaces an earlier, so a log grows only where offsets cannot be compared at sight.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <variant>
#include <vector>

#include "base/bytes.hpp"
#include "symbolic/reasoner.hpp"
#include "term/model.hpp"

namespace assay::symbolic {

inline constexpr int64_t word_size = 32;
/// No gas buys memory past this, so no path goes on with a greater offset or size.
inline constexpr uint64_t farthest_offset = uint64_t{1} << 40U;
/// Where Solidity keeps the end of what it has allocated.
inline constexpr unsigned free_memory_pointer = 0x40;

/// `size` bytes of `word`, from its byte `first` (0 is the highest), placed at `start`.
struct Run {
    int64_t start = 0;
    Term word;
    uint8_t first = 0;
    uint8_t size = word_size;

    [[nodiscard]] int64_t end() const { return start + size; }
    friend bool operator==(const Run&, const Run&) = default;
};

/// In order, and not overlapping.
using Runs = std::vector<Run>;

struct Layer;
using Layers = std::shared_ptr<const Layer>;

/// An immutable byte string. Its offsets and size are far below 2^128, so their sums do not wrap.
struct Data {
    Layers layers;
    Term offset;
    Term size;

    /// Whether they are the same window on the same log.
    friend bool operator==(const Data&, const Data&) = default;
};

/// Runs that count from `base`. What is between them shows through.
struct Patch {
    Term base;
    Runs runs;
};

/// `size` bytes of `source` from `offset` on, with zeros past its end, placed at `start`.
struct Copy {
    Term start;
    Term size;
    Data source;
    Term offset;
};

/// Endless words, by their index.
using Generator = std::function<Term(term::Store&, Term)>;

/// Endless bytes. `word_at` gives the word that begins at any offset, and is asked for one that is
/// not a multiple of 32 only if the offset is symbolic. That such a word is made of the two that it
/// overlaps is left for a lemma, since few proofs need it and it is hard for the solver.
struct Tape {
    Generator word_at;
};

/// One entry of a log. Beneath the oldest there are zeros.
struct Layer {
    std::variant<Patch, Copy, Generator, Tape> write;
    Layers below = nullptr;
    /// The longest chain of entries that a read may follow from here.
    uint32_t depth = 0;
};

/// An offset, as a term and a constant distance from it.
struct Place {
    Term base;
    int64_t distance = 0;

    static Place of(const term::Store& store, Term offset);
    [[nodiscard]] Term offset(term::Store& store) const;
    Place operator+(int64_t more) const { return {base, distance + more}; }
};

/// The value of a constant that is small enough to be an offset or a size.
std::optional<int64_t> small_constant(const term::Store& store, Term term);

/// A size, rounded up to whole words.
Term padded_size(term::Store& store, Term size);

Data constant_data(term::Store& store, ByteView bytes);
/// The low `size` bytes of a word.
Data word_data(Term word, unsigned size = word_size);
Data words_data(term::Store& store, std::span<const Term> words);
Data generated_data(Generator words, Term size);
/// Its words are the function's values at 0, 1, 2 and so on.
Data generated_data(term::Function words, Term size);

/// A log that is still being written.
class Buffer {
public:
    /// Writes the low `size` bytes of a word.
    void write(term::Store& store, Term offset, Term word, unsigned size = word_size);
    /// Writes `size` bytes of `source` from `offset` on, with zeros past its end.
    void copy(Reasoner& path, Term destination, const Data& source, Term offset, Term size);
    void copy(Reasoner& path, Term destination, const Data& source) {
        copy(path, destination, source, term::zero, source.size);
    }

    [[nodiscard]] Term word_at(Reasoner& path, Term offset) const;
    [[nodiscard]] Data read(Reasoner& path, Term offset, Term size) const;

    /// Starts a new entry, so that later writes can be told from earlier ones.
    void seal() {
        below = frozen();
        top = {};
    }

    /// The newest entry, and the rest.
    Patch top;
    Layers below;

private:
    [[nodiscard]] Layers frozen() const;
    void overwrite(Place place, int64_t size, std::span<const Run> runs);
};

Data concat(Reasoner& path, const Data& first, const Data& second);
/// Exactly `size` bytes from `offset` on, with zeros past the end.
Data slice(Reasoner& path, const Data& data, Term offset, Term size);
Term word_at(Reasoner& path, const Data& data, Term offset);

/// The first `size` bytes as runs from 0. Gaps are zeros.
Runs runs_of(Reasoner& path, const Data& data, int64_t size);
/// The first `size` bytes as words. A last one that is short holds its bytes at the low end.
std::vector<Term> words_of(Reasoner& path, const Data& data, int64_t size);
/// The inverse of `words_of`, on values.
assay::Bytes bytes_of(std::span<const Word> words, size_t size);

std::optional<assay::Bytes> constant_bytes(Reasoner& path, const Data& data);
assay::Bytes evaluate(term::Store& store, const term::Model& model, const Data& data);

}  // namespace assay::symbolic
