#include "simd/document_tasks.hpp"
#include "simd/kernels/draw.hpp"
#include "simd/kernels/vectors.hpp"

namespace galpi::simd {
namespace {

constexpr size_t kUsualWindow = 3, kMostUnrolledGroups = 4;

// A few windows need no wider register, and divide faster in this one.
using FourFloats = float __attribute__((vector_size(16)));
using FourInts = int32_t __attribute__((vector_size(16)));

inline FourFloats load_four(const int32_t* from) {
  return __builtin_convertvector(load_as<FourInts>(from), FourFloats);
}

// Groups is the number of global topics in logical vectors, given the usual window and one vector
// of local topics; or 0 if only the task knows the shape.
template <size_t Groups>
class WindowKernel {
 public:
  explicit WindowKernel(const WindowTask& task)
      : task_(task),
        sums_(task.float_scratch + kAbreast * task.words.stride),
        eta_(static_cast<float>(task.words.eta)),
        eta_sum_(static_cast<float>(task.words.eta_sum)),
        moves_(task.moves) {}

  size_t run() {
    size_t n_lanes = task_.n_documents;
    for (size_t j = 0; j < n_lanes; ++j) open(lanes_[j], j);
    alignas(64) float uniform[kLanes] = {};
    alignas(64) int32_t cells[kLanes];
    for (size_t i = 0; n_lanes > 0; ++i) {
      for (size_t j = 0; j < n_lanes; ++j) {
        if (i % kLanes == 0) draw_uniforms(lanes_[j], i);
        uniform[j] = lanes_[j].uniforms[i % kLanes];
        weigh_windows(lanes_[j]);
      }
      for (size_t j = 0; j < n_lanes; ++j) weigh(lanes_[j], sums_ + j * n_cells());
      const auto uniform_from = [&](size_t j) { return load(uniform + j); };
      draw_topics<kLanes>(sums_, n_cells(), n_lanes, n_cells(), uniform_from, cells);
      for (size_t j = 0; j < n_lanes; ++j) {
        Lane& lane = lanes_[j];
        commit(lane, task_.outcomes[cells[j]], lane.uniforms[kLanes + i % kLanes]);
        if (i + 1 < lane.document.size) advance(lane, i + 1);
      }
      while (n_lanes > 0 && lanes_[n_lanes - 1].document.size == i + 1) --n_lanes;
    }
    return moves_ - task_.moves;
  }

 private:
  struct alignas(64) Lane {
    float global[kMaxWindow], local[kMaxWindow];  // the weight of each window and kind
    float uniforms[2 * kLanes];
    WindowTask::Document document;
    WindowToken* token;
    int32_t* row;               // the word's counts with the document's own changes
    const int32_t* sources[2];  // the shared row, and that one; a branch would be a guess
    size_t is_repeat;
    float* others;  // the totals without the document
    int32_t n_global;
  };

  size_t window() const { return Groups > 0 ? kUsualWindow : task_.window; }
  size_t first_local() const { return Groups > 0 ? Groups * kLanes : task_.first_local; }
  size_t stride() const { return Groups > 0 ? first_local() + kLanes : task_.words.stride; }
  size_t local_width() const { return stride() - first_local(); }
  size_t n_cells() const { return first_local() + window() * local_width(); }
  const int32_t* shared_row(uint32_t word) const { return task_.words.rows + word * stride(); }

  void open(Lane& lane, size_t j) const {
    lane.document = task_.documents[j];
    lane.row = task_.int_scratch + j * stride();
    lane.others = task_.float_scratch + j * stride();
    lane.n_global = 0;
    for (size_t k = 0; k < stride(); ++k) {
      lane.others[k] = static_cast<float>(task_.words.totals[k] - lane.document.counts[k]);
    }
    for (size_t k = 0; k < first_local(); ++k) lane.n_global += lane.document.counts[k];
    lane.token = lane.document.tokens;
    lane.sources[0] = shared_row(lane.token->word);
    lane.sources[1] = lane.row;
    lane.is_repeat = 0;
    count(lane, *lane.token, -1);
  }

  void advance(Lane& lane, size_t i) const {
    const WindowToken* token = ++lane.token;
    lane.sources[0] = shared_row(token->word);
    lane.is_repeat = token->word == token[-1].word;
    count(lane, *token, -1);
    const int32_t* next = shared_row(token[i + 1 < lane.document.size].word);
    for (size_t k = 0; k < stride(); k += kLanes) __builtin_prefetch(next + k);
  }

  void count(Lane& lane, WindowToken token, int32_t change) const {
    const WindowCounts& windows = lane.document.windows;
    const size_t is_local = token.column >= first_local(), v = token.sentence + token.offset;
    const int32_t if_local = change * static_cast<int32_t>(is_local);
    lane.document.counts[token.column] += change;
    lane.n_global += change - if_local;
    windows.topics[v * local_width() + (token.column - first_local()) * is_local] += if_local;
    windows.kinds[is_local][v] += change;
    windows.sentences[token.sentence * window() + token.offset] += change;
  }

