#include "tools/drt/numbers.hpp"

#include <gmpxx.h>

#include <algorithm>

namespace assay::drt {
namespace {

/// Numbers beyond this many digits, on either side of the point, are never generated.
constexpr int64_t most_digits = 400;

mpq_class power_of_ten(int64_t exponent) {
    mpz_class power;
    mpz_ui_pow_ui(power.get_mpz_t(), 10, std::min(std::abs(exponent), most_digits));
    return exponent >= 0 ? mpq_class{power} : mpq_class{1, power};
}

mpq_class value_of(const Json& number) {
    const Decimal decimal(number.text);
    const mpq_class size = mpz_class{"0" + decimal.digits, 10} * power_of_ten(decimal.exponent);
    return decimal.is_negative ? mpq_class{-size} : size;
}

int64_t decimals_of(const Json* number) {
    return number ? std::clamp<int64_t>(-Decimal(number->text).exponent, 0, most_digits) : 0;
}

mpz_class floor_of(const mpq_class& number) {
    mpz_class floor;
    mpz_fdiv_q(floor.get_mpz_t(), number.get_num_mpz_t(), number.get_den_mpz_t());
    return floor;
}

mpz_class ceiling_of(const mpq_class& number) { return -floor_of(-number); }

Word magnitude_of(const mpz_class& number) { return parse_word(mpz_class{abs(number)}.get_str()); }

/// Both ends are in it.
struct Range {
    std::optional<mpz_class> low;
    std::optional<mpz_class> high;

    void raise(const mpz_class& bound) { low = low ? std::max(*low, bound) : bound; }
    void lower(const mpz_class& bound) { high = high ? std::min(*high, bound) : bound; }
};

/// Schemas that are made from types name them: "int32", "uint64".
void apply_format(std::string_view format, const mpq_class& step, Range& range) {
    for (const unsigned bits : {8U, 16U, 32U, 64U, 128U, 256U}) {
        const bool is_signed = format == "int" + std::to_string(bits);
        if (!is_signed && format != "uint" + std::to_string(bits)) continue;
        const mpz_class end = mpz_class{1} << (is_signed ? bits - 1 : bits);
        range.raise(is_signed ? ceiling_of(-end / step) : 0);
        range.lower(floor_of((end - 1) / step));
    }
}

/// Counted in steps.
Range range_of(const Json& schema, const mpq_class& step) {
    Range range;
    const auto steps = [&](const Json* bound) { return mpq_class{value_of(*bound) / step}; };
    if (const Json* bound = schema.find("minimum")) range.raise(ceiling_of(steps(bound)));
    if (const Json* bound = schema.find("maximum")) range.lower(floor_of(steps(bound)));
    if (const Json* bound = schema.find("exclusiveMinimum"))
        range.raise(floor_of(steps(bound)) + 1);
    if (const Json* bound = schema.find("exclusiveMaximum")) {
        range.lower(ceiling_of(steps(bound)) - 1);
    }
    if (const Json* format = schema.find("format")) apply_format(format->text, step, range);
    // An open side ends where a signed 64-bit integer does, unless the other bound is past that.
    const mpz_class reach = floor_of(((mpz_class{1} << 63U) - 1) / step);
    if (!range.high) range.high = range.low && *range.low >= reach ? *range.low + reach : reach;
    if (!range.low) range.low = *range.high <= -reach ? mpz_class{*range.high - reach} : -reach - 1;
    return range;
}

}  // namespace

std::optional<Numbers> Numbers::whole(const Json& schema) { return of(schema, true); }
std::optional<Numbers> Numbers::fractional(const Json& schema) { return of(schema, false); }

std::optional<Numbers> Numbers::of(const Json& schema, bool is_whole) {
    const Json* multiple = schema.find("multipleOf");
    int64_t decimals = is_whole ? 0 : decimals_of(multiple);
    if (!is_whole && !multiple) {
        decimals = 6;
        for (const char* key : {"minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum"}) {
            decimals = std::max(decimals, decimals_of(schema.find(key)) + 1);
        }
    }
    mpq_class step = multiple ? value_of(*multiple) : power_of_ten(-decimals);
    if (is_whole) step = mpz_class{step.get_num()};
    const mpz_class scaled_step = floor_of(step * power_of_ten(decimals));
    const mpz_class limit = ((mpz_class{1} << 256U) - 1) / scaled_step;
    Range range = range_of(schema, step);
    range.raise(-limit);
    range.lower(limit);
    const mpz_class& low = *range.low;
    const mpz_class& high = *range.high;
    if (low > high || limit == 0) return std::nullopt;

    Numbers numbers;
    numbers.step_ = magnitude_of(scaled_step);
    numbers.decimals_ = decimals;
    if (high >= 0) {
        numbers.sides_.push_back({false, low > 0 ? magnitude_of(low) : 0, magnitude_of(high)});
    }
    if (low < 0) {
        numbers.sides_.push_back({true, high < 0 ? magnitude_of(high) : 1, magnitude_of(low)});
    }
    if (const Json* examples = schema.find("examples")) {
        for (const Json& example : examples->items) {
            if (example.kind != Json::Kind::number) continue;
            const mpz_class steps = floor_of(value_of(example) / step);
            if (low <= steps && steps <= high) numbers.hints_.push_back(magnitude_of(steps));
        }
    }
    return numbers;
}

void Numbers::write(Choices& choices, std::string& out) const {
    const Side side = choices.pick(sides_);
    std::string digits = to_decimal(choices.between(side.nearest, side.farthest, hints_) * step_);
    if (decimals_ != 0) {
        digits.insert(0, decimals_ + 1 - std::min(digits.size(), decimals_ + 1), '0');
        digits.insert(digits.size() - decimals_, 1, '.');
        while (digits.ends_with('0') && !digits.ends_with(".0")) digits.pop_back();
    }
    if (side.is_negative) out += '-';
    out += digits;
}

}  // namespace assay::drt
