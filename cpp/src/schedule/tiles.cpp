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

// A block starts with the first document that has its share of the tokens before it.
bool is_before_block(size_t first_token, size_t n_tokens, size_t block, size_t n_blocks) {
  return first_token * n_blocks < n_tokens * block;
}

}  // namespace

bool uses_exact_sweep(Schedule schedule, size_t n_tokens) {
  return schedule == Schedule::kAutomatic ? n_tokens < kSmallestFastCorpus
                                          : schedule == Schedule::kExact;
}

std::vector<size_t> share_documents(Span<const int64_t> lengths, size_t most_peers) {
  require(most_peers > 0, "there must be a peer");
  for (const int64_t length : lengths) {
    require_between("a document's tokens", length, 0, kMaxDocumentTokens);
  }
  const size_t n_tokens = std::accumulate(lengths.begin(), lengths.end(), int64_t{0});
  const size_t n_blocks =
      uses_exact_sweep(Schedule::kAutomatic, n_tokens) ? 1 : choose_n_blocks(n_tokens);
  const size_t n_peers = std::min(most_peers, n_blocks);
  std::vector<size_t> starts;
  for (size_t rank = 0, d = 0, token = 0; rank < n_peers; ++rank) {
    while (is_before_block(token, n_tokens, n_blocks * rank / n_peers, n_blocks))
      token += lengths[d++];
    starts.push_back(d);
  }
  starts.push_back(lengths.size());
  return starts;
}

Tiles::Tiles(const Corpus& corpus, const SamplerOptions& options)
    : team_(options.peers),
      pool_(options.n_threads),
      word_counts_(team_.sum(corpus.word_counts())),
      n_tokens_(std::accumulate(word_counts_.begin(), word_counts_.end(), int64_t{0})),
      exact_(uses_exact_sweep(options.schedule, n_tokens_)) {
  require(n_tokens_ > 0, "the corpus has no tokens to train on");
  require_between("a word's occurrences",
                  *std::max_element(word_counts_.begin(), word_counts_.end()), 0,
                  kMaxWordOccurrences);
  deal_documents(corpus, exact_ ? 1 : choose_n_blocks(n_tokens_));
  deal_words();
}

void Tiles::deal_documents(const Corpus& corpus, size_t n_blocks) {
  require(team_.size() <= n_blocks, "there are more peers than blocks of documents");
  const std::vector<size_t> sizes = team_.gather(std::vector<size_t>{corpus.n_tokens()});
  tokens_before_ = std::accumulate(sizes.begin(), sizes.begin() + team_.rank(), size_t{0});
  first_document_.assign(n_blocks + 1, corpus.n_documents());
  for (size_t block = 0, d = 0; block < n_blocks; ++block) {
    while (d < corpus.n_documents() &&
           is_before_block(tokens_before_ + corpus.first_token(d), n_tokens_, block, n_blocks)) {
      ++d;
    }
    first_document_[block] = d;
  }
  for (size_t block = 0; block < n_blocks; ++block) {
    require_between(
        "the tokens in a block of documents",
        corpus.first_token(first_document(block + 1)) - corpus.first_token(first_document(block)),
        0, UINT32_MAX);
  }
  require(first_document(first_block(team_.rank())) == 0 &&
              first_document(first_block(team_.rank() + 1)) == corpus.n_documents(),
          "a peer does not hold the documents that share_documents gives it");
}

void Tiles::deal_words() {
  std::vector<uint32_t> by_count(word_counts_.size());
  std::iota(by_count.begin(), by_count.end(), 0);
  std::stable_sort(by_count.begin(), by_count.end(),
                   [&](uint32_t a, uint32_t b) { return word_counts_[a] > word_counts_[b]; });
  std::vector<std::vector<uint32_t>> blocks(n_blocks());
  std::vector<int64_t> load(n_blocks());
  for (const uint32_t word : by_count) {
    const auto lightest = std::min_element(load.begin(), load.end());
    *lightest += word_counts_[word];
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

void Tiles::for_each_block(const std::function<void(size_t)>& work) const {
  const size_t first = first_block(team_.rank());
  pool_.for_each(first_block(team_.rank() + 1) - first, [&](size_t i) { work(first + i); });
}

std::vector<double> Tiles::sum_blocks(size_t size,
                                      const std::function<void(size_t, double*)>& work) const {
  const size_t first = first_block(team_.rank());
  std::vector<double> rows = pool_.rows(first_block(team_.rank() + 1) - first, size,
                                        [&](size_t i, double* sums) { work(first + i, sums); });
  return sum_rows(team_.gather(std::move(rows)), size);
}

void Tiles::run_round(size_t round, const std::function<void(size_t, size_t)>& work) const {
  for_each_block([&](size_t block) { work(block, (block + round) % n_blocks()); });
}

}  // namespace galpi
