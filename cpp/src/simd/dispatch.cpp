#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <stdexcept>
#include <string>

#include "galpi/simd.hpp"

namespace galpi {
namespace {

SimdLevel best_level() {
#ifdef __x86_64__
  if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("bmi") ||
      !__builtin_cpu_supports("bmi2")) {
    return SimdLevel::kBaseline;
  }
  const bool avx512 = __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512bw") &&
                      __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl");
  return avx512 ? SimdLevel::kAvx512 : SimdLevel::kAvx2;
#else
  return SimdLevel::kBaseline;
#endif
}

SimdLevel level_up_to(std::string_view name) {
  if (name.empty() || name == "avx512") return best_level();
  if (name == "avx2") return std::min(best_level(), SimdLevel::kAvx2);
  if (name == "baseline" || name == "neon") return SimdLevel::kBaseline;
  throw std::invalid_argument("GALPI_SIMD must be avx512, avx2, neon or baseline, not '" +
                              std::string(name) + "'");
}

SimdLevel level_from_environment() {
  const char* name = std::getenv("GALPI_SIMD");
  return level_up_to(name ? name : "");
}

std::atomic<SimdLevel>& current_level() {
  static std::atomic<SimdLevel> level{level_from_environment()};
  return level;
}

}  // namespace

SimdLevel simd_level() { return current_level().load(std::memory_order_relaxed); }

const char* simd_level_name() {
  if (simd_level() == SimdLevel::kAvx512) return "avx512";
  if (simd_level() == SimdLevel::kAvx2) return "avx2";
#ifdef __ARM_NEON
  return "neon";
#else
  return "baseline";
#endif
}

void limit_simd_level(std::string_view name) { current_level() = level_up_to(name); }

}  // namespace galpi
