#pragma once

#include <cstdint>
#include <vector>

#include "galpi/arrays.hpp"
#include "math/concentration.hpp"
#include "word_order/pair_counts.hpp"

namespace galpi {

/// What a topic's distributions after each word vary around.
enum class Base : uint8_t {
  kTopic,   ///< the topic's own word distribution φ_k
  kShared,  ///< one word distribution, which is every topic's φ_k
  kFlat,    ///< 1 / V
};

/// The word distributions φ_k ~ Dirichlet(η) and the concentrations b_k, which are drawn between
/// sweeps and held while the tokens are. With m the base, c_kvw the pairs' counts and C_kv theirs:
///
///     t_kvw ~ CRT(c_kvw, b_k m_kw)
///     p(b_k) ∝ prior(b_k) b_k^(Σ t_kvw) / Π_v b_k^(C_kv)
///     φ_k ~ Dirichlet(η + tokens that do not continue + Σ_v t_kvw, unless the base is flat)
class BaseMeasures {
 public:
  BaseMeasures(const PairCounts& counts, Base base, GammaPrior prior, uint64_t seed);

  /// Makes every token a draw from φ, as in LDA.
  void start();
  /// `turn` keys the random numbers of each of these three.
  void draw_tables(uint64_t turn);
  void draw_concentrations(uint64_t turn);
  void draw_words(uint64_t turn, double eta);

  /// log p(w | topics, origins, φ, b).
  double log_likelihood() const;

  /// V x K: φ, and how often each word was drawn from it.
  const Table<float>& words() const { return words_; }
  const Table<Count>& draws() const { return draws_; }
  const std::vector<double>& concentrations() const { return concentrations_; }
  PairCounts::Priors priors(const float* alpha, std::array<double, 2> gamma) const {
    return {words_, alpha, rows_[kConcentration], rows_[kTied], rows_[kFlat], gamma};
  }

  void save(Arrays& state) const;
  void restore(const Arrays& state);

 private:
  enum : uint8_t { kConcentration, kTied, kFlat, kRows };

  template <class Visit>
  void for_each_token(size_t chunk, const Visit& visit) const;
  void share_draws(size_t chunk);
  void fill_rows();
  std::vector<CountTally> tally_contexts() const;

  const PairCounts& counts_;
  Base base_;
  GammaPrior prior_;
  uint64_t seed_;
  Table<float> words_, rows_;
  Table<Count> draws_;
  std::vector<double> concentrations_, n_tables_;
};

}  // namespace galpi
