#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "counts/topic_averages.hpp"
#include "counts/topic_counts.hpp"
#include "galpi/arrays.hpp"

namespace galpi {

/// The values of the given slots.
template <class T>
std::vector<T> select(const std::vector<T>& values, const std::vector<Topic>& slots) {
  std::vector<T> selected;
  selected.reserve(slots.size());
  for (const Topic slot : slots) selected.push_back(values[slot]);
  return selected;
}

/// Counts and averages for topics that are born and die. Each topic has a slot, a column of the
/// tables; empty slots wait for new topics.
class TopicSlots {
 public:
  TopicSlots(const Corpus& corpus, size_t n_topics, const SamplerOptions& options);

  TopicCounts& counts() { return counts_; }
  const TopicCounts& counts() const { return counts_; }
  size_t size() const { return ids_.size(); }
  bool is_live(size_t slot) const { return counts_.totals()[slot] > 0; }

  /// The slots that hold tokens, largest first.
  std::vector<Topic> live() const;

  /// Forgets the identity and the average of topics that have died.
  void release_dead();

  /// Replaces the assignments, which may use slots up to n_slots. The changed slots' averages
  /// start again.
  void assign(Span<const Topic> topics, size_t n_slots, const std::vector<Topic>& changed);

  /// Keeps these slots, in this order, and adds empty ones up to n_slots.
  void rearrange(const std::vector<Topic>& kept, size_t n_slots);

  void update_averages(float weight);
  /// "doc_topic", "word_topic", "topic_ids" and "slots" of the live topics.
  Arrays estimate(float weight) const;
  Arrays state() const;
  void restore(const Arrays& state);

 private:
  std::vector<float> average_weights(float weight) const;
  void resize(const std::vector<Topic>& kept, size_t n_slots);

  TopicCounts counts_;
  TopicAverages averages_;
  std::vector<int64_t> ids_;
  std::vector<uint8_t> averaged_;  // whether the slot's average is of its present topic
  int64_t next_id_ = 0;
};

}  // namespace galpi
