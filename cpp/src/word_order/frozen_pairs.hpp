#pragma once

#include <cstddef>
#include <cstdint>
#include <mutex>
#include <vector>

#include "counts/table.hpp"
#include "eval/frozen_topics.hpp"
#include "galpi/arrays.hpp"

namespace galpi {

/// An estimate's word distributions: each topic's own, and each topic's after each word.
class FrozenPairs {
 public:
  /// Reads and checks the arrays that PairAverages::estimate describes.
  explicit FrozenPairs(const Arrays& estimate);

  const FrozenTopics& afresh() const { return afresh_; }

  /// Writes p(word | context, k) for each topic.
  void continued(uint32_t context, uint32_t word, float* probabilities) const;
  /// Adds weight * p(w | context, topic) for each word.
  void add_continuations(uint32_t context, size_t topic, double weight, double* sums) const;
  uint32_t draw_continuation(uint32_t context, size_t topic, Random& random) const;

 private:
  struct Follower {
    uint32_t word;
    double running_count;
  };

  /// The words seen after a context in a topic.
  Span<const Follower> followers(uint32_t context, size_t topic) const;
  void list_followers() const;
  double base(uint32_t word, size_t topic) const {
    return flat_ ? 1.0 / afresh_.n_words() : afresh_[word][topic];
  }

  const Arrays estimate_;  // keeps the four arrays below
  FrozenTopics afresh_;
  bool flat_;
  std::vector<double> concentrations_;
  Span<const int64_t> starts_;
  Span<const uint32_t> contexts_;
  Span<const Topic> topics_;
  Span<const float> counts_;
  Table<float> scales_;  // 1 / (C_kv + b_k)
  // By context and topic, built when first needed.
  mutable std::once_flag listed_;
  mutable std::vector<size_t> follower_starts_;
  mutable std::vector<Follower> followers_;
};

}  // namespace galpi
