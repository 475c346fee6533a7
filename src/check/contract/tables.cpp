#include "check/contract/tables.hpp"

#include <algorithm>

#include "term/walk.hpp"

namespace assay::check::contract {
namespace {

using term::one;
using term::zero;

/// Each entry is compared with each other, and leaving one out only weakens what is known.
constexpr size_t most_entries = 12;
/// No two hashes are within 2^80 of each other, so a mapping has fewer entries than this.
constexpr Word most_keys = Word{1} << 176;

}  // namespace

Term Tables::read_before(const Table& table, size_t writes, Term slot) {
    // Newest first, each with the condition under which it is the one.
    symbolic::Entries candidates;
    while (writes > 0 && (candidates.empty() || candidates.back().key != one)) {
        const auto& [key, value] = table.writes[--writes];
        const Term is_it = path_.recall(subject_.theory.hashes.same_slot(path_, slot, key));
        if (is_it != zero) candidates.push_back({is_it, value});
    }
    const bool is_written = !candidates.empty() && candidates.back().key == one;
    Term value = table.beneath && !is_written ? table.beneath->read(path_, slot) : zero;
    for (; !candidates.empty(); candidates.pop_back()) {
        value = store_.ite(candidates.back().key, candidates.back().value, value);
    }
    return value;
}

Term Tables::read(const Table& table, Term slot) {
    return read_before(table, table.writes.size(), slot);
}

bool Tables::may_match(std::span<const Term> patterns, Term slot) {
    return std::ranges::any_of(patterns, [&](Term pattern) {
        return subject_.theory.hashes.same_slot(path_, slot, pattern) != zero;
    });
}

/// The name of an argument has a '#'.
bool Tables::has_any_key(Term term) const {
    return std::ranges::any_of(term::subterms(store_, {&term, 1}), [&](Term part) {
        return store_.op(part) == term::Op::Variable && store_.name(part).starts_with("any") &&
               !store_.name(part).contains('#');
    });
}

std::optional<Term> Tables::match(Term pattern, Term slot) {
    symbolic::Hashes& hashes = subject_.theory.hashes;
    const Term is_same = hashes.same_slot(path_, slot, pattern);
    if (is_same == zero || !has_any_key(pattern)) return path_.recall(is_same);
    const auto general = hashes.derive(pattern);
    if (!general) {
        const term::Facts facts = store_.facts(pattern);
        const Term known = store_.bit_and(slot, store_.constant(facts.must | ~facts.may));
        return store_.eq(known, store_.constant(facts.must));
    }
    const auto special = hashes.derive(slot);
    if (has_any_key(general->offset)) return std::nullopt;
    if (!special) {
        // An item of a fixed array, say, or an entry whose key is a string.
        return path_.implies(store_.is_zero(is_same)) ? std::optional(zero) : std::nullopt;
    }
    // The hashes are not known to differ, so an offset may be large enough to lead from one to
    // another.
    const auto is_near = [&](Term offset) {
        return path_.implies(store_.lt(offset, store_.constant(symbolic::hash_reach)));
    };
    if (!is_near(special->offset) || !is_near(general->offset)) return std::nullopt;
    if (special->input.size != general->input.size) return zero;
    Term all = store_.eq(general->offset, special->offset);
    for (size_t i = 0; i < general->input.words.size(); ++i) {
        const auto part = match(general->input.words[i], special->input.words[i]);
        if (!part) return std::nullopt;
        all = store_.both(all, *part);
    }
    return all;
}

/// Patterns of one shape get one term, whatever their variables are called.
Term Tables::skeleton_of(Term pattern, Leaf& leaf, std::vector<Term>& arguments, unsigned& keys,
                         bool is_whole_key) {
    symbolic::Theory& theory = subject_.theory;
    if (!has_any_key(pattern)) {
        // A constant hash is an argument too, since a symbolic one may equal it.
        if (pattern.is_constant() && store_.value(pattern) < symbolic::hash_margin) return pattern;
        const std::string name = "parameter " + std::to_string(arguments.size());
        arguments.push_back(pattern);
        return leaf.parameters.emplace_back(theory.symbols.variable(name, Word::max()));
    }
    auto derived = theory.hashes.derive(pattern);
    if (!derived) {
        const Term key = theory.symbols.variable("any " + std::to_string(keys++), Word::max());
        if (is_whole_key) return key;
        const term::Facts facts = store_.facts(pattern);
        const Term open = store_.bit_and(key, store_.constant(facts.may & ~facts.must));
        return store_.bit_or(open, store_.constant(facts.must));
    }
    auto& [size, words] = derived->input;
    for (Term& word : words) {
        const bool is_key = size == symbolic::mapping_input_size && &word == words.data();
        word = skeleton_of(word, leaf, arguments, keys, is_key);
    }
    return store_.add(theory.hashes.keccak(words, size), derived->offset);
}

Family Tables::family_of(const Leaf& leaf, std::span<const Term> arguments) {
    term::Substitution values;
    for (size_t i = 0; i < leaf.parameters.size(); ++i) values[leaf.parameters[i]] = arguments[i];
    return {term::substitute(store_, leaf.family.pattern, values), leaf.family.field};
}

Limbs Tables::arbitrary_sum(Leaf leaf, Term pattern) {
    std::vector<Term> arguments;
    unsigned keys = 0;
    leaf.parameters.clear();
    leaf.family.pattern = skeleton_of(pattern, leaf, arguments, keys, false);
    if (arguments.empty()) arguments.push_back(zero);
    Limbs limbs;
    for (leaf.limb = 0; leaf.limb < 2; ++leaf.limb) {
        const term::Function function = leaf.limb == 0
                                            ? subject_.function_for(leaf, "sum", Word::max())
                                            : subject_.function_for(leaf, "carries", most_keys);
        limbs.push_back(store_.apply(function, arguments));
    }
    return limbs;
}

Wide Tables::sum_beneath(const Contents* contents, const Family& family) {
    if (contents == nullptr) return {};
    if (contents->sum) return {contents->sum(family), {}};
    if (contents->kept && !may_match(contents->patterns, family.pattern)) {
        return sum(*contents->kept, family);
    }
    Leaf leaf = *subject_.leaf_of(store_.apply(contents->values, {&zero, 1}));
    leaf.kind = Leaf::Kind::sum;
    leaf.family = family;
    return {arbitrary_sum(std::move(leaf), family.pattern), {}};
}

Wide Tables::sum(const Table& table, const Family& family) {
    Leaf shape{.family = family};
    std::vector<Term> arguments;
    unsigned keys = 0;
    shape.family.pattern = skeleton_of(family.pattern, shape, arguments, keys, false);
    const Family whole = family_of(shape, arguments);

    Wide change;
    for (size_t i = 0; i < table.writes.size(); ++i) {
        const auto& [slot, word] = table.writes[i];
        const auto is_entry = match(whole.pattern, slot);
        if (!is_entry) return {{store_.variable("lost sum"), store_.variable("lost carries")}, {}};
        if (*is_entry == zero) continue;
        const Term old = whole.field.in(store_, read_before(table, i, slot));
        const Wide step = integers_.subtract(whole.field.in(store_, word), old);
        change = integers_.add(change, integers_.select(*is_entry, step, {}));
    }
    if (change.plus == change.minus) change = {};
    return integers_.add(sum_beneath(table.beneath.get(), whole), change);
}

Term Tables::bound_by(Term sum, std::span<const Term> reads) {
    const Leaf leaf = *subject_.leaf_of(sum);
    const Family family = family_of(leaf, std::vector(std::from_range, store_.operands(sum)));
    // Each slot, and the condition under which it is an entry.
    symbolic::Entries entries;
    Wide total;
    for (const Term read : reads) {
        const Leaf* of_read = subject_.leaf_of(read);
        if (of_read == nullptr || of_read->kind != Leaf::Kind::storage) continue;
        if (of_read->since != leaf.since || of_read->is_of_deployment != leaf.is_of_deployment) {
            continue;
        }
        const Term slot = store_.operand(read, 0);
        const Term is_entry = match(family.pattern, slot).value_or(zero);
        if (is_entry == zero || entries.size() == most_entries) continue;
        Term counts = is_entry;
        for (const auto& [other, is_other] : entries) {
            const Term is_same = path_.recall(subject_.theory.hashes.same_slot(path_, slot, other));
            counts = store_.both(counts, store_.is_zero(store_.both(is_other, is_same)));
        }
        entries.push_back({slot, is_entry});
        total = integers_.add(total, store_.ite(counts, family.field.in(store_, read), zero));
    }
    return integers_.at_most(total, {arbitrary_sum(leaf, family.pattern), {}});
}

/// Both kinds of answer are the slot's true value, so it does no harm that one slot may get each
/// under two different terms.
std::shared_ptr<const Contents> partly(Subject& subject, Contents fresh, Table kept,
                                       std::vector<Term> patterns) {
    fresh.read = [&subject, any = fresh.read, kept, patterns](symbolic::Reasoner& path, Term slot) {
        Arithmetic integers(path);
        Tables tables(subject, path, integers);
        return tables.may_match(patterns, slot) ? any(path, slot) : tables.read(kept, slot);
    };
    fresh.kept = std::move(kept);
    fresh.patterns = std::move(patterns);
    return std::make_shared<const Contents>(std::move(fresh));
}

}  // namespace assay::check::contract
