#include "simd/kernels/draw.hpp"
#include "simd/kernels/vectors.hpp"
#include "simd/pair_task.hpp"

namespace galpi::simd {
namespace {

constexpr size_t kMostUnrolledGroups = 4;

// Groups is the row width in logical vectors, or 0 if only the task knows it.
template <size_t Groups, bool Switches>
class PairKernel {
 public:
  explicit PairKernel(const PairTask& task) : task_(task) {}

  size_t run() const {
    size_t n_moves = 0;
    for (size_t lane = 0; lane < kLanes && lane < task_.size; ++lane) {
      prefetch_list(lane);
      prefetch_list(lane + kLanes);
      prefetch_rows(lane);
    }
    for (size_t first = 0; first < task_.size; first += kLanes) {
      const size_t size = task_.size - first < kLanes ? task_.size - first : kLanes;
      count_listed_pairs(first, size);
      for (size_t i = 0, lane = first; i < size; ++i, ++lane) {
        __builtin_prefetch(task_.slots + lane + kPairPadding, 0, 0);
        __builtin_prefetch(task_.states_after + lane + kPairPadding);
        prefetch_list(lane + 2 * kLanes);
        prefetch_rows(lane + kLanes);
        weigh(lane, i);
      }
      n_moves += draw(first, size, task_.moves + n_moves);
    }
    return n_moves;
  }

 private:
  // Conditions on a token are too even for a branch to predict, so this class uses arithmetic.
  struct List {
    const PairState* states;
    size_t size;
  };

  size_t stride() const { return Groups > 0 ? Groups * kLanes : task_.stride; }
  int32_t* listed_row(size_t i) const { return task_.counts + i * (stride() + kLanes); }
  float* sums(size_t i) const { return task_.weights + i * stride(); }
  float* totals(size_t i) const { return sums(kLanes + i); }
  float* continuing(size_t i) const { return sums(2 * kLanes + i); }

  List list_of(const PairSlot& slot) const {
    const uint32_t listed = -static_cast<uint32_t>(static_cast<int32_t>(slot.pair) > 0);
    return {task_.states_by_pair + ((slot.place - slot.pair % PairSlot::kSizeUnit) & listed),
            slot.pair / PairSlot::kSizeUnit & listed};
  }

  const int32_t* frequent_row(const PairSlot& slot) const {
    const uint32_t row = (slot.pair - PairSlot::kFrequent) & -(slot.pair / PairSlot::kFrequent);
    return task_.frequent_pairs + row * stride();
  }

  const int32_t* switch_cells(size_t word, PairState state) const {
    return task_.switches + word * task_.switch_stride + 2 * (state % kOriginUnit);
  }

  // Unless they are inlined at once, GCC takes these for functions without effect and drops them.
  __attribute__((always_inline)) void prefetch_list(size_t lane) const {
    const PairState* states = list_of(task_.slots[lane]).states;
    __builtin_prefetch(states);
    __builtin_prefetch(states + kLanes - 1);
  }

  __attribute__((always_inline)) void prefetch_rows(size_t lane) const {
    const PairSlot slot = task_.slots[lane];
    const size_t width = stride();
#pragma GCC unroll 4
    for (size_t k = 0; k < width; k += kLanes) {
      __builtin_prefetch(task_.documents + slot.document * width + k);
      __builtin_prefetch(task_.base + slot.word * width + k);
      __builtin_prefetch(task_.contexts + slot.context * width + k);
      __builtin_prefetch(frequent_row(slot) + k);
    }
    // The states past the last lane may be another thread's.
    if (Switches && lane < task_.size) {
      __builtin_prefetch(switch_cells(slot.context, task_.states_before[lane]));
    }
  }

  // The batch's short lists are joined into one, so that one loop counts them all. Tokens that do
  // not continue fall in a column past the row's end.
  void count_listed_pairs(size_t first, size_t size) const {
    int32_t* const cells = listed_row(kLanes);
    const Ints spare = Ints{} + static_cast<int32_t>(stride());
    size_t n_cells = 0;
    for (size_t i = 0; i < size; ++i) {
      for (size_t k = 0; k <= stride(); k += kWidth) store(listed_row(i) + k, Ints{});
      const List list = list_of(task_.slots[first + i]);
      const auto row = static_cast<int32_t>(listed_row(i) - task_.counts);
      size_t done = 0;
      do {
        const Ints states = load(list.states + done);
        store(cells + n_cells + done, (states < spare ? states : spare) + row);
      } while ((done += kWidth) < list.size);
      n_cells += list.size;
    }
    for (size_t i = 0; i < n_cells; ++i) ++task_.counts[cells[i]];
  }

