#include "simd/kernels/vectors.hpp"
#include "simd/row_tasks.hpp"

namespace galpi::simd {

template <SimdLevel>
size_t NonzeroTask::run() const {
  size_t size = 0;
  for (size_t first = 0; first < stride; first += 64) {
    uint64_t found = 0;
    for (size_t k = first; k < stride && k < first + 64; k += kWidth) {
      found |= uint64_t{differing_lanes(load(row + k), Ints{})} << (k - first);
    }
    for (; found != 0; found &= found - 1) columns[size++] = first + __builtin_ctzll(found);
  }
  return size;
}
template size_t NonzeroTask::run<kLevel>() const;

template <SimdLevel>
WeighTask::Result WeighTask::run() const {
  Floats sum[kRegisters] = {};
  for (size_t group = 0; group < stride; group += kLanes) {
    for (size_t r = 0; r < kRegisters; ++r) {
      const size_t k = group + r * kWidth;
      sum[r] += b ? load(a + k) * load(b + k) : load(a + k);
    }
  }
  float before[kLanes + 1] = {};
  for (size_t r = 0; r < kRegisters; ++r) store(before + 1 + r * kWidth, sum[r]);
  for (size_t lane = 1; lane < kLanes; ++lane) before[lane + 1] += before[lane];
  // A uniform below 1 leaves the target below the total, so the lane found has some weight.
  const float total = before[kLanes], target = total * uniform;
  size_t lane = 0;
  for (size_t i = 1; i < kLanes; ++i) lane += before[i] <= target && before[i] < total;
  float rest = target - before[lane];
  size_t topic = lane;
  for (size_t k = lane; k < stride; k += kLanes) {
    const float weight = b ? a[k] * b[k] : a[k];
    topic = ((rest >= 0) & (weight > 0)) ? k : topic;
    rest -= weight;
  }
  return {total, static_cast<uint32_t>(topic)};
}
template WeighTask::Result WeighTask::run<kLevel>() const;

template <SimdLevel>
void MembershipTask::run() const {
  const MembershipTask task = *this;  // a copy that the stores below cannot alias
  for (size_t i = 0; i < task.n_distinct; ++i) {
    const float* likelihood = task.topics + task.words[i] * task.stride;
    float* membership = task.memberships + i * task.stride;
    Floats sum[kRegisters] = {};
    for (size_t group = 0; group < task.stride; group += kLanes) {
      for (size_t r = 0; r < kRegisters; ++r) {
        const size_t k = group + r * kWidth;
        const Floats others = load(task.expected + k) - load(membership + k);
        const Floats weight =
            ((others > 0 ? others : Floats{}) + load(task.alpha + k)) * load(likelihood + k);
        store(task.scratch + k, weight);
        sum[r] += weight;
      }
    }
    const Floats inverse = 1 / sum_lanes(sum);
    const float n_tokens = task.repeats[i];
    for (size_t k = 0; k < task.stride; k += kWidth) {
      const Floats updated = load(task.scratch + k) * inverse;
      store(task.expected + k,
            load(task.expected + k) + (updated - load(membership + k)) * n_tokens);
      store(membership + k, updated);
    }
  }
}
template void MembershipTask::run<kLevel>() const;

}  // namespace galpi::simd
