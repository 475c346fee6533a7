#include "check/induction/ghosts.hpp"

#include <algorithm>

#include "term/walk.hpp"

namespace assay::check {
namespace {

using term::one;
using term::zero;

/// Each entry is compared with each other, and leaving one out only weakens what is known.
constexpr size_t most_entries = 12;

}  // namespace

Ghosts::Ghosts(symbolic::Theory& theory, Abstraction& abstraction)
    : theory_(theory), store_(theory.store), abstraction_(abstraction) {
    for (const Abstraction::Storage& storage : abstraction.storages()) {
        for (const auto& [pattern, bits] : storage.written) {
            if (!is_mapping(theory, pattern)) continue;
            for (const Field& field : fields_of(theory, storage.layout, pattern)) {
                if ((field.mask() & bits).is_zero()) continue;
                sums_.push_back({&storage, pattern, field, store_.variable("sum"),
                                 store_.variable("known", 1)});
            }
        }
    }
}

std::optional<std::vector<Term>> Ghosts::written_entries(const GhostSum& sum, Moment& moment) {
    std::vector<Term> slots;
    for (const symbolic::Entry& write : moment.writes(*sum.storage)) {
        if (theory_.hashes.same_slot(moment.path(), write.key, sum.pattern) == zero) continue;
        if (!is_entry(theory_, sum.pattern, write.key)) return std::nullopt;
        slots.push_back(write.key);
    }
    return slots;
}

Term Ghosts::unless_repeated(Moment& moment, std::span<const Term> slots, Term value) {
    symbolic::Reasoner& path = moment.path();
    for (const Term earlier : slots.first(slots.size() - 1)) {
        const Term is_same = path.recall(theory_.hashes.same_slot(path, slots.back(), earlier));
        value = store_.ite(is_same, zero, value);
    }
    return value;
}

Term Ghosts::take_out(const GhostSum& sum, Moment& after, std::span<const Term> slots,
                      std::vector<Term>& facts) {
    Term rest = sum.total;
    for (size_t i = 0; i < slots.size(); ++i) {
        const Term word = abstraction_.read(*sum.storage, after.path(), slots[i]);
        const Term value = unless_repeated(after, slots.first(i + 1), sum.field.in(store_, word));
        facts.push_back(store_.implies(sum.is_known, store_.le(value, rest)));
        rest = store_.sub(rest, value);
    }
    return rest;
}

void Ghosts::put_in(const GhostSum& sum, Moment& moment, std::span<const Term> slots, Term total,
                    Term is_known) {
    for (size_t i = 0; i < slots.size(); ++i) {
        const Term word = moment.read(*sum.storage, slots[i]);
        const Term value = unless_repeated(moment, slots.first(i + 1), sum.field.in(store_, word));
        is_known = store_.both(is_known, store_.is_zero(store_.add_overflows(total, value)));
        total = store_.add(total, value);
    }
    moment.define(sum.total, total);
    moment.define(sum.is_known, is_known);
}

void Ghosts::define_at_start(Moment& start) {
    for (const GhostSum& sum : sums_) {
        const auto slots = written_entries(sum, start);
        const bool is_known = slots && !sum.storage->at_start->arbitrary;
        put_in(sum, start, slots.value_or(std::vector<Term>{}), zero, is_known ? one : zero);
    }
}

void Ghosts::define_after(Moment& after) {
    for (const GhostSum& sum : sums_) {
        if (const auto slots = written_entries(sum, after)) {
            std::vector<Term> facts;
            put_in(sum, after, *slots, take_out(sum, after, *slots, facts), sum.is_known);
        } else {
            after.define(sum.is_known, zero);
        }
    }
}

std::vector<Term> Ghosts::facts_before(Moment& after, std::span<const Term> terms) {
    std::vector<Term> facts;
    const std::vector<Term> parts = term::subterms(store_, terms);
    for (const GhostSum& sum : sums_) {
        if (!std::ranges::contains(parts, sum.total)) continue;
        std::vector<Term> slots = written_entries(sum, after).value_or(std::vector<Term>{});
        for (const Term part : parts) {
            if (slots.size() >= most_entries) break;
            if (abstraction_.storage_read_by(part) != sum.storage) continue;
            const Term slot = store_.operand(part, 0);
            if (!std::ranges::contains(slots, slot) && is_entry(theory_, sum.pattern, slot)) {
                slots.push_back(slot);
            }
        }
        take_out(sum, after, slots, facts);
    }
    return facts;
}

}  // namespace assay::check
