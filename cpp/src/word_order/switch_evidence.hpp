#pragma once

#include <array>
#include <vector>

#include "math/concentration.hpp"
#include "word_order/pair_counts.hpp"

namespace galpi {

/// The prior on each of the two γ.
constexpr GammaPrior kHyperprior = {1, 1};

/// What the switches' counts say about their prior.
class SwitchEvidence {
 public:
  using Gamma = std::array<double, 2>;

  explicit SwitchEvidence(const PairCounts& counts);

  /// log p(x | z, w, γ).
  double log_likelihood(const Gamma& gamma) const;
  Gamma draw_gamma(Gamma gamma, Random& random) const;

 private:
  std::vector<CountTally> tallies_;  // of each origin's counts, then of their sums
};

}  // namespace galpi
