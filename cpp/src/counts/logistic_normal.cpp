#include "counts/logistic_normal.hpp"

#include <cmath>
#include <numeric>
#include <utility>

#include "simd/logit_tasks.hpp"

namespace galpi {

LogisticNormal::LogisticNormal(Normal normal)
    : normal_(std::move(normal)), mean_(normal_.mean().begin(), normal_.mean().end()) {
  const std::vector<double> precision = normal_.precision();
  const double total = std::accumulate(precision.begin(), precision.end(), 0.0);
  require(total > 0 && total < 1e20, "the covariance is too close to singular");
  precision_.assign(precision.begin(), precision.end());
  for (auto row = precision.begin(); row != precision.end(); row += normal_.size()) {
    shift_weights_.push_back(std::accumulate(row, row + normal_.size(), 0.0) / total);
  }
  shift_deviation_ = 1 / std::sqrt(total);
}

void LogisticNormal::update(LogitPanel& panel, Random& random) const {
  constexpr size_t kSteps = 3;
  float noise[simd::kLanes];
  for (float& value : noise) value = random.normal() * shift_deviation_;
  simd::run(simd::LogitTask{normal_.size(), kSteps, mean_.data(), precision_.data(),
                            shift_weights_.data(), noise, panel.counts[0], random.bits(),
                            panel.logits[0], panel.shares[0], panel.scratch[0]});
}

}  // namespace galpi
