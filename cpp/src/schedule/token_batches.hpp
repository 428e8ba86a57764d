#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "galpi/corpus.hpp"
#include "schedule/tiles.hpp"
#include "simd/tile_task.hpp"

namespace galpi {

/// The tokens of one document block, in the order in which they are sampled.
///
/// Each tile is cut into strips of documents whose rows fit in cache. A strip runs word by word,
/// in batches of tokens that are weighed together. A batch is sorted by word row, and holds at most
/// one token of a short document or a rare word, and at most one in 64 of any other's.
struct TokenBatches {
  struct Strip {
    size_t first_document, first_slot, n_slots, first_batch, n_batches;
  };

  size_t strips_per_tile = 0;
  std::vector<Strip> strips;  ///< tile by tile
  std::vector<uint8_t> batch_sizes;
  std::vector<simd::Token> tokens;  ///< a slot per token, and padding that the kernel may read

  Span<const Strip> strips_of(size_t word_block) const {
    return {strips.data() + word_block * strips_per_tile, strips_per_tile};
  }
};

/// Strips and batches are sized for rows of n_topics. `positions` receives each slot's place among
/// the block's tokens as read.
TokenBatches batch_tokens(const Corpus& corpus, const Tiles& tiles, size_t block, size_t n_topics,
                          std::vector<uint32_t>& positions);

}  // namespace galpi
