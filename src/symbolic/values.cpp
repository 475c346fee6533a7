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

Term Values::keccak(const Data& data) {
    const int64_t size = choose_size(data.size, "bytes of a hashed string");
    return theory.hashes.keccak(words_of(*this, data, size), size);
}

Data Values::recover_signer(Term hash, const Bool& parity, Term r, Term s) {
    const Term signer = theory.signatures.recover(hash, {parity.term(), r, s});
    return decide(signer) ? word_data(signer) : Data{};
}

}  // namespace assay::symbolic
