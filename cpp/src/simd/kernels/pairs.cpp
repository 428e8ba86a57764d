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
    for (size_t lane = 0; lane < kLanes && lane < task_.size; ++lane) prefetch(lane);
    for (size_t first = 0; first < task_.size; first += kLanes) {
      const size_t size = task_.size - first < kLanes ? task_.size - first : kLanes;
      count_listed_pairs(first, size);
      for (size_t i = 0, lane = first; i < size; ++i, ++lane) {
        if (lane + kLanes < task_.size) prefetch(lane + kLanes);
        const PairSlot& slot = task_.slots[lane];
        if (Switches && slot.word == slot.context && origin_after(lane) != kUnlinked) {
          weigh<Switches>(lane, i);
        } else {
          weigh<false>(lane, i);
        }
      }
      n_moves += draw(first, size, task_.moves + n_moves);
    }
    return n_moves;
  }

 private:
  size_t stride() const { return Groups > 0 ? Groups * kLanes : task_.stride; }
  uint32_t origin_after(size_t lane) const { return task_.states_after[lane] / kOriginUnit; }
  int32_t* listed_row(size_t i) const { return task_.counts + i * (stride() + kLanes); }
  float* sums(size_t i) const { return task_.weights + i * stride(); }
  float* totals(size_t i) const { return sums(kLanes + i); }
  float* continuing(size_t i) const { return sums(2 * kLanes + i); }

  // Choosing by arithmetic, because these conditions are too even for a branch to predict.
  template <class T>
  static const T* either(bool first, const T* a, const T* b) {
    const T* const both[] = {b, a};
    return both[first];
  }

  const int32_t* pair_row(const PairSlot& slot, size_t i) const {
    const uint32_t frequent = slot.pair / PairSlot::kFrequent;
    const size_t row = slot.pair % PairSlot::kFrequent * frequent;
    return either<int32_t>(frequent, task_.frequent_pairs + row * stride(), listed_row(i));
  }

  const int32_t* switch_rows(size_t lane) const {
    return either(origin_after(lane) != kUnlinked,
                  task_.switches + 2 * stride() * task_.slots[lane].word,
                  task_.switches + 2 * stride() * task_.n_words);
  }

  void prefetch(size_t lane) const {
    const PairSlot& slot = task_.slots[lane];
    const int32_t* pair = pair_row(slot, 0);
    const int32_t* switches = Switches ? switch_rows(lane) : nullptr;
    __builtin_prefetch(task_.states_by_pair + slot.place);
    const size_t width = stride();
#pragma GCC unroll 4
    for (size_t k = 0; k < width; k += kLanes) {
      __builtin_prefetch(task_.documents + slot.document * stride() + k);
      __builtin_prefetch(task_.base + slot.word * stride() + k);
      __builtin_prefetch(task_.contexts + slot.context * stride() + k);
      __builtin_prefetch(pair + k);
      if constexpr (Switches) {
        __builtin_prefetch(switches + k);
        __builtin_prefetch(switches + stride() + k);
      }
    }
    if constexpr (Switches) {
      const int32_t* cell = switch_cell(lane);
      __builtin_prefetch(cell);
      __builtin_prefetch(cell + stride());
    }
  }

  // The count of continuations after the previous token's word and topic.
  const int32_t* switch_cell(size_t lane) const {
    return task_.switches + 2 * stride() * task_.slots[lane].context +
           task_.states_before[lane] % kOriginUnit;
  }

  // The batch's short lists are joined into one, so that one loop counts them all. Tokens that do
  // not continue fall in a column past the row's end.
  void count_listed_pairs(size_t first, size_t size) const {
    int32_t* const cells = listed_row(kLanes);
    const Ints spare = Ints{} + static_cast<int32_t>(stride());
    size_t n_cells = 0;
    for (size_t i = 0; i < size; ++i) {
      for (size_t k = 0; k < stride(); k += kWidth) store(listed_row(i) + k, Ints{});
      const PairSlot& slot = task_.slots[first + i];
      const uint32_t pair = slot.pair & (slot.pair / PairSlot::kFrequent - 1);
      const size_t length = pair / PairSlot::kSizeUnit;
      const PairState* listed = task_.states_by_pair + slot.place - pair % PairSlot::kSizeUnit;
      size_t done = 0;
      do {
        const Ints states = load(listed + done);
        const auto row = static_cast<int32_t>(listed_row(i) - task_.counts);
        store(cells + n_cells + done, (states < spare ? states : spare) + row);
      } while ((done += kWidth) < length);
      n_cells += length;
    }
    for (size_t i = 0; i < n_cells; ++i) ++task_.counts[cells[i]];
    for (size_t i = 0; i < size; ++i) listed_row(i)[stride()] = 0;
  }

  // In a Repeat the word is the previous one again, and both of its switches may be in one cell.
  template <bool Repeat>
  void weigh(size_t lane, size_t i) const {
    const PairSlot slot = task_.slots[lane];
    const int32_t state = task_.states[lane];
    const int32_t topic = state % kOriginUnit, origin = state / kOriginUnit;
    const int32_t* document = task_.documents + slot.document * stride();
    const int32_t* context = task_.contexts + slot.context * stride();
    const int32_t* pair = pair_row(slot, i);
    const float* base = task_.base + slot.word * stride();

    const int32_t next = origin_after(lane), previous = task_.states_before[lane] % kOriginUnit;
    const float gammas[] = {task_.gamma[0], task_.gamma[1], task_.gamma[0] + task_.gamma[1]};
    const int32_t *alike = nullptr, *unlike = nullptr;
    float choice[2] = {};
    if constexpr (Switches) {
      alike = switch_rows(lane) + next % 2 * stride();
      unlike = switch_rows(lane) + (1 - next % 2) * stride();
      for (int32_t x = 0; x < 2; ++x) {
        const int32_t own = (origin == x) + (Repeat && previous == topic && next == x);
        choice[x] = static_cast<float>(switch_cell(lane)[x * stride()] - own) + gammas[x];
      }
      choice[kContinues] *= static_cast<float>(origin != kUnlinked);
    }

    Floats sum[kRegisters] = {};
    const size_t width = stride();
#pragma GCC unroll 4
    for (size_t group = 0; group < width; group += kLanes) {
#pragma GCC unroll 4
      for (size_t r = 0; r < kRegisters; ++r) {
        const size_t k = group + r * kWidth;
        // `own` is past every topic if the token is not counted in the row.
        const auto others = [&](const int32_t* row, int32_t own) {
          return less_one_where_equal(load(row + k), indices_from(k), Ints{} + own);
        };
        const Floats share = to_floats(others(document, topic)) + load(task_.alpha + k);
        const Floats followers = to_floats(others(context, state)) + load(task_.concentration + k);
        Floats weight = to_floats(others(pair, state)) + load(task_.tied + k) * load(base + k);
        if constexpr (Switches) {
          const Ints n_alike = others(alike, topic + next / kUnlinked * kOriginUnit);
          const Floats all = to_floats(n_alike + load(unlike + k)) + gammas[2];
          const auto onward = [&](int32_t x) {
            const Ints here = indices_from(k) == previous;
            const Ints n = Repeat ? n_alike + (here & ((x == next) - (origin == next))) : n_alike;
            return (to_floats(n) + gammas[next]) * (share / (all * followers));
          };
          weight = (weight + load(task_.flat + k)) * choice[kContinues] * onward(kContinues);
          store(continuing(i) + k, weight);
          weight += load(base + k) * followers * choice[kAfresh] * onward(kAfresh);
          store(totals(i) + k, weight);
        } else {
          weight *= share / followers;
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
      int32_t* document = task_.documents + task_.slots[lane].document * stride();
      --document[from % kOriginUnit];
      ++document[topic];
      task_.states[lane] = to;
      moves[n_moves] = {static_cast<uint32_t>(lane), from};
      n_moves += to != from;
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
