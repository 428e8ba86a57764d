#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>

#include "math/random.hpp"

// Drawing a Dirichlet's concentration from its posterior.
namespace galpi {

/// How often each count occurs. Unlike a Histogram, it is exact under any prior.
class CountTally {
 public:
  void add(int64_t count) { ++(count < kSmall ? small_[count] : large_[count]); }
  void add(const CountTally& other);

  /// The sum of log prior^(count), rising.
  double log_rising(double prior) const;

 private:
  static constexpr int64_t kSmall = 64;
  std::array<int64_t, kSmall> small_{};
  std::map<int64_t, int64_t> large_;
};

struct GammaPrior {
  double shape, rate;
  double mean() const { return shape / rate; }
};

/// The range that a drawn concentration keeps to.
constexpr double kLeastConcentration = 1e-4, kMostConcentration = 1e6;

/// One step of slice sampling (Neal 2003) on the logarithm of `value`.
double draw_concentration(double value, const GammaPrior& prior,
                          const std::function<double(double)>& log_likelihood, Random& random);

}  // namespace galpi
