#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>

#include "simd/dispatch.hpp"

#ifdef __x86_64__
#include <immintrin.h>
#endif

// Registers of the level being compiled. Everything here has internal linkage, and kernels call no
// inline function from elsewhere: the linker could otherwise hand AVX-512 code to the baseline.
namespace galpi::simd {
namespace {

constexpr SimdLevel kLevel = SimdLevel::GALPI_LEVEL;
constexpr size_t kWidth = kLevel == SimdLevel::kAvx512 ? 16 : kLevel == SimdLevel::kAvx2 ? 8 : 4;
/// Registers per logical vector.
constexpr size_t kRegisters = kLanes / kWidth;

using Floats = float __attribute__((vector_size(kWidth * 4)));
using Ints = int32_t __attribute__((vector_size(kWidth * 4)));
using Bits = uint32_t __attribute__((vector_size(kWidth * 4)));
using Shorts = uint16_t __attribute__((vector_size(kWidth * 2)));

template <class Vector>
inline Vector load_as(const void* from) {
  Vector vector;
  __builtin_memcpy(&vector, from, sizeof vector);
  return vector;
}

inline Floats load(const float* from) { return load_as<Floats>(from); }
inline Ints load(const int32_t* from) { return load_as<Ints>(from); }

inline Ints load(const uint16_t* from) {
#if defined(__AVX512F__)
  return (Ints)_mm512_maskz_cvtepu16_epi32(0xffff, load_as<__m256i>(from));
#elif defined(__AVX2__)
  return (Ints)_mm256_cvtepu16_epi32(load_as<__m128i>(from));
#else
  return __builtin_convertvector(load_as<Shorts>(from), Ints);
#endif
}

inline Floats gather(const float* values, const uint16_t* indices) {
#if defined(__AVX512F__)
  return _mm512_mask_i32gather_ps(Floats{}, 0xffff, (__m512i)load(indices), values, sizeof(float));
#elif defined(__AVX2__)
  // Plain loads beat the gather instruction where that is microcode, as on Zen 3.
  const auto at = [&](size_t i) {
    const auto both = load_as<uint32_t>(indices + i / 2 * 2);
    return _mm256_broadcast_ss(values + (i % 2 == 0 ? both & 0xffff : both >> 16));
  };
  const auto pair = [&](size_t i) { return _mm256_blend_ps(at(i), at(i + 1), 0xaa); };
  const auto four = [&](size_t i) { return _mm256_blend_ps(pair(i), pair(i + 2), 0xcc); };
  return _mm256_blend_ps(four(0), four(4), 0xf0);
#else
  return Floats{values[indices[0]], values[indices[1]], values[indices[2]], values[indices[3]]};
#endif
}

template <class Vector>
inline void store(void* to, Vector vector) {
  __builtin_memcpy(to, &vector, sizeof vector);
}

inline Floats to_floats(Ints values) { return __builtin_convertvector(values, Floats); }

template <size_t... I>
constexpr Ints count_up(std::index_sequence<I...> /*lanes*/) {
  return Ints{static_cast<int32_t>(I)...};
}

/// first, first + 1, and so on.
inline Ints indices_from(size_t first) {
  return count_up(std::make_index_sequence<kWidth>{}) + static_cast<int32_t>(first);
}

/// A bit for each lane where a and b differ.
inline uint32_t differing_lanes(Ints a, Ints b) {
#if defined(__AVX512F__)
  return _mm512_cmpneq_epi32_mask((__m512i)a, (__m512i)b);
#elif defined(__AVX2__)
  return _mm256_movemask_ps((__m256)(a != b));
#elif defined(__SSE2__)
  return _mm_movemask_ps((__m128)(a != b));
#else
  const Ints bits = (a != b) & Ints{1, 2, 4, 8};
  return bits[0] | bits[1] | bits[2] | bits[3];
#endif
}

/// Subtracts 1 in the lanes where a equals b.
inline Ints less_one_where_equal(Ints values, Ints a, Ints b) {
  if constexpr (kLevel == SimdLevel::kAvx512) return a == b ? values - 1 : values;
  return values + (a == b);
}

// Within each Span lanes, takes Unit lanes of a and of b in turn, from the lower or upper Half.
template <size_t Unit, size_t Span, size_t Half, size_t... I>
inline Floats interleave(Floats a, Floats b, std::index_sequence<I...> /*lanes*/) {
  return __builtin_shufflevector(a, b,
                                 (I / Span * Span + Half * Span / 2 + I % Span / (2 * Unit) * Unit +
                                  I % Unit + I / Unit % 2 * kWidth)...);
}

// Transposes the squares of Unit x Unit cells within each Span x Span square.
template <size_t Unit, size_t Span>
inline void transpose_squares(Floats* rows) {
#pragma GCC unroll 2
  for (size_t step = Unit; step < Span; step *= 2) {
    Floats next[kWidth];
#pragma GCC unroll 8
    for (size_t pair = 0; pair < kWidth / 2; ++pair) {
      const size_t first = pair / (Span / 2) * Span, i = pair % (Span / 2);
      const Floats upper = rows[first + i], lower = rows[first + i + Span / 2];
      Floats* to = next + first + i / Unit * 2 * Unit + i % Unit;
      to[0] = interleave<Unit, Span, 0>(upper, lower, std::make_index_sequence<kWidth>{});
      to[Unit] = interleave<Unit, Span, 1>(upper, lower, std::make_index_sequence<kWidth>{});
    }
#pragma GCC unroll 16
    for (size_t i = 0; i < kWidth; ++i) rows[i] = next[i];
  }
}

/// Transposes kWidth registers. Shuffles within four lanes are the cheap ones.
inline void transpose(Floats* rows) {
  transpose_squares<4, kWidth>(rows);
  transpose_squares<1, 4>(rows);
}

template <size_t Step, size_t... I>
inline Floats fold(Floats values, std::index_sequence<I...> lanes) {
  if constexpr (Step == 0) {
    return values;
  } else {
    return fold<Step / 2>(values + __builtin_shufflevector(values, values, (I ^ Step)...), lanes);
  }
}

/// The sum of a logical vector, in every lane. Lanes are paired alike at every level.
inline Floats sum_lanes(const Floats (&registers)[kRegisters]) {
  Floats sum = registers[0];
  if constexpr (kRegisters == 2) sum += registers[kRegisters - 1];
  if constexpr (kRegisters == 4) {
    sum =
        (sum + registers[2 % kRegisters]) + (registers[1 % kRegisters] + registers[3 % kRegisters]);
  }
  return fold<kWidth / 2>(sum, std::make_index_sequence<kWidth>{});
}

/// Wellons's lowbias32 hash.
inline Bits hash(Bits x) {
  x = (x ^ (x >> 16)) * 0x7feb352dU;
  x = (x ^ (x >> 15)) * 0x846ca68bU;
  return x ^ (x >> 16);
}

/// Numbers `first` onward of the stream `key`, in [0, 1).
inline Floats uniforms(uint64_t key, size_t first) {
  const Bits counter = (Bits)indices_from(0) + static_cast<uint32_t>(first + key);
  return to_floats((Ints)(hash(hash(counter) ^ static_cast<uint32_t>(key >> 32)) >> 8)) * 0x1p-24F;
}

}  // namespace
}  // namespace galpi::simd
