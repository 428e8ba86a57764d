#include "simd/kernels/draw.hpp"
#include "simd/kernels/vectors.hpp"
#include "simd/tile_task.hpp"

namespace galpi::simd {
namespace {

// Short rows get a kernel for each multiple of kStep topics, which skips the rest of the padding.
constexpr size_t kStep = kWidth < 8 ? 8 : kWidth;
#ifdef GALPI_SANITIZED
constexpr size_t kMostUnrolledTopics = 32;  // the rest are the same code, and slow to instrument
#else
constexpr size_t kMostUnrolledTopics = 128;
#endif
// Tokens weighed side by side. They share the priors' loads, and mostly their word's.
constexpr size_t kAbreast = 4;

// Topics is their number rounded up to kStep, or 0 if only the task knows it.
template <size_t Topics, class DocumentCount, bool Weighted>
class TileKernel {
 public:
  TileKernel(const TileTask& task, DocumentCount* documents) : task_(task), documents_(documents) {}

  void run() const {
    // Local copies of short rows stay in registers.
    alignas(64) float alpha_copy[Topics + 1], scale_copy[Topics + 1];
    __builtin_memcpy(alpha_copy, task_.alpha, Weighted ? 0 : Topics * sizeof(float));
    __builtin_memcpy(scale_copy, task_.scale, Topics * sizeof(float));
    const float* alpha = Topics > 0 ? alpha_copy : task_.alpha;
    const float* scale = Topics > 0 ? scale_copy : task_.scale;

    Rows both[2], *rows = both, *next = both + 1;
    find_rows(0, *rows);
    for (size_t batch = 0, first = 0; batch < task_.n_batches; ++batch) {
      const size_t size = task_.batch_sizes[batch];
      uint16_t* topics = task_.topics + first;
      find_rows(first + size, *next);
      prefetch_slots(first + kSlotPadding - kBatch);
      count(*rows, topics, size, -1);
      // Spare places repeat the last token: what follows it may be another thread's.
      for (size_t i = size; i % kAbreast != 0; ++i) {
        rows->documents[i] = rows->documents[i - 1];
        rows->words[i] = rows->words[i - 1];
      }
      for (size_t i = 0; i < size; i += kAbreast) {
        // A batch is in the order of its words.
        if (rows->words[i] == rows->words[i + kAbreast - 1]) {
          prefetch<1>(*next, i);
          weigh<1>(*rows, i, alpha, scale);
        } else {
          prefetch<kAbreast>(*next, i);
          weigh<kAbreast>(*rows, i, alpha, scale);
        }
      }
      alignas(64) int32_t drawn[kBatch];
      const auto uniform = [&](size_t i) { return uniforms(task_.key, first + i); };
      draw_topics<kBatch>(task_.scratch, stride(), size, task_.n_topics, uniform, drawn);
      count(*rows, drawn, size, 1);
      for (size_t i = 0; i < size; ++i) topics[i] = static_cast<uint16_t>(drawn[i]);
      first += size;
      next = rows;
      rows = both + (rows == both);
    }
  }

 private:
  // The first cell of each token's two rows.
  struct alignas(64) Rows {
    uint32_t documents[kBatch], words[kBatch];
  };

  size_t stride() const {
    return Topics > 0 ? (Topics + kLanes - 1) / kLanes * kLanes : task_.stride;
  }

  void find_rows(size_t first, Rows& rows) const {
    const auto row_size = static_cast<uint32_t>(stride());
#pragma GCC unroll 8
    for (size_t i = 0; i < kBatch; i += kWidth) {
      const auto tokens = load_as<Bits>(task_.tokens + first + i);
      store(rows.documents + i, tokens % uint32_t{kMaxStripDocuments} * row_size);
      store(rows.words + i, (tokens >> kDocumentBits) * row_size);
    }
  }

