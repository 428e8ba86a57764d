#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "galpi/corpus.hpp"

namespace galpi {

class Random;

/// A fitted model with its topics frozen. It never changes, so threads may share it.
/// Models implement the work for one document; callers use the functions below.
class Predictor {
 public:
  virtual ~Predictor() = default;

  virtual size_t n_topics() const = 0;
  virtual size_t n_words() const = 0;

  /// Writes the document's K topic shares: the prior's if it is empty. Unless `by_sentence` is
  /// null, adds each sentence's expected tokens per topic to its row of K values there.
  virtual void infer(const Document& document, Random& random, double* shares,
                     double* by_sentence) const = 0;

  /// Writes log p(w_i | w_<i) for each token.
  virtual void predict(const Document& document, size_t n_particles, Random& random,
                       double* log_probabilities) const = 0;

  /// Draws words for the sentences and links of `shape`, whose own words are ignored, and the
  /// topic behind each.
  virtual void generate(const Document& shape, Random& random, uint32_t* words,
                        int32_t* topics) const = 0;
};

struct Inference {
  std::vector<double> shares;       ///< documents x K
  std::vector<double> by_sentence;  ///< sentences x K expected tokens, if asked for
};

struct Generated {
  std::vector<uint32_t> words;
  std::vector<int32_t> topics;  ///< -1 for a word from no topic, such as a background word
};

/// In these two, random numbers are keyed by a document's content, so its result is the same
/// alone and in any batch.
Inference infer(const Predictor& model, const Corpus& corpus, bool by_sentence = false,
                size_t n_threads = 1);
std::vector<double> log_probabilities(const Predictor& model, const Corpus& corpus,
                                      size_t n_particles, size_t n_threads = 1);

Generated generate(const Predictor& model, const Corpus& shape, uint64_t seed,
                   size_t n_threads = 1);

}  // namespace galpi
