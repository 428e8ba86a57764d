#pragma once

#include "simd/kernels/vectors.hpp"

// exp and log to about two units in the last place, with the same bits at every level.
namespace galpi::simd {
namespace {

constexpr float kLog2High = 0.693359375F, kLog2Low = -2.12194440e-4F;

inline Floats larger(Floats a, Floats b) { return a > b ? a : b; }

/// Arguments are held within ±80.
inline Floats exp(Floats x) {
  constexpr float kLimit = 80, kRounder = 0x1.8p23F;
  x = larger(x, Floats{} - kLimit);
  x = x < kLimit ? x : Floats{} + kLimit;
  const Floats shifted = x * 1.44269504F + kRounder, power = shifted - kRounder;
  const Floats r = (x - power * kLog2High) - power * kLog2Low, r2 = r * r;
  const Floats tail = (r * (1.F / 6) + 0.5F) +
                      r2 * ((r * (1.F / 120) + 1.F / 24) + r2 * (r * (1.F / 5040) + 1.F / 720));
  return (Floats)((Bits)(1 + (r + r2 * tail)) + ((Bits)shifted << 23));
}

/// For positive arguments. 0 gives about -88.
inline Floats log(Floats x) {
  constexpr int32_t kRootHalf = 0x3f3504f3;
  const Ints exponent = ((Ints)x - kRootHalf) >> 23;
  const auto near_one = (Floats)((Bits)x - ((Bits)exponent << 23));
  const Floats s = (near_one - 1) / (near_one + 1), s2 = s * s, power = to_floats(exponent);
  const Floats series =
      (s2 * (2.F / 3) + 2) + s2 * s2 * ((s2 * (2.F / 7) + 2.F / 5) + s2 * s2 * (2.F / 9));
  return power * kLog2High + (s * series + power * kLog2Low);
}

}  // namespace
}  // namespace galpi::simd
