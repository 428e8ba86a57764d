#pragma once

#include <cstddef>
#include <cstdint>

#include "simd/dispatch.hpp"

namespace galpi::simd {

/// A token's topic, plus its Origin times kOriginUnit.
using PairState = uint16_t;
constexpr uint32_t kOriginUnit = 1 << 14;

/// Where a token's word comes from.
enum Origin : uint8_t {
  kContinues,  ///< its topic's distribution after the previous word
  kAfresh,     ///< its topic's own distribution, by choice
  kUnlinked,   ///< the same, because there is no previous word
};

/// What never changes about a token.
struct PairSlot {
  /// `pair` holds this flag and a row of PairTask::frequent_pairs; or the number of the pair's
  /// tokens times kSizeUnit, plus how many of them stand before this one's place; or 0, if the
  /// token has no context or its pair has no other token.
  static constexpr uint32_t kFrequent = 1U << 31, kSizeUnit = 1 << 16;

  uint32_t word;
  uint32_t context;  ///< the previous word, or the number of words if there is none
  uint32_t document;
  uint32_t place;  ///< in PairTask::states_by_pair
  uint32_t pair;
};

constexpr size_t kPairPadding = 6 * kLanes;

struct PairMove {
  uint32_t lane;
  PairState to;
};

/// Draws a topic k, and with `switches` an origin, for tokens that are not neighbours:
///
///     continues  ∝ (n_dk + α_k) (γ_c + q_jvc) (c_kvw + tied_k φ_kw + flat_k) / (C_kv + b_k)
///     afresh     ∝ (n_dk + α_k) (γ_a + q_jva) φ_kw
///
/// with the token itself left out of every count, and lists the draws that differ from the token's
/// state. The tables are PairCounts'; those of contexts and switches end in zeros for "no word".
struct PairTask {
  const PairSlot* slots;
  const PairState* states;
  const PairState* states_before;
  const PairState* states_after;
  size_t size;  ///< slots and states must go on for kPairPadding more

  size_t n_topics, stride, switch_stride;
  const int32_t* documents;
  const int32_t* contexts;
  const int32_t* switches;  ///< or null
  const int32_t* frequent_pairs;
  const PairState* states_by_pair;  ///< readable kLanes past the end
  const float* base;                ///< φ, a row per word
  const float *alpha, *concentration, *tied, *flat;
  float gamma[2];

  uint64_t key;
  float* weights;   ///< scratch of 3 kLanes rows
  int32_t* counts;  ///< scratch of 2 kLanes rows that are kLanes wider than `stride`
  PairMove* moves;  ///< room for `size`

  /// Returns the number of moves.
  template <SimdLevel>
  size_t run() const;
};

/// Pairs with more tokens than this have a row of counts; the others' states are counted when they
/// are needed. So the rows take at most 16 bytes a token, whatever the number of topics.
constexpr size_t most_listed_tokens(size_t stride) { return stride <= 64 ? 16 : stride / 4; }

/// Draws Gamma(counts[i] + prior, 1) for every cell. `size` is a multiple of kLanes.
struct GammaTask {
  const int32_t* counts;
  float prior;
  size_t size;
  uint64_t key;
  float* draws;

  template <SimdLevel>
  void run() const;
};

}  // namespace galpi::simd
