#include "evm/modulus.hpp"

#include <gtest/gtest.h>

#include <random>

namespace assay::evm {
namespace {

TEST(ModularMultiplier, AgreesWithDivision) {
    std::mt19937_64 random(5);
    const auto limb = [&]() -> uint64_t {
        switch (random() % 4) {
            case 0: return random() % 3;
            case 1: return UINT64_MAX - (random() % 3);
            default: return random() >> (random() % 2 == 0 ? 0 : random() % 64);
        }
    };
    const auto word = [&] { return Word{limb(), limb(), limb(), limb()}; };
    ModularMultiplier multiplier;
    for (int round = 0; round < 20'000; ++round) {
        const Word modulus = round < 256 ? Word{1} << round : round == 256 ? Word{} : word();
        for (const Word& a : {word(), word(), word(), word(), modulus - 1, modulus, Word::max()}) {
            const Word b = random() % 4 == 0 ? a : word();
            ASSERT_EQ(multiplier.multiply(a, b, modulus), mulmod(a, b, modulus))
                << a << " * " << b << " % " << modulus;
        }
    }
}

}  // namespace
}  // namespace assay::evm
