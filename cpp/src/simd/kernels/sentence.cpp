#include "simd/document_tasks.hpp"
#include "simd/kernels/vectors.hpp"
#include "simd/row_tasks.hpp"

namespace galpi::simd {
namespace {

constexpr size_t kMostUnrolledGroups = 7, kRowsAhead = 16;
constexpr int32_t kMantissaBits = 23, kMantissaMask = (1 << kMantissaBits) - 1, kBias = 127;
// A likelihood this many halvings below the best is lost in rounding, whatever the priors.
constexpr int32_t kNegligible = 100;

inline Ints higher(Ints a, Ints b) { return a > b ? a : b; }

template <size_t Step, size_t... I>
inline Ints highest_lane(Ints values, std::index_sequence<I...> lanes) {
  if constexpr (Step == 0) {
    return values;
  } else {
    return highest_lane<Step / 2>(
        higher(values, __builtin_shufflevector(values, values, (I ^ Step)...)), lanes);
  }
}

// Groups is the number of topics in logical vectors, or 0 if only the task knows it. Loops run over
// the whole document where they can, since each end of a sentence is a branch guessed wrong.
template <size_t Groups>
class SentenceKernel {
 public:
  explicit SentenceKernel(const SentenceTask& task)
      : task_(task),
        stride_(task.words.stride),
        gains_(task.int_scratch),
        exponents_(gains_ + stride_),
        rows_(exponents_ + stride_),
        foreground_(rows_ + task.n_distinct * stride_),
        ends_(foreground_ + 2 * task.n_tokens),
        totals_(task.float_scratch),
        likelihood_(totals_ + stride_),
        prior_(likelihood_ + stride_),
        uniforms_(prior_ + stride_) {}

  size_t run() const {
    for (size_t i = 0; i < kRowsAhead; ++i) prefetch_row(i);
    for (size_t k = 0; k < stride_; ++k) {
      gains_[k] = 0;
      totals_[k] = static_cast<float>(task_.words.totals[k]);
    }
    for (size_t i = 0; i < task_.n_tokens + 2 * task_.n_sentences; i += kWidth) {
      store(uniforms_ + i, uniforms(task_.key, i));
    }
    list_foreground();
    draw_topics();
    int32_t* columns = foreground_;  // which has served its turn
    task_.live_totals ? draw_switches<true>(columns) : draw_switches<false>(columns);
    return report_moves(columns);
  }

 private:
  size_t width() const {
    return (Groups > 0 ? Groups : (task_.n_topics + kLanes - 1) / kLanes) * kLanes;
  }

  const int32_t* shared_row(size_t place) const {
    return task_.words.rows + task_.distinct[place] * stride_;
  }

  __attribute__((always_inline)) void prefetch_row(size_t place) const {
    const int32_t* row = shared_row(place < task_.n_distinct ? place : 0);
    for (size_t k = 0; k < width(); k += kLanes) __builtin_prefetch(row + k);
    __builtin_prefetch(row + task_.n_topics);
  }

  void copy_row(size_t place) const {
    const int32_t* shared = shared_row(place);
    int32_t* row = rows_ + place * stride_;
    for (size_t k = 0; k < width(); k += kWidth) store(row + k, load(shared + k));
    row[task_.n_topics] = shared[task_.n_topics];
    prefetch_row(place + kRowsAhead);
  }

  // Lists pairs of a place and the times that it has come before in the sentence. For each
  // sentence, notes where its pairs end and the highest place so far.
  void list_foreground() const {
    int32_t size = 0, repeats = 0, highest = 0;
    int32_t* ends = ends_ - 2;
    for (uint32_t i = 0, previous = 0; i < task_.n_tokens; ++i) {
      const uint32_t token = task_.tokens[i];
      const int32_t place = token & ~kOpensSentence, is_in = task_.columns[i] != task_.n_topics;
      repeats &= -static_cast<int32_t>(token == previous);
      foreground_[2 * size] = previous = place;
      foreground_[2 * size + 1] = repeats;
      repeats += is_in;
      ends += 2 * (token / kOpensSentence);
      ends[0] = size += is_in;
      ends[1] = highest = place > highest ? place : highest;
    }
  }

