// Finding the input of a constant that may be a hash.
#include <algorithm>

#include "symbolic/data.hpp"
#include "symbolic/hashes.hpp"

namespace assay::symbolic {
namespace {

/// An input with no more values than this is tried in full.
constexpr uint64_t most_to_exhaust = 1U << 16U;

using Candidates = std::vector<std::vector<Word>>;

std::optional<Candidates> every_value(const term::Store& store, std::span<const Term> leaves) {
    uint64_t combinations = 1;
    for (const Term leaf : leaves) {
        const term::Facts facts = store.facts(leaf);
        if (facts.max - facts.min >= most_to_exhaust) return std::nullopt;
        combinations *= (facts.max - facts.min).low() + 1;
        if (combinations > most_to_exhaust) return std::nullopt;
    }
    Candidates candidates;
    for (const Term leaf : leaves) {
        const term::Facts facts = store.facts(leaf);
        auto& values = candidates.emplace_back(1, facts.min);
        while (values.back() != facts.max) values.push_back(values.back() + 1);
    }
    return candidates;
}

Candidates likely_values(const term::Store& store, std::span<const Term> leaves,
                         std::span<const Word> keys) {
    Candidates candidates;
    for (const Term leaf : leaves) {
        const term::Facts facts = store.facts(leaf);
        std::ranges::copy_if(keys, std::back_inserter(candidates.emplace_back()),
                             [&](const Word& key) { return facts.admits(key); });
    }
    return candidates;
}

}  // namespace

std::optional<Word> Hashes::known_near(const Word& value) const {
    const auto entry = known_.lower_bound(value - hash_reach + 1);
    if (entry == known_.end() || !is_within_reach(entry->first - value)) return std::nullopt;
    return entry->first;
}

bool Hashes::learn_from_literals(const Word& value) {
    const auto& preimages = literals_().preimages;
    const auto entry = preimages.lower_bound(value - hash_reach + 1);
    if (entry == preimages.end() || !is_within_reach(entry->first - value)) return false;
    const assay::Bytes& input = entry->second;
    Reasoner anywhere(*store_);
    keccak(words_of(anywhere, constant_data(*store_, input), std::ssize(input)), input.size());
    return true;
}

/// The leaves are what varies in a nest of hashes and constant offsets.
void Hashes::collect_leaves(Term term, std::vector<Term>& leaves) const {
    if (term.is_constant() || std::ranges::contains(leaves, term)) return;
    const bool is_offset_hash = store_->op(term) == term::Op::Add &&
                                is_hash(store_->operand(term, 0)) &&
                                store_->operand(term, 1).is_constant();
    if (!is_hash(term) && !is_offset_hash) return leaves.push_back(term);
    for (const Term operand : store_->operands(term)) collect_leaves(operand, leaves);
}

Word Hashes::evaluate(Term term, std::span<const Term> leaves, std::span<const Word> values,
                      bool remember) {
    if (term.is_constant()) return store_->value(term);
    if (const auto leaf = std::ranges::find(leaves, term); leaf != leaves.end()) {
        return values[leaf - leaves.begin()];
    }
    std::vector<Word> operands(store_->operands(term).size());
    for (size_t i = 0; i < operands.size(); ++i) {
        operands[i] = evaluate(store_->operand(term, i), leaves, values, remember);
    }
    if (!is_hash(term)) return operands[0] + operands[1];
    const term::Function function = store_->function(term);
    if (!remember) return store_->info(function).usual(operands);
    std::vector<Term> words;
    words.reserve(operands.size());
    for (const Word& operand : operands) words.push_back(store_->constant(operand));
    return store_->value(keccak(words, sizes_.at(function)));
}

Hashes::Search Hashes::search(Term hash, const Word& value, uint64_t guesses) {
    const auto [entry, is_new] = searches_.try_emplace({hash, value, guesses}, Search::not_found);
    if (!is_new) return entry->second;
    std::vector<Term> leaves;
    collect_leaves(hash, leaves);
    const auto all = every_value(*store_, leaves);
    if (!all && guesses == 0) return Search::not_found;
    const Candidates candidates = all ? *all : likely_values(*store_, leaves, literals_().keys);
    if (std::ranges::any_of(candidates, &std::vector<Word>::empty)) return Search::not_found;

    std::vector<Word> values(leaves.size());
    for (uint64_t attempt = 0; all || attempt < guesses; ++attempt) {
        uint64_t digits = attempt;
        for (size_t i = 0; i < leaves.size(); ++i) {
            values[i] = candidates[i][digits % candidates[i].size()];
            digits /= candidates[i].size();
        }
        if (digits != 0) break;
        // Wider than the reach of one offset, since there is one on either side.
        const Word distance = evaluate(hash, leaves, values, false) - value;
        if (distance >= (hash_reach << 1) && -distance >= (hash_reach << 1)) continue;
        if (!is_within_reach(distance)) return Search::not_found;
        evaluate(hash, leaves, values, true);
        return entry->second = Search::found;
    }
    return entry->second = all ? Search::impossible : Search::not_found;
}

}  // namespace assay::symbolic
