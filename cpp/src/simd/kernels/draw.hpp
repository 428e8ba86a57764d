#pragma once

#include "simd/kernels/vectors.hpp"

// Drawing from many distributions at once. Each is a row of running sums: topic k's cell holds its
// weight plus those of k - kLanes, k - 2 kLanes and so on, which needs only vertical additions.
namespace galpi::simd {
namespace {

/// Chooses a lane for each of kWidth rows, and what is left of the draw within it. The transpose
/// puts a row in each lane, so that the prefix sum and the search are vertical too.
inline void draw_lanes(const float* sums, size_t stride, Floats uniform, int32_t* lanes,
                       float* rest) {
  Floats total[kLanes];
#pragma GCC unroll 4
  for (size_t first = 0; first < kLanes; first += kWidth) {
#pragma GCC unroll 16
    for (size_t i = 0; i < kWidth; ++i) {
      total[first + i] = load(sums + (i + 1) * stride - kLanes + first);
    }
    transpose(total + first);
  }
  // A binary tree of sums, in place: total[i] covers as many lanes up to i as i + 1 allows.
#pragma GCC unroll 4
  for (size_t half = 1; half < kLanes; half *= 2) {
#pragma GCC unroll 8
    for (size_t i = 2 * half - 1; i < kLanes; i += 2 * half) total[i] += total[i - half];
  }
  Floats target = total[kLanes - 1] * uniform;
  Ints lane = {};
  // Each step down keeps the half of the tree in which the target lies.
#pragma GCC unroll 4
  for (size_t half = kLanes / 2; half > 0; half /= 2) {
    const Ints passed = total[half - 1] <= target;
    target = passed ? target - total[half - 1] : target;
    lane += passed & static_cast<int32_t>(half);
#pragma GCC unroll 8
    for (size_t i = 0; i + 1 < half; ++i) total[i] = passed ? total[half + i] : total[i];
  }
  store(lanes, lane);
  store(rest, target);
}

/// Finds the topic within a lane, without a branch. Floats that are not negative are ordered like
/// their bits, which moves the work to the otherwise idle integer units.
inline int32_t search_lane(const float* sums, size_t stride, size_t lane, const float* rest) {
  constexpr size_t kLongestLinearSearch = 8;
  const auto target = load_as<uint32_t>(rest);
  size_t n_groups = stride / kLanes, topic = lane;
  for (; n_groups > kLongestLinearSearch; n_groups -= n_groups / 2) {
    const size_t half = n_groups / 2 * kLanes;
    topic += (load_as<uint32_t>(sums + topic + half - kLanes) <= target) * half;
  }
  size_t n_passed = n_groups - 1;
#pragma GCC unroll 8
  for (size_t g = 0; g + 1 < n_groups; ++g) {
    n_passed -= target < load_as<uint32_t>(sums + topic + g * kLanes);
  }
  return static_cast<int32_t>(topic + n_passed * kLanes);
}

/// Draws a topic from each of `size` rows, at most Capacity, given uniform(first row) for a
/// register of them. Rows and topics must have room up to a whole register.
template <size_t Capacity, class Uniform>
__attribute__((always_inline)) inline void draw_topics(const float* sums, size_t stride,
                                                       size_t size, size_t n_topics,
                                                       const Uniform& uniform, int32_t* topics) {
  alignas(64) float rest[Capacity];
  for (size_t i = 0; i < size; i += kWidth) {
    draw_lanes(sums + i * stride, stride, uniform(i), topics + i, rest + i);
  }
  if (stride > kLanes) {
#pragma GCC unroll 4
    for (size_t i = 0; i < size; ++i) {
      topics[i] = search_lane(sums + i * stride, stride, topics[i], rest + i);
    }
  }
  // Rounding can carry a draw of nearly 1 into the padding.
  const Ints last = Ints{} + static_cast<int32_t>(n_topics - 1);
  for (size_t i = 0; i < size; i += kWidth) {
    const Ints topic = load(topics + i);
    store(topics + i, topic < last ? topic : last);
  }
}

}  // namespace
}  // namespace galpi::simd
