// Keccak, under the assumption that its outputs neither collide nor come close: none is within
// 2^80 of another, or within 2^128 of zero. Hashes are compared through their inputs wherever that
// is possible, so most never reach the solver; lemmas cover the rest.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "base/bytes.hpp"
#include "symbolic/data.hpp"
#include "symbolic/symbols.hpp"

namespace assay::symbolic {

/// What the sources say about the constants in the code. A compiler folds the hash of a constant,
/// and these help to find its input again.
struct Literals {
    /// Inputs that may have been folded, by their hash.
    std::map<Word, assay::Bytes> preimages;
    /// Values that may have been the key of a mapping.
    std::vector<Word> keys;
    /// The large numbers that are written out.
    std::set<Word> numbers;
};

/// Called only when it is needed, and from any thread.
using FindLiterals = std::function<const Literals&()>;

class Hashes {
public:
    /// `size` bytes, as `words_of` gives them.
    struct Input {
        size_t size = 0;
        std::vector<Term> words;
    };
    /// An input of symbolic size. `byte` is that at `stream_index()`, if that is below the size.
    struct Stream {
        Term size;
        Term byte;

        friend bool operator==(const Stream&, const Stream&) = default;
    };
    /// A slot, as the hash of an input plus an offset.
    struct Derivation {
        Input input;
        Term offset;
    };

    Hashes(term::Store& store, Symbols& symbols, FindLiterals literals);
    /// For copies of the store and symbols of `other`.
    Hashes(Hashes other, term::Store& store, Symbols& symbols);

    /// The hash of `size` bytes, given as `words_of` gives them.
    Term keccak(std::span<const Term> words, size_t size);
    [[nodiscard]] bool is_hash(Term term) const;
    /// A term of which only lemmas say anything, so a model need not give it its real value.
    Term keccak_of_stream(const Stream& stream);
    Term stream_index();

    /// Whether two words are equal. A hash may equal a constant whose origin is unknown.
    Term equal(Reasoner& path, Term a, Term b);
    /// The same for two storage slots, each of which may be a hash plus an offset.
    Term same_slot(Reasoner& path, Term a, Term b);
    /// The same for the addresses of two accounts: a new contract is at no unrelated one.
    Term same_account(Reasoner& path, Term a, Term b);

    std::optional<Derivation> derive(Term slot);

    /// Whether a constant is large enough to be a hash, and is not near one that is known.
    [[nodiscard]] bool is_unexplained(const Word& value) const;
    /// Looks for an input that makes `hash` come near `value`, among likely ones.
    bool find_preimage(Term hash, const Word& value);

    /// Appends the cases of the assumptions that `model` breaks.
    void refine(const term::Model& model, std::span<const Term> applications,
                std::vector<Term>& lemmas);

    /// What comparisons have relied on, beyond the assumptions of every proof.
    [[nodiscard]] const std::set<std::string>& assumptions() const { return assumptions_; }

private:
    /// `anchor` is a hash or a large constant.
    struct Location {
        Term anchor;
        Term offset;
    };
    enum class Role : uint8_t { value, slot };
    enum class Search : uint8_t { found, impossible, not_found };

    term::Function function_for(size_t size);
    /// Whether it is a hash of as many bytes as CREATE or CREATE2 hashes.
    [[nodiscard]] bool makes_address(Term term) const;
    [[nodiscard]] std::optional<Input> input_of(Term hash) const;
    [[nodiscard]] std::optional<Term> truncated_hash(Term address) const;
    Term same_input(Reasoner& path, Term a, Term b, Role role = Role::value);
    /// That two hashes are equal and have equal inputs, with no assumption applied.
    Term is_one_hash(Term a, Term b);
    Term size_of_input(Term hash);
    Term byte_of_stream(Term hash, Term index);
    /// That two streams of one size have the same byte at an index, if they reach it.
    Term agree_at(Term a, Term b, Term index);
    /// That each byte of an input is that of a stream of its size.
    std::vector<Term> agreements(Term stream, const Input& input);
    /// A part of `is_one_hash`, for a stream and any hash; if it can, one that `model` breaks.
    Term broken_agreement(const term::Model& model, Term a, Term b);
    void equate_streams(const term::Model& model, std::span<const Term> applications,
                        std::vector<Term>& lemmas);
    void separate_addresses(const term::Model& model, std::span<const Term> applications,
                            std::vector<Term>& lemmas);
    Term compare(Reasoner& path, Term a, Term b, Role role);
    Term compare_with_constant(Reasoner& path, Term a, Term b, Term hash, const Word& value,
                               Role role);
    std::optional<Location> locate(Term slot);
    bool stays_near(Reasoner& path, const Location& location);
    bool adds_own_key(const Location& location);

    [[nodiscard]] std::optional<Word> known_near(const Word& value) const;
    bool learn_from_literals(const Word& value);
    Search search(Term hash, const Word& value, uint64_t guesses);
    void collect_leaves(Term term, std::vector<Term>& leaves) const;
    Word evaluate(Term term, std::span<const Term> leaves, std::span<const Word> values,
                  bool remember);

    term::Store* store_;
    Symbols* symbols_;
    FindLiterals literals_;
    std::map<size_t, term::Function> functions_;
    std::map<term::Function, size_t> sizes_;
    std::map<Word, Input> known_;
    std::map<Term, Stream> streams_;
    std::map<std::tuple<Term, Word, uint64_t>, Search> searches_;
    std::set<std::string> assumptions_;
};

inline constexpr unsigned address_bits = 160;
inline constexpr Word hash_margin = Word{1} << 128;
/// A key, and the mapping's own slot.
inline constexpr size_t mapping_input_size = 64;

/// Two offsets of less than this, either way, cannot lead from one hash to another.
inline constexpr Word hash_reach = Word{1} << 78;

/// Whether a difference is below `hash_reach`, either way.
inline bool is_within_reach(const Word& difference) {
    return difference < hash_reach || -difference < hash_reach;
}

}  // namespace assay::symbolic
