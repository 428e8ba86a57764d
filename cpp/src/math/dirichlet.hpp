#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

// The Dirichlet-multinomial: its likelihood, and its prior fitted by Minka's fixed point
// ("Estimating a Dirichlet distribution", 2000).
namespace galpi {

/// How often each count occurs under one prior. It is a view of kSize numbers, and two histograms
/// add up number by number, so that blocks of rows can be counted apart.
class Histogram {
 public:
  static constexpr size_t kBins = 128, kSize = kBins + 3;

  Histogram(double* numbers, double prior) : numbers_(numbers), prior_(prior) {}

  void add(int64_t count) {
    if (count < static_cast<int64_t>(kBins)) {
      ++numbers_[count];
    } else {
      add_large(count);
    }
  }

  /// The sum of log prior^(count), rising.
  double log_rising() const;

  /// The sum of digamma(count + prior) - digamma(prior). For large counts the first term stays at
  /// the histogram's own prior: it hardly moves, and the fixed point is the same.
  double slope(double prior) const;

 private:
  enum : uint8_t { kLarge = kBins, kLargeLogGamma, kLargeDigamma };
  void add_large(int64_t count);

  double* numbers_;
  double prior_;
};

/// A prior per column, from each column's histogram and that of the rows' sums.
std::vector<double> fit_asymmetric_prior(std::vector<double> priors,
                                         const std::vector<Histogram>& columns,
                                         const Histogram& row_sums);

/// One prior for rows of n_columns cells, from the histograms of all cells and of the rows' sums.
double fit_symmetric_prior(double prior, size_t n_columns, const Histogram& cells,
                           const Histogram& row_sums);

/// Whether learned priors are refitted after this sweep.
constexpr bool refits_priors(uint32_t sweep) { return sweep >= 30 && sweep % 10 == 0; }

}  // namespace galpi
