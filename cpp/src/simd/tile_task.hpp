#pragma once

#include <cstddef>
#include <cstdint>

#include "simd/dispatch.hpp"

namespace galpi::simd {

/// A word's row within its block, above kDocumentBits for a document's row within its strip.
using Token = uint32_t;
constexpr size_t kDocumentBits = 10;
constexpr size_t kMaxStripDocuments = size_t{1} << kDocumentBits;

constexpr size_t kBatch = 2 * kLanes;
/// Tokens and topics must be readable this far past the last slot.
constexpr size_t kSlotPadding = 5 * kBatch;

/// Draws a new topic for every token of some batches, in proportion to
///
///     (documents[d][k] + alpha[k]) * (words[w][k] + eta) * scale[k]
///
/// A batch's tokens are taken out of the counts, drawn together, and put back. Rows are `stride`
/// wide, a multiple of kLanes, and a table has at most 2^32 cells.
struct TileTask {
  const Token* tokens;
  uint16_t* topics;
  const uint8_t* batch_sizes;
  size_t n_batches;

  size_t n_topics, stride;
  // One of the two is null. Short counts halve the traffic between the caches.
  int32_t* documents;
  uint16_t* short_documents;
  int32_t* words;
  const float* document_weights;  ///< if not null, rows that replace the first factor
  const float* alpha;
  float eta;
  const float* scale;  ///< 0 in the padding

  uint64_t key;     ///< of the random numbers
  int32_t* change;  ///< receives each topic's gain in tokens
  float* scratch;   ///< kBatch rows

  template <SimdLevel>
  void run() const;
};

/// The kernel's last step alone, for tests: from kLanes rows of weights, a topic each.
struct DrawTask {
  const float* weights;
  const float* uniforms;
  size_t n_topics, stride;
  float* scratch;  ///< kLanes rows
  int32_t* topics;

  template <SimdLevel>
  void run() const;
};

}  // namespace galpi::simd
