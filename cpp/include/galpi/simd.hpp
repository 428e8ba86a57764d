#pragma once

#include <cstdint>
#include <string_view>

namespace galpi {

/// Instruction sets. The baseline is SSE2, or NEON on Arm. Every level gives the same bits.
enum class SimdLevel : uint8_t { kBaseline, kAvx2, kAvx512 };

/// The level in use: the best that the CPU has, unless GALPI_SIMD or limit_simd_level lowers it.
SimdLevel simd_level();

/// "avx512", "avx2", "neon" or "baseline".
const char* simd_level_name();

/// Uses the named level, or the best one below it that the CPU has.
void limit_simd_level(std::string_view name);

}  // namespace galpi
