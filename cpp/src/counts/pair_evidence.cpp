#include "counts/pair_evidence.hpp"

#include <numeric>
#include <utility>

#include "counts/tallies.hpp"

namespace galpi {

ShareEvidence::ShareEvidence(const PairCounts& counts, std::vector<double> alpha)
    : alpha_(std::move(alpha)) {
  constexpr size_t kParts = 16;
  const Table<Count>& documents = counts.documents();
  const size_t size = (alpha_.size() + 1) * Histogram::kSize;
  numbers_ = counts.pool().sum(kParts, size, [&](size_t part, double* numbers) {
    std::vector<Histogram> own = histograms(numbers);
    NonzeroColumns nonzero(documents);
    const size_t end = documents.n_rows() * (part + 1) / kParts;
    for (size_t d = documents.n_rows() * part / kParts; d < end; ++d) {
      for (const uint32_t k : nonzero.of(d)) own[k].add(documents[d][k]);
      own.back().add(static_cast<int64_t>(counts.corpus().length(d)));
    }
  });
}

std::vector<Histogram> ShareEvidence::histograms(double* numbers) const {
  std::vector<Histogram> result;
  for (size_t k = 0; k <= alpha_.size(); ++k) {
    result.emplace_back(
        numbers + k * Histogram::kSize,
        k < alpha_.size() ? alpha_[k] : std::accumulate(alpha_.begin(), alpha_.end(), 0.0));
  }
  return result;
}

double ShareEvidence::log_likelihood() {
  const std::vector<Histogram> all = histograms(numbers_.data());
  double sum = -all.back().log_rising();
  for (size_t k = 0; k < alpha_.size(); ++k) sum += all[k].log_rising();
  return sum;
}

std::vector<double> ShareEvidence::fitted_alpha() {
  const std::vector<Histogram> all = histograms(numbers_.data());
  return fit_asymmetric_prior(alpha_, all, all.back());
}

SwitchEvidence::SwitchEvidence(const PairCounts& counts) {
  const Table<Count>& switches = counts.switches();
  const auto add = [&](size_t first, size_t last, std::vector<CountTally>& tallies) {
    Table<Count> sums(1, switches.n_columns());
    NonzeroColumns nonzero(sums);
    for (size_t v = first; v < last; ++v) {
      const Count *continuing = switches[2 * v], *afresh = switches[2 * v + 1];
      std::transform(continuing, continuing + sums.stride(), afresh, sums[0], std::plus<>());
      for (const uint32_t k : nonzero.of(0)) {
        tallies[simd::kContinues].add(continuing[k]);
        tallies[simd::kAfresh].add(afresh[k]);
        tallies.back().add(sums[0][k]);
      }
    }
  };
  tallies_ = tally_rows(counts.corpus().n_words(), 3, counts.pool(), add);
}

double SwitchEvidence::log_likelihood(const Gamma& gamma) const {
  return tallies_[0].log_rising(gamma[0]) + tallies_[1].log_rising(gamma[1]) -
         tallies_[2].log_rising(gamma[0] + gamma[1]);
}

SwitchEvidence::Gamma SwitchEvidence::draw_gamma(Gamma gamma, Random& random) const {
  for (size_t x = 0; x < 2; ++x) {
    const auto likelihood = [&](double value) {
      return tallies_[x].log_rising(value) - tallies_[2].log_rising(value + gamma[1 - x]);
    };
    gamma[x] = draw_concentration(gamma[x], kSwitchPrior, likelihood, random);
  }
  return gamma;
}

}  // namespace galpi
