#include "counts/topic_counts.hpp"

#include <algorithm>
#include <utility>

#include "math/random.hpp"

namespace galpi {
namespace {

size_t choose_strip_documents(size_t n_topics) {
  constexpr size_t kStripBytes = size_t{512} << 10;
  return std::clamp<size_t>(kStripBytes / (padded(n_topics) * sizeof(Count)), 256,
                            simd::kMaxStripDocuments);
}

size_t checked_topics(const Corpus& corpus, size_t n_topics) {
  require_between("n_topics", n_topics, 1, kMaxTopics);
  // Counts, their averages, the estimate and its normalised form.
  constexpr double kBytesPerCell = 20, kBytesPerToken = 8;
  const double n_rows = corpus.n_documents() + corpus.n_words();
  require_memory("The model",
                 kBytesPerCell * n_rows * padded(n_topics) + kBytesPerToken * corpus.n_tokens());
  return n_topics;
}

}  // namespace

TopicCounts::TopicCounts(const Corpus& corpus, size_t n_topics, const SamplerOptions& options)
    : corpus_(corpus),
      seed_(options.seed),
      word_counts_(corpus.word_counts()),
      tiles_(corpus, word_counts_, options),
      strip_documents_(choose_strip_documents(checked_topics(corpus, n_topics))),
      blocks_(tiles_.n_blocks()) {
  tiles_.for_each_block([&](size_t b) {
    Block& block = blocks_[b];
    block.batches = batch_tokens(corpus_, word_counts_, tiles_, b, strip_documents_);
    block.topics.resize(block.batches.tokens.size());
    Random random(seed_, 0, Purpose::kStart, b);
    for (Topic& topic : block.topics) topic = random.below(n_topics);
  });
  recount(n_topics);
}

void TopicCounts::recount(size_t n_topics) {
  documents_ = words_ = {};
  documents_ = {corpus_.n_documents(), n_topics};
  words_ = {corpus_.n_words(), n_topics};
  alpha_.assign(padded(n_topics), 0);
  scale_.assign(padded(n_topics), 0);
  for (Block& block : blocks_) block.change.assign(padded(n_topics), 0);
  for (size_t round = 0; round < n_rounds(); ++round) {
    tiles_.run_round(round, [&](size_t b, size_t word_block) {
      const TokenBatches& batches = blocks_[b].batches;
      for (size_t s = 0; s < batches.strips_per_tile; ++s) {
        const auto* strip = &batches.strips[word_block * batches.strips_per_tile + s];
        for (size_t slot = strip[0].first_slot; slot < strip[1].first_slot; ++slot) {
          const simd::Token token = batches.tokens[slot];
          const Topic topic = blocks_[b].topics[slot];
          ++documents_[strip->first_document + token % simd::kMaxStripDocuments][topic];
          ++words_[tiles_.first_row(word_block) + (token >> simd::kDocumentBits)][topic];
        }
      }
    });
  }
  totals_.assign(n_topics, 0);
  for (size_t row = 0; row < words_.n_rows(); ++row) {
    for (size_t k = 0; k < n_topics; ++k) totals_[k] += words_[row][k];
  }
}

// Laying a block out again is cheap, and saves four bytes a token for the whole run.
std::vector<uint32_t> TopicCounts::positions(size_t block) const {
  std::vector<uint32_t> positions;
  batch_tokens(corpus_, word_counts_, tiles_, block, strip_documents_, &positions);
  return positions;
}

std::vector<Topic> TopicCounts::assignments() const {
  std::vector<Topic> topics(corpus_.n_tokens());
  tiles_.for_each_block([&](size_t b) {
    const size_t first = corpus_.first_token(tiles_.first_document(b));
    const Topic* slot = blocks_[b].topics.data();
    for (const uint32_t position : positions(b)) topics[first + position] = *slot++;
  });
  return topics;
}

void TopicCounts::assign(Span<const Topic> topics, size_t n_topics) {
  checked_topics(corpus_, n_topics);
  require(topics.size() == corpus_.n_tokens() &&
              *std::max_element(topics.begin(), topics.end()) < n_topics,
          "the topic assignments do not fit the corpus and the number of topics");
  tiles_.for_each_block([&](size_t b) {
    const size_t first = corpus_.first_token(tiles_.first_document(b));
    Topic* slot = blocks_[b].topics.data();
    for (const uint32_t position : positions(b)) *slot++ = topics[first + position];
  });
  recount(n_topics);
}

void TopicCounts::keep_topics(const std::vector<Topic>& kept, size_t n_topics) {
  checked_topics(corpus_, n_topics);
  std::vector<Topic> renamed(kMaxTopics);
  for (size_t k = 0; k < kept.size(); ++k) renamed[kept[k]] = k;
  tiles_.for_each_block([&](size_t b) {
    for (Topic& topic : blocks_[b].topics) topic = renamed[topic];
  });
  recount(n_topics);
}

void TopicCounts::add_word_counts(Span<const Count> counts) {
  require(counts.size() == corpus_.n_words() * n_topics(),
          "prior counts need a value for every word and topic");
  for (uint32_t w = 0; w < corpus_.n_words(); ++w) {
    for (size_t k = 0; k < n_topics(); ++k) {
      const Count count = counts[w * n_topics() + k];
      require_between("a prior count", count, 0, kMaxWordOccurrences - word_counts_[w]);
      words_[tiles_.row_of(w)][k] += count;
      totals_[k] += count;
    }
  }
}

float TopicCounts::scale_of(int64_t total, double eta) const {
  return static_cast<float>(1 / (total + corpus_.n_words() * eta));
}

simd::TileTask TopicCounts::task_for(size_t b, size_t s, const Priors& priors) {
  Block& block = blocks_[b];
  const auto* strip = &block.batches.strips[s];
  simd::TileTask task{};
  task.tokens = block.batches.tokens.data() + strip->first_slot;
  task.topics = block.topics.data() + strip->first_slot;
  task.batch_sizes = block.batches.batch_sizes.data() + strip->first_batch;
  task.n_batches = strip[1].first_batch - strip->first_batch;
  task.n_topics = n_topics();
  task.stride = words_.stride();
  task.documents = documents_[strip->first_document];
  task.words = words_[tiles_.first_row(s / block.batches.strips_per_tile)];
  if (priors.document_weights) {
    task.document_weights = (*priors.document_weights)[strip->first_document];
  }
  task.alpha = alpha_.data();
  task.eta = static_cast<float>(priors.eta);
  task.scale = scale_.data();
  task.change = block.change.data();
  return task;
}

void TopicCounts::sample_round(uint32_t sweep, size_t round, const Priors& priors) {
  std::copy(priors.alpha.begin(), priors.alpha.end(), alpha_.begin());
  for (size_t k = 0; k < n_topics(); ++k) scale_[k] = scale_of(totals_[k], priors.eta);
  tiles_.run_round(round, [&](size_t b, size_t word_block) {
    thread_local AlignedVector<float> scratch;
    scratch.resize(simd::kBatch * words_.stride());
    Random random(seed_, sweep, Purpose::kTokens, b * n_rounds() + word_block);
    const size_t n_strips = blocks_[b].batches.strips_per_tile;
    for (size_t s = word_block * n_strips; s < (word_block + 1) * n_strips; ++s) {
      simd::TileTask task = task_for(b, s, priors);
      task.key = random.bits();
      task.scratch = scratch.data();
      tiles_.exact() ? sample_exactly(task, priors.eta) : simd::run(task);
    }
  });
  for (Block& block : blocks_) {
    for (size_t k = 0; k < n_topics(); ++k) totals_[k] += std::exchange(block.change[k], 0);
  }
}

// The same kernel on one token at a time, with live totals that leave the token out.
void TopicCounts::sample_exactly(simd::TileTask task, double eta) {
  for (size_t left = std::exchange(task.n_batches, 1); left > 0; --left) {
    const Topic from = *task.topics;
    scale_[from] = scale_of(totals_[from] + task.change[from] - 1, eta);
    simd::run(task);
    for (const Topic k : {from, *task.topics})
      scale_[k] = scale_of(totals_[k] + task.change[k], eta);
    ++task.tokens;
    ++task.topics;
    task.key = mix_bits(task.key + 1);
  }
}

}  // namespace galpi
