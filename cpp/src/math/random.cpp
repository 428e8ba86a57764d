#include "math/random.hpp"

#include <cmath>
#include <limits>

#include "math/special.hpp"

namespace galpi {

// Marsaglia's polar method.
double Random::normal() {
  for (;;) {
    const double x = 2 * uniform() - 1, y = 2 * uniform() - 1, square = x * x + y * y;
    if (square < 1) return x * std::sqrt(-2 * math::log(square) / square);
  }
}

// Marsaglia and Tsang (2000).
double Random::log_of_gamma(double shape) {
  if (shape <= 0) return -std::numeric_limits<double>::infinity();
  double boost = 0;
  if (shape < 1) boost = math::log(uniform()) / shape++;
  const double d = shape - 1.0 / 3, c = 1 / std::sqrt(9 * d);
  for (;;) {
    const double x = normal(), root = 1 + c * x;
    if (root <= 0) continue;
    const double v = root * root * root, u = uniform();
    if (u < 1 - 0.0331 * (x * x) * (x * x) ||
        math::log(u) < x * x / 2 + d * (1 - v + math::log(v))) {
      return math::log(d * v) + boost;
    }
  }
}

double Random::gamma(double shape, double rate) { return math::exp(log_of_gamma(shape)) / rate; }

double Random::log_of_beta(double a, double b) {
  const double first = log_of_gamma(a), second = log_of_gamma(b);
  return first - math::log_add(first, second);
}

std::vector<double> Random::dirichlet(const std::vector<double>& shapes) {
  std::vector<double> logs(shapes.size());
  for (size_t i = 0; i < shapes.size(); ++i) logs[i] = log_of_gamma(shapes[i]);
  return math::softmax(logs);
}

}  // namespace galpi
