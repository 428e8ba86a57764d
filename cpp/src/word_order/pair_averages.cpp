#include "word_order/pair_averages.hpp"

#include <algorithm>
#include <numeric>
#include <utility>
#include <vector>

namespace galpi {

PairAverages::PairAverages(const PairCounts& counts, const BaseMeasures& bases)
    : counts_(counts),
      bases_(bases),
      documents_(counts.corpus().n_documents(), counts.n_topics()),
      words_(counts.corpus().n_words(), counts.n_topics()),
      draws_(counts.corpus().n_words(), counts.n_topics()),
      switches_(counts.has_switches() ? counts.corpus().n_words() : 0, 2 * counts.n_topics()) {}

// Calls visit(name, average, row), where row(i) gives the current counts.
template <class Self, class Visit>
void PairAverages::for_each_table(Self& self, const Visit& visit) {
  const PairCounts& counts = self.counts_;
  visit("doc_topic", self.documents_, [&](size_t d) { return counts.documents()[d]; });
  visit("base", self.draws_, [&](size_t w) { return self.bases_.draws()[w]; });
  if (counts.has_switches()) {
    visit("switches", self.switches_, [&](size_t v) { return counts.switches()[v]; });
  }
  visit("word_topic", self.words_, [&](size_t w) {
    thread_local std::vector<Count> tokens;
    tokens.assign(counts.n_topics(), 0);
    Count* row = tokens.data();
    const PairIndex::Range places = counts.index().places(w);
    for (size_t p = places.first; p < places.last; ++p) ++row[topic_of(counts.states_by_pair()[p])];
    return row;
  });
}

void PairAverages::update(float weight) {
  for_each_table(*this, [&](const char*, Average& average, const auto& row) {
    average.update(weight, row, counts_.pool());
  });
}

Arrays PairAverages::tables(float weight) const {
  Arrays arrays;
  for_each_table(*this, [&](const char* name, const Average& average, const auto& row) {
    arrays.put(name, average.with(weight, row, counts_.pool()));
  });
  return arrays;
}

void PairAverages::restore(const Arrays& state) {
  for_each_table(*this, [&](const char* name, Average& average, const auto&) {
    average.restore(state, name);
  });
}

Arrays PairAverages::estimate(float weight) const {
  Arrays estimate = tables(weight);
  add_pairs(estimate);
  return estimate;
}

void PairAverages::add_pairs(Arrays& estimate) const {
  const PairIndex& index = counts_.index();
  const auto for_each_cell = [&](const auto& visit) {
    index.for_each_word(counts_.pool(), [&](size_t word) {
      std::vector<PairState> states;
      index.for_each_pair(word, [&](uint32_t context, PairIndex::Range places) {
        states.assign(counts_.states_by_pair() + places.first,
                      counts_.states_by_pair() + places.last);
        std::sort(states.begin(), states.end());
        for (auto first = states.begin(); first != states.end() && continues(*first);) {
          const auto last = std::upper_bound(first, states.end(), *first);
          visit(word, context, topic_of(*first), static_cast<float>(last - first));
          first = last;
        }
      });
    });
  };
  std::vector<int64_t> starts(counts_.corpus().n_words() + 1);
  for_each_cell([&](size_t word, uint32_t, Topic, float) { ++starts[word + 1]; });
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  std::vector<uint32_t> contexts(starts.back());
  std::vector<Topic> topics(starts.back());
  std::vector<float> counts(starts.back());
  estimate.put("pair_starts", starts);
  for_each_cell([&](size_t word, uint32_t context, Topic topic, float count) {
    const size_t cell = starts[word]++;
    contexts[cell] = context;
    topics[cell] = topic;
    counts[cell] = count;
  });
  estimate.put("pair_contexts", std::move(contexts));
  estimate.put("pair_topics", std::move(topics));
  estimate.put("pair_counts", std::move(counts));
}

}  // namespace galpi
