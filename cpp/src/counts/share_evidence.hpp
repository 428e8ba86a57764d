#pragma once

#include <cstddef>
#include <numeric>
#include <vector>

#include "counts/table.hpp"
#include "galpi/limits.hpp"
#include "galpi/span.hpp"
#include "math/dirichlet.hpp"
#include "schedule/thread_pool.hpp"

namespace galpi {

/// What rows of counts say about the Dirichlet prior on their shares. Like a Histogram it is a view
/// of numbers that add up, so that blocks of rows can be counted apart.
class ShareEvidence {
 public:
  static size_t size(size_t n_columns) { return (n_columns + 1) * Histogram::kSize; }

  ShareEvidence(double* numbers, const std::vector<double>& prior)
      : prior_(prior), sums_(numbers, std::accumulate(prior.begin(), prior.end(), 0.0)) {
    columns_.reserve(prior.size());
    for (const double value : prior) columns_.emplace_back(numbers += Histogram::kSize, value);
  }

  void add(const Count* row) {
    int64_t sum = 0;
    for (Histogram& column : columns_) {
      column.add(*row);
      sum += *row++;
    }
    sums_.add(sum);
  }

  /// The same, for a row that is zero outside `columns`.
  void add(const Count* row, Span<const uint32_t> columns) {
    int64_t sum = 0;
    for (const uint32_t k : columns) {
      columns_[k].add(row[k]);
      sum += row[k];
    }
    sums_.add(sum);
  }

  double log_likelihood() const {
    double sum = -sums_.log_rising();
    for (const Histogram& column : columns_) sum += column.log_rising();
    return sum;
  }

  std::vector<double> fitted() const { return fit_asymmetric_prior(prior_, columns_, sums_); }

 private:
  std::vector<double> prior_;
  Histogram sums_;
  std::vector<Histogram> columns_;
};

/// The numbers of a ShareEvidence for all of a table's rows.
inline std::vector<double> count_shares(const Table<Count>& rows, const std::vector<double>& prior,
                                        ThreadPool& pool) {
  constexpr size_t kChunks = 16;
  return pool.sum(kChunks, ShareEvidence::size(prior.size()), [&](size_t chunk, double* numbers) {
    ShareEvidence evidence(numbers, prior);
    const size_t end = rows.n_rows() * (chunk + 1) / kChunks;
    for (size_t i = rows.n_rows() * chunk / kChunks; i < end; ++i) evidence.add(rows[i]);
  });
}

}  // namespace galpi
