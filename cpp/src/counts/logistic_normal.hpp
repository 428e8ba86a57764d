#pragma once

#include <cstddef>
#include <vector>

#include "counts/table.hpp"
#include "math/normal.hpp"
#include "math/random.hpp"

namespace galpi {

/// kLanes documents, or chains for one document: each table has a row per topic.
struct LogitPanel {
  explicit LogitPanel(size_t n_topics)
      : logits(n_topics, simd::kLanes), shares(logits), counts(logits), scratch(logits) {}

  Table<float> logits, shares, counts, scratch;
};

/// Shares that are the softmax of normal logits.
class LogisticNormal {
 public:
  explicit LogisticNormal(Normal normal);

  const Normal& normal() const { return normal_; }

  /// Moves the panel's logits so as to keep their posterior given its counts, and sets its shares.
  void update(LogitPanel& panel, Random& random) const;

 private:
  Normal normal_;
  std::vector<float> mean_, precision_, shift_weights_;
  double shift_deviation_;
};

}  // namespace galpi