  void draw_topics() const {
    // Rows arrive a few per sentence, so that the waiting is hidden behind the draws.
    const size_t quota = task_.n_distinct / task_.n_sentences + 3;
    for (size_t s = 0, first = 0, n_copied = 0; s < task_.n_sentences; first = ends_[2 * s++]) {
      const size_t needed = ends_[2 * s + 1] + 1;
      const size_t wanted = n_copied + quota > needed ? n_copied + quota : needed;
      while (n_copied < wanted && n_copied < task_.n_distinct) copy_row(n_copied++);

      const int32_t *pairs = foreground_ + 2 * first, size = ends_[2 * s] - first,
                    from = task_.topics[s];
      const Ints best = weigh(from, pairs, size);
      const int32_t to = draw_topic(from, best, uniforms_ + task_.n_tokens + 2 * s);
      if (to == from) continue;
      task_.topics[s] = static_cast<uint16_t>(to);
      const auto move = [&](int32_t* row, int32_t count) { row[from] -= count, row[to] += count; };
      move(task_.counts, 1);
      move(gains_, size);
      for (int32_t j = 0; j < size; ++j) move(rows_ + pairs[2 * j] * stride_, 1);
    }
  }

  // The ratio of rising factorials, as a mantissa and an exponent, so that no sentence is too long.
  // Under the sentence's own topic a word's count includes it, and the same factors come falling.
  // Returns each lane's highest exponent.
  Ints weigh(int32_t own, const int32_t* pairs, int32_t size) const {
    constexpr size_t kAtOnce = Groups > 0 ? Groups : kRegisters;
    const auto eta = static_cast<float>(task_.words.eta);
    const auto eta_sum = static_cast<float>(task_.words.eta_sum);
    Ints best = {};
    for (size_t first = 0; first < width(); first += kAtOnce * kWidth) {
      Floats mantissa[kAtOnce], total[kAtOnce];
      Ints exponent[kAtOnce] = {}, is_own[kAtOnce];
#pragma GCC unroll 8
      for (size_t r = 0; r < kAtOnce; ++r) {
        const size_t k = first + r * kWidth;
        is_own[r] = indices_from(k) == own;
        total[r] = load(totals_ + k) + to_floats(load(gains_ + k) - (is_own[r] & size));
        total[r] = total[r] > 0 ? total[r] : Floats{};  // past 2^24, totals are rounded
        mantissa[r] = Floats{} + 1;
      }
      for (int32_t j = 0; j < size; ++j) {
        const int32_t* row = rows_ + pairs[2 * j] * stride_ + first;
        const float rise = static_cast<float>(j) + eta_sum;
#pragma GCC unroll 8
        for (size_t r = 0; r < kAtOnce; ++r) {
          const Ints count = load(row + r * kWidth) + (is_own[r] ^ pairs[2 * j + 1]);
          const auto bits = (Ints)(mantissa[r] * ((to_floats(count) + eta) / (total[r] + rise)));
          exponent[r] += bits >> kMantissaBits;
          mantissa[r] = (Floats)((bits & kMantissaMask) | kBias << kMantissaBits);
        }
      }
#pragma GCC unroll 8
      for (size_t r = 0; r < kAtOnce; ++r) {
        const size_t k = first + r * kWidth;
        exponent[r] &= indices_from(k) < static_cast<int32_t>(task_.n_topics);
        store(likelihood_ + k, mantissa[r]);
        store(exponents_ + k, exponent[r]);
        best = higher(best, exponent[r]);
      }
    }
    return best;
  }

