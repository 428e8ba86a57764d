#include "simd/document_tasks.hpp"
#include "simd/kernels/vectors.hpp"
#include "simd/row_tasks.hpp"

namespace galpi::simd {
namespace {

constexpr size_t kMostRegisters = 4;
constexpr int32_t kMantissaBits = 23, kMantissaMask = (1 << kMantissaBits) - 1, kBias = 127;
// A likelihood this many halvings below the best is lost in rounding, whatever the priors.
constexpr int32_t kNegligible = 100;

template <size_t Step, size_t... I>
inline Ints largest_lane(Ints values, std::index_sequence<I...> lanes) {
  if constexpr (Step == 0) {
    return values;
  } else {
    const Ints other = __builtin_shufflevector(values, values, (I ^ Step)...);
    return largest_lane<Step / 2>(values > other ? values : other, lanes);
  }
}

template <bool LiveTotals>
class SentenceKernel {
 public:
  explicit SentenceKernel(const SentenceTask& task)
      : task_(task),
        stride_(task.words.stride),
        width_((task.n_topics + kLanes - 1) / kLanes * kLanes),
        n_tokens_(task.sentence_starts[task.n_sentences] - task.sentence_starts[0]),
        gains_(task.int_scratch),
        exponents_(gains_ + stride_),
        rows_(exponents_ + stride_),
        foreground_(rows_ + task.n_distinct * stride_),
        totals_(task.float_scratch),
        likelihood_(totals_ + stride_),
        prior_(likelihood_ + stride_),
        uniforms_(prior_ + stride_),
        moves_(task.moves) {}

  size_t run() {
    copy_counts();
    for (size_t i = 0; i < n_tokens_ + 2 * task_.n_sentences; i += kWidth) {
      store(uniforms_ + i, uniforms(task_.key, i));
    }
    for (size_t s = 0; s < task_.n_sentences; ++s) {
      const size_t first = task_.sentence_starts[s], last = task_.sentence_starts[s + 1];
      const int32_t from = task_.topics[s], size = list_foreground(first, last);
      weigh<kMostRegisters>(0, from, size);
      const int32_t to = draw_topic(from);
      if (to != from) {
        task_.topics[s] = static_cast<uint16_t>(to);
        --task_.counts[from], ++task_.counts[to];
        gains_[from] -= size, gains_[to] += size;
      }
      draw_switches(first, last, from, to);
    }
    return moves_ - task_.moves;
  }

 private:
  void copy_counts() {
    for (size_t k = 0; k < stride_; ++k) {
      gains_[k] = 0;
      totals_[k] = static_cast<float>(task_.words.totals[k]);
    }
    for (size_t i = 0; i < task_.n_distinct; ++i) {
      const int32_t* shared = task_.words.rows + task_.distinct[i] * stride_;
      for (size_t k = 0; k < stride_; k += kWidth) store(rows_ + i * stride_ + k, load(shared + k));
    }
  }

  // Pairs of a word and the times that it has come before.
  int32_t list_foreground(size_t first, size_t last) {
    int32_t size = 0, repeats = 0;
    uint32_t previous = UINT32_MAX;
    for (size_t i = first; i < last; ++i) {
      const int32_t counts = task_.columns[i] != task_.n_topics;
      repeats &= -static_cast<int32_t>(task_.tokens[i] == previous);
      previous = task_.tokens[i];
      foreground_[2 * size] = static_cast<int32_t>(previous);
      foreground_[2 * size + 1] = repeats;
      repeats += counts;
      size += counts;
    }
    return size;
  }

  // The ratio of rising factorials, as a mantissa and an exponent, so that no sentence is too long.
  // Under the sentence's own topic the counts include it, and the same factors come falling.
  template <size_t Registers>
  void weigh(size_t first, int32_t own, int32_t size) {
    const auto eta = static_cast<float>(task_.words.eta);
    const auto eta_sum = static_cast<float>(task_.words.eta_sum);
    for (; first + Registers * kWidth <= width_; first += Registers * kWidth) {
      Floats mantissa[Registers], total[Registers];
      Ints exponent[Registers] = {}, is_own[Registers];
#pragma GCC unroll 4
      for (size_t r = 0; r < Registers; ++r) {
        const size_t k = first + r * kWidth;
        is_own[r] = indices_from(k) == own;
        total[r] = load(totals_ + k) + to_floats(load(gains_ + k) - (is_own[r] & size));
        total[r] = total[r] > 0 ? total[r] : Floats{};  // past 2^24, totals are rounded
        mantissa[r] = Floats{} + 1;
      }
      for (int32_t j = 0; j < size; ++j) {
        const int32_t* row = rows_ + foreground_[2 * j] * stride_ + first;
        const float rise = static_cast<float>(j) + eta_sum;
#pragma GCC unroll 4
        for (size_t r = 0; r < Registers; ++r) {
          const Ints count = load(row + r * kWidth) + (is_own[r] ^ foreground_[2 * j + 1]);
          const auto bits = (Ints)(mantissa[r] * ((to_floats(count) + eta) / (total[r] + rise)));
          exponent[r] += bits >> kMantissaBits;
          mantissa[r] = (Floats)((bits & kMantissaMask) | kBias << kMantissaBits);
        }
      }
#pragma GCC unroll 4
      for (size_t r = 0; r < Registers; ++r) {
        const size_t k = first + r * kWidth;
        store(likelihood_ + k, mantissa[r]);
        store(exponents_ + k,
              exponent[r] & (indices_from(k) < static_cast<int32_t>(task_.n_topics)));
      }
    }
    if constexpr (Registers > 1) weigh<Registers - 1>(first, own, size);
  }

