#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <vector>

#include "galpi/corpus.hpp"
#include "galpi/sampler.hpp"
#include "schedule/team.hpp"
#include "schedule/thread_pool.hpp"

namespace galpi {

/// Resolves Schedule::kAutomatic, from the size of the corpus alone.
bool uses_exact_sweep(Schedule schedule, size_t n_tokens);

/// The tile schedule. Documents and words are dealt into P blocks of about equal tokens each. In
/// round r, tile (p, p + r) shares no row with the round's other tiles, so any thread or machine
/// may take it. Blocks depend on lengths and counts alone. The exact sweep has one block.
///
/// In a team, each peer owns consecutive blocks, and its corpus holds only their documents.
class Tiles {
 public:
  Tiles(const Corpus& corpus, const SamplerOptions& options);

  bool exact() const { return exact_; }
  size_t n_blocks() const { return first_document_.size() - 1; }
  ThreadPool& pool() const { return pool_; }
  const Team& team() const { return team_; }

  /// Of the whole team.
  size_t n_tokens() const { return n_tokens_; }
  const std::vector<int64_t>& word_counts() const { return word_counts_; }
  /// The tokens of the peers before this one.
  size_t tokens_before() const { return tokens_before_; }
  /// Accepts team().size(), for the end.
  size_t first_block(size_t rank) const { return n_blocks() * rank / team_.size(); }

  /// A block's documents are consecutive. Both accept n_blocks(), for the end.
  size_t first_document(size_t block) const { return first_document_[block]; }
  size_t first_row(size_t block) const { return first_row_[block]; }

  /// Word tables are stored block by block, and within a block from rare words to frequent ones.
  uint32_t row_of(uint32_t word) const { return row_of_[word]; }
  uint32_t word_of(size_t row) const { return word_of_[row]; }

  /// These call `work` in parallel, for this peer's blocks.
  void for_each_block(const std::function<void(size_t)>& work) const;
  /// work(document block, word block), for the round's tiles.
  void run_round(size_t round, const std::function<void(size_t, size_t)>& work) const;
  /// work(block, sums) adds to its own `size` zeros. Returns the team's sum, in block order.
  std::vector<double> sum_blocks(size_t size,
                                 const std::function<void(size_t, double*)>& work) const;

 private:
  void deal_documents(const Corpus& corpus, size_t n_blocks);
  void deal_words();

  Team team_;
  mutable ThreadPool pool_;
  std::vector<int64_t> word_counts_;
  size_t n_tokens_, tokens_before_ = 0;
  bool exact_;
  std::vector<size_t> first_document_, first_row_;
  std::vector<uint32_t> row_of_, word_of_;
};

}  // namespace galpi
