#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "galpi/corpus.hpp"
#include "schedule/thread_pool.hpp"

namespace galpi {

/// The corpus's tokens, sorted by word, then by the word before, then as read. A token's rank in
/// that order is its place, so the tokens of one pair of words have consecutive places.
class PairIndex {
 public:
  struct Range {
    size_t first, last;
    size_t size() const { return last - first; }
  };

  /// Throws if the corpus has 2^32 tokens or more.
  PairIndex(const Corpus& corpus, ThreadPool& pool);

  /// The context of a token that follows a break: the number of words.
  uint32_t no_context() const { return word_starts_.size() - 1; }
  uint32_t context(size_t place) const { return contexts_[place]; }
  size_t position(size_t place) const { return positions_[place]; }
  Range places(size_t word) const { return {word_starts_[word], word_starts_[word + 1]}; }

  /// Runs of words that are about equal work. They depend on the corpus alone.
  size_t n_chunks() const { return chunk_starts_.size() - 1; }
  Range words(size_t chunk) const { return {chunk_starts_[chunk], chunk_starts_[chunk + 1]}; }

  /// Calls visit(word) for every word, in parallel.
  template <class Visit>
  void for_each_word(ThreadPool& pool, const Visit& visit) const {
    pool.for_each(n_chunks(), [&](size_t chunk) {
      for (size_t word = words(chunk).first; word < words(chunk).last; ++word) visit(word);
    });
  }

  /// Calls visit(context, places) for each context of the word; no_context() comes last.
  template <class Visit>
  void for_each_pair(size_t word, const Visit& visit) const {
    const Range all = places(word);
    for (size_t first = all.first, last = first; first < all.last; first = last) {
      while (last < all.last && contexts_[last] == contexts_[first]) ++last;
      visit(contexts_[first], Range{first, last});
    }
  }

 private:
  void sort_by_word(const Corpus& corpus, ThreadPool& pool);
  void sort_by_context(size_t word, std::vector<uint64_t>& keys);

  std::vector<size_t> word_starts_, chunk_starts_;
  std::vector<uint32_t> contexts_, positions_;
};

}  // namespace galpi
