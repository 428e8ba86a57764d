#include "simd/kernels/elementary.hpp"
#include "simd/kernels/vectors.hpp"
#include "simd/logit_tasks.hpp"

namespace galpi::simd {
namespace {

// A proposal this far above the largest logit is refused, where exp would no longer be true.
constexpr float kHighestLogit = 60;
// A topic without tokens is free if its prior's conditional mean would give it fewer than this.
constexpr float kFreeTokens = 2, kMirroredShare = 0.75F;

// The lanes from `lane` on that one register holds.
class LogitKernel {
 public:
  LogitKernel(const LogitTask& task, size_t lane) : task_(task), lane_(lane) {}

  void run() const {
    const size_t n_topics = task_.n_topics;
    const Floats shift = load(task_.shift_noise + lane_) - weigh_deviations(task_.shift_weights);
    Floats length = {}, top = load(at(task_.logits, 0)) + shift;
    for (size_t k = 0; k < n_topics; ++k) {
      store(at(task_.logits, k), load(at(task_.logits, k)) + shift);
      top = larger(top, load(at(task_.logits, k)));
      length += load(at(task_.counts, k));
    }
    // The other topics' mass is what came before plus what comes after: a total less one term
    // would cancel when that term holds nearly all of it.
    Floats before = {}, after = {};
    for (size_t k = n_topics; k-- > 0;) {
      store(at(task_.scratch, k), after);
      store(at(task_.shares, k), exp(load(at(task_.logits, k)) - top));
      after += load(at(task_.shares, k));
    }
    for (size_t k = 0; k < n_topics; ++k) {
      step(k, top, before + load(at(task_.scratch, k)), length);
      before += load(at(task_.shares, k));
    }
    for (size_t k = 0; k < n_topics; ++k) {
      store(at(task_.shares, k),
            larger(load(at(task_.shares, k)) / before, Floats{} + kLowestShare));
    }
  }

 private:
  template <class T>
  T* at(T* panel, size_t k) const {
    return panel + k * kLanes + lane_;
  }

  Floats weigh_deviations(const float* weights) const {
    Floats even = {}, odd = {};
    const auto term = [&](size_t k) {
      return (load(at(task_.logits, k)) - task_.mean[k]) * weights[k];
    };
    for (size_t k = 1; k < task_.n_topics; k += 2) {
      even += term(k - 1);
      odd += term(k);
    }
    return task_.n_topics % 2 == 0 ? even + odd : even + odd + term(task_.n_topics - 1);
  }

  void step(size_t k, Floats top, Floats others, Floats length) const {
    const float* row = task_.precision + k * task_.n_topics;
    const Floats count = load(at(task_.counts, k));
    // Uniform proposals, as wide as suits the curvature near the mode.
    const Floats curvature = row[k] + count * (length - count) / larger(length, Floats{} + 1);
    const Floats width = 7 * exp(-0.5F * log(curvature));
    Floats logit = load(at(task_.logits, k)), mass = load(at(task_.shares, k));
    Floats slope = count - weigh_deviations(row);
    // Correlated logits hold each other back. A free one is mostly mirrored about that mean
    // (overrelaxation), which crosses the prior far sooner. Neither test depends on the logit.
    const Floats to_mean = slope / row[k], mean_mass = exp(logit + to_mean - top);
    const Ints mirrored = (count == 0) &
                          (mean_mass < kFreeTokens * others / larger(length, Floats{} + 1)) &
                          (uniforms(~task_.key, k * kLanes + lane_) < kMirroredShare);
    for (size_t i = 0; i < task_.n_steps; ++i) {
      const size_t counter = (k * task_.n_steps + i) * 2 * kLanes + lane_;
      const Floats walk = (uniforms(task_.key, counter) - 0.5F) * width;
      const Floats move = mirrored ? (i == 0 ? 2 * to_mean : Floats{}) : walk;
      const Floats height = logit + move - top, new_mass = exp(height);
      const Floats gain = move * (slope - 0.5F * row[k] * move) -
                          length * log((new_mass + others) / (mass + others));
      const Floats threshold = log(uniforms(task_.key, counter + kLanes));
      const Ints accepted = (threshold < gain) & (height < kHighestLogit);
      logit = accepted ? logit + move : logit;
      slope = accepted ? slope - row[k] * move : slope;
      mass = accepted ? new_mass : mass;
    }
    store(at(task_.logits, k), logit);
    store(at(task_.shares, k), mass);
  }

  const LogitTask task_;
  size_t lane_;
};

}  // namespace

template <SimdLevel>
void LogitTask::run() const {
  for (size_t lane = 0; lane < kLanes; lane += kWidth) LogitKernel(*this, lane).run();
}
template void LogitTask::run<kLevel>() const;

template <SimdLevel>
void LaneCountTask::run() const {
  const LaneCountTask task = *this;  // a copy that the stores below cannot alias
  const size_t size = task.n_topics * kLanes;
  for (size_t lane = 0; lane < kLanes; lane += kWidth) {
    // First, for each topic, the draws that fell beyond it.
    for (size_t at = lane; at < size; at += kLanes) store(task.counts + at, Ints{});
    for (size_t i = 0; i < task.n_tokens; ++i) {
      const float* likelihood = task.topics + task.words[i] * task.stride;
      Floats sum = {};
#pragma GCC unroll 4
      for (size_t at = lane; at < size; at += kLanes) {
        sum += load(task.shares + at) * *likelihood++;
        store(task.scratch + at, sum);
      }
      const Floats target = sum * uniforms(task.key, i * kLanes + lane);
#pragma GCC unroll 4
      for (size_t at = lane; at < size - kLanes; at += kLanes) {
        store(task.counts + at,
              load_as<Ints>(task.counts + at) - (load(task.scratch + at) <= target));
      }
    }
    Ints reached = Ints{} + static_cast<int32_t>(task.n_tokens);
    for (size_t at = lane; at < size; at += kLanes) {
      const auto beyond = load_as<Ints>(task.counts + at);
      store(task.counts + at, to_floats(reached - beyond));
      reached = beyond;
    }
  }
}
template void LaneCountTask::run<kLevel>() const;

template <SimdLevel>
void OuterProductTask::run() const {
  for (size_t i = 0; i < n_topics; ++i) {
    for (size_t j = 0; j <= i; j += kWidth) {
      Floats sum = {};
#pragma GCC unroll 16
      for (size_t row = 0; row < kLanes; ++row) {
        sum += load(rows + row * stride + j) * rows[row * stride + i];
      }
      alignas(64) float sums[kWidth];
      store(sums, sum);
      const size_t n_columns = i + 1 - j < kWidth ? i + 1 - j : kWidth;
      for (size_t c = 0; c < n_columns; ++c) products[i * n_topics + j + c] += sums[c];
    }
  }
}
template void OuterProductTask::run<kLevel>() const;

}  // namespace galpi::simd
