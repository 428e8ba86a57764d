#include "simd/kernels/draw.hpp"
#include "simd/kernels/vectors.hpp"
#include "simd/tile_task.hpp"

namespace galpi::simd {
namespace {

constexpr size_t kMostUnrolledGroups = 8;

// Groups is the row width in logical vectors, or 0 if only the task knows it.
template <size_t Groups, class DocumentCount, bool Weighted>
class TileKernel {
 public:
  TileKernel(const TileTask& task, DocumentCount* documents) : task_(task), documents_(documents) {}

  void run() const {
    // Local copies of short rows stay in registers.
    alignas(64) float alpha_copy[Groups * kLanes + 1], scale_copy[Groups * kLanes + 1];
    __builtin_memcpy(alpha_copy, task_.alpha, Weighted ? 0 : Groups * kLanes * sizeof(float));
    __builtin_memcpy(scale_copy, task_.scale, Groups * kLanes * sizeof(float));
    const float* alpha = Groups > 0 ? alpha_copy : task_.alpha;
    const float* scale = Groups > 0 ? scale_copy : task_.scale;

    for (size_t batch = 0, first = 0; batch < task_.n_batches; ++batch) {
      const size_t size = task_.batch_sizes[batch];
#pragma GCC unroll 2
      for (size_t i = 0; i < size; ++i) {
        prefetch(task_.tokens[first + i + kBatch]);
        weigh(first + i, alpha, scale, task_.scratch + i * stride());
      }
      alignas(64) int32_t drawn[kBatch];
      const auto uniform = [&](size_t i) { return uniforms(task_.key, first + i); };
      draw_topics<kBatch>(task_.scratch, stride(), size, task_.n_topics, uniform, drawn);
      commit(first, size, drawn);
      first += size;
    }
  }

 private:
  size_t stride() const { return Groups > 0 ? Groups * kLanes : task_.stride; }
  size_t document_row(Token token) const { return token % kMaxStripDocuments * stride(); }
  size_t word_row(Token token) const { return (token >> kDocumentBits) * stride(); }

  template <class T>
  __attribute__((always_inline)) void prefetch_row(const T* row) const {
    const size_t width = stride();
#pragma GCC unroll 8
    for (size_t k = 0; k < width; k += 64 / sizeof(T)) __builtin_prefetch(row + k);
  }

  __attribute__((always_inline)) void prefetch(Token token) const {
    if constexpr (Weighted) {
      prefetch_row(task_.document_weights + document_row(token));
    } else {
      prefetch_row(documents_ + document_row(token));
    }
    prefetch_row(task_.words + word_row(token));
  }

  // Only reads the counts, so the tokens of a batch overlap in the CPU.
  void weigh(size_t slot, const float* alpha, const float* scale, float* sums) const {
    const size_t document = document_row(task_.tokens[slot]), word = word_row(task_.tokens[slot]);
    const Ints own = Ints{} + static_cast<int32_t>(task_.topics[slot]);
    Floats sum[kRegisters] = {};
    const size_t width = stride();
#pragma GCC unroll 8
    for (size_t group = 0; group < width; group += kLanes) {
#pragma GCC unroll 4
      for (size_t r = 0; r < kRegisters; ++r) {
        const size_t k = group + r * kWidth;
        const auto others = [&](const auto* row) {
          return to_floats(less_one_where_equal(load(row + k), indices_from(k), own));
        };
        Floats weight = (others(task_.words + word) + task_.eta) * load(scale + k);
        if constexpr (Weighted) {
          weight *= load(task_.document_weights + document + k);
        } else {
          weight *= others(documents_ + document) + load(alpha + k);
        }
        sum[r] = Groups > 0 && group == 0 ? weight : sum[r] + weight;
        store(sums + k, sum[r]);
      }
    }
  }

  // Most tokens keep their topic, and cost nothing here.
  void commit(size_t first, size_t size, const int32_t* drawn) const {
    uint16_t* topics = task_.topics + first;
    uint64_t moved = 0;
    for (size_t i = 0; i < size; i += kWidth) {
      moved |= uint64_t{differing_lanes(load(drawn + i), load(topics + i))} << i;
    }
    for (moved &= (uint64_t{1} << size) - 1; moved != 0; moved &= moved - 1) {
      const size_t i = __builtin_ctzll(moved), from = topics[i], to = drawn[i];
      const Token token = task_.tokens[first + i];
      const auto move = [&](auto* row) { --row[from], ++row[to]; };
      move(documents_ + document_row(token));
      move(task_.words + word_row(token));
      move(task_.change);
      topics[i] = static_cast<uint16_t>(to);
    }
  }

  const TileTask task_;
  DocumentCount* const documents_;
};

template <size_t Groups, bool Weighted, class DocumentCount>
__attribute__((flatten, noinline)) void run_kernel(const TileTask& task, DocumentCount* documents) {
  TileKernel<Groups, DocumentCount, Weighted>(task, documents).run();
}

template <size_t Groups, class DocumentCount>
void run_at_width(const TileTask& task, DocumentCount* documents) {
  if constexpr (Groups > 0) {
    if (task.stride != Groups * kLanes) return run_at_width<Groups - 1>(task, documents);
  }
  return task.document_weights ? run_kernel<Groups, true>(task, documents)
                               : run_kernel<Groups, false>(task, documents);
}

}  // namespace

template <SimdLevel>
void TileTask::run() const {
  // Documents too long for short counts are rare, and do without the unrolled forms.
  documents ? run_at_width<0>(*this, documents)
            : run_at_width<kMostUnrolledGroups>(*this, short_documents);
}
template void TileTask::run<kLevel>() const;

template <SimdLevel>
void DrawTask::run() const {
  for (size_t i = 0; i < kLanes * stride; ++i) {
    scratch[i] = weights[i] + (i % stride < kLanes ? 0 : scratch[i - kLanes]);
  }
  const auto uniform = [&](size_t i) { return load(uniforms + i); };
  draw_topics<kLanes>(scratch, stride, kLanes, n_topics, uniform, topics);
}
template void DrawTask::run<kLevel>() const;

}  // namespace galpi::simd
