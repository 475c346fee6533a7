#include "check/equiv/differences.hpp"

#include "check/equiv/bytes.hpp"

namespace assay::check::equiv {
namespace {

using symbolic::Account;
using symbolic::Domain;
using symbolic::Entries;
using symbolic::Exit;
using term::one;
using term::zero;

void compare(Stepper& stepper, Pair& pair, Term a, Term b, Differences& found) {
    if (a == b) return;
    const Term differs =
        stepper.on(pair, 0, [&](Domain& domain) { return domain.ne(a, b).term(); });
    if (differs != zero && !std::ranges::contains(found, differs)) found.push_back(differs);
}

/// Where both have the same values beneath their writes, only written keys can differ.
Differences differences_in_writes(Stepper& stepper, Pair& pair, bool is_transient,
                                  std::span<const Term> excepted) {
    const auto writes = is_transient ? &Account::transient : &Account::storage;
    const auto beneath = is_transient ? &Account::arbitrary_transient : &Account::arbitrary;
    const auto& ours = account_of(pair.sides[0].machine).*beneath;
    const auto& theirs = account_of(pair.sides[1].machine).*beneath;
    if (ours && theirs ? ours->values != theirs->values : ours != theirs) return {one};
    const Entries first = account_of(pair.sides[0].machine).*writes;
    const Entries second = account_of(pair.sides[1].machine).*writes;
    Differences found;
    if (first == second) return found;
    std::set<Term> keys;
    for (const Entries* entries : {&first, &second}) {
        for (const symbolic::Entry& entry : *entries) keys.insert(entry.key);
    }
    term::Store& store = stepper.store;
    for (const Term key : keys) {
        const auto at_key = [&](Domain& domain) {
            return read_slot(domain, stepper.inputs.self, is_transient, key);
        };
        Term differs = store.ne(stepper.on(pair, 0, at_key), stepper.on(pair, 1, at_key));
        for (const Term other : excepted) differs = store.both(differs, store.ne(key, other));
        if (differs != zero) found.push_back(differs);
    }
    return found;
}

Differences differences_in_state(Stepper& stepper, Pair& pair) {
    Differences found = differences_in_storage(stepper, pair);
    found.append_range(differences_in_transient(stepper, pair));
    return found;
}

/// The bytes that a constructor has returned at some place in its code.
Term deployed_at(Stepper& stepper, Pair& pair, size_t side, size_t offset, size_t length) {
    const Term word = stepper.on(pair, side, [&](Domain& domain) {
        return domain.word_at(domain.get_output(), domain.word(offset));
    });
    return stepper.store.shr(word, stepper.store.constant(8 * (symbolic::word_size - length)));
}

/// A constructor may return any bytes, and not the runtime code that the compiler made for it.
Term deploys_other_code(Stepper& stepper, Pair& pair, size_t side) {
    term::Store& store = stepper.store;
    const Match& match = stepper.inputs.match;
    if (!match.has_sources(side)) return zero;
    const Bytes& runtime = match.sides[side]->runtime.bytes;
    symbolic::Reasoner anywhere(store);
    symbolic::Buffer buffer;
    buffer.copy(anywhere, zero, symbolic::constant_data(store, runtime));
    for (const Blank& blank : match.deployed_blanks[side]) {
        const Term value = deployed_at(stepper, pair, side, blank.offset, blank.length);
        buffer.write(store, store.constant(blank.offset), value, blank.length);
    }
    const Data expected = buffer.read(anywhere, zero, store.constant(runtime.size()));
    const Data deployed = pair.sides[side].machine.frame.output;
    return std::ranges::fold_left(differences_in_data(stepper, pair, deployed, expected), zero,
                                  [&](Term any, Term next) { return store.either(any, next); });
}

/// Each side's own runtime code is not observed, but what it is given is.
Differences differences_in_deployments(Stepper& stepper, Pair& pair) {
    Differences found;
    std::map<std::string, Term> values;
    Term is_other = zero;
    for (const size_t side : both_sides) {
        for (const Blank& blank : stepper.inputs.match.deployed_blanks[side]) {
            const Term value = deployed_at(stepper, pair, side, blank.offset, blank.length);
            compare(stepper, pair, values.try_emplace(blank.name, value).first->second, value,
                    found);
        }
        is_other = stepper.store.either(is_other, deploys_other_code(stepper, pair, side));
    }
    if (is_other == zero) return found;
    const Data first = pair.sides[0].machine.frame.output;
    const Data second = pair.sides[1].machine.frame.output;
    for (const Term difference : differences_in_data(stepper, pair, first, second)) {
        found.push_back(stepper.store.both(is_other, difference));
    }
    return found;
}

/// In a static call, a side that writes fails with no data.
bool may_differ_if_static(const Pair& pair) {
    const auto fails = [](const Runner& runner) {
        return runner.has_written ||
               (runner.has_failed() && runner.machine.frame.output.size == zero);
    };
    return pair.sides[0].has_written != pair.sides[1].has_written &&
           !std::ranges::all_of(pair.sides, fails);
}

/// Proofs assume that memory stays below 2^32 bytes. So where one side runs out of gas for it, that
/// is a difference only if the other has little, and has not panicked for lack of it.
Term needs_little_memory(Stepper& stepper, Pair& pair, size_t side) {
    term::Store& store = stepper.store;
    return stepper.on(pair, side, [&](Domain& domain) {
        if (has_panicked_for_memory(domain)) return zero;
        Term is_small = one;
        for (const auto& [offset, size] : domain.state.machine.frame.extent.ranges) {
            const Term fits = store.le(store.add(offset, size), store.constant(UINT32_MAX));
            is_small = store.both(is_small, store.implies(size, fits));
        }
        return is_small;
    });
}

}  // namespace

Differences differences_in_data(Stepper& stepper, Pair& pair, const Data& a, const Data& b) {
    return stepper.on(pair, 0,
                      [&](Domain& domain) { return differences(stepper.inputs, domain, a, b); });
}

Differences differences_in_logs(Stepper& stepper, Pair& pair) {
    const std::vector<Logged>& first = record_of(pair.sides[0].machine).logs;
    const std::vector<Logged>& second = record_of(pair.sides[1].machine).logs;
    const auto shape = [](const Logged& log) { return std::pair(log.calls, log.topics.size()); };
    if (!std::ranges::equal(first, second, {}, shape, shape)) return {one};
    Differences found;
    for (size_t i = 0; i < first.size(); ++i) {
        for (size_t topic = 0; topic < first[i].topics.size(); ++topic) {
            compare(stepper, pair, first[i].topics[topic], second[i].topics[topic], found);
        }
        found.append_range(differences_in_data(stepper, pair, first[i].data, second[i].data));
    }
    return found;
}

Differences differences_in_storage(Stepper& stepper, Pair& pair, std::span<const Term> excepted) {
    return differences_in_writes(stepper, pair, false, excepted);
}

Differences differences_in_transient(Stepper& stepper, Pair& pair) {
    return differences_in_writes(stepper, pair, true, {});
}

Differences differences_in_calls(Stepper& stepper, Pair& pair) {
    const symbolic::Message a = pair.sides[0].machine.frame.message;
    const symbolic::Message b = pair.sides[1].machine.frame.message;
    const symbolic::Nat first_gas = pair.sides[0].machine.frame.gas;
    const symbolic::Nat second_gas = pair.sides[1].machine.frame.gas;
    if (a.kind != b.kind || first_gas.is_ample() != second_gas.is_ample()) return {one};
    Differences found;
    if (!first_gas.is_ample()) {
        compare(stepper, pair, first_gas.term(stepper.store), second_gas.term(stepper.store),
                found);
    }
    compare(stepper, pair, a.code_address, b.code_address, found);
    compare(stepper, pair, a.value, b.value, found);
    compare(stepper, pair, a.salt, b.salt, found);
    found.append_range(differences_in_data(stepper, pair, a.data, b.data));
    found.append_range(differences_in_data(stepper, pair, a.init_code, b.init_code));
    found.append_range(differences_in_state(stepper, pair));
    return found;
}

Differences differences_in_outcomes(Stepper& stepper, Pair& pair) {
    stepper.inputs.reentry.may_differ_if_static |= may_differ_if_static(pair);
    const auto& [a, b] = pair.sides;
    const Data first = a.machine.frame.output;
    const Data second = b.machine.frame.output;
    if (a.has_failed() || b.has_failed()) {
        Differences found = a.has_failed() && b.has_failed()
                                ? differences_in_data(stepper, pair, first, second)
                                : Differences{one};
        for (const size_t side : both_sides) {
            if (pair.sides[1 - side].machine.exit != Exit::out_of_gas) continue;
            const Term counts = found.empty() ? zero : needs_little_memory(stepper, pair, side);
            for (Term& difference : found) difference = stepper.store.both(difference, counts);
        }
        return found;
    }
    const std::optional<Term> first_heir = record_of(a.machine).heir;
    const std::optional<Term> second_heir = record_of(b.machine).heir;
    if (pair.has_parted || first_heir.has_value() != second_heir.has_value()) return {one};
    Differences found = differences_in_logs(stepper, pair);
    if (first_heir) compare(stepper, pair, *first_heir, *second_heir, found);
    found.append_range(stepper.inputs.match.options.create
                           ? differences_in_deployments(stepper, pair)
                           : differences_in_data(stepper, pair, first, second));
    found.append_range(differences_in_state(stepper, pair));
    return found;
}

bool is_ruled_out(Inputs& inputs, const Path& path, Term condition, const solve::Limits& limits) {
    if (path.recall(inputs.store, condition) == zero) return true;
    std::vector<Term> query = path.conditions;
    query.push_back(condition);
    return inputs.solve(query, path.witness, limits).status == solve::Status::Unsat;
}

bool are_ruled_out(Inputs& inputs, const Path& path, const Differences& differences,
                   const solve::Limits& limits) {
    return std::ranges::all_of(
        differences, [&](Term condition) { return is_ruled_out(inputs, path, condition, limits); });
}

}  // namespace assay::check::equiv