  static void draw_uniforms(Lane& lane, size_t i) {
    for (size_t j = 0; j < 2 * kLanes; j += kWidth) {
      store(lane.uniforms + j, uniforms(lane.document.key, 2 * i + j));
    }
  }

  void weigh_windows(Lane& lane) const {
    const WindowCounts& windows = lane.document.windows;
    const size_t s = lane.token->sentence;
    for (size_t v = 0; v < window(); v += 4) {
      const FourFloats n_local = load_four(windows.kinds[1] + s + v);
      const FourFloats global = load_four(windows.kinds[0] + s + v) + task_.kind_prior[0];
      const FourFloats local = n_local + task_.kind_prior[1];
      const FourFloats chosen = load_four(windows.sentences + s * window() + v);
      const FourFloats weight = (chosen + task_.window_prior) / (global + local);
      store(lane.global + v, weight * global);
      store(lane.local + v, weight * (local / (n_local + task_.alpha_sums[1])));
    }
  }

  void weigh(Lane& lane, float* sums) const {
    const Ints own = Ints{} + static_cast<int32_t>(lane.token->column);
    const int32_t *source = lane.sources[lane.is_repeat], *counts = lane.document.counts;
    int32_t* row = lane.row;
    const float* others = lane.others;
    const auto emission = [&](size_t k, Floats in_document) {
      const Ints count = less_one_where_equal(load(source + k), indices_from(k), own);
      store(row + k, count);
      return (to_floats(count) + eta_) / (load(others + k) + in_document + eta_sum_);
    };
    float global = lane.global[0];
    for (size_t v = 1; v < window(); ++v) lane.global[v] = global += lane.global[v];
    global /= static_cast<float>(lane.n_global) + task_.alpha_sums[0];
    const int32_t* topics = lane.document.windows.topics + lane.token->sentence * local_width();

    Floats sum[kRegisters] = {};
    const size_t n_global = first_local();
#pragma GCC unroll 4
    for (size_t group = 0; group < n_global; group += kLanes, sums += kLanes) {
#pragma GCC unroll 4
      for (size_t r = 0; r < kRegisters; ++r) {
        const size_t k = group + r * kWidth;
        const Floats in_document = to_floats(load(counts + k));
        sum[r] += (in_document + load(task_.alpha + k)) * global * emission(k, in_document);
        store(sums + r * kWidth, sum[r]);
      }
    }
    for (size_t group = 0; group < local_width(); group += kLanes, sums += window() * kLanes) {
#pragma GCC unroll 4
      for (size_t r = 0; r < kRegisters; ++r) {
        const size_t j = group + r * kWidth, k = first_local() + j;
        const Floats word = emission(k, to_floats(load(counts + k))), alpha = load(task_.alpha + k);
        const size_t n_windows = window();
#pragma GCC unroll 3
        for (size_t v = 0; v < n_windows; ++v) {
          sum[r] +=
              (to_floats(load(topics + v * local_width() + j)) + alpha) * lane.local[v] * word;
          store(sums + v * kLanes + r * kWidth, sum[r]);
        }
      }
    }
  }

  // Given that a token is global, its window does not depend on its topic.
  void commit(Lane& lane, WindowTask::Outcome outcome, float uniform) {
    const float target = uniform * lane.global[window() - 1];
    size_t offset = 0;
    for (size_t v = 0; v + 1 < window(); ++v) offset += lane.global[v] <= target;
    WindowToken& token = *lane.token;
    moves_->word = token.word;
    moves_->from = token.column;
    moves_->to = outcome.column;
    moves_ += outcome.column != token.column;
    token.column = outcome.column;
    token.offset = outcome.offset + offset * (outcome.column < first_local());
    ++lane.row[outcome.column];
    count(lane, token, 1);
  }

  const WindowTask task_;
  float* const sums_;
  const float eta_, eta_sum_;
  Move* moves_;
  Lane lanes_[kAbreast];
};

template <size_t Groups>
__attribute__((flatten, noinline)) size_t run_at_width(const WindowTask& task) {
  if constexpr (Groups > 0) {
    const bool usual =
        task.window == kUsualWindow && task.words.stride == task.first_local + kLanes;
    if (!usual || task.first_local != Groups * kLanes) return run_at_width<Groups - 1>(task);
  }
  return WindowKernel<Groups>(task).run();
}

}  // namespace

template <SimdLevel>
size_t WindowTask::run() const {
  return run_at_width<kMostUnrolledGroups>(*this);
}
template size_t WindowTask::run<kLevel>() const;

}  // namespace galpi::simd
