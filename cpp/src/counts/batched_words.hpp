#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <vector>

#include "counts/table.hpp"
#include "galpi/corpus.hpp"
#include "galpi/sampler.hpp"
#include "schedule/document_batches.hpp"
#include "simd/document_tasks.hpp"

namespace galpi {

/// A table of words by columns and its totals, kept on the document-batch schedule.
class BatchedWords {
 public:
  /// The table is empty until the first recount.
  BatchedWords(const Corpus& corpus, size_t n_columns, const SamplerOptions& options,
               size_t abreast = 1);

  size_t n_rounds() const { return batches_.n_rounds(); }
  ThreadPool& pool() const { return batches_.pool(); }
  const Table<Count>& table() const { return table_; }
  simd::SharedWords view(double eta) const;

  /// `sample` reports the tokens that it moves to `record`.
  void run_round(size_t round, const DocumentBatches::Sample& sample);
  void record(size_t part, Span<const simd::Move> moves);

  /// Counts afresh. token(i) gives the word and column of each of the corpus's tokens, which may
  /// have changed places within their document.
  template <class Token>
  void recount(const Token& token) {
    gather_in_first_column();
    const auto spread = [&](size_t part, Span<const size_t> documents) {
      for (const size_t d : documents) {
        for (size_t i = corpus_.first_token(d); i < corpus_.first_token(d + 1); ++i) {
          const auto [word, column] = token(i);
          log_.add(part, word, {word, 0, column});
        }
      }
    };
    for (size_t round = 0; round < n_rounds(); ++round) run_round(round, spread);
  }

 private:
  void gather_in_first_column();

  Corpus corpus_;
  std::vector<int64_t> word_counts_;
  DocumentBatches batches_;
  ChangeLog<simd::Move> log_;
  Table<Count> table_;
  Table<int64_t> gains_;  // of the totals, a row per shard
  std::vector<int64_t> totals_;
};

/// A batch's documents lie far apart, so the CPU cannot guess which values come next. GCC
/// drops a call that does nothing but prefetch, unless it is inlined first.
template <class T>
__attribute__((always_inline)) inline void prefetch(const T* values, size_t size) {
  for (size_t i = 0; i < size; i += 64 / sizeof(T)) __builtin_prefetch(values + i, 0, 2);
}

/// Grows scratch space to hold `size` values.
template <class T>
T* room_for(size_t size, AlignedVector<T>& scratch) {
  if (scratch.size() < size) scratch.resize(size);
  return scratch.data();
}

}  // namespace galpi
