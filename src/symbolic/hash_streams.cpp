// Hashes of symbolic length. Each is an opaque term, which lemmas tie to other hashes through the
// size and the bytes of its input.
#include <algorithm>

#include "symbolic/hashes.hpp"
#include "term/walk.hpp"

namespace assay::symbolic {
namespace {

using term::small;

/// Of two streams with one hash, this many bytes are compared at each end.
constexpr unsigned compared_bytes = 32;
constexpr uint64_t last_index = (2 * farthest_offset) - 1;

}  // namespace

Term Hashes::stream_index() { return symbols_->variable("index", last_index); }

Term Hashes::keccak_of_stream(const Stream& stream) {
    for (const auto& [hash, other] : streams_) {
        if (other == stream) return hash;
    }
    const term::Function function = symbols_->function(
        {.name = "keccak", .min = hash_margin, .max = -hash_margin}, Symbols::Nature::arbitrary);
    const Term hash = store_->apply(function, std::array{store_->variable("input")});
    streams_.emplace(hash, stream);
    return hash;
}

Term Hashes::size_of_input(Term hash) {
    if (streams_.contains(hash)) return streams_.at(hash).size;
    return store_->constant(input_of(hash)->size);
}

Term Hashes::byte_of_stream(Term hash, Term index) {
    return substitute(*store_, streams_.at(hash).byte, {{stream_index(), index}});
}

Term Hashes::agree_at(Term a, Term b, Term index) {
    return store_->implies(store_->lt(index, size_of_input(a)),
                           store_->eq(byte_of_stream(a, index), byte_of_stream(b, index)));
}

std::vector<Term> Hashes::agreements(Term stream, const Input& input) {
    std::vector<Term> each;
    for (size_t at = 0; at < input.size; ++at) {
        // A last word that is short holds its bytes at the low end.
        const size_t end = std::min(input.size, (at | (word_size - 1)) + 1);
        const Term byte = store_->slice(input.words[at / word_size], 8 * (end - 1 - at), 8);
        each.push_back(store_->eq(byte_of_stream(stream, store_->constant(at)), byte));
    }
    return each;
}

/// Contents are hard for the solver, so they are brought in only once the sizes agree.
Term Hashes::broken_agreement(const term::Model& model, Term a, Term b) {
    if (!streams_.contains(a)) std::swap(a, b);
    const Term size = size_of_input(a);
    Term all = store_->both(store_->eq(a, b), store_->eq(size, size_of_input(b)));
    if (!model.holds(all)) return all;
    std::vector<Term> each;
    if (streams_.contains(b)) {
        for (unsigned i = 0; i < compared_bytes; ++i) {
            const Term from_end = store_->sub(size, small(i + 1));
            each.push_back(agree_at(a, b, store_->bit_and(from_end, store_->constant(last_index))));
            each.push_back(agree_at(a, b, small(i)));
        }
    } else {
        each = agreements(a, *input_of(b));
    }
    const auto broken = std::ranges::find_if(each, [&](Term term) { return !model.holds(term); });
    return broken == each.end() ? all : store_->both(all, *broken);
}

/// Inputs whose hashes differ have a byte that differs, and each pair has a variable to name it.
void Hashes::equate_streams(const term::Model& model, std::span<const Term> applications,
                            std::vector<Term>& lemmas) {
    for (const Term a : applications) {
        if (!streams_.contains(a)) continue;
        for (const Term b : applications) {
            if (!is_hash(b) && (b <= a || !streams_.contains(b))) continue;
            Term same = store_->eq(size_of_input(a), size_of_input(b));
            if (!model.holds(same)) continue;
            if (is_hash(b)) {
                for (const Term byte : agreements(a, *input_of(b))) same = store_->both(same, byte);
            } else {
                const std::string name =
                    "difference " + std::to_string(a.id) + " " + std::to_string(b.id);
                same = store_->both(same, agree_at(a, b, symbols_->variable(name, last_index)));
            }
            lemmas.push_back(store_->implies(same, store_->eq(a, b)));
        }
    }
}

}  // namespace assay::symbolic