  // γ_x + q_jvx. If the word repeats, the next token's switch may be counted there too.
  float switch_weight(size_t lane, uint32_t origin) const {
    const PairSlot& slot = task_.slots[lane];
    const PairState before = task_.states_before[lane], state = task_.states[lane];
    int32_t count = switch_cells(slot.context, before)[origin] - (state / kOriginUnit == origin);
    if (slot.word == slot.context && before % kOriginUnit == state % kOriginUnit) {
      count -= task_.states_after[lane] / kOriginUnit == origin;
    }
    return static_cast<float>(count) + task_.gamma[origin];
  }

  void weigh(size_t lane, size_t i) const {
    const PairSlot slot = task_.slots[lane];
    const int32_t* document = task_.documents + slot.document * stride();
    const int32_t* context = task_.contexts + slot.context * stride();
    const int32_t* const pair_rows[] = {listed_row(i), frequent_row(slot)};
    const int32_t* pair = pair_rows[slot.pair / PairSlot::kFrequent];
    const float* base = task_.base + slot.word * stride();
    // The token's own column in each row. It is past every topic if the row does not count it.
    const int32_t own_context = task_.states[lane], own_document = own_context % kOriginUnit;
    const int32_t own_pair = own_context + (slot.pair == 0) * kOriginUnit;
    float to_continue = 0, to_start = 0;
    if constexpr (Switches) {
      const auto linked = static_cast<int32_t>(1 - own_context / kOriginUnit / kUnlinked);
      to_continue = switch_weight(lane, kContinues) * static_cast<float>(linked);
      to_start = switch_weight(lane, kAfresh);
    }

    Floats sum[kRegisters] = {};
    const size_t width = stride();
#pragma GCC unroll 4
    for (size_t group = 0; group < width; group += kLanes) {
#pragma GCC unroll 4
      for (size_t r = 0; r < kRegisters; ++r) {
        const size_t k = group + r * kWidth;
        const auto others = [&](const int32_t* row, int32_t own) {
          return to_floats(less_one_where_equal(load(row + k), indices_from(k), Ints{} + own));
        };
        const Floats share = others(document, own_document) + load(task_.alpha + k);
        const Floats scale = share / (others(context, own_context) + load(task_.concentration + k));
        const Floats afresh = load(base + k);
        Floats weight = others(pair, own_pair) + load(task_.tied + k) * afresh;
        if constexpr (Switches) {
          weight = (weight + load(task_.flat + k)) * to_continue * scale;
          store(continuing(i) + k, weight);
          store(totals(i) + k, weight += afresh * to_start * share);
        } else {
          weight *= scale;
        }
        store(sums(i) + k, sum[r] += weight);
      }
    }
  }

  size_t draw(size_t first, size_t size, PairMove* moves) const {
    alignas(64) int32_t drawn[kLanes];
    alignas(64) float second[kLanes];
    const auto uniform = [&](size_t i) { return uniforms(task_.key, first + i); };
    draw_topics<kLanes>(sums(0), stride(), size, task_.n_topics, uniform, drawn);
    for (size_t i = 0; Switches && i < size; i += kWidth) {
      store(second + i, uniforms(~task_.key, first + i));
    }
    size_t n_moves = 0;
    for (size_t i = 0, lane = first; i < size; ++i, ++lane) {
      const PairState from = task_.states[lane];
      const uint32_t topic = drawn[i];
      uint32_t origin = from / kOriginUnit;
      if constexpr (Switches) {
        const uint32_t afresh = !(second[i] * totals(i)[topic] < continuing(i)[topic]);
        origin = (origin & kUnlinked) | (afresh & (origin != kUnlinked));
      }
      const auto to = static_cast<PairState>(topic + origin * kOriginUnit);
      moves[n_moves] = {static_cast<uint32_t>(lane), to};
      n_moves += to != from;
    }
    // The caller reads these to accept a move.
    for (size_t i = 0; Switches && i < n_moves; ++i) {
      const size_t word = task_.slots[moves[i].lane].word;
      __builtin_prefetch(switch_cells(word, moves[i].to));
      __builtin_prefetch(switch_cells(word, task_.states[moves[i].lane]));
    }
    return n_moves;
  }

  const PairTask task_;
};

template <size_t Groups, bool Switches>
__attribute__((flatten, noinline)) size_t run_kernel(const PairTask& task) {
  return PairKernel<Groups, Switches>(task).run();
}

template <size_t Groups>
size_t run_at_width(const PairTask& task) {
  if constexpr (Groups > 0) {
    if (task.stride != Groups * kLanes) return run_at_width<Groups - 1>(task);
  }
  return task.switches ? run_kernel<Groups, true>(task) : run_kernel<Groups, false>(task);
}

}  // namespace

template <SimdLevel>
size_t PairTask::run() const {
  return run_at_width<kMostUnrolledGroups>(*this);
}
template size_t PairTask::run<kLevel>() const;

}  // namespace galpi::simd
