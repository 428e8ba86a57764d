#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "counts/batched_words.hpp"
#include "galpi/arrays.hpp"
#include "galpi/mglda.hpp"

namespace galpi {

/// MG-LDA's priors on where a token's topic comes from.
struct WindowPriors {
  std::vector<double> global, local, kind;
  std::vector<double> window;  ///< equal values, one for each of a sentence's windows

  /// Both throw std::invalid_argument on sizes or values out of range.
  explicit WindowPriors(const MgLdaOptions& options);
  explicit WindowPriors(const Arrays& arrays);

  void put_into(Arrays& arrays) const;
  size_t n_topics() const { return global.size() + local.size(); }
  /// The shares of all topics that a document is expected to have, times the global prior's sum.
  std::vector<double> overall() const;
};

/// MG-LDA's state: a window and a topic for every token, the tables that count them, and their
/// sweep. Windows run over the sentences that have words, and are counted afresh when needed.
class WindowCounts {
 public:
  /// Every token's topic, and its window as an offset from its sentence's first; in reading order.
  struct Assignments {
    std::vector<Topic> topics;
    std::vector<uint8_t> offsets;
  };

  /// There is no state until it is assigned.
  WindowCounts(const Corpus& corpus, const MgLdaOptions& options);

  size_t n_rounds() const { return words_.n_rounds(); }
  void sample_round(uint32_t sweep, size_t round, const WindowPriors& priors, double eta);

  Assignments assignments() const;
  /// Replaces them with some that fit the corpus and options, and counts afresh.
  void assign(const Assignments& assignments);

  const Corpus& corpus() const { return corpus_; }
  ThreadPool& pool() const { return words_.pool(); }

  /// In both tables the global topics are padded to whole vectors.
  size_t column_of(size_t topic) const {
    return topic < options_.n_topics ? topic : topic - options_.n_topics + first_local_;
  }
  const Table<Count>& documents() const { return documents_; }
  const Table<Count>& words() const { return words_.table(); }

  /// The document's sentences that have words.
  size_t n_sentences(size_t d) const { return n_sentences_[d]; }
  simd::WindowCounts count_windows(size_t d, AlignedVector<Count>& storage) const;

 private:
  void lay_out(size_t d, std::vector<uint64_t>& keys, std::vector<uint32_t>& sentence_of);
  std::vector<simd::WindowTask::Outcome> list_outcomes() const;
  void sample_abreast(simd::WindowTask task, uint32_t sweep, size_t part,
                      Span<const size_t> documents);

  Corpus corpus_;
  MgLdaOptions options_;
  size_t first_local_, local_width_;
  BatchedWords words_;
  Table<Count> documents_;
  std::vector<simd::WindowToken> tokens_;  // by word within each document
  std::vector<uint32_t> positions_;        // of those, in their document as read
  std::vector<uint32_t> n_sentences_;
};

}  // namespace galpi
