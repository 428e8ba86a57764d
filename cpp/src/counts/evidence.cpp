#include "counts/evidence.hpp"

#include <string>

namespace galpi {
namespace {

std::vector<double> count_shares(const TopicCounts& counts, const std::vector<double>& alpha) {
  const Tiles& tiles = counts.tiles();
  return tiles.sum_blocks(ShareEvidence::size(alpha.size()), [&](size_t block, double* numbers) {
    ShareEvidence shares(numbers, alpha);
    NonzeroFinder nonzero;
    for (size_t d = tiles.first_document(block); d < tiles.first_document(block + 1); ++d) {
      const Count* row = counts.document(d);
      shares.add(row, nonzero.of(row, counts.stride()));
    }
  });
}

// The histogram of the cells, room for that of the topics' totals, and the totals.
std::vector<double> count_cells(const WordEvidence::Rows& row_of, size_t n_words, size_t n_topics,
                                double eta, ThreadPool& pool) {
  constexpr size_t kChunks = 16, kTotals = 2 * Histogram::kSize;
  return pool.sum(kChunks, kTotals + n_topics, [&](size_t chunk, double* numbers) {
    Histogram cells(numbers, eta);
    NonzeroFinder nonzero;
    for (size_t w = n_words * chunk / kChunks; w < n_words * (chunk + 1) / kChunks; ++w) {
      const Count* row = row_of(w);
      for (const uint32_t k : nonzero.of(row, padded(n_topics))) {
        cells.add(row[k]);
        numbers[kTotals + k] += row[k];
      }
    }
  });
}

}  // namespace

DocumentEvidence::DocumentEvidence(const TopicCounts& counts, const std::vector<double>& alpha)
    : numbers_(count_shares(counts, alpha)), shares_(numbers_.data(), alpha) {}

WordEvidence::WordEvidence(const Table<Count>& words, double eta, ThreadPool& pool)
    : WordEvidence([&](size_t w) { return words[w]; }, words.n_rows(), words.n_columns(), eta,
                   pool) {}

WordEvidence::WordEvidence(const TopicCounts& counts, double eta)
    : WordEvidence([&](size_t row) { return counts.word(counts.tiles().word_of(row)); },
                   counts.corpus().n_words(), counts.n_topics(), eta, counts.tiles().pool()) {}

WordEvidence::WordEvidence(const Rows& row_of, size_t n_words, size_t n_topics, double eta,
                           ThreadPool& pool)
    : eta_(eta),
      n_words_(n_words),
      numbers_(count_cells(row_of, n_words, n_topics, eta, pool)),
      cells_(numbers_.data(), eta),
      totals_(numbers_.data() + Histogram::kSize, eta * n_words_) {
  for (size_t i = 2 * Histogram::kSize; i < numbers_.size(); ++i) {
    totals_.add(static_cast<int64_t>(numbers_[i]));
  }
}

std::vector<double> alpha_per_topic(std::vector<double> alpha, size_t n_topics, const char* name) {
  require_between("n_topics", n_topics, 1, kMaxTopics);
  if (alpha.size() == 1) alpha = std::vector<double>(n_topics, alpha[0]);
  const std::string rule = name + (" must be one number, or " + std::to_string(n_topics));
  require(alpha.size() == n_topics, rule.c_str());
  for (const double value : alpha) require_prior(name, value);
  return alpha;
}

}  // namespace galpi