  template <class T>
  void count(const Rows& rows, const T* topics, size_t size, int change) const {
    DocumentCount* const documents = documents_;
    int32_t *const words = task_.words, *const totals = task_.change;
#pragma GCC unroll 4
    for (size_t i = 0; i < size; ++i) {
      const uint32_t topic = topics[i];
      const uint32_t in_document = rows.documents[i] + topic, in_word = rows.words[i] + topic;
      documents[in_document] += change;
      words[in_word] += change;
      totals[topic] += change;
    }
  }

  __attribute__((always_inline)) void prefetch_slots(size_t first) const {
    __builtin_prefetch(task_.tokens + first);
    __builtin_prefetch(task_.tokens + first + kBatch / 2);
    __builtin_prefetch(task_.topics + first);
  }

  template <class T>
  __attribute__((always_inline)) void prefetch_row(const T* row) const {
    const size_t width = stride();
#pragma GCC unroll 8
    for (size_t k = 0; k < width; k += 64 / sizeof(T)) __builtin_prefetch(row + k);
  }

  template <size_t Words>
  __attribute__((always_inline)) void prefetch(const Rows& rows, size_t first) const {
#pragma GCC unroll 4
    for (size_t i = 0; i < kAbreast; ++i) {
      if constexpr (Weighted) {
        prefetch_row(task_.document_weights + rows.documents[first + i]);
      } else {
        prefetch_row(documents_ + rows.documents[first + i]);
      }
      if (i < Words) prefetch_row(task_.words + rows.words[first + i]);
    }
  }

  // Writes the running sums of kAbreast tokens, which have one word or one each.
  template <size_t Words>
  void weigh(const Rows& rows, size_t first, const float* alpha, const float* scale) const {
    const size_t width = stride();
    float* const sums = task_.scratch + first * width;
    const Floats eta = Floats{} + task_.eta;
    size_t documents[kAbreast];
    const int32_t* words[Words];
#pragma GCC unroll 4
    for (size_t i = 0; i < kAbreast; ++i) {
      documents[i] = rows.documents[first + i];
      if (i < Words) words[i] = task_.words + rows.words[first + i];
    }
    const DocumentCount* const counts = documents_;
    const float* const weights = task_.document_weights;
#pragma GCC unroll 4
    for (size_t lane = 0; lane < kLanes; lane += kWidth) {
      Floats sum[kAbreast] = {};
#pragma GCC unroll 8
      for (size_t k = lane; k < width; k += kLanes) {
        if (Topics == 0 || k < Topics) {
          const Floats prior = Weighted ? Floats{} : load(alpha + k), factor = load(scale + k);
          Floats word = {};
#pragma GCC unroll 4
          for (size_t i = 0; i < kAbreast; ++i) {
            if (i < Words) word = (to_floats(load(words[i] + k)) + eta) * factor;
            const Floats weight =
                word * (Weighted ? load(weights + documents[i] + k)
                                 : to_floats(load(counts + documents[i] + k)) + prior);
            sum[i] = Topics > 0 && k == lane ? weight : sum[i] + weight;
          }
        }
#pragma GCC unroll 4
        for (size_t i = 0; i < kAbreast; ++i) store(sums + i * width + k, sum[i]);
      }
    }
  }

  const TileTask task_;
  DocumentCount* const documents_;
};

template <size_t Topics, bool Weighted, class DocumentCount>
__attribute__((flatten, noinline)) void run_kernel(const TileTask& task, DocumentCount* documents) {
  TileKernel<Topics, DocumentCount, Weighted>(task, documents).run();
}

template <size_t Topics, class DocumentCount>
void run_at_width(const TileTask& task, DocumentCount* documents) {
  if constexpr (Topics > 0) {
    if ((task.n_topics + kStep - 1) / kStep * kStep != Topics)
      return run_at_width<Topics - kStep>(task, documents);
  }
  return task.document_weights ? run_kernel<Topics, true>(task, documents)
                               : run_kernel<Topics, false>(task, documents);
}

}  // namespace

template <SimdLevel>
void TileTask::run() const {
  // Documents too long for short counts are rare, and do without the unrolled forms.
  documents ? run_at_width<0>(*this, documents)
            : run_at_width<kMostUnrolledTopics>(*this, short_documents);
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
