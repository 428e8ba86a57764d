#include <algorithm>
#include <numeric>
#include <utility>

#include "counts/topic_store.hpp"
#include "simd/sparse_task.hpp"

namespace galpi {
namespace {

using simd::kLanes;

class SparseStore final : public TopicStore {
 public:
  SparseStore(const Corpus& corpus, const Tiles& tiles, Span<const Topic> topics, size_t n_topics)
      : corpus_(corpus), tiles_(tiles), n_topics_(n_topics), blocks_(tiles.n_blocks()) {
    tiles.for_each_block([&](size_t b) { lay_out(b, topics); });
    size_t n_chunks = 0;
    for (size_t row = 0; row < corpus.n_words(); ++row) {
      lists_.push_back({static_cast<uint32_t>(n_chunks), 0, 0});
      // Emptied entries stay until the tile ends, so each token may need a second one.
      const auto n_tokens = static_cast<size_t>(tiles.word_counts()[tiles.word_of(row)]);
      n_chunks += padded(std::min(n_topics, 2 * n_tokens)) / kLanes;
    }
    chunks_.resize(n_chunks);
    tiles.pool().for_each(tiles.n_blocks(), [&](size_t word_block) { count_words(word_block); });
  }

  void sample_tile(size_t b, size_t word_block, const TileWeights& weights, Random& random,
                   Count* change) override {
    const size_t stride = padded(n_topics_);
    thread_local AlignedVector<float> scratch;
    thread_local std::vector<uint16_t> places;
    thread_local std::vector<uint8_t> owners;
    scratch.resize(simd::kSparseScratchRows * stride);
    places.resize(kLanes * stride);
    owners.resize(2 * stride);
    Block& block = blocks_[b];
    const float empty_total =
        std::inner_product(weights.alpha, weights.alpha + n_topics_, weights.scale, 0.0F);
    simd::run(simd::SparseTask{
        block.rows.data(), block.topics.data(), block.n_documents(), block.visits(word_block),
        block.visits(word_block + 1), block.lists.data(), block.held.data(), lists_.data(),
        chunks_.data(), stride, weights.alpha, static_cast<float>(weights.eta), weights.scale,
        empty_total, random.bits(), change, scratch.data(), places.data(), owners.data()});
    for (size_t row = tiles_.first_row(word_block); row < tiles_.first_row(word_block + 1); ++row) {
      if (lists_[row].changed) tidy(lists_[row]);
    }
  }

  void read_topics(size_t b, Topic* topics) const override {
    const Topic* slot = blocks_[b].topics.data();
    for_each_token(b, [&](size_t position, uint32_t /*row*/) { topics[position] = *slot++; });
  }

  const Count* document(size_t d) const override {
    size_t b = 0;
    while (tiles_.first_document(b + 1) <= d) ++b;
    const simd::DocumentList list = blocks_[b].lists[d - tiles_.first_document(b)];
    Count* counts = blank_row();
    for (size_t i = list.first; i < list.first + list.size; ++i) {
      counts[blocks_[b].held[i].topic] = blocks_[b].held[i].count;
    }
    return counts;
  }

  const Count* word_row(size_t row) const override {
    Count* counts = blank_row();
    const simd::Chunk* chunks = chunks_.data() + lists_[row].first_chunk;
    for (size_t i = 0; i < lists_[row].size; ++i) {
      counts[chunks[i / kLanes].topics[i % kLanes]] = chunks[i / kLanes].counts[i % kLanes];
    }
    return counts;
  }

  void set_word_row(size_t row, const Count* counts) override {
    simd::WordList& list = lists_[row];
    simd::Chunk* chunks = chunks_.data() + list.first_chunk;
    std::fill_n(chunks, padded(list.size) / kLanes, simd::Chunk{});
    thread_local NonzeroFinder nonzero;
    list.size = 0;
    for (const uint32_t k : nonzero.of(counts, padded(n_topics_))) {
      chunks[list.size / kLanes].topics[list.size % kLanes] = k;
      chunks[list.size / kLanes].counts[list.size % kLanes] = counts[k];
      ++list.size;
    }
    list.changed = 0;
  }

 private:
  struct Block {
    std::vector<uint32_t> rows;  // document by document, and within one in rising order
    std::vector<Topic> topics;
    std::vector<uint32_t> visit_starts;  // per word block and the end, per document
    std::vector<simd::DocumentList> lists;
    std::vector<simd::Held> held;

    size_t n_documents() const { return lists.size(); }
    const uint32_t* visits(size_t word_block) const {
      return visit_starts.data() + word_block * n_documents();
    }
  };

  Count* blank_row() const {
    thread_local AlignedVector<Count> counts;
    counts.assign(padded(n_topics_), 0);
    return counts.data();
  }

