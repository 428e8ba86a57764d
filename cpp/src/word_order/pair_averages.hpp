#pragma once

#include "counts/average.hpp"
#include "galpi/arrays.hpp"
#include "word_order/base_measures.hpp"
#include "word_order/pair_counts.hpp"

namespace galpi {

/// The running averages of a model of word order.
class PairAverages {
 public:
  PairAverages(const PairCounts& counts, const BaseMeasures& bases);

  void update(float weight);

  /// "doc_topic"; "word_topic", which counts every token; "base", which counts the draws from φ;
  /// "switches", if any, laid out as PairCounts::switches; and the counts c_kvw that are not zero,
  /// sorted by w, v and k, in "pair_starts" (per w), "pair_contexts", "pair_topics", "pair_counts".
  Arrays estimate(float weight) const;

  Arrays state() const { return tables(0); }
  void restore(const Arrays& state);

 private:
  template <class Self, class Visit>
  static void for_each_table(Self& self, const Visit& visit);
  Arrays tables(float weight) const;
  void add_pairs(Arrays& estimate) const;

  const PairCounts& counts_;
  const BaseMeasures& bases_;
  Average documents_, words_, draws_, switches_;
};

}  // namespace galpi
