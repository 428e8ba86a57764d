#include "schedule/tiles.hpp"

#include <algorithm>
#include <numeric>

#include "galpi/limits.hpp"

namespace galpi {
namespace {

constexpr size_t kSmallestFastCorpus = 2048;

// More blocks allow more threads and fresher totals, but a row is used less often per visit.
size_t choose_n_blocks(size_t n_tokens) {
  size_t n_blocks = 4;
  for (size_t limit = size_t{1} << 17; n_tokens >= limit; limit *= 8) n_blocks *= 2;
  return n_blocks;
}

}  // namespace

bool uses_exact_sweep(Schedule schedule, size_t n_tokens) {
  return schedule == Schedule::kAutomatic ? n_tokens < kSmallestFastCorpus
                                          : schedule == Schedule::kExact;
}

Tiles::Tiles(const Corpus& corpus, const std::vector<int64_t>& word_counts,
             const SamplerOptions& options)
    : exact_(uses_exact_sweep(options.schedule, corpus.n_tokens())), pool_(options.n_threads) {
  require(corpus.n_tokens() > 0, "the corpus has no tokens to train on");
  const size_t n_blocks = exact_ ? 1 : choose_n_blocks(corpus.n_tokens());
  for (size_t block = 0, d = 0; block < n_blocks; ++block) {
    while (corpus.first_token(d) * n_blocks < corpus.n_tokens() * block) ++d;
    first_document_.push_back(d);
  }
  first_document_.push_back(corpus.n_documents());
  deal_words(word_counts);
}

void Tiles::deal_words(const std::vector<int64_t>& word_counts) {
  std::vector<uint32_t> by_count(word_counts.size());
  std::iota(by_count.begin(), by_count.end(), 0);
  std::stable_sort(by_count.begin(), by_count.end(),
                   [&](uint32_t a, uint32_t b) { return word_counts[a] > word_counts[b]; });
  std::vector<std::vector<uint32_t>> blocks(n_blocks());
  std::vector<int64_t> load(n_blocks());
  for (const uint32_t word : by_count) {
    const auto lightest = std::min_element(load.begin(), load.end());
    *lightest += word_counts[word];
    blocks[lightest - load.begin()].push_back(word);
  }
  first_row_.push_back(0);
  for (const auto& block : blocks) {
    word_of_.insert(word_of_.end(), block.rbegin(), block.rend());
    first_row_.push_back(word_of_.size());
  }
  row_of_.resize(word_of_.size());
  for (size_t row = 0; row < word_of_.size(); ++row) row_of_[word_of_[row]] = row;
}

void Tiles::run_round(size_t round, const std::function<void(size_t, size_t)>& work) const {
  for_each_block([&](size_t block) { work(block, (block + round) % n_blocks()); });
}

}  // namespace galpi
