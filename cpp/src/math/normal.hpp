#pragma once

#include <cstddef>
#include <vector>

#include "math/random.hpp"

// The multivariate normal. Matrices are square and row by row. The few factorisations are written
// out, because a library's blocking, and so its rounding, varies with the CPU.
namespace galpi {

class Normal {
 public:
  /// Throws std::invalid_argument unless the covariance is symmetric and positive definite.
  Normal(std::vector<double> mean, std::vector<double> covariance);

  size_t size() const { return mean_.size(); }
  const std::vector<double>& mean() const { return mean_; }
  const std::vector<double>& covariance() const { return covariance_; }
  std::vector<double> precision() const;

  std::vector<double> draw(Random& random) const;

 private:
  std::vector<double> mean_, covariance_, factor_;
};

/// What is known of n points: the sums of x - origin and of its outer products.
struct Moments {
  double n;
  const std::vector<double>& origin;
  const double* sums;
  const double* products;
};

/// Draws a mean and a covariance from their normal-inverse-Wishart posterior. Under the prior
/// they have `prior`'s values as expectations, worth one point and `strength` points.
Normal draw_posterior(const Normal& prior, double strength, const Moments& moments, Random& random);

}  // namespace galpi
