#pragma once

#include <compare>
#include <cstdint>

#include "base/word.hpp"

namespace assay {

/// Stands for the specification's unbounded natural numbers. The largest value means "too large",
/// and stays so under every operation whose true result could still be large.
struct Natural {
    uint64_t value = 0;

    constexpr Natural() = default;
    constexpr explicit Natural(uint64_t number) : value(number) {}
    constexpr explicit Natural(const Word& word)
        : value(word.low() | ones_if(!word.fits_uint64())) {}

    static constexpr Natural too_large() { return Natural{UINT64_MAX}; }
    [[nodiscard]] constexpr bool is_too_large() const { return value == UINT64_MAX; }

    friend constexpr std::strong_ordering operator<=>(Natural, Natural) = default;

    friend constexpr Natural operator+(Natural a, Natural b) {
        return Natural{__builtin_elementwise_add_sat(a.value, b.value)};
    }
    friend constexpr Natural operator*(Natural a, Natural b) {
        uint64_t product = 0;
        const bool overflows = __builtin_mul_overflow(a.value, b.value, &product);
        return Natural{product | ones_if(overflows)};
    }
    /// Stops at zero.
    friend constexpr Natural operator-(Natural a, Natural b) {
        return Natural{__builtin_elementwise_sub_sat(a.value, b.value) | ones_if(a.is_too_large())};
    }
    /// Dividing by zero gives zero.
    friend constexpr Natural operator/(Natural a, Natural b) {
        const uint64_t quotient = a.value / (b.value == 0 ? 1 : b.value);
        return Natural{(quotient | ones_if(a.is_too_large())) & ones_if(b.value != 0)};
    }
    /// Dividing by zero leaves all of a. The remainder of a number that is too large is unknown,
    /// so it is too large as well.
    friend constexpr Natural operator%(Natural a, Natural b) {
        const uint64_t remainder = a.value % (b.value == 0 ? UINT64_MAX : b.value);
        return Natural{remainder | ones_if(a.is_too_large())};
    }

    constexpr Natural& operator+=(Natural other) { return *this = *this + other; }
    constexpr Natural& operator-=(Natural other) { return *this = *this - other; }
    constexpr Natural& operator*=(Natural other) { return *this = *this * other; }

private:
    static constexpr uint64_t ones_if(bool condition) { return -static_cast<uint64_t>(condition); }
};

constexpr Natural min(Natural a, Natural b) { return b < a ? b : a; }
constexpr Natural max(Natural a, Natural b) { return a < b ? b : a; }

consteval Natural operator""_n(unsigned long long value) { return Natural{uint64_t{value}}; }

}  // namespace assay
