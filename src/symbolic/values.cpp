#include "symbolic/values.hpp"

#include "symbolic/stop.hpp"

namespace assay::symbolic {

Data Values::select(const Bool& condition, const Data& a, const Data& b) {
    return decide(condition.term()) ? a : b;
}

Term Values::word_of_nat(const Nat& number) {
    if (!number.is_ample()) return number.term(store);
    lose_undo();
    Frame& frame = state.machine.frame;
    return theory.gas_reading(frame.serial, frame.gas_readings++);
}

Nat Values::to_nat(Term value) {
    if (value.is_constant()) return {store, value};
    if (!is_metered()) {
        // Code that keeps a little back for itself still passes on ample gas.
        const Place place = Place::of(store, value);
        const bool is_reading = theory.is_gas_reading(place.base) && place.distance <= 0 &&
                                place.distance > -int64_t{1 << 20};
        return is_reading ? Nat::gas_reading(store, value) : Nat{store, value};
    }
    // Prices are exact only while their terms are seen to fit in a word.
    constexpr unsigned narrow = 72;
    const assay::Word limit = assay::Word{1} << narrow;
    if (store.facts(value).max >= limit && implies(store.lt(value, store.constant(limit)))) {
        value = store.slice(value, 0, narrow);
    }
    return {store, value};
}

Data Values::bytes_of_word(Term value, const Nat& size) {
    return word_data(value, choose(size.term(store)).low());
}

Term Values::item_at(Words items, const Nat& index) {
    Term item = term::zero;
    for (size_t i = 0; i < items.size(); ++i) item = select(index == Natural{i}, items[i], item);
    return item;
}

Nat Values::item_at(std::span<const Natural> items, const Nat& index) {
    Nat item;
    for (size_t i = 0; i < items.size(); ++i) item = select(index == Natural{i}, items[i], item);
    return item;
}

/// While the index is known to be below `end`, the read passes over the writes that lie beyond.
Term Values::byte_below(const Data& data, Term index, Term end) {
    Path outside = state.path;
    state.path.add(store, store.lt(index, end));
    Term byte = term::zero;
    try {
        byte = words_of(*this, symbolic::slice(*this, data, index, term::one), 1).front();
    } catch (const Stop& stop) {
        // With no such index, any byte will do.
        if (stop.kind != Stop::Kind::infeasible) {
            state.path = std::move(outside);
            throw;
        }
    }
    state.path = std::move(outside);
    return byte;
}

Term Values::keccak_of_any_length(const Data& data) {
    const Term index = theory.hashes.stream_index();
    // A mapping's key is followed by its slot, and the two are simpler read apart.
    const auto [key_size, rest] = Place::of(store, data.size);
    if (rest != word_size || !implies(store.le(key_size, data.size))) {
        return theory.hashes.keccak_of_stream({data.size, byte_below(data, index, data.size)});
    }
    const Term in_slot = store.byte(word_at(data, key_size), store.sub(index, key_size));
    const Term in_key = byte_below(data, index, key_size);
    return theory.hashes.keccak_of_stream(
        {data.size, store.ite(store.lt(index, key_size), in_key, in_slot)});
}

Term Values::keccak(const Data& data) {
    if (settings.hashes_any_length && !only_value(data.size)) return keccak_of_any_length(data);
    const int64_t size = choose_size(data.size, "bytes of a hashed string");
    return theory.hashes.keccak(words_of(*this, data, size), size);
}

Data Values::recover_signer(Term hash, const Bool& parity, Term r, Term s) {
    const Term signer = theory.signatures.recover(hash, {parity.term(), r, s});
    return decide(signer) ? word_data(signer) : Data{};
}

}  // namespace assay::symbolic
