// The binary runs on any x86-64-v2 or ARM64 processor, and picks faster code as it runs.
#pragma once

#include <cstdint>

namespace assay::crypto {

/// Each level includes those before it. Functions that take one give the same result at every
/// level up to this_cpu(), which lets tests reach all variants on one machine.
enum class Cpu : uint8_t {
    portable,
    /// BMI1, BMI2 and ADX.
    bmi,
    /// AVX-512 F, VL, DQ, BW and IFMA.
    avx512,
};

inline Cpu this_cpu() {
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx512ifma") && __builtin_cpu_supports("avx512vl") &&
        __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512bw")) {
        return Cpu::avx512;
    }
    if (__builtin_cpu_supports("bmi2") && __builtin_cpu_supports("adx")) return Cpu::bmi;
#endif
    return Cpu::portable;
}

}  // namespace assay::crypto

// Attributes for functions that only run at these levels.
#ifdef __x86_64__
#define ASSAY_BMI gnu::target("bmi,bmi2,adx")
#define ASSAY_AVX512 gnu::target("bmi,bmi2,adx,avx512f,avx512vl,avx512dq,avx512bw,avx512ifma")
#else
#define ASSAY_BMI
#define ASSAY_AVX512
#endif
