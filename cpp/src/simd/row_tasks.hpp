#pragma once

#include <cstddef>
#include <cstdint>

#include "simd/dispatch.hpp"

// Kernels on single rows of topics. Rows are `stride` wide, a multiple of kLanes.
namespace galpi::simd {

/// Writes the columns that are not zero, and returns how many.
struct NonzeroTask {
  const int32_t* row;
  size_t stride;
  uint32_t* columns;

  template <SimdLevel>
  size_t run() const;
};

/// Weighs topic k by a[k] * b[k], and returns the total and the topic that `uniform` falls on.
struct WeighTask {
  struct Result {
    float total;
    uint32_t topic;
  };

  const float* a;
  const float* b;  ///< null for ones
  size_t stride;
  float uniform;

  template <SimdLevel>
  Result run() const;
};

/// One pass of zero-order collapsed variational Bayes (Asuncion, Welling, Smyth and Teh 2009)
/// over a document, with the topics frozen. Each distinct word's memberships become
///
///     topics[word][k] * (alpha[k] + expected[k] - memberships[k]), normalised,
///
/// and `expected`, their sum over the tokens, follows.
struct MembershipTask {
  const uint32_t* words;
  const float* repeats;
  size_t n_distinct, stride;
  const float* topics;  ///< a row per word of the vocabulary
  const float* alpha;
  float* memberships;  ///< a row per distinct word
  float* expected;
  float* scratch;  ///< a row

  template <SimdLevel>
  void run() const;
};

}  // namespace galpi::simd
