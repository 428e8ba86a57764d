#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "counts/table.hpp"
#include "counts/topic_store.hpp"
#include "galpi/corpus.hpp"
#include "galpi/limits.hpp"
#include "galpi/sampler.hpp"
#include "schedule/tiles.hpp"

namespace galpi {

/// A topic for every token, their counts, and their sweep on the tile schedule:
///
///     p(z = k) ∝ (n_dk + α_k) (n_kw + η) / (n_k + Vη)
///
/// Models built on this conditional own one, and supply its priors. In a team, documents are this
/// peer's, while words and totals are the whole team's between sweeps.
class TopicCounts {
 public:
  struct Priors {
    Span<const double> alpha;
    double eta = 0;
    const Table<float>* document_weights = nullptr;  ///< if given, replaces n_dk + α_k
  };

  /// Document weights and add_word_counts need kDense. Otherwise the kernel follows from the
  /// number of topics and the size of the corpus.
  enum class Kernel : uint8_t { kAutomatic, kDense };

  /// Starts from topics drawn uniformly.
  TopicCounts(const Corpus& corpus, size_t n_topics, const SamplerOptions& options,
              Kernel kernel = Kernel::kAutomatic);

  size_t n_rounds() const { return tiles_.n_blocks(); }
  void sample_round(uint32_t sweep, size_t round, const Priors& priors);

  /// Every token's topic, in reading order.
  std::vector<Topic> assignments() const;
  /// Replaces them and counts afresh. Throws unless they fit the corpus and n_topics.
  void assign(Span<const Topic> topics, size_t n_topics);
  /// Adds V x K tokens that belong to no document, until the next assign.
  void add_word_counts(Span<const Count> counts);

  const Corpus& corpus() const { return corpus_; }
  const Tiles& tiles() const { return tiles_; }
  size_t n_topics() const { return totals_.size(); }
  size_t stride() const { return padded(n_topics()); }
  const std::vector<int64_t>& totals() const { return totals_; }

  /// A padded row of counts, valid until this thread asks for another row.
  const Count* document(size_t d) const { return store_->document(d); }
  const Count* word(uint32_t w) const { return store_->word_row(tiles_.row_of(w)); }

 private:
  Corpus corpus_;
  uint64_t seed_;
  Kernel kernel_;
  Tiles tiles_;
  std::unique_ptr<TopicStore> store_;
  std::vector<int64_t> totals_;
  Table<Count> changes_;  // to the totals, per block
};

}  // namespace galpi
