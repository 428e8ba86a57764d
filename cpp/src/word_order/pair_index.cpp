#include "word_order/pair_index.hpp"

#include <algorithm>
#include <utility>

#include "galpi/limits.hpp"

namespace galpi {

PairIndex::PairIndex(const Corpus& corpus, ThreadPool& pool)
    : word_starts_(corpus.n_words() + 1), chunk_starts_{0} {
  require_between("the number of tokens of a model of word order", corpus.n_tokens(), 1,
                  UINT32_MAX);
  sort_by_word(corpus, pool);

  constexpr size_t kChunkWork = size_t{1} << 16, kWorkPerRow = 32;
  for (size_t word = 0, work = 0; word < corpus.n_words(); ++word) {
    work += kWorkPerRow + places(word).size();
    if (work < kChunkWork && word + 1 < corpus.n_words()) continue;
    chunk_starts_.push_back(word + 1);
    work = 0;
  }
  pool.for_each(n_chunks(), [&](size_t chunk) {
    std::vector<uint64_t> keys;
    for (size_t w = words(chunk).first; w < words(chunk).last; ++w) sort_by_context(w, keys);
  });
}

// A counting sort, in which each part of the corpus has its own counters.
void PairIndex::sort_by_word(const Corpus& corpus, ThreadPool& pool) {
  const size_t n_tokens = corpus.n_tokens(), n_words = corpus.n_words();
  const size_t n_parts = std::clamp<size_t>(n_tokens / (4 * n_words + (size_t{1} << 16)), 1, 64);
  const auto tokens = corpus.words();
  std::vector<uint32_t> next(n_parts * n_words);
  const auto for_each_token = [&](const auto& visit) {
    pool.for_each(n_parts, [&](size_t part) {
      for (size_t i = n_tokens * part / n_parts; i < n_tokens * (part + 1) / n_parts; ++i) {
        visit(i, next[part * n_words + tokens[i]]++);
      }
    });
  };
  for_each_token([](size_t, size_t) {});
  for (size_t word = 0, total = 0; word < n_words; ++word) {
    for (size_t part = 0; part < n_parts; ++part) {
      total += std::exchange(next[part * n_words + word], total);
    }
    word_starts_[word + 1] = total;
  }
  contexts_.resize(n_tokens);
  positions_.resize(n_tokens);
  for_each_token([&](size_t i, size_t place) {
    contexts_[place] = corpus.links()[i] == kBreak ? no_context() : tokens[i - 1];
    positions_[place] = i;
  });
}

void PairIndex::sort_by_context(size_t word, std::vector<uint64_t>& keys) {
  const Range all = places(word);
  keys.clear();
  for (size_t place = all.first; place < all.last; ++place) {
    keys.push_back(uint64_t{contexts_[place]} << 32 | positions_[place]);
  }
  std::sort(keys.begin(), keys.end());
  for (size_t i = 0; i < keys.size(); ++i) {
    contexts_[all.first + i] = keys[i] >> 32;
    positions_[all.first + i] = static_cast<uint32_t>(keys[i]);
  }
}

}  // namespace galpi
