#include "symbolic/hashes.hpp"

#include <algorithm>

#include "crypto/keccak.hpp"
#include "symbolic/data.hpp"

namespace assay::symbolic {
namespace {

using term::one;
using term::Op;
using term::zero;

/// How many likely inputs are tried for a slot that is written out, and for one that is not.
constexpr uint64_t few_guesses = 1U << 15U;
constexpr uint64_t many_guesses = 1U << 17U;
/// A larger nest of hashes is not taken apart, but left to the solver and the lemmas. So a walk
/// that follows `derive` may recurse.
constexpr size_t largest_nest = 1024;
/// Each guess at an input computes all of the nest.
constexpr size_t largest_searched_nest = 64;

bool is_near_zero(const Word& value) {
    return value < (hash_margin >> 1) || -value < (hash_margin >> 1);
}

/// Counts the hashes and sums within a hash as a tree, in which a shared part comes at each use.
bool nests_more_than(size_t count, Term hash, const term::Store& store, const Hashes& hashes,
                     const std::map<Word, Hashes::Input>& known) {
    for (std::vector pending{hash}; !pending.empty();) {
        const Term part = pending.back();
        pending.pop_back();
        const Op op = store.op(part);
        if (op == Op::Constant) {
            const auto near = known.lower_bound(store.value(part) - hash_reach + 1);
            if (near == known.end() || !is_within_reach(near->first - store.value(part))) continue;
            pending.append_range(near->second.words);
        } else if (op == Op::Add || hashes.is_hash(part) ||
                   (op == Op::Slice && hashes.is_hash(store.operand(part, 0)))) {
            pending.append_range(store.operands(part));
        } else {
            continue;
        }
        if (count-- == 0) return true;
    }
    return false;
}

}  // namespace

Hashes::Hashes(term::Store& store, Symbols& symbols, FindLiterals literals)
    : store_(&store), symbols_(&symbols), literals_(std::move(literals)) {}

Hashes::Hashes(Hashes other, term::Store& store, Symbols& symbols) : Hashes(std::move(other)) {
    store_ = &store;
    symbols_ = &symbols;
}

term::Function Hashes::function_for(size_t size) {
    const auto [entry, is_new] = functions_.try_emplace(size);
    if (is_new) {
        const auto real = [size](std::span<const Word> words) {
            return to_word(crypto::keccak256(bytes_of(words, size)));
        };
        entry->second =
            symbols_->function({"keccak" + std::to_string(size), hash_margin, -hash_margin, real},
                               Symbols::Nature::real);
        sizes_.emplace(entry->second, size);
    }
    return entry->second;
}

Term Hashes::keccak(std::span<const Term> words, size_t size) {
    const Term hash = symbols_->call(function_for(size), words);
    if (hash.is_constant()) {
        known_.try_emplace(store_->value(hash), size, std::vector(words.begin(), words.end()));
    }
    return hash;
}

bool Hashes::is_hash(Term term) const {
    return store_->op(term) == Op::Apply && sizes_.contains(store_->function(term));
}

bool Hashes::makes_address(Term term) const {
    if (!is_hash(term)) return false;
    const size_t size = sizes_.at(store_->function(term));
    return (size >= 23 && size <= 31) || size == 85;
}

bool Hashes::is_unexplained(const Word& value) const {
    return !is_near_zero(value) && !known_near(value);
}

bool Hashes::find_preimage(Term hash, const Word& value) {
    if (!is_unexplained(value)) return false;
    if (learn_from_literals(value)) return true;
    return !nests_more_than(largest_searched_nest, hash, *store_, *this, known_) &&
           search(hash, value, many_guesses) == Search::found;
}

std::optional<Hashes::Input> Hashes::input_of(Term hash) const {
    if (hash.is_constant()) {
        const auto entry = known_.find(store_->value(hash));
        return entry == known_.end() ? std::nullopt : std::optional(entry->second);
    }
    const auto words = store_->operands(hash);
    return Input{sizes_.at(store_->function(hash)), {words.begin(), words.end()}};
}

std::optional<Term> Hashes::truncated_hash(Term address) const {
    if (store_->op(address) != Op::Slice) return std::nullopt;
    const auto operands = store_->operands(address);
    const bool is_address = operands[1] == zero && operands[2] == term::small(address_bits);
    return is_address && is_hash(operands[0]) ? std::optional(operands[0]) : std::nullopt;
}

Term Hashes::same_input(Reasoner& path, Term a, Term b, Role role) {
    if (a == b) return one;
    const Input first = *input_of(a);
    const Input second = *input_of(b);
    if (first.size != second.size) return zero;
    if (nests_more_than(largest_nest, a, *store_, *this, known_)) return store_->eq(a, b);
    Term all = one;
    // The last word of a mapping's input is its slot, which most often tells two apart.
    for (size_t i = first.words.size(); i-- > 0 && all != zero;) {
        const Role inner = first.size == mapping_input_size && i == 1 ? role : Role::value;
        all = store_->both(all, path.recall(compare(path, first.words[i], second.words[i], inner)));
    }
    return all;
}

Term Hashes::equal(Reasoner& path, Term a, Term b) {
    const Term plain = store_->eq(a, b);
    if (store_->op(plain) != Op::Eq) return plain;
    // The compiler often asks whether a difference is zero, which the rewriter has undone.
    a = store_->operand(plain, 0);
    b = store_->operand(plain, 1);
    if (is_hash(a) && (b.is_constant() || is_hash(b))) return compare(path, a, b, Role::value);
    if (const auto first = truncated_hash(a)) {
        if (const auto second = truncated_hash(b)) return same_input(path, *first, *second);
        if (b.is_constant()) {
            const Word address = store_->value(b);
            for (const auto& [hash, input] : known_) {
                if ((hash & term::low_mask(address_bits)) != address) continue;
                return same_input(path, *first, store_->constant(hash));
            }
        }
    }
    return plain;
}

Term Hashes::same_slot(Reasoner& path, Term a, Term b) { return compare(path, a, b, Role::slot); }

Term Hashes::same_account(Reasoner& path, Term a, Term b) {
    if (a.is_constant()) std::swap(a, b);
    if (a.is_constant()) return a == b ? one : zero;
    const Term same = equal(path, a, b);
    const auto hash = truncated_hash(a);
    const bool is_created = hash && makes_address(*hash);
    if (!is_created || !b.is_constant() || same.is_constant() || same != store_->eq(a, b))
        return same;
    assumptions_.insert("an address made from a symbolic salt or creator is no fixed address");
    return zero;
}

Term Hashes::compare(Reasoner& path, Term a, Term b, Role role) {
    if (a == b) return one;
    if (a.is_constant()) std::swap(a, b);
    if (a.is_constant()) return zero;
    auto first = locate(a);
    if (!first) return truncated_hash(a) ? equal(path, a, b) : store_->eq(a, b);
    if (b.is_constant() && is_near_zero(store_->value(b))) {
        const bool is_apart = is_hash(first->anchor) && stays_near(path, *first);
        return is_apart ? zero : store_->eq(a, b);
    }
    auto second = locate(b);
    if (!second) return store_->eq(a, b);
    if (first->anchor == second->anchor) return store_->eq(first->offset, second->offset);
    if (first->anchor.is_constant()) std::swap(first, second);
    if (first->anchor.is_constant() || !stays_near(path, *first) || !stays_near(path, *second)) {
        return store_->eq(a, b);
    }
    if (!input_of(second->anchor)) {
        return compare_with_constant(path, a, b, first->anchor, store_->value(second->anchor),
                                     role);
    }
    const Term same_offset = store_->eq(first->offset, second->offset);
    if (same_offset == zero) return zero;
    return store_->both(same_offset, same_input(path, first->anchor, second->anchor, role));
}

/// The constant may be a hash that the compiler folded, so it is not simply taken to differ.
Term Hashes::compare_with_constant(Reasoner& path, Term a, Term b, Term hash, const Word& value,
                                   Role role) {
    if (learn_from_literals(value)) return compare(path, a, b, role);
    const std::set<Word>& numbers = literals_().numbers;
    const auto written = numbers.lower_bound(value - hash_reach);
    const bool is_written = written != numbers.end() && is_within_reach(*written - value);
    uint64_t guesses = 0;
    if (role == Role::slot) guesses = is_written ? few_guesses : many_guesses;
    if (nests_more_than(largest_searched_nest, hash, *store_, *this, known_))
        return store_->eq(a, b);
    const Search result = search(hash, value, guesses);
    if (result == Search::found) return compare(path, a, b, role);
    if (result == Search::impossible) return zero;
    if (role == Role::value || !is_written) return store_->eq(a, b);
    assumptions_.insert("storage slot " + to_hex(*written) +
                        " is not an entry of a mapping or an array");
    return zero;
}

std::optional<Hashes::Location> Hashes::locate(Term slot) {
    std::optional<Term> anchor;
    std::vector<Term> pending{slot};
    // A sum may share its parts, so only its first few are looked at.
    for (unsigned budget = 16; !pending.empty() && budget > 0; --budget) {
        const Term part = pending.back();
        pending.pop_back();
        if (is_hash(part)) return Location{part, store_->sub(slot, part)};
        if (store_->op(part) == Op::Add) pending.append_range(store_->operands(part));
        if (part.is_constant() && !is_near_zero(store_->value(part))) anchor = part;
    }
    if (!anchor) return std::nullopt;
    if (const auto hash = known_near(store_->value(*anchor))) anchor = store_->constant(*hash);
    return Location{*anchor, store_->sub(slot, *anchor)};
}

std::optional<Hashes::Derivation> Hashes::derive(Term slot) {
    auto location = locate(slot);
    if (location && !input_of(location->anchor) &&
        learn_from_literals(store_->value(location->anchor))) {
        location = locate(slot);
    }
    const auto input = location ? input_of(location->anchor) : std::nullopt;
    if (!input || nests_more_than(largest_nest, location->anchor, *store_, *this, known_))
        return std::nullopt;
    return Derivation{*input, location->offset};
}

bool Hashes::stays_near(Reasoner& path, const Location& location) {
    const term::Facts facts = store_->facts(location.offset);
    if (facts.max < hash_reach || (facts.min.is_negative() && -facts.min < hash_reach)) return true;
    if (adds_own_key(location)) {
        assumptions_.insert(
            "a hash plus twice its own key, as in Solady's ERC-721, comes no "
            "closer to other slots than a hash does");
        return true;
    }
    const Term shifted = store_->add(location.offset, store_->constant(hash_reach));
    return path.implies(store_->lt(shifted, store_->constant(hash_reach << 1)));
}

/// Whether the offset is twice a word, all but whose lowest bits are hashed.
bool Hashes::adds_own_key(const Location& location) {
    constexpr unsigned unhashed = 32;
    const auto input = input_of(location.anchor);
    if (!input || input->size != word_size) return false;
    const Term hashed = store_->slice(input->words[0], unhashed, 256 - unhashed);
    if (store_->op(hashed) != Op::Slice) return false;
    const Term key = store_->operand(hashed, 0);
    if (hashed != store_->slice(key, unhashed, 256 - unhashed)) return false;
    const Term rest = store_->sub(location.offset, store_->add(key, key));
    return store_->facts(rest).max < (hash_reach >> 1);
}

}  // namespace assay::symbolic
