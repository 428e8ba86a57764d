#include "counts/evidence.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

namespace galpi {
namespace {

std::vector<Histogram> document_histograms(double* numbers, const std::vector<double>& alpha) {
  std::vector<Histogram> histograms;
  histograms.reserve(alpha.size() + 1);
  for (size_t k = 0; k < alpha.size(); ++k) {
    histograms.emplace_back(numbers + k * Histogram::kSize, alpha[k]);
  }
  histograms.emplace_back(numbers + alpha.size() * Histogram::kSize,
                          std::accumulate(alpha.begin(), alpha.end(), 0.0));
  return histograms;
}

// The histogram of the cells, room for that of the topics' totals, and the totals.
std::vector<double> count_cells(const Table<Count>& words, double eta, ThreadPool& pool) {
  constexpr size_t kChunks = 16, kTotals = 2 * Histogram::kSize;
  return pool.sum(kChunks, kTotals + words.n_columns(), [&](size_t chunk, double* numbers) {
    Histogram cells(numbers, eta);
    NonzeroColumns nonzero(words);
    const size_t end = words.n_rows() * (chunk + 1) / kChunks;
    for (size_t row = words.n_rows() * chunk / kChunks; row < end; ++row) {
      for (const uint32_t k : nonzero.of(row)) {
        cells.add(words[row][k]);
        numbers[kTotals + k] += words[row][k];
      }
    }
  });
}

}  // namespace

DocumentEvidence::DocumentEvidence(const TopicCounts& counts, std::vector<double> alpha)
    : alpha_(std::move(alpha)) {
  const Tiles& tiles = counts.tiles();
  const size_t size = (alpha_.size() + 1) * Histogram::kSize;
  numbers_ = tiles.sum_blocks(size, [&](size_t block, double* numbers) {
    std::vector<Histogram> histograms = document_histograms(numbers, alpha_);
    NonzeroColumns nonzero(counts.documents());
    for (size_t d = tiles.first_document(block); d < tiles.first_document(block + 1); ++d) {
      for (const uint32_t k : nonzero.of(d)) histograms[k].add(counts.documents()[d][k]);
      histograms.back().add(static_cast<int64_t>(counts.corpus().length(d)));
    }
  });
  histograms_ = document_histograms(numbers_.data(), alpha_);
}

double DocumentEvidence::log_likelihood() const {
  double sum = -histograms_.back().log_rising();
  for (size_t k = 0; k < alpha_.size(); ++k) sum += histograms_[k].log_rising();
  return sum;
}

std::vector<double> DocumentEvidence::fitted_alpha() const {
  return fit_asymmetric_prior(alpha_, histograms_, histograms_.back());
}

WordEvidence::WordEvidence(const Table<Count>& words, double eta, ThreadPool& pool)
    : eta_(eta),
      n_words_(words.n_rows()),
      numbers_(count_cells(words, eta, pool)),
      cells_(numbers_.data(), eta),
      totals_(numbers_.data() + Histogram::kSize, eta * n_words_) {
  for (size_t i = 2 * Histogram::kSize; i < numbers_.size(); ++i) {
    totals_.add(static_cast<int64_t>(numbers_[i]));
  }
}

std::vector<double> alpha_per_topic(std::vector<double> alpha, size_t n_topics) {
  require_between("n_topics", n_topics, 1, kMaxTopics);
  if (alpha.size() == 1) alpha = std::vector<double>(n_topics, alpha[0]);
  require(alpha.size() == n_topics, "alpha must be one number, or one for each topic");
  for (const double value : alpha) require_prior("alpha", value);
  return alpha;
}

}  // namespace galpi
