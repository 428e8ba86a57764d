#include "counts/topic_counts.hpp"

#include <algorithm>
#include <utility>

#include "counts/word_traffic.hpp"
#include "math/random.hpp"

namespace galpi {
namespace {

constexpr size_t kFewestSparseTopics = 384;
// The sparse kernel does not keep a rare word's tokens apart, and needs them to meet seldom.
constexpr size_t kFewestSparseTokens = 16'384;

void check_size(const Corpus& corpus, size_t n_topics) {
  require_between("n_topics", n_topics, 1, kMaxTopics);
  require_model_memory(corpus, n_topics, /*bytes_per_token=*/8);
}

}  // namespace

TopicCounts::TopicCounts(const Corpus& corpus, size_t n_topics, const SamplerOptions& options,
                         Kernel kernel)
    : corpus_(corpus), seed_(options.seed), kernel_(kernel), tiles_(corpus, options) {
  check_size(corpus, n_topics);
  std::vector<Topic> topics(corpus.n_tokens());
  tiles_.for_each_block([&](size_t b) {
    Random random(seed_, 0, Purpose::kStart, b);
    const size_t end = corpus.first_token(tiles_.first_document(b + 1));
    for (size_t i = corpus.first_token(tiles_.first_document(b)); i < end; ++i) {
      topics[i] = random.below(n_topics);
    }
  });
  assign(topics, n_topics);
}

std::vector<Topic> TopicCounts::assignments() const {
  std::vector<Topic> topics(corpus_.n_tokens());
  tiles_.for_each_block([&](size_t b) {
    store_->read_topics(b, topics.data() + corpus_.first_token(tiles_.first_document(b)));
  });
  return topics;
}

void TopicCounts::assign(Span<const Topic> topics, size_t n_topics) {
  check_size(corpus_, n_topics);
  require(topics.size() == corpus_.n_tokens() &&
              std::all_of(topics.begin(), topics.end(), [&](Topic k) { return k < n_topics; }),
          "the topic assignments do not fit the corpus and the number of topics");
  const bool sparse = kernel_ == Kernel::kAutomatic && !tiles_.exact() &&
                      n_topics >= kFewestSparseTopics && tiles_.n_tokens() >= kFewestSparseTokens;
  store_.reset();
  store_ = (sparse ? make_sparse_store : make_dense_store)(corpus_, tiles_, topics, n_topics);
  changes_ = {tiles_.n_blocks(), n_topics};
  std::vector<int64_t> totals(n_topics);
  for (const Topic topic : topics) ++totals[topic];
  totals_ = tiles_.team().sum(std::move(totals));
  add_up_words(tiles_, *store_, n_topics);
}

void TopicCounts::add_word_counts(Span<const Count> counts) {
  require(counts.size() == corpus_.n_words() * n_topics(),
          "prior counts need a value for every word and topic");
  AlignedVector<Count> row(stride());
  for (uint32_t w = 0; w < corpus_.n_words(); ++w) {
    std::copy_n(word(w), stride(), row.begin());
    for (size_t k = 0; k < n_topics(); ++k) {
      const Count count = counts[w * n_topics() + k];
      require_between("a prior count", count, 0, kMaxWordOccurrences - tiles_.word_counts()[w]);
      row[k] += count;
      totals_[k] += count;
    }
    store_->set_word_row(tiles_.row_of(w), row.data());
  }
}

void TopicCounts::sample_round(uint32_t sweep, size_t round, const Priors& priors) {
  AlignedVector<float> alpha(stride()), scale(stride());
  std::copy(priors.alpha.begin(), priors.alpha.end(), alpha.begin());
  for (size_t k = 0; k < n_topics(); ++k) {
    scale[k] = topic_scale(totals_[k], corpus_.n_words(), priors.eta);
  }
  const TileWeights weights{alpha.data(), scale.data(), totals_.data(), priors.eta,
                            priors.document_weights};
  tiles_.run_round(round, [&](size_t b, size_t word_block) {
    Random random(seed_, sweep, Purpose::kTokens, b * n_rounds() + word_block);
    store_->sample_tile(b, word_block, weights, random, changes_[b]);
  });
  std::vector<Count> change(n_topics());
  for (size_t b = 0; b < tiles_.n_blocks(); ++b) {
    for (size_t k = 0; k < n_topics(); ++k) change[k] += std::exchange(changes_[b][k], 0);
  }
  pass_words_on(tiles_, *store_, round, change);
  for (size_t k = 0; k < n_topics(); ++k) totals_[k] += change[k];
}

}  // namespace galpi
