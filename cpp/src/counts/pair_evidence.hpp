#pragma once

#include <array>
#include <vector>

#include "counts/pair_counts.hpp"
#include "math/concentration.hpp"
#include "math/dirichlet.hpp"

// What the counts of a model of word order say about its priors.
namespace galpi {

class ShareEvidence {
 public:
  ShareEvidence(const PairCounts& counts, std::vector<double> alpha);

  /// log p(z | α).
  double log_likelihood();
  std::vector<double> fitted_alpha();

 private:
  /// One per topic, then the documents' lengths.
  std::vector<Histogram> histograms(double* numbers) const;

  std::vector<double> alpha_, numbers_;
};

/// The prior on each of the two γ.
constexpr GammaPrior kSwitchPrior = {1, 1};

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
