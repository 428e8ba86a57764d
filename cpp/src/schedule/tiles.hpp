#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <vector>

#include "galpi/corpus.hpp"
#include "galpi/sampler.hpp"
#include "schedule/thread_pool.hpp"

namespace galpi {

/// Resolves Schedule::kAutomatic, from the size of the corpus alone.
bool uses_exact_sweep(Schedule schedule, size_t n_tokens);

/// The tile schedule. Documents and words are dealt into P blocks of about equal tokens each. In
/// round r, tile (p, p + r) shares no row with the round's other tiles, so any thread may take
/// it. Blocks depend on lengths and counts, never on the machine. The exact sweep has one block.
class Tiles {
 public:
  /// `word_counts` gives the tokens that fall in each word's row.
  Tiles(const Corpus& corpus, const std::vector<int64_t>& word_counts,
        const SamplerOptions& options);

  bool exact() const { return exact_; }
  size_t n_blocks() const { return first_document_.size() - 1; }
  ThreadPool& pool() const { return pool_; }

  /// A block's documents are consecutive. Both accept n_blocks(), for the end.
  size_t first_document(size_t block) const { return first_document_[block]; }
  size_t first_row(size_t block) const { return first_row_[block]; }

  /// Word tables are stored block by block, and within a block from rare words to frequent ones.
  uint32_t row_of(uint32_t word) const { return row_of_[word]; }
  uint32_t word_of(size_t row) const { return word_of_[row]; }

  /// Calls work(document block, word block) for the round's tiles, in parallel.
  void run_round(size_t round, const std::function<void(size_t, size_t)>& work) const;

  void for_each_block(const std::function<void(size_t)>& work) const {
    pool_.for_each(n_blocks(), work);
  }

  /// work(block, sums) adds to its own `size` zeros; the result is their sum in block order.
  std::vector<double> sum_blocks(size_t size,
                                 const std::function<void(size_t, double*)>& work) const {
    return pool_.sum(n_blocks(), size, work);
  }

 private:
  void deal_words(const std::vector<int64_t>& word_counts);

  bool exact_;
  mutable ThreadPool pool_;
  std::vector<size_t> first_document_, first_row_;
  std::vector<uint32_t> row_of_, word_of_;
};

}  // namespace galpi
