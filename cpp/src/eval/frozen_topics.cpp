#include "eval/frozen_topics.hpp"

#include <algorithm>

#include "counts/average.hpp"

namespace galpi {

FrozenTopics::FrozenTopics(const Arrays& estimate, const char* counts, const char* prior) {
  const size_t n_topics = estimate.get<double>(prior).size();
  require_between("the number of topics", n_topics, 1, kMaxTopics);
  const size_t n_words = estimate.get<float>(counts).size() / n_topics;
  require_between("the number of distinct words", n_words, 1, kMaxWords);
  const auto& eta = estimate.get<double>(prior, n_topics, kMinPrior, kMaxPrior);
  const auto& cells = estimate.get<float>(counts, n_words * n_topics, 0, kMaxAverage);

  std::vector<double> totals(n_topics);
  for (size_t w = 0; w < n_words; ++w) {
    for (size_t k = 0; k < n_topics; ++k) totals[k] += cells[w * n_topics + k] + eta[k];
  }
  table_ = {n_words, n_topics};
  for (size_t w = 0; w < n_words; ++w) {
    for (size_t k = 0; k < n_topics; ++k) {
      table_[w][k] = static_cast<float>((cells[w * n_topics + k] + eta[k]) / totals[k]);
    }
  }
}

uint32_t FrozenTopics::draw_word(size_t topic, Random& random) const {
  std::call_once(accumulated_, [this] {
    running_sums_.resize(n_topics() * n_words());
    for (size_t k = 0; k < n_topics(); ++k) {
      double sum = 0;
      for (size_t w = 0; w < n_words(); ++w) running_sums_[k * n_words() + w] = sum += table_[w][k];
    }
  });
  const double* first = &running_sums_[topic * n_words()];
  const double* last = first + n_words() - 1;
  return std::upper_bound(first, last, random.uniform() * *last) - first;
}

void FrozenTopics::draw_words(const std::vector<double>& shares, size_t size, Random& random,
                              uint32_t* words, int32_t* topics) const {
  for (size_t i = 0; i < size; ++i) {
    topics[i] = static_cast<int32_t>(random.pick(shares.data(), shares.size(), 1));
    words[i] = draw_word(topics[i], random);
  }
}

BagOfWords::BagOfWords(const Document& document) {
  std::vector<uint32_t> sorted(document.words.begin(), document.words.end());
  std::sort(sorted.begin(), sorted.end());
  for (const uint32_t word : sorted) {
    if (words.empty() || word != words.back()) {
      words.push_back(word);
      repeats.push_back(0);
    }
    ++repeats.back();
  }
}

size_t BagOfWords::index_of(uint32_t word) const {
  return std::lower_bound(words.begin(), words.end(), word) - words.begin();
}

void BagOfWords::add_by_sentence(const Document& document, const Table<float>& memberships,
                                 double* by_sentence) const {
  const size_t n_topics = memberships.n_columns();
  for (size_t s = 0; s < document.n_sentences(); ++s) {
    for (size_t i = document.sentence_start(s); i < document.sentence_start(s + 1); ++i) {
      const float* membership = memberships[index_of(document.words[i])];
      for (size_t k = 0; k < n_topics; ++k) by_sentence[s * n_topics + k] += membership[k];
    }
  }
}

}  // namespace galpi
