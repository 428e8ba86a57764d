#include "schedule/token_batches.hpp"

#include <algorithm>
#include <numeric>

#include "galpi/limits.hpp"

namespace galpi {
namespace {

constexpr size_t kTokensPerStaleToken = 64;

size_t choose_strip_documents(size_t n_topics) {
  constexpr size_t kStripBytes = size_t{512} << 10;
  return std::clamp<size_t>(kStripBytes / (n_topics * sizeof(uint16_t)), 256,
                            simd::kMaxStripDocuments);
}

// A batch's rows and running sums should stay in the first cache.
size_t choose_batch_capacity(size_t n_topics) {
  return n_topics > 128 ? simd::kBatch / 2 : simd::kBatch;
}

struct Entry {
  uint32_t position, document;  // within the block
};

// How many tokens of one row a batch may hold.
uint8_t allowance(size_t row_tokens) {
  return std::clamp<size_t>(row_tokens / kTokensPerStaleToken, 1, simd::kBatch);
}

// The first batch that may take a document's next token, and how many of them it holds.
struct DocumentTurn {
  uint32_t batch = 0, n_held = 0;
};

// How many tokens a batch holds of the word that it took last.
struct WordShare {
  uint32_t word = 0, n_held = 0;
};

// A stable counting sort. `visit(take)` calls take(key, entry) for every entry; it runs twice.
template <class Visit>
std::vector<size_t> sort_by_key(size_t n_keys, const Visit& visit, std::vector<Entry>& sorted) {
  std::vector<size_t> starts(n_keys + 2);
  visit([&](size_t key, Entry) { ++starts[key + 2]; });
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  sorted.resize(starts.back());
  visit([&](size_t key, Entry entry) { sorted[starts[key + 1]++] = entry; });
  starts.pop_back();
  return starts;
}

class Batcher {
 public:
  Batcher(const Corpus& corpus, const Tiles& tiles, size_t block, size_t capacity)
      : corpus_(corpus),
        tiles_(tiles),
        capacity_(capacity),
        first_document_(tiles.first_document(block)),
        n_documents_(tiles.first_document(block + 1) - first_document_),
        words_(corpus.words().slice(corpus.first_token(first_document_),
                                    corpus.first_token(first_document_ + n_documents_))),
        document_turns_(n_documents_) {}

  TokenBatches run(size_t strip_documents, std::vector<uint32_t>& positions) {
    const size_t n_strips = (n_documents_ + strip_documents - 1) / strip_documents;
    const std::vector<size_t> starts = sort_into_strips(strip_documents, n_strips);
    result_.strips_per_tile = n_strips;
    result_.tokens.resize(words_.size() + simd::kSlotPadding);
    positions.resize(words_.size());
    for (size_t s = 0; s + 1 < starts.size(); ++s) {
      const size_t first_document = s % n_strips * strip_documents;
      const size_t first_batch = result_.batch_sizes.size();
      const size_t first_row = tiles_.first_row(s / n_strips);
      const auto strip = Span<const Entry>(entries_).slice(starts[s], starts[s + 1]);
      const std::vector<uint32_t> batch_of = fill_batches(strip);
      result_.strips.push_back({first_document_ + first_document, starts[s], strip.size(),
                                first_batch, result_.batch_sizes.size() - first_batch});
      std::vector<size_t> next_slot = {starts[s]};
      for (size_t batch = first_batch; batch < result_.batch_sizes.size(); ++batch) {
        next_slot.push_back(next_slot.back() + result_.batch_sizes[batch]);
      }
      for (size_t i = 0; i < strip.size(); ++i) {
        const size_t slot = next_slot[batch_of[i] - first_batch]++;
        const size_t row = tiles_.row_of(words_[strip[i].position]) - first_row;
        result_.tokens[slot] = row << simd::kDocumentBits | (strip[i].document - first_document);
        positions[slot] = strip[i].position;
      }
    }
    return std::move(result_);
  }

 private:
  // Orders the entries by tile, then strip, then word row. Returns where each strip starts.
  std::vector<size_t> sort_into_strips(size_t strip_documents, size_t n_strips) {
    std::vector<Entry> by_row;
    const auto visit_as_read = [&](const auto& take) {
      for (uint32_t d = 0, position = 0; d < n_documents_; ++d) {
        for (const size_t end = position + corpus_.length(first_document_ + d); position < end;
             ++position) {
          take(tiles_.row_of(words_[position]), Entry{position, d});
        }
      }
    };
    const std::vector<size_t> row_starts = sort_by_key(corpus_.n_words(), visit_as_read, by_row);
    const auto visit_by_row = [&](const auto& take) {
      for (size_t tile = 0; tile < tiles_.n_blocks(); ++tile) {
        const size_t end = row_starts[tiles_.first_row(tile + 1)];
        for (size_t i = row_starts[tiles_.first_row(tile)]; i < end; ++i) {
          take(tile * n_strips + by_row[i].document / static_cast<uint32_t>(strip_documents),
               by_row[i]);
        }
      }
    };
    return sort_by_key(tiles_.n_blocks() * n_strips, visit_by_row, entries_);
  }

  // Puts each token in the first batch that may take it. Frequent words come last, and fill the
  // gaps that the rare ones left.
  std::vector<uint32_t> fill_batches(Span<const Entry> strip) {
    std::vector<uint8_t>& sizes = result_.batch_sizes;
    std::vector<uint32_t> batch_of(strip.size());
    size_t first_open = sizes.size();
    const size_t first_batch = first_open;
    std::vector<WordShare> shares(strip.size() + 1);
    for (size_t i = 0; i < strip.size(); ++i) {
      const uint32_t word = words_[strip[i].position];
      const uint32_t word_allowance = allowance(tiles_.word_counts()[word]);
      DocumentTurn& turn = document_turns_[strip[i].document];
      size_t batch = std::max<size_t>(first_open, turn.batch);
      for (; batch < sizes.size(); ++batch) {
        const WordShare share = shares[batch - first_batch];
        if (sizes[batch] < capacity_ && (share.word != word || share.n_held < word_allowance))
          break;
      }
      if (batch == sizes.size()) sizes.push_back(0);
      ++sizes[batch];
      batch_of[i] = batch;
      WordShare& share = shares[batch - first_batch];
      share = {word, share.word == word ? share.n_held + 1 : 1};
      turn = {batch_of[i], turn.batch == batch ? turn.n_held + 1 : 1};
      if (turn.n_held == allowance(corpus_.length(first_document_ + strip[i].document))) {
        turn = {batch_of[i] + 1, 0};
      }
      while (first_open < sizes.size() && sizes[first_open] == capacity_) ++first_open;
    }
    return batch_of;
  }

  const Corpus& corpus_;
  const Tiles& tiles_;
  size_t capacity_, first_document_, n_documents_;
  Span<const uint32_t> words_;
  std::vector<DocumentTurn> document_turns_;
  std::vector<Entry> entries_;
  TokenBatches result_;
};

}  // namespace

TokenBatches batch_tokens(const Corpus& corpus, const Tiles& tiles, size_t block, size_t n_topics,
                          std::vector<uint32_t>& positions) {
  const size_t capacity = tiles.exact() ? 1 : choose_batch_capacity(n_topics);
  return Batcher(corpus, tiles, block, capacity).run(choose_strip_documents(n_topics), positions);
}

}  // namespace galpi
