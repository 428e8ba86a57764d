#pragma once

#include <cstddef>
#include <cstdint>

#include "simd/dispatch.hpp"

// Kernels for logistic-normal shares. They work on kLanes documents or chains abreast: a "panel"
// has a row of kLanes values for each topic.
namespace galpi::simd {

/// Keeps products with word probabilities away from subnormal numbers.
constexpr float kLowestShare = 1e-18F;

/// Metropolis steps on each logit in turn, under
///
///     log p(y) = -(y - mean)ᵀ precision (y - mean) / 2 + Σ counts_k y_k - N log Σ exp(y_k)
///
/// and a draw of the shift that they share, to which the counts are blind.
struct LogitTask {
  size_t n_topics, n_steps;
  const float* mean;
  const float* precision;
  const float* shift_weights;  ///< precision 1, over 1ᵀ precision 1
  const float* shift_noise;    ///< per lane, normal with the variance 1 / (1ᵀ precision 1)
  const float* counts;         ///< a panel
  uint64_t key;
  float* logits;   ///< a panel
  float* shares;   ///< a panel, which receives the softmax
  float* scratch;  ///< a panel

  template <SimdLevel>
  void run() const;
};

/// Draws a topic for each word in each lane, in proportion to shares[k] * topics[word][k], and
/// counts the draws.
struct LaneCountTask {
  const uint32_t* words;
  size_t n_tokens, n_topics, stride;
  const float* topics;  ///< a row per word, `stride` wide
  const float* shares;  ///< a panel
  uint64_t key;
  float* counts;   ///< a panel
  float* scratch;  ///< a panel

  template <SimdLevel>
  void run() const;
};

/// Adds the outer products of kLanes rows to the lower triangle of an n_topics x n_topics matrix.
struct OuterProductTask {
  const float* rows;
  size_t n_topics, stride;
  double* products;

  template <SimdLevel>
  void run() const;
};

}  // namespace galpi::simd
