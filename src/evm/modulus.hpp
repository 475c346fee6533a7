#pragma once

#include <array>
#include <cstdint>

#include "base/word.hpp"

namespace assay::evm {

/// Multiplies modulo a word. Field arithmetic uses one large modulus over and over, so when one
/// comes twice running its reciprocal is kept, and Barrett's reduction takes the place of division.
class ModularMultiplier {
public:
    Word multiply(const Word& a, const Word& b, const Word& modulus);

private:
    void find_reciprocal();

    Word modulus_;
    bool has_reciprocal_ = false;
    /// (2^512 - 1) / modulus.
    std::array<uint64_t, 5> reciprocal_{};
};

}  // namespace assay::evm
