#include <doctest/doctest.h>

#include <algorithm>
#include <atomic>
#include <map>
#include <numeric>
#include <stdexcept>

#include "counts/table.hpp"
#include "schedule/thread_pool.hpp"
#include "schedule/token_batches.hpp"
#include "simd/tile_task.hpp"
#include "support.hpp"

namespace galpi {
namespace {

TEST_CASE("the pool runs every task once, and hands on an exception") {
  ThreadPool pool(4);
  for (size_t size = 0; size < 200; ++size) {
    std::vector<int> runs(size);
    pool.for_each(size, [&](size_t i) { ++runs[i]; });
    CHECK(std::count(runs.begin(), runs.end(), 1) == size);
  }
  const auto fail = [](size_t i) {
    if (i == 5) throw std::range_error("five");
  };
  CHECK_THROWS_AS(pool.for_each(9, fail), std::range_error);
  CHECK(pool.sum(9, 1, [](size_t i, double* sum) { *sum = i; })[0] == 36);
}

TEST_CASE("batches hold every token once, and keep those of a rare word or short document apart") {
  const Corpus corpus = test::make_corpus(0, 1200);
  const Tiles tiles(corpus, {});
  for (size_t block = 0; block < tiles.n_blocks(); ++block) {
    std::vector<uint32_t> positions;
    const TokenBatches batches = batch_tokens(corpus, tiles, block, /*n_topics=*/1000, positions);
    REQUIRE(batches.strips_per_tile > 1);
    const size_t first = corpus.first_token(tiles.first_document(block));
    for (size_t tile = 0; tile < tiles.n_blocks(); ++tile) {
      for (const auto& strip : batches.strips_of(tile)) {
        for (size_t batch = 0, slot = strip.first_slot; batch < strip.n_batches; ++batch) {
          std::map<size_t, size_t> of_word, of_document;
          for (size_t left = batches.batch_sizes[strip.first_batch + batch]; left > 0;
               --left, ++slot) {
            const simd::Token token = batches.tokens[slot];
            const size_t word =
                tiles.word_of(tiles.first_row(tile) + (token >> simd::kDocumentBits));
            const size_t d = strip.first_document + token % simd::kMaxStripDocuments;
            const simd::Token next = batches.tokens[slot + (left > 1)];
            REQUIRE((token >> simd::kDocumentBits) <= (next >> simd::kDocumentBits));
            REQUIRE(word == corpus.words()[first + positions[slot]]);
            REQUIRE(first + positions[slot] - corpus.first_token(d) < corpus.length(d));
            REQUIRE(++of_word[word] <= std::max<size_t>(1, tiles.word_counts()[word] / 64));
            REQUIRE(++of_document[d] <= std::max<size_t>(1, corpus.length(d) / 64));
          }
        }
      }
    }
    std::vector<uint32_t> all(corpus.first_token(tiles.first_document(block + 1)) - first);
    std::iota(all.begin(), all.end(), 0);
    std::sort(positions.begin(), positions.end());
    CHECK(positions == all);
  }
}

TEST_CASE("draws cover each topic by its weight, from a uniform of 0 to just under 1") {
  for (const char* level : {"baseline", "avx2", "avx512"}) {
    limit_simd_level(level);
    for (const size_t n_topics : {1, 15, 16, 17, 130, 300}) {
      Table<float> weights(simd::kLanes, n_topics), scratch = weights;
      for (size_t i = 0; i < simd::kLanes; ++i) {
        for (size_t k = 0; k < n_topics; ++k) weights[i][k] = (k + 1) % 3;
      }
      const auto total = static_cast<size_t>(std::accumulate(weights[0], weights[1], 0.0F));
      const auto draw = [&](float uniform) {
        const std::vector<float> uniforms(simd::kLanes, uniform);
        int32_t topics[simd::kLanes];
        simd::run(simd::DrawTask{weights[0], uniforms.data(), n_topics, weights.stride(),
                                 scratch[0], topics});
        REQUIRE(static_cast<size_t>(std::count(topics, topics + simd::kLanes, topics[0])) ==
                simd::kLanes);
        return static_cast<size_t>(topics[0]);
      };
      std::vector<float> hits(n_topics);
      for (size_t i = 0; i < total; ++i) ++hits.at(draw((i + 0.5F) / total));
      CHECK(std::equal(hits.begin(), hits.end(), weights[0]));
      CHECK(draw(0) == 0);
      CHECK(draw(1 - 0x1p-24F) < n_topics);
    }
  }
}

TEST_CASE("a corpus refuses arrays that do not fit") {
  CHECK_THROWS_AS(Corpus::from_documents({{0, 3}}, 3), std::invalid_argument);
  const std::vector<uint32_t> words = {0, 1};
  const std::vector<uint8_t> links = {kBreak, kSpace};
  const std::vector<int64_t> whole = {0, 2}, falling = {0, 3, 2}, halves = {0, 1, 2}, one = {0, 1};
  CHECK_NOTHROW(Corpus({2, words, links, whole, one}));
  CHECK_THROWS_AS(Corpus({2, words, links, falling, whole}), std::invalid_argument);
  CHECK_THROWS_AS(Corpus({2, words, links, halves, whole}), std::invalid_argument);
  CHECK_THROWS_AS(Corpus({2, words, links, whole, whole}), std::invalid_argument);
}

}  // namespace
}  // namespace galpi
