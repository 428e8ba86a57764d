#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "counts/batched_words.hpp"
#include "galpi/sentence_lda.hpp"

namespace galpi {

/// Sentence-LDA's state: a topic for every unit, a switch for every token, the tables that count
/// them, and their sweep.
class SentenceCounts {
 public:
  /// There is no state until it is assigned.
  SentenceCounts(const Corpus& corpus, const SentenceLdaOptions& options);

  /// The corpus with a sentence for each unit that has words, and those in rising order. Nothing
  /// else is read, so the order of words within a unit cannot matter.
  const Corpus& units() const { return units_; }

  size_t n_rounds() const { return words_.n_rounds(); }
  void sample_round(uint32_t sweep, size_t round, const std::vector<double>& alpha, double eta);

  const std::vector<Topic>& topics() const { return topics_; }
  /// Per token of units(), 1 if it comes from the background.
  std::vector<uint8_t> switches() const;
  /// Replaces both, which must fit units(), and counts afresh.
  void assign(std::vector<Topic> topics, const std::vector<uint8_t>& switches);

  ThreadPool& pool() const { return words_.pool(); }
  /// Units by topic.
  const Table<Count>& documents() const { return documents_; }
  /// The last column is the background.
  const Table<Count>& words() const { return words_.table(); }
  int64_t n_background() const { return words_.view(0).totals[options_.n_topics]; }

 private:
  void number_words();
  void sample_document(simd::SentenceTask task, size_t part, size_t d);

  SentenceLdaOptions options_;
  BatchedWords words_;
  Corpus units_;
  std::vector<std::vector<uint32_t>> distinct_;  // each document's words
  std::vector<uint32_t> places_;                 // see SentenceTask::tokens
  std::vector<Topic> columns_, topics_;
  Table<Count> documents_;
};

}  // namespace galpi
