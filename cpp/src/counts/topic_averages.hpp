#pragma once

#include "counts/average.hpp"
#include "counts/topic_counts.hpp"
#include "galpi/arrays.hpp"

namespace galpi {

/// The running averages of a TopicCounts' two tables.
class TopicAverages {
 public:
  explicit TopicAverages(const TopicCounts& counts)
      : counts_(counts),
        documents_(counts.corpus().n_documents(), counts.n_topics()),
        words_(counts.corpus().n_words(), counts.n_topics()) {}

  /// With one weight, or one for each topic.
  template <class Weight>
  void update(const Weight& weight) {
    documents_.update(weight, DocumentRow{counts_}, counts_.tiles().pool());
    words_.update(weight, WordRow{counts_}, counts_.tiles().pool());
  }

  /// "doc_topic" and "word_topic".
  Arrays estimate(float weight) const {
    Arrays arrays;
    arrays.put("doc_topic", documents_.with(weight, DocumentRow{counts_}, counts_.tiles().pool()));
    arrays.put("word_topic", words_.with(weight, WordRow{counts_}, counts_.tiles().pool()));
    return arrays;
  }

  void keep_topics(const std::vector<Topic>& kept, size_t n_topics) {
    documents_.keep_columns(kept, n_topics);
    words_.keep_columns(kept, n_topics);
  }

  Arrays state() const { return estimate(0); }

  void restore(const Arrays& state) {
    documents_.restore(state, "doc_topic");
    words_.restore(state, "word_topic");
  }

 private:
  struct DocumentRow {
    const TopicCounts& counts;
    const Count* operator()(size_t d) const { return counts.document(d); }
  };
  struct WordRow {
    const TopicCounts& counts;
    const Count* operator()(size_t w) const { return counts.word(w); }
  };

  const TopicCounts& counts_;
  Average documents_, words_;
};

}  // namespace galpi
