#include <doctest/doctest.h>

#include <cmath>
#include <functional>
#include <stdexcept>

#include "math/normal.hpp"
#include "math/random.hpp"
#include "math/special.hpp"

namespace galpi {
namespace {

constexpr int kDraws = 40'000;

// Within five standard errors, and the variance within 10%.
void check_moments(const std::function<double(Random&)>& draw, double mean, double variance) {
  double sum = 0, squares = 0;
  for (int item = 0; item < kDraws; ++item) {
    Random random(7, 1, Purpose::kTokens, item);
    const double deviation = draw(random) - mean;
    sum += deviation;
    squares += deviation * deviation;
  }
  CHECK(std::abs(sum / kDraws) < 5 * std::sqrt(variance / kDraws));
  CHECK(squares / kDraws / variance == doctest::Approx(1).epsilon(0.05));
}

TEST_CASE("special functions agree with the C library") {
  for (int step = -600; step <= 600; ++step) {
    const double x = std::pow(1.05, step), y = step * 1.17, h = x * 1e-5;
    CHECK(math::log(x) == doctest::Approx(std::log(x)).epsilon(1e-14));
    CHECK(math::exp(y) / std::exp(y) == doctest::Approx(1).epsilon(1e-14));
    CHECK(math::log_gamma(x) == doctest::Approx(std::lgamma(x)).epsilon(1e-13));
    const double slope = (std::lgamma(x + h) - std::lgamma(x - h)) / (2 * h);
    CHECK(math::digamma(x) == doctest::Approx(slope).epsilon(1e-8));
  }
  CHECK(math::log(5e-324) == doctest::Approx(std::log(5e-324)));
  CHECK(math::exp(-1e9) == 0);
  CHECK(std::isinf(math::log(0)));
}

TEST_CASE("distributions have their moments") {
  check_moments([](Random& it) { return it.uniform(); }, 0.5, 1.0 / 12);
  check_moments([](Random& it) { return it.below(10); }, 4.5, 99.0 / 12);
  check_moments([](Random& it) { return it.normal(); }, 0, 1);
  check_moments([](Random& it) { return it.gamma(0.4, 2); }, 0.2, 0.1);
  check_moments([](Random& it) { return it.gamma(30); }, 30, 30);
  check_moments([](Random& it) { return it.log_of_gamma(1e-4); }, math::digamma(1e-4), 1e8);
  check_moments([](Random& it) { return math::exp(it.log_of_beta(2, 3)); }, 0.4, 0.04);
  check_moments([](Random& it) { return it.dirichlet({2, 0, 3})[0]; }, 0.4, 0.04);
  check_moments([](Random& it) { return it.tables(3, 1); }, 1 + 1 / 2. + 1 / 3., 1 / 4. + 2 / 9.);
  const Normal normal({1, -1}, {2, 1, 1, 3});
  check_moments([&](Random& it) { return normal.draw(it)[1]; }, -1, 3);
}

TEST_CASE("the precision inverts the covariance") {
  const std::vector<double> precision = Normal({0, 0}, {2, 1, 1, 3}).precision();
  const std::vector<double> expected = {0.6, -0.2, -0.2, 0.4};
  for (size_t i = 0; i < 4; ++i) CHECK(precision[i] == doctest::Approx(expected[i]));
  CHECK_THROWS_AS(Normal({0, 0}, {1, 2, 2, 1}), std::invalid_argument);
}

}  // namespace
}  // namespace galpi
