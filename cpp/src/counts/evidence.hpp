#pragma once

#include <vector>

#include "counts/share_evidence.hpp"
#include "counts/topic_counts.hpp"
#include "math/dirichlet.hpp"

// What a state's counts say about its Dirichlet priors.
namespace galpi {

class DocumentEvidence {
 public:
  DocumentEvidence(const TopicCounts& counts, const std::vector<double>& alpha);
  DocumentEvidence(const DocumentEvidence&) = delete;
  DocumentEvidence& operator=(const DocumentEvidence&) = delete;

  /// log p(z | α).
  double log_likelihood() const { return shares_.log_likelihood(); }
  std::vector<double> fitted_alpha() const { return shares_.fitted(); }

 private:
  std::vector<double> numbers_;
  ShareEvidence shares_;
};

class WordEvidence {
 public:
  using Rows = std::function<const Count*(size_t)>;

  /// From a row per word and a column per topic.
  WordEvidence(const Table<Count>& words, double eta, ThreadPool& pool);
  WordEvidence(const TopicCounts& counts, double eta);
  WordEvidence(const WordEvidence&) = delete;
  WordEvidence& operator=(const WordEvidence&) = delete;

  /// log p(w | z, η).
  double log_likelihood() const { return cells_.log_rising() - totals_.log_rising(); }
  double fitted_eta() const { return fit_symmetric_prior(eta_, n_words_, cells_, totals_); }

 private:
  WordEvidence(const Rows& row_of, size_t n_words, size_t n_topics, double eta, ThreadPool& pool);

  double eta_;
  size_t n_words_;
  std::vector<double> numbers_;
  Histogram cells_, totals_;
};

/// Spreads one value over all topics, and checks the values.
std::vector<double> alpha_per_topic(std::vector<double> alpha, size_t n_topics,
                                    const char* name = "alpha");

}  // namespace galpi
