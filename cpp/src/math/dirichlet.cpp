#include "math/dirichlet.hpp"

#include <algorithm>
#include <numeric>

#include "math/special.hpp"

namespace galpi {
namespace {

constexpr int kIterations = 10;

// Degenerate corpora, such as one-word documents, push a prior to 0 or to infinity.
double bounded(double prior) { return std::clamp(prior, 1e-4, 1e3); }

}  // namespace

void Histogram::add_large(int64_t count) {
  ++numbers_[kLarge];
  numbers_[kLargeLogGamma] += math::log_gamma(static_cast<double>(count) + prior_);
  numbers_[kLargeDigamma] += math::digamma(static_cast<double>(count) + prior_);
}

double Histogram::log_rising() const {
  double sum = numbers_[kLarge] > 0
                   ? numbers_[kLargeLogGamma] - numbers_[kLarge] * math::log_gamma(prior_)
                   : 0;
  for (size_t count = 1; count < kBins; ++count) {
    if (numbers_[count] > 0) sum += numbers_[count] * math::log_rising(prior_, count);
  }
  return sum;
}

double Histogram::slope(double prior) const {
  double sum = numbers_[kLargeDigamma] - numbers_[kLarge] * math::digamma(prior), at_least = 0;
  for (size_t count = kBins - 1; count > 0; --count) {
    at_least += numbers_[count];
    if (at_least > 0) sum += at_least / (prior + static_cast<double>(count - 1));
  }
  return sum;
}

std::vector<double> fit_asymmetric_prior(std::vector<double> priors,
                                         const std::vector<Histogram>& columns,
                                         const Histogram& row_sums) {
  for (int iteration = 0; iteration < kIterations; ++iteration) {
    const double below = row_sums.slope(std::accumulate(priors.begin(), priors.end(), 0.0));
    if (below <= 0) break;
    for (size_t k = 0; k < priors.size(); ++k) {
      priors[k] = bounded(priors[k] * columns[k].slope(priors[k]) / below);
    }
  }
  return priors;
}

double fit_symmetric_prior(double prior, size_t n_columns, const Histogram& cells,
                           const Histogram& row_sums) {
  const auto width = static_cast<double>(n_columns);
  for (int iteration = 0; iteration < kIterations; ++iteration) {
    const double below = width * row_sums.slope(width * prior);
    if (below <= 0) break;
    prior = bounded(prior * cells.slope(prior) / below);
  }
  return prior;
}

}  // namespace galpi
