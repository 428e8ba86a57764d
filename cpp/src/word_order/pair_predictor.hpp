#pragma once

#include <vector>

#include "counts/table.hpp"
#include "galpi/word_order.hpp"
#include "word_order/frozen_pairs.hpp"

namespace galpi {

/// A frozen model of word order. With θ ~ Dirichlet(α), and j the topic of the previous word v:
///
///     p(z = k, w) = θ_k ((1 - π_jv) φ_kw + π_jv p(w | v, k))
///
/// π is the chance of continuing: 0 at a break, and otherwise 1 in a model without switches.
class PairPredictor final : public WordOrderPredictor {
 public:
  PairPredictor(const Arrays& estimate, bool has_switches);

  size_t n_topics() const override { return pairs_.afresh().n_topics(); }
  size_t n_words() const override { return pairs_.afresh().n_words(); }

  void infer(const Document& document, Random& random, double* shares,
             double* by_sentence) const override;
  void predict(const Document& document, size_t n_particles, Random& random,
               double* log_probabilities) const override;
  void generate(const Document& shape, Random& random, uint32_t* words,
                int32_t* topics) const override;
  std::vector<double> next_word(const Document& context, bool linked) const override;

 private:
  /// A row per token: its topic's probabilities.
  Table<float> memberships(const Document& document) const;
  /// α plus the first n_tokens rows.
  std::vector<double> weights_after(const Table<float>& memberships, size_t n_tokens) const;
  float continuing(uint32_t word, size_t topic) const {
    return continuing_.n_rows() > 0 ? continuing_[word][topic] : 1;
  }

  FrozenPairs pairs_;
  std::vector<double> alpha_;
  AlignedVector<float> padded_alpha_;
  Table<float> continuing_;  // π, or no rows
};

}  // namespace galpi
