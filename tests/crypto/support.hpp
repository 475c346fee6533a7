#pragma once

#include <random>
#include <vector>

#include "base/bytes.hpp"
#include "base/hex.hpp"
#include "base/word.hpp"
#include "crypto/cpu.hpp"

namespace assay::crypto {

/// The levels that this machine can run.
inline std::vector<Cpu> available_cpus() {
    std::vector<Cpu> cpus{Cpu::portable, Cpu::bmi, Cpu::avx512};
    std::erase_if(cpus, [](Cpu cpu) { return cpu > this_cpu(); });
    return cpus;
}

inline Word random_word(std::mt19937_64& random) {
    return {random(), random(), random(), random()};
}

template <typename... Parts>
Bytes join(const Parts&... parts) {
    Bytes bytes;
    (append(bytes, parts), ...);
    return bytes;
}

}  // namespace assay::crypto
