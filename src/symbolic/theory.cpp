#include "symbolic/theory.hpp"

#include <algorithm>

#include "symbolic/scalars.hpp"

namespace assay::symbolic {

Theory::Theory(FindLiterals literals)
    : symbols(store),
      hashes(store, symbols, std::move(literals)),
      signatures(store, symbols),
      solver(store) {
    start();
}

Theory::Theory(const Theory& other)
    : store(other.store),
      symbols(other.symbols, store),
      hashes(other.hashes, store, symbols),
      signatures(store, symbols),
      solver(store),
      chain(other.chain),
      chain_codes(other.chain_codes),
      frames_(other.frames_) {
    signatures.keys = other.signatures.keys;
    start();
}

void Theory::start() {
    const auto usual = [](std::span<const Word> arguments) { return ample_gas - arguments[1]; };
    gas_ = symbols.function({"gas", 0, UINT64_MAX, usual}, Symbols::Nature::arbitrary);
    solver.add_refiner([this](const term::Model& model, std::span<const Term> applications,
                              std::vector<Term>& lemmas) {
        symbols.refine(model, applications, lemmas);
        hashes.refine(model, applications, lemmas);
        order_gas_readings(model, applications, lemmas);
    });
}

Term Theory::gas_reading(uint32_t frame, uint32_t index) {
    return store.apply(gas_, std::array{store.constant(frame), store.constant(index)});
}

bool Theory::is_gas_reading(Term term) const {
    return store.op(term) == term::Op::Apply && store.function(term) == gas_;
}

void Theory::order_gas_readings(const term::Model& model, std::span<const Term> applications,
                                std::vector<Term>& lemmas) {
    std::vector<std::pair<std::vector<Word>, Term>> readings;
    for (const Term application : applications) {
        if (!is_gas_reading(application)) continue;
        readings.emplace_back(symbols.arguments_in(model, application), application);
    }
    std::ranges::sort(readings);
    for (size_t i = 1; i < readings.size(); ++i) {
        if (readings[i].first[0] != readings[i - 1].first[0]) continue;
        lemmas.push_back(store.lt(readings[i].second, readings[i - 1].second));
    }
}

}  // namespace assay::symbolic