  // Calls visit(position in the block as read, word row), in the order of the slots.
  template <class Visit>
  void for_each_token(size_t b, const Visit& visit) const {
    const size_t first = corpus_.first_token(tiles_.first_document(b));
    std::vector<uint64_t> keys;
    for (size_t d = tiles_.first_document(b); d < tiles_.first_document(b + 1); ++d) {
      keys.clear();
      for (size_t i = corpus_.first_token(d); i < corpus_.first_token(d + 1); ++i) {
        keys.push_back(uint64_t{tiles_.row_of(corpus_.words()[i])} << 32 | (i - first));
      }
      std::sort(keys.begin(), keys.end());
      for (const uint64_t key : keys) visit(key & UINT32_MAX, key >> 32);
    }
  }

  void lay_out(size_t b, Span<const Topic> topics) {
    Block& block = blocks_[b];
    const size_t first = corpus_.first_token(tiles_.first_document(b));
    const size_t first_document = tiles_.first_document(b);
    block.lists.resize(tiles_.first_document(b + 1) - first_document);
    block.rows.reserve(corpus_.first_token(tiles_.first_document(b + 1)) - first + 1);
    block.topics.reserve(block.rows.capacity());
    for_each_token(b, [&](size_t position, uint32_t row) {
      block.rows.push_back(row);
      block.topics.push_back(topics[first + position]);
    });
    block.rows.push_back(0);
    block.visit_starts.resize((tiles_.n_blocks() + 1) * block.n_documents());
    NonzeroFinder nonzero;
    for (size_t d = 0, slot = 0; d < block.n_documents(); ++d) {
      const size_t length = corpus_.length(first_document + d), end = slot + length;
      Count* counts = blank_row();
      for (size_t q = 0; q < tiles_.n_blocks(); ++q) {
        block.visit_starts[q * block.n_documents() + d] = slot;
        for (; slot < end && block.rows[slot] < tiles_.first_row(q + 1); ++slot) {
          ++counts[block.topics[slot]];
        }
      }
      block.visit_starts[tiles_.n_blocks() * block.n_documents() + d] = end;
      simd::DocumentList& list = block.lists[d];
      list.first = block.held.size();
      block.held.resize(list.first + std::min(n_topics_, length) + 1);
      for (const uint32_t k : nonzero.of(counts, padded(n_topics_))) {
        block.held[list.first + list.size++] = {k, counts[k]};
      }
    }
    block.held.shrink_to_fit();
  }

  void count_words(size_t word_block) {
    const size_t first_row = tiles_.first_row(word_block);
    std::vector<std::vector<Topic>> by_row(tiles_.first_row(word_block + 1) - first_row);
    for (const Block& block : blocks_) {
      for (size_t d = 0; d < block.n_documents(); ++d) {
        for (size_t i = block.visits(word_block)[d]; i < block.visits(word_block + 1)[d]; ++i) {
          by_row[block.rows[i] - first_row].push_back(block.topics[i]);
        }
      }
    }
    for (size_t i = 0; i < by_row.size(); ++i) {
      Count* counts = blank_row();
      for (const Topic topic : by_row[i]) ++counts[topic];
      set_word_row(first_row + i, counts);
    }
  }

  // Drops empty entries and sorts the rest by topic. The order of a list decides what a random
  // number draws, so it must follow from the counts alone for a restored chain to be the same.
  void tidy(simd::WordList& list) {
    simd::Chunk* chunks = chunks_.data() + list.first_chunk;
    const auto topic_at = [&](size_t i) -> Topic& { return chunks[i / kLanes].topics[i % kLanes]; };
    const auto count_at = [&](size_t i) -> Count& { return chunks[i / kLanes].counts[i % kLanes]; };
    size_t size = 0;
    for (size_t i = 0; i < list.size; ++i) {
      const Topic topic = std::exchange(topic_at(i), 0);
      const Count count = std::exchange(count_at(i), 0);
      if (count == 0) continue;
      size_t place = size++;
      for (; place > 0 && topic_at(place - 1) > topic; --place) {
        topic_at(place) = topic_at(place - 1);
        count_at(place) = count_at(place - 1);
      }
      topic_at(place) = topic;
      count_at(place) = count;
    }
    list.size = size;
    list.changed = 0;
  }

  const Corpus& corpus_;
  const Tiles& tiles_;
  size_t n_topics_;
  std::vector<Block> blocks_;
  std::vector<simd::WordList> lists_;  // per row
  std::vector<simd::Chunk> chunks_;
};

}  // namespace

std::unique_ptr<TopicStore> make_sparse_store(const Corpus& corpus, const Tiles& tiles,
                                              Span<const Topic> topics, size_t n_topics) {
  return std::make_unique<SparseStore>(corpus, tiles, topics, n_topics);
}

}  // namespace galpi
