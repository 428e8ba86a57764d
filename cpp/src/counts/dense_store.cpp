#include <algorithm>
#include <type_traits>
#include <utility>

#include "counts/topic_store.hpp"
#include "schedule/token_batches.hpp"
#include "simd/tile_task.hpp"

namespace galpi {
namespace {

// The width of the documents' counts does not change the result.
template <class DocumentCount>
class DenseStore final : public TopicStore {
 public:
  DenseStore(const Corpus& corpus, const Tiles& tiles, Span<const Topic> topics, size_t n_topics)
      : corpus_(corpus),
        tiles_(tiles),
        blocks_(tiles.n_blocks()),
        documents_(corpus.n_documents(), n_topics),
        words_(corpus.n_words(), n_topics) {
    tiles.for_each_block([&](size_t b) {
      std::vector<uint32_t> positions;
      blocks_[b].batches = batch_tokens(corpus, tiles, b, n_topics, positions);
      blocks_[b].topics.resize(blocks_[b].batches.tokens.size());
      const Topic* as_read = topics.data() + corpus.first_token(tiles.first_document(b));
      Topic* slot = blocks_[b].topics.data();
      for (const uint32_t position : positions) *slot++ = as_read[position];
    });
    for (size_t round = 0; round < tiles.n_blocks(); ++round) {
      tiles.run_round(round, [&](size_t b, size_t word_block) { count_tile(b, word_block); });
    }
  }

  void sample_tile(size_t b, size_t word_block, const TileWeights& weights, Random& random,
                   Count* change) override {
    thread_local AlignedVector<float> scratch;
    scratch.resize(simd::kBatch * words_.stride());
    Block& block = blocks_[b];
    for (const TokenBatches::Strip& strip : block.batches.strips_of(word_block)) {
      simd::TileTask task{};
      task.tokens = block.batches.tokens.data() + strip.first_slot;
      task.topics = block.topics.data() + strip.first_slot;
      task.batch_sizes = block.batches.batch_sizes.data() + strip.first_batch;
      task.n_batches = strip.n_batches;
      task.n_topics = words_.n_columns();
      task.stride = words_.stride();
      if constexpr (std::is_same_v<DocumentCount, Count>) {
        task.documents = documents_[strip.first_document];
      } else {
        task.short_documents = documents_[strip.first_document];
      }
      task.words = words_[tiles_.first_row(word_block)];
      if (weights.document_weights) {
        task.document_weights = (*weights.document_weights)[strip.first_document];
      }
      task.alpha = weights.alpha;
      task.eta = static_cast<float>(weights.eta);
      task.scale = weights.scale;
      task.key = random.bits();
      task.change = change;
      task.scratch = scratch.data();
      tiles_.exact() ? sample_exactly(task, weights, random) : simd::run(task);
    }
  }

  // Laying a block out again is cheap, and saves four bytes a token for the whole run.
  void read_topics(size_t b, Topic* topics) const override {
    std::vector<uint32_t> positions;
    batch_tokens(corpus_, tiles_, b, words_.n_columns(), positions);
    const Topic* slot = blocks_[b].topics.data();
    for (const uint32_t position : positions) topics[position] = *slot++;
  }

  const Count* document(size_t d) const override {
    thread_local AlignedVector<Count> row;
    row.assign(documents_[d], documents_[d + 1]);
    return row.data();
  }

  const Count* word_row(size_t row) const override { return words_[row]; }

  void set_word_row(size_t row, const Count* counts) override {
    std::copy_n(counts, words_.stride(), words_[row]);
  }

 private:
  struct Block {
    TokenBatches batches;
    std::vector<Topic> topics;  // per slot
  };

  void count_tile(size_t b, size_t word_block) {
    const Block& block = blocks_[b];
    for (const TokenBatches::Strip& strip : block.batches.strips_of(word_block)) {
      for (size_t slot = strip.first_slot; slot < strip.first_slot + strip.n_slots; ++slot) {
        const simd::Token token = block.batches.tokens[slot];
        ++documents_[strip.first_document + token % simd::kMaxStripDocuments][block.topics[slot]];
        ++words_[tiles_.first_row(word_block) + (token >> simd::kDocumentBits)][block.topics[slot]];
      }
    }
  }

  // The same kernel on one token at a time, with live totals that leave the token out.
  void sample_exactly(simd::TileTask task, const TileWeights& weights, Random& random) const {
    AlignedVector<float> scale(task.stride);
    const auto rescale = [&](size_t k, int64_t left_out) {
      scale[k] = topic_scale(weights.totals[k] + task.change[k] - left_out, corpus_.n_words(),
                             weights.eta);
    };
    for (size_t k = 0; k < task.n_topics; ++k) rescale(k, 0);
    task.scale = scale.data();
    for (size_t left = std::exchange(task.n_batches, 1); left > 0; --left) {
      const Topic from = *task.topics;
      rescale(from, 1);
      task.key = random.bits();
      simd::run(task);
      rescale(from, 0);
      rescale(*task.topics, 0);
      ++task.tokens;
      ++task.topics;
    }
  }

  const Corpus& corpus_;
  const Tiles& tiles_;
  std::vector<Block> blocks_;
  Table<DocumentCount> documents_;
  Table<Count> words_;
};

}  // namespace

std::unique_ptr<TopicStore> make_dense_store(const Corpus& corpus, const Tiles& tiles,
                                             Span<const Topic> topics, size_t n_topics) {
  for (size_t b = 0; b < tiles.n_blocks(); ++b) {
    require_between("the topics times the words of one block",
                    (tiles.first_row(b + 1) - tiles.first_row(b)) * padded(n_topics), 0,
                    UINT32_MAX);
  }
  for (size_t d = 0; d < corpus.n_documents(); ++d) {
    if (corpus.length(d) > UINT16_MAX)
      return std::make_unique<DenseStore<Count>>(corpus, tiles, topics, n_topics);
  }
  return std::make_unique<DenseStore<uint16_t>>(corpus, tiles, topics, n_topics);
}

}  // namespace galpi
