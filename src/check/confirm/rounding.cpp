#include "check/confirm/rounding.hpp"

#include <algorithm>
#include <vector>

namespace assay::check {
namespace {

using term::Term;

constexpr unsigned most_digits = 4;
constexpr unsigned passes = 2;
/// In bits. Past this, a power of two is easier to read than one of ten.
constexpr unsigned widest_amount = 100;

/// Simplest first. The search stops if it comes to the value itself.
std::vector<Word> simpler_than(const Word& value, const Word& greatest) {
    std::vector<Word> values{0, 1, 2, 3, 4, 5, 6, 7, 8, 9};
    Word unit = 1;
    while (value / unit >= 10) {
        unit = unit * 10;
        if (bit_length(unit) <= widest_amount) values.push_back(unit);
    }
    if (bit_length(value) > widest_amount) values.push_back(Word{1} << (bit_length(value) - 1));
    // A negative number is a large one here.
    if (value > greatest / 2) values.push_back(greatest);
    for (unsigned digits = 1; digits <= most_digits && !unit.is_zero(); ++digits) {
        const Word below = value / unit * unit;
        values.push_back(below);
        if (greatest - below >= unit) values.push_back(below + unit);
        unit = unit / 10;
    }
    // A power of two, or its neighbour, is as simple as it needs to be.
    const auto is_edge = [](const Word& edge) { return (edge & (edge - 1)).is_zero(); };
    if (bit_length(value) > widest_amount && (is_edge(value) || is_edge(value + 1))) {
        std::erase_if(values, [](const Word& other) { return bit_length(other) > widest_amount; });
    }
    values.erase(std::ranges::find(values, value), values.end());
    return values;
}

}  // namespace

void round_off(const term::Store& store, std::span<const Term> conditions,
               std::span<const Term> inputs, term::Model& model, const solve::Limits& limits) {
    const auto holds = [&](Term condition) { return model.holds(condition); };
    for (unsigned pass = 0; pass < passes; ++pass) {
        for (const Term input : inputs) {
            const auto set = [&](const Word& value) {
                const bool is_variable = store.op(input) == term::Op::Variable;
                is_variable ? model.set(input, value) : model.set_application(input, value);
            };
            const auto fits = [&](const Word& value) {
                set(value);
                return !limits.reached() && std::ranges::all_of(conditions, holds);
            };
            const Word found = model.evaluate(input);
            const Word greatest = std::max(found, store.facts(input).max);
            if (std::ranges::none_of(simpler_than(found, greatest), fits)) set(found);
        }
    }
}

}  // namespace assay::check
