#include "simd/kernels/elementary.hpp"
#include "simd/kernels/vectors.hpp"
#include "simd/pair_task.hpp"

namespace galpi::simd {
namespace {

constexpr size_t kSegment = 2048;
// A draw that is e^-40 of a token's worth cannot matter, and at a small prior most are less.
constexpr float kLeastExponent = -40, kLeastDraw = 4e-18F;
// Keeps a uniform number off 0.
constexpr float kHalfStep = 0x1p-25F;

// e^x - 1 - x, with all its digits near 0 too.
Floats curve_of_exp(Floats x) {
  const Floats series =
      x * x * ((((x * (1.F / 720) + 1.F / 120) * x + 1.F / 24) * x + 1.F / 6) * x + 0.5F);
  return x * x < 0.0625F ? series : exp(x) - 1 - x;
}

// One attempt at Gamma(shape + 1) by Cheng's method GB (1977), times e^boost. A rejected draw is
// negative.
Floats attempt(Floats shape, Floats boost, uint64_t key, size_t first) {
  const Floats u = uniforms(key, first), low = u + kHalfStep, high = (1 - u) - kHalfStep;
  const Floats test = uniforms(key, first + kSegment) + kHalfStep;
  const Floats v = log(low / high) * exp(log(2 * shape + 1) * -0.5F);
  const Ints accepted = (shape + 1) * curve_of_exp(v) <= -log(4 * low * high * test);
  return accepted ? (shape + 1) * exp(v + boost) : Floats{} - 1;
}

}  // namespace

// Gamma(a) is Gamma(a + 1) times u^(1 / a). The cells that are still without a draw are kept
// together, so that no lane idles.
template <SimdLevel>
void GammaTask::run() const {
  constexpr uint64_t kNextStream = 0x9e3779b97f4a7c15;
  alignas(64) float shapes[kSegment], boosts[kSegment], found[kSegment];
  uint32_t cells[kSegment];
  uint64_t stream = key;
  for (size_t first = 0; first < size; first += kSegment) {
    size_t n_left = size - first < kSegment ? size - first : kSegment;
    stream += kNextStream;
    for (size_t i = 0; i < n_left; i += kWidth) {
      const Floats shape = to_floats(load(counts + first + i)) + prior;
      const Floats boost = log(uniforms(stream, i) + kHalfStep) / shape;
      store(cells + i, indices_from(i));
      store(shapes + i, shape);
      store(boosts + i, larger(boost, Floats{} + kLeastExponent));
      store(found + i, boost > kLeastExponent ? Floats{} - 1 : Floats{} + kLeastDraw);
    }
    while (n_left > 0) {
      size_t n_open = 0;
      for (size_t i = 0; i < n_left; ++i) {
        draws[first + cells[i]] = found[i];
        cells[n_open] = cells[i];
        shapes[n_open] = shapes[i];
        boosts[n_open] = boosts[i];
        n_open += found[i] < 0;
      }
      n_left = n_open;
      stream += kNextStream;
      for (size_t i = 0; i < n_left; i += kWidth) {
        store(found + i, attempt(load(shapes + i), load(boosts + i), stream, i));
      }
    }
  }
}
template void GammaTask::run<kLevel>() const;

}  // namespace galpi::simd
