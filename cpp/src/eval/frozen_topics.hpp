#pragma once

#include <cstddef>
#include <cstdint>
#include <mutex>
#include <vector>

#include "counts/table.hpp"
#include "galpi/arrays.hpp"
#include "galpi/corpus.hpp"
#include "math/random.hpp"

namespace galpi {

/// The word distributions of an estimate.
class FrozenTopics {
 public:
  /// Reads and checks "word_topic" and "eta", or another pair of that form.
  explicit FrozenTopics(const Arrays& estimate, const char* counts = "word_topic",
                        const char* prior = "eta");

  size_t n_topics() const { return table_.n_columns(); }
  size_t n_words() const { return table_.n_rows(); }
  size_t stride() const { return table_.stride(); }

  /// The word's probability under each topic, padded with zeros.
  const float* operator[](uint32_t word) const { return table_[word]; }

  uint32_t draw_word(size_t topic, Random& random) const;
  /// Draws `size` topics from shares that sum to 1, and a word from each.
  void draw_words(const std::vector<double>& shares, size_t size, Random& random, uint32_t* words,
                  int32_t* topics) const;

 private:
  Table<float> table_;
  // Topic by topic, built when the first word is drawn.
  mutable std::once_flag accumulated_;
  mutable std::vector<double> running_sums_;
};

/// A document's distinct words, in rising order, and how often each occurs.
struct BagOfWords {
  explicit BagOfWords(const Document& document);

  size_t index_of(uint32_t word) const;

  /// Adds each token's row of `memberships`, a row per distinct word, to its sentence's.
  void add_by_sentence(const Document& document, const Table<float>& memberships,
                       double* by_sentence) const;

  std::vector<uint32_t> words;
  std::vector<float> repeats;
};

}  // namespace galpi
