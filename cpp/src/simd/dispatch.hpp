#pragma once

#include <cstddef>

#include "galpi/simd.hpp"

// A kernel is a struct of raw pointers with `template <SimdLevel> run() const`, defined in a file
// under kernels/. Those files are compiled once per level, and nothing else has instruction-set
// flags.
namespace galpi::simd {

/// The logical width of a vector. It is the same on every CPU, and fixes the order of all sums.
constexpr size_t kLanes = 16;

template <class Task>
auto run(const Task& task) {
#ifdef __x86_64__
  const SimdLevel level = simd_level();
  if (level == SimdLevel::kAvx512) return task.template run<SimdLevel::kAvx512>();
  if (level == SimdLevel::kAvx2) return task.template run<SimdLevel::kAvx2>();
#endif
  return task.template run<SimdLevel::kBaseline>();
}

}  // namespace galpi::simd
