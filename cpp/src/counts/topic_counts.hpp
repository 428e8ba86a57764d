#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "counts/table.hpp"
#include "galpi/corpus.hpp"
#include "galpi/limits.hpp"
#include "galpi/sampler.hpp"
#include "schedule/tiles.hpp"
#include "schedule/token_batches.hpp"

namespace galpi {

/// A topic for every token, the tables that count them, and their sweep on the tile schedule:
///
///     p(z = k) ∝ (n_dk + α_k) (n_kw + η) / (n_k + Vη)
///
/// Models built on this conditional own one, and supply its priors.
class TopicCounts {
 public:
  struct Priors {
    Span<const double> alpha;
    double eta = 0;
    const Table<float>* document_weights = nullptr;  ///< if given, replaces n_dk + α_k
  };

  /// Starts from topics drawn uniformly.
  TopicCounts(const Corpus& corpus, size_t n_topics, const SamplerOptions& options);

  size_t n_rounds() const { return tiles_.n_blocks(); }
  void sample_round(uint32_t sweep, size_t round, const Priors& priors);

  /// Every token's topic, in reading order.
  std::vector<Topic> assignments() const;
  /// Replaces them and counts afresh. Throws unless they fit the corpus and n_topics.
  void assign(Span<const Topic> topics, size_t n_topics);
  /// Numbers the given topics, which hold all the tokens, from 0, with empty ones up to n_topics.
  void keep_topics(const std::vector<Topic>& kept, size_t n_topics);
  /// Adds V x K tokens that belong to no document, until the next assign.
  void add_word_counts(Span<const Count> counts);

  const Corpus& corpus() const { return corpus_; }
  const Tiles& tiles() const { return tiles_; }
  size_t n_topics() const { return totals_.size(); }

  const Table<Count>& documents() const { return documents_; }
  /// In the order of Tiles::row_of.
  const Table<Count>& words() const { return words_; }
  const Count* word(uint32_t w) const { return words_[tiles_.row_of(w)]; }
  const std::vector<int64_t>& totals() const { return totals_; }

 private:
  struct Block {
    TokenBatches batches;
    std::vector<Topic> topics;  // per slot
    AlignedVector<Count> change;
  };

  void recount(size_t n_topics);
  std::vector<uint32_t> positions(size_t block) const;
  simd::TileTask task_for(size_t block, size_t strip, const Priors& priors);
  void sample_exactly(simd::TileTask task, double eta);
  float scale_of(int64_t total, double eta) const;

  Corpus corpus_;
  uint64_t seed_;
  std::vector<int64_t> word_counts_;
  Tiles tiles_;
  size_t strip_documents_;
  std::vector<Block> blocks_;
  Table<Count> documents_, words_;
  std::vector<int64_t> totals_;
  AlignedVector<float> alpha_, scale_;
};

}  // namespace galpi
