#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

#include "counts/table.hpp"
#include "eval/particle_filter.hpp"
#include "math/random.hpp"
#include "simd/row_tasks.hpp"

namespace galpi {

/// What a particle knows under Dirichlet shares: each topic's count of the items so far, words or
/// sentences, and the topics of the last kRefreshWindow of them.
class RecentTopics {
 public:
  /// Keeps `alpha`, which is padded, by reference.
  RecentTopics(const AlignedVector<float>& alpha, size_t n_items)
      : alpha_(alpha.data()),
        counts_(alpha.size()),
        weights_(alpha),
        recent_(std::min(n_items, kRefreshWindow)) {}

  Topic of(size_t item) const { return recent_[item % kRefreshWindow]; }
  /// n_k + α_k.
  const AlignedVector<float>& weights() const { return weights_; }

  /// Gives the item a topic, in proportion to weight times likelihood. Returns the sum of those.
  float draw(size_t item, const float* likelihoods, Random& random) {
    const auto [total, topic] = simd::run(
        simd::WeighTask{weights_.data(), likelihoods, weights_.size(), random.uniform_float()});
    add(recent_[item % kRefreshWindow] = topic, 1);
    return total;
  }

  /// Takes the item out of the counts, to be drawn again.
  void forget(size_t item) { add(of(item), -1); }

 private:
  void add(Topic topic, Count change) {
    weights_[topic] = static_cast<float>(counts_[topic] += change) + alpha_[topic];
  }

  const float* alpha_;
  std::vector<Count> counts_;
  AlignedVector<float> weights_;
  std::vector<Topic> recent_;
};

}  // namespace galpi
