#include "simd/kernels/elementary.hpp"
#include "simd/kernels/vectors.hpp"
#include "simd/pair_task.hpp"

namespace galpi::simd {
namespace {

constexpr size_t kSegment = 2048;
// A smaller factor would lead to slow subnormal numbers.
constexpr float kLeastExponent = -60;

// e^x - 1 - x, with all its digits near 0 too.
Floats curve_of_exp(Floats x) {
  const Floats series =
      x * x * ((((x * (1.F / 720) + 1.F / 120) * x + 1.F / 24) * x + 1.F / 6) * x + 0.5F);
  return x * x < 0.0625F ? series : exp(x) - 1 - x;
}

// One attempt by Cheng's method GB (1977) at Gamma(shape + 1), which times u^(1 / shape) is
// Gamma(shape). A rejected draw is negative.
Floats attempt(Floats shape, uint64_t key, size_t first) {
  constexpr float kHalfStep = 0x1p-25F;
  const Floats u = uniforms(key, first), low = u + kHalfStep, high = (1 - u) - kHalfStep;
  const Floats test = uniforms(key, first + kSegment) + kHalfStep;
  const Floats boost = uniforms(key, first + 2 * kSegment) + kHalfStep;
  const Floats v = log(low / high) * exp(log(2 * shape + 1) * -0.5F);
  const Ints accepted = (shape + 1) * curve_of_exp(v) <= -log(4 * low * high * test);
  const Floats draw = (shape + 1) * exp(larger(v + log(boost) / shape, Floats{} + kLeastExponent));
  return accepted ? draw : Floats{} - 1;
}

}  // namespace

// The cells that are still without a draw are kept together, so that no lane idles.
template <SimdLevel>
void GammaTask::run() const {
  alignas(64) float shapes[kSegment] = {}, found[kSegment];
  uint32_t cells[kSegment];
  uint64_t stream = key;
  for (size_t first = 0; first < size; first += kSegment) {
    size_t n_left = size - first < kSegment ? size - first : kSegment;
    for (size_t i = 0; i < n_left; ++i) {
      cells[i] = i;
      shapes[i] = static_cast<float>(counts[first + i]) + prior;
    }
    while (n_left > 0) {
      stream += 0x9e3779b97f4a7c15;
      for (size_t i = 0; i < n_left; i += kWidth)
        store(found + i, attempt(load(shapes + i), stream, i));
      size_t n_rejected = 0;
      for (size_t i = 0; i < n_left; ++i) {
        draws[first + cells[i]] = found[i];
        cells[n_rejected] = cells[i];
        shapes[n_rejected] = shapes[i];
        n_rejected += found[i] < 0;
      }
      n_left = n_rejected;
    }
  }
}
template void GammaTask::run<kLevel>() const;

}  // namespace galpi::simd