  // Most sentences keep their topic, so that is asked first.
  int32_t draw_topic(int32_t own) {
    Ints best = {};
    for (size_t k = 0; k < width_; k += kWidth) {
      best = load(exponents_ + k) > best ? load(exponents_ + k) : best;
    }
    best = largest_lane<kWidth / 2>(best, std::make_index_sequence<kWidth>{});
    Floats sum[kRegisters] = {};
    for (size_t group = 0; group < width_; group += kLanes) {
      for (size_t r = 0; r < kRegisters; ++r) {
        const size_t k = group + r * kWidth;
        const Ints below = best - load(exponents_ + k);
        const Ints halvings = below < kNegligible ? below : Ints{} + kNegligible;
        const auto likelihood = (Floats)((Ints)load(likelihood_ + k) - (halvings << kMantissaBits));
        const Ints others =
            less_one_where_equal(load(task_.counts + k), indices_from(k), Ints{} + own);
        const Floats prior = to_floats(others) + load(task_.alpha + k);
        store(likelihood_ + k, likelihood);
        store(prior_ + k, prior);
        sum[r] += likelihood * prior;
      }
    }
    const float* uniform = uniforms_;
    uniforms_ += 2;
    if (uniform[0] * sum_lanes(sum)[0] < likelihood_[own] * prior_[own]) return own;
    for (size_t k = 0; k < width_; k += kWidth) {
      store(prior_ + k, indices_from(k) == own ? Floats{} : load(prior_ + k));
    }
    return static_cast<int32_t>(
        WeighTask{likelihood_, prior_, width_, uniform[1]}.run<kLevel>().topic);
  }

  // The two weights are multiplied by each other's denominators.
  void draw_switches(size_t first, size_t last, int32_t from, int32_t topic) {
    const auto background = static_cast<int32_t>(task_.n_topics);
    if (topic != from) {
      for (size_t i = first; i < last; ++i) {
        const int32_t moves = task_.columns[i] != background;
        int32_t* row = rows_ + task_.tokens[i] * stride_;
        row[from] -= moves, row[topic] += moves;
      }
    }
    const double n_foreground = task_.n_foreground + gain_;
    const double n_background = task_.words.totals[background] - gain_;
    const double n_topic = task_.words.totals[topic] + gains_[topic];
    const double eta = task_.words.eta, eta_sum = task_.words.eta_sum, prior = task_.switch_prior;
    const auto for_topic = [&](int32_t gain) {
      return (n_foreground + gain + prior) * (n_background - gain - 1 + eta_sum);
    };
    const auto for_background = [&](int32_t gain) {
      return (n_background - gain - 1 + prior) * (n_topic + gain + eta_sum);
    };
    const double frozen[2][2] = {{for_topic(0), for_background(0)},
                                 {for_topic(-1), for_background(-1)}};
    int32_t gain = 0;
    for (size_t i = first; i < last; ++i) {
      int32_t* row = rows_ + task_.tokens[i] * stride_;
      const uint16_t before = task_.columns[i];
      const int32_t was_in = before != background;
      const int32_t in_topic = row[topic] - was_in, in_background = row[background] - 1 + was_in;
      const double uniform = *uniforms_++;
      const int32_t is_in = uniform * (in_background + eta) *
                                (LiveTotals ? for_background(gain - was_in) : frozen[was_in][1]) <
                            (1 - uniform) * (in_topic + eta) *
                                (LiveTotals ? for_topic(gain - was_in) : frozen[was_in][0]);
      row[topic] = in_topic + is_in;
      row[background] = in_background + 1 - is_in;
      gain += is_in - was_in;
      const auto after = static_cast<uint16_t>(background + is_in * (topic - background));
      task_.columns[i] = after;
      *moves_ = {task_.distinct[task_.tokens[i]], before, after};
      moves_ += after != before;
    }
    gain_ += gain;
    int32_t* gains = gains_ + topic / kWidth * kWidth;  // whole, or the next load would stall
    store(gains, load(gains) + ((indices_from(0) == static_cast<int32_t>(topic % kWidth)) & gain));
  }

  const SentenceTask task_;
  const size_t stride_, width_, n_tokens_;
  int32_t *const gains_, *const exponents_, *const rows_, *const foreground_;
  float *const totals_, *const likelihood_, *const prior_;
  float* uniforms_;
  Move* moves_;
  int64_t gain_ = 0;  // of all topics together
};

}  // namespace

template <SimdLevel>
__attribute__((flatten)) size_t SentenceTask::run() const {
  return live_totals ? SentenceKernel<true>(*this).run() : SentenceKernel<false>(*this).run();
}
template size_t SentenceTask::run<kLevel>() const;

}  // namespace galpi::simd
