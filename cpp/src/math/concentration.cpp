#include "math/concentration.hpp"

#include "math/special.hpp"

namespace galpi {

void CountTally::add(const CountTally& other) {
  for (size_t count = 0; count < kSmall; ++count) small_[count] += other.small_[count];
  for (const auto& [count, times] : other.large_) large_[count] += times;
}

double CountTally::log_rising(double prior) const {
  double sum = 0;
  int64_t at_least = 0;
  for (const auto& [count, times] : large_) {
    sum += times * math::log_gamma(prior + count);
    at_least += times;
  }
  if (at_least > 0) sum -= at_least * math::log_gamma(prior + (kSmall - 1));
  for (int64_t count = kSmall - 1; count > 0; --count) {
    at_least += small_[count];
    if (at_least > 0) sum += at_least * math::log(prior + (count - 1));
  }
  return sum;
}

double draw_concentration(double value, const GammaPrior& prior,
                          const std::function<double(double)>& log_likelihood, Random& random) {
  const auto log_density = [&](double x) {
    return log_likelihood(x) + prior.shape * math::log(x) - prior.rate * x;
  };
  const double level = log_density(value) + math::log(random.uniform());
  const auto inside = [&](double step) {
    const double x = value * math::exp(step);
    return x >= kLeastConcentration && x <= kMostConcentration && log_density(x) >= level;
  };
  double low = -random.uniform(), high = low + 1;
  while (inside(low)) --low;
  while (inside(high)) ++high;
  // The interval shrinks toward the present value, which is in the slice.
  for (;;) {
    const double step = low + (high - low) * random.uniform();
    if (inside(step)) return value * math::exp(step);
    (step < 0 ? low : high) = step;
  }
}

}  // namespace galpi
