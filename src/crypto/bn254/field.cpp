#include "crypto/bn254/field.hpp"

#include <array>
#include <cstddef>
#include <cstdint>

#include "base/carry.hpp"
#include "base/word.hpp"
#include "crypto/cpu.hpp"
#include "crypto/scalar.hpp"

namespace assay::crypto::bn254 {
namespace {

/// -1 / prime modulo 2^64.
constexpr uint64_t reducer = 0x87d20782e4866389;
static_assert(reducer * prime.low() == UINT64_MAX);

/// 2^512 modulo the prime.
constexpr Fp scale = {0x06d89f71cab8351f47ab1eff0a417ff6b5e71911d44501fbf32cfc5b538afa89_w};

using Sum = std::array<uint64_t, 5>;

/// sum += row * factor, which does not overflow.
template <Cpu Level>
[[gnu::always_inline]] inline void add_product(Sum& sum, const Word& row, uint64_t factor) {
#ifdef __x86_64__
    if constexpr (Level != Cpu::portable) {
        // Compilers do not use the two separate carry chains of adcx and adox.
        uint64_t low = 0;
        uint64_t high = 0;
        asm("xor %k[low], %k[low]\n"
            "mulx   (%[row]), %[low], %[high]; adox %[low], %[s0]; adcx %[high], %[s1]\n"
            "mulx  8(%[row]), %[low], %[high]; adox %[low], %[s1]; adcx %[high], %[s2]\n"
            "mulx 16(%[row]), %[low], %[high]; adox %[low], %[s2]; adcx %[high], %[s3]\n"
            "mulx 24(%[row]), %[low], %[high]; adox %[low], %[s3]; adcx %[high], %[s4]\n"
            "mov $0, %k[low]; adox %[low], %[s4]"
            : [s0] "+&r"(sum[0]), [s1] "+&r"(sum[1]), [s2] "+&r"(sum[2]), [s3] "+&r"(sum[3]),
              [s4] "+&r"(sum[4]), [low] "=&r"(low), [high] "=&r"(high)
            : [row] "r"(&row), "m"(row), "d"(factor)
            : "cc");
        return;
    }
#endif
    uint64_t carry = 0;
#pragma unroll
    for (size_t i = 0; i < 4; ++i) {
        const Carried step = multiply_add(row.limbs[i], factor, sum[i], carry);
        sum[i] = step.value;
        carry = step.carry;
    }
    sum[4] += carry;
}

/// The sum of a[k] b[k] / 2^256, with one Montgomery reduction for all the terms. Five times the
/// prime still fits in a word, which leaves room for two terms, or for one of unreduced sums.
template <Cpu Level, size_t Terms>
[[gnu::always_inline]] inline Fp dot(const std::array<const Word*, Terms>& a,
                                     const std::array<const Word*, Terms>& b) {
    Sum sum{};
#pragma unroll
    for (size_t i = 0; i < 4; ++i) {
#pragma unroll
        for (size_t k = 0; k < Terms; ++k) add_product<Level>(sum, *a[k], b[k]->limbs[i]);
        add_product<Level>(sum, prime, sum[0] * reducer);
        sum = {sum[1], sum[2], sum[3], sum[4], 0};
    }
    return lift(Word{sum[0], sum[1], sum[2], sum[3]} - prime);
}

template <Cpu Level>
[[gnu::noinline]] Fp product(const Word& a, const Word& b) {
    return dot<Level, 1>({&a}, {&b});
}

template <Cpu Level>
[[gnu::noinline]] Fp2 product(const Fp2& a, const Fp2& b) {
    const Word negated = prime - b.imaginary.scaled;
    return {dot<Level, 2>({&a.real.scaled, &a.imaginary.scaled}, {&b.real.scaled, &negated}),
            dot<Level, 2>({&a.real.scaled, &a.imaginary.scaled},
                          {&b.imaginary.scaled, &b.real.scaled})};
}

template <typename Operand>
auto product(const Operand& a, const Operand& b, Cpu cpu) {
    return cpu == Cpu::portable ? product<Cpu::portable>(a, b) : product<Cpu::bmi>(a, b);
}

/// 9 a + b, for b at most the prime.
[[gnu::always_inline]] inline Fp nine_times_plus(const Fp& a, const Word& b) {
    // The top limbs give a quotient that is exact or one too small.
    const uint64_t quotient =
        ((9 * (a.scaled.limbs[3] >> 8U)) + (b.limbs[3] >> 8U)) / ((prime.limbs[3] >> 8U) + 1);
    return lift((a.scaled * 9) + b - (prime * (quotient + 1)));
}

}  // namespace

Fp Fp::from(const Word& number) { return Fp{number} * scale; }
Word Fp::number() const { return (*this * Fp{1}).scaled; }

Fp2 operator+(const Fp2& a, const Fp2& b) { return {a.real + b.real, a.imaginary + b.imaginary}; }
Fp2 operator-(const Fp2& a, const Fp2& b) { return {a.real - b.real, a.imaginary - b.imaginary}; }

Fp multiply(const Fp& a, const Fp& b, Cpu cpu) { return product(a.scaled, b.scaled, cpu); }
Fp2 multiply(const Fp2& a, const Fp2& b, Cpu cpu) { return product(a, b, cpu); }
Fp operator*(const Fp& a, const Fp& b) { return multiply(a, b, this_cpu()); }
Fp2 operator*(const Fp2& a, const Fp2& b) { return multiply(a, b, this_cpu()); }

Fp2 square(const Fp2& a) {
    const Word& x = a.real.scaled;
    const Word& y = a.imaginary.scaled;
    const Cpu cpu = this_cpu();
    return {product(x + y, x + prime - y, cpu), product(x + x, y, cpu)};
}

Fp2 times_xi(const Fp2& a) {
    return {nine_times_plus(a.real, prime - a.imaginary.scaled),
            nine_times_plus(a.imaginary, a.real.scaled)};
}

Fp inverse(const Fp& a) { return Fp::from(invert_modulo(a.number(), prime)); }

Fp2 inverse(const Fp2& a) { return conjugate(a) * inverse(square(a.real) + square(a.imaginary)); }

}  // namespace assay::crypto::bn254
