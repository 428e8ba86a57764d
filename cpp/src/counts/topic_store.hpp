#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "counts/table.hpp"
#include "galpi/corpus.hpp"
#include "galpi/limits.hpp"
#include "math/random.hpp"
#include "schedule/tiles.hpp"

namespace galpi {

/// What a tile needs besides its two blocks. Rows are padded with zeros.
struct TileWeights {
  const float* alpha;
  const float* scale;  ///< 1 / (n_k + Vη)
  const int64_t* totals;
  double eta;
  const Table<float>* document_weights;  ///< if given, replaces n_dk + α_k
};

/// Tokens, their topics and their counts, laid out for one kernel.
class TopicStore {
 public:
  virtual ~TopicStore() = default;

  /// Adds each topic's gain in tokens to `change`.
  virtual void sample_tile(size_t block, size_t word_block, const TileWeights& weights,
                           Random& random, Count* change) = 0;

  /// Writes a block's topics in reading order.
  virtual void read_topics(size_t block, Topic* topics) const = 0;

  /// A padded row of counts, valid until this thread asks for another row.
  virtual const Count* document(size_t d) const = 0;
  virtual const Count* word_row(size_t row) const = 0;

  /// Takes a padded row. A sparse store has room for the word's own tokens only.
  virtual void set_word_row(size_t row, const Count* counts) = 0;
};

/// Both take every token's topic in reading order, and keep `corpus` and `tiles` by reference.
/// Time per token grows with the number of topics in the first, and in the second with the
/// number that its word has. The second has no exact sweep and takes no document weights.
std::unique_ptr<TopicStore> make_dense_store(const Corpus& corpus, const Tiles& tiles,
                                             Span<const Topic> topics, size_t n_topics);
std::unique_ptr<TopicStore> make_sparse_store(const Corpus& corpus, const Tiles& tiles,
                                              Span<const Topic> topics, size_t n_topics);

inline float topic_scale(int64_t total, size_t n_words, double eta) {
  return static_cast<float>(1 / (total + n_words * eta));
}

}  // namespace galpi
