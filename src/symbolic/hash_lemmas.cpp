// The assumptions about Keccak, for the hashes that reach the solver: a case is stated only once a
// model breaks it.
#include <algorithm>

#include "symbolic/hashes.hpp"

namespace assay::symbolic {
namespace {

constexpr Word spacing = Word{1} << 80;

}  // namespace

Term Hashes::is_one_hash(Term a, Term b) {
    const Input first = *input_of(a);
    const Input second = *input_of(b);
    Term same = first.size == second.size ? store_->eq(a, b) : term::zero;
    for (size_t i = 0; i < first.words.size() && same != term::zero; ++i) {
        same = store_->both(same, store_->eq(first.words[i], second.words[i]));
    }
    return same;
}

void Hashes::separate_addresses(const term::Model& model, std::span<const Term> applications,
                                std::vector<Term>& lemmas) {
    const auto address_of = [&](Term hash) { return store_->slice(hash, 0, address_bits); };
    std::map<Word, Term> seen;
    for (const Term hash : applications) {
        if (!makes_address(hash)) continue;
        const auto [entry, is_new] = seen.try_emplace(model.evaluate(address_of(hash)), hash);
        if (is_new) continue;
        const Term collide = store_->eq(address_of(hash), address_of(entry->second));
        lemmas.push_back(store_->implies(collide, is_one_hash(hash, entry->second)));
    }
}

void Hashes::refine(const term::Model& model, std::span<const Term> applications,
                    std::vector<Term>& lemmas) {
    separate_addresses(model, applications, lemmas);
    equate_streams(model, applications, lemmas);
    std::vector<std::pair<Word, Term>> hashes;
    for (const Term application : applications) {
        if (!is_hash(application) && !streams_.contains(application)) continue;
        const Word value = model.evaluate(application);
        hashes.emplace_back(value, application);
        const auto known = known_.lower_bound(value - spacing);
        if (known != known_.end() && known->first <= value + spacing) {
            hashes.emplace_back(known->first, store_->constant(known->first));
        }
    }
    std::ranges::sort(hashes);
    for (size_t i = 1; i < hashes.size(); ++i) {
        const Term a = hashes[i - 1].second;
        const Term b = hashes[i].second;
        if (a == b || hashes[i].first - hashes[i - 1].first >= spacing) continue;
        const Term gap = store_->constant(spacing);
        const Term apart =
            store_->either(store_->le(store_->add(a, gap), b), store_->le(store_->add(b, gap), a));
        const bool has_stream = streams_.contains(a) || streams_.contains(b);
        lemmas.push_back(
            store_->either(has_stream ? broken_agreement(model, a, b) : is_one_hash(a, b), apart));
    }
}

}  // namespace assay::symbolic
