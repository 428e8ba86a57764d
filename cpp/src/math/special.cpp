#include "math/special.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <initializer_list>
#include <limits>

namespace galpi::math {
namespace {

constexpr double kInfinity = std::numeric_limits<double>::infinity();
// log 2, split so that the first part times any exponent is exact.
constexpr double kLog2High = 0x1.62e42fee00000p-1, kLog2Low = 0x1.a39ef35793c76p-33;
// From here on, the asymptotic series below are good to double precision.
constexpr double kAsymptotic = 12;

// Coefficients from the highest power down.
double polynomial(double x, std::initializer_list<double> coefficients) {
  double sum = 0;
  for (const double coefficient : coefficients) sum = sum * x + coefficient;
  return sum;
}

}  // namespace

double log(double x) {
  if (!(x > 0)) return x == 0 ? -kInfinity : std::numeric_limits<double>::quiet_NaN();
  if (x == kInfinity) return x;
  const bool subnormal = x < std::numeric_limits<double>::min();
  if (subnormal) x *= 0x1p54;
  uint64_t bits = 0;
  std::memcpy(&bits, &x, sizeof x);
  constexpr uint64_t kRootHalf = 0x3fe6a09e667f3bcd;
  const int64_t exponent = static_cast<int64_t>(bits - kRootHalf) >> 52;
  bits -= static_cast<uint64_t>(exponent) << 52;
  std::memcpy(&x, &bits, sizeof x);
  // x is now in [sqrt(1/2), sqrt(2)), where log x = 2 artanh s converges quickly.
  const double s = (x - 1) / (x + 1), power = static_cast<double>(exponent - (subnormal ? 54 : 0));
  const double series = polynomial(s * s, {2. / 21, 2. / 19, 2. / 17, 2. / 15, 2. / 13, 2. / 11,
                                           2. / 9, 2. / 7, 2. / 5, 2. / 3, 2});
  return power * kLog2High + (s * series + power * kLog2Low);
}

double exp(double x) {
  if (std::isnan(x)) return x;
  if (std::abs(x) > 750) return x < 0 ? 0 : kInfinity;
  const int power = static_cast<int>(x * 1.4426950408889634 + (x < 0 ? -0.5 : 0.5));
  const double rest = (x - power * kLog2High) - power * kLog2Low;
  const double series =
      polynomial(rest, {1. / 6227020800, 1. / 479001600, 1. / 39916800, 1. / 3628800, 1. / 362880,
                        1. / 40320, 1. / 5040, 1. / 720, 1. / 120, 1. / 24, 1. / 6, 1. / 2, 1, 1});
  return std::ldexp(series, power);
}

double log_gamma(double x) {
  constexpr double kHalfLog2Pi = 0.91893853320467274;
  double product = 1;
  while (x < kAsymptotic) product *= x++;
  const double series = polynomial(
      1 / (x * x), {-691. / 360360, 1. / 1188, -1. / 1680, 1. / 1260, -1. / 360, 1. / 12});
  return (x - 0.5) * log(x) - x + kHalfLog2Pi + series / x - (product == 1 ? 0 : log(product));
}

double digamma(double x) {
  double shift = 0;
  while (x < kAsymptotic) shift += 1 / x++;
  const double series = polynomial(
      1 / (x * x), {-691. / 32760, 1. / 132, -1. / 240, 1. / 252, -1. / 120, 1. / 12, 0});
  return log(x) - 0.5 / x - series - shift;
}

double log_add(double a, double b) {
  const double high = std::max(a, b);
  return high == -kInfinity ? high : high + log(1 + exp(std::min(a, b) - high));
}

std::vector<double> softmax(std::vector<double> logits) {
  const double highest = *std::max_element(logits.begin(), logits.end());
  double total = 0;
  for (double& value : logits) total += value = exp(value - highest);
  for (double& value : logits) value /= total;
  return logits;
}

}  // namespace galpi::math
