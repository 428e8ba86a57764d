#pragma once

#include <cstddef>
#include <cstdint>

#include "simd/dispatch.hpp"

namespace galpi::simd {

/// kLanes entries of a word's list of topics. Unused entries are zero.
struct alignas(32) Chunk {
  int32_t counts[kLanes];
  uint16_t topics[kLanes];
};

struct WordList {
  uint32_t first_chunk;
  uint16_t size;
  uint16_t changed;  ///< an entry has been added or emptied since the list was last tidied
};

/// An entry of a document's list of topics. The list is in no order.
struct Held {
  uint32_t topic;
  int32_t count;
};

struct DocumentList {
  uint32_t first, size;
};

/// TileTask's draw for many topics (Yao, Mimno and McCallum 2009). With c_k = (n_dk + α_k) scale_k,
/// the weight of k is n_kw c_k + η c_k. The first part is summed over the word's list, and the
/// second, whose total is kept up to date, is searched only when a draw falls in it.
struct SparseTask {
  const uint32_t* rows;  ///< readable one past the last token
  uint16_t* topics;
  size_t n_documents;
  const uint32_t* visit_starts;  ///< per document, its first token in this tile
  const uint32_t* visit_ends;

  // A word's list has room for every topic, or for two entries per token. A document's has room
  // for every topic or token, and one to spare.
  DocumentList* documents;
  Held* held;
  WordList* words;
  Chunk* chunks;

  size_t stride;
  const float* alpha;
  float eta;
  const float* scale;
  float empty_total;  ///< Σ alpha_k scale_k

  uint64_t key;
  int32_t* change;
  float* scratch;    ///< kSparseScratchRows rows
  uint16_t* places;  ///< kLanes rows
  uint8_t* owners;   ///< two rows

  template <SimdLevel>
  void run() const;
};

constexpr size_t kSparseScratchRows = 2 * kLanes + 2;

}  // namespace galpi::simd