  // Most sentences keep their topic, so that is asked first.
  int32_t draw_topic(int32_t own, Ints best, const float* uniform) const {
    best = highest_lane<kWidth / 2>(best, std::make_index_sequence<kWidth>{});
    Floats staying[kRegisters] = {}, moving[kRegisters] = {};
    for (size_t group = 0; group < width(); group += kLanes) {
      for (size_t r = 0; r < kRegisters; ++r) {
        const size_t k = group + r * kWidth;
        const Ints power = higher(load(exponents_ + k) - best, Ints{} - kNegligible);
        const Floats likelihood =
            load(likelihood_ + k) * (Floats)((power + kBias) << kMantissaBits);
        const Ints is_own = indices_from(k) == own;
        const Floats prior = to_floats(load(task_.counts + k) + is_own) + load(task_.alpha + k);
        const Floats other = is_own ? Floats{} : prior;
        store(likelihood_ + k, likelihood);
        store(prior_ + k, other);
        staying[r] += likelihood * (prior - other);
        moving[r] += likelihood * other;
      }
    }
    if (uniform[0] * sum_lanes(moving)[0] < (1 - uniform[0]) * sum_lanes(staying)[0]) return own;
    return static_cast<int32_t>(
        WeighTask{likelihood_, prior_, width(), uniform[1]}.run<kLevel>().topic);
  }

  // The two weights are multiplied by each other's denominators.
  template <bool Live>
  void draw_switches(int32_t* columns) const {
    const auto background = static_cast<int32_t>(task_.n_topics);
    const double eta = task_.words.eta, eta_sum = task_.words.eta_sum, prior = task_.switch_prior;
    const auto sides = [&](int64_t gain, double* weights) {
      const double n_background = task_.words.totals[background] - gain - 1;
      weights[0] = n_background + prior;
      weights[1] = (task_.n_foreground + gain + prior) * (n_background + eta_sum);
    };
    double by_side[2][2];  // for a token that is in the background, and one that is not
    sides(0, by_side[0]);
    sides(-1, by_side[1]);
    int64_t gain = 0;
    for (size_t i = 0, n_opened = 0; i < task_.n_tokens; ++i) {
      n_opened += task_.tokens[i] / kOpensSentence;
      const uint32_t place = task_.tokens[i] & ~kOpensSentence;
      const int32_t topic = task_.topics[n_opened - 1], was_in = task_.columns[i] != background;
      int32_t* row = rows_ + place * stride_;
      const int32_t in_topic = row[topic] - was_in, in_background = row[background] - 1 + was_in;
      const double n_topic = task_.words.totals[topic] + gains_[topic] - was_in,
                   uniform = uniforms_[i];
      if constexpr (Live) sides(gain - was_in, by_side[was_in]);
      const int32_t is_in =
          uniform * by_side[was_in][0] * (n_topic + eta_sum) * (in_background + eta) <
          (1 - uniform) * by_side[was_in][1] * (in_topic + eta);
      row[topic] = in_topic + is_in;
      row[background] = in_background + 1 - is_in;
      if constexpr (Live) gain += is_in - was_in, gains_[topic] += is_in - was_in;
      columns[i] = background + is_in * (topic - background);
    }
  }

  // Apart from the draws, which would otherwise wait to learn where the last move was stored.
  size_t report_moves(const int32_t* columns) const {
    Move* moves = task_.moves;
    for (size_t i = 0; i < task_.n_tokens; ++i) {
      const uint16_t before = task_.columns[i], after = task_.columns[i] = columns[i];
      *moves = {task_.distinct[task_.tokens[i] & ~kOpensSentence], before, after};
      moves += after != before;
    }
    return moves - task_.moves;
  }

  const SentenceTask task_;
  const size_t stride_;
  int32_t *const gains_, *const exponents_, *const rows_, *const foreground_, *const ends_;
  float *const totals_, *const likelihood_, *const prior_, *const uniforms_;
};

template <size_t Groups>
__attribute__((flatten, noinline)) size_t run_at_width(const SentenceTask& task) {
  if constexpr (Groups > 0) {
    if ((task.n_topics + kLanes - 1) / kLanes != Groups) return run_at_width<Groups - 1>(task);
  }
  return SentenceKernel<Groups>(task).run();
}

}  // namespace

template <SimdLevel>
size_t SentenceTask::run() const {
  return run_at_width<kMostUnrolledGroups>(*this);
}
template size_t SentenceTask::run<kLevel>() const;

}  // namespace galpi::simd
