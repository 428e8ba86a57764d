#include "word_order/pair_counts.hpp"

#include <algorithm>
#include <numeric>

#include "math/integers.hpp"

namespace galpi {
namespace {

using simd::PairSlot;

constexpr PairState kNoToken = simd::kUnlinked * simd::kOriginUnit;
constexpr size_t kDocumentsPerTask = 256, kMaxShards = 64;

}  // namespace

PairCounts::PairCounts(const Corpus& corpus, size_t n_topics, bool has_switches,
                       const SamplerOptions& options, ThreadPool& pool)
    : corpus_(corpus),
      seed_(options.seed),
      pool_(pool),
      index_(corpus, pool),
      strides_(corpus, options),
      slots_(strides_.n_slots() + simd::kPairPadding),
      states_(slots_.size(), kNoToken),
      states_by_pair_(corpus.n_tokens() + simd::kLanes, kNoToken),
      documents_(corpus.n_documents(), n_topics),
      contexts_(corpus.n_words() + 1, n_topics),
      switches_(has_switches ? contexts_.n_rows() : 0, 2 * n_topics),
      n_threads_(options.n_threads),
      n_shards_(power_of_two_from(std::min({options.n_threads, strides_.n_blocks(), kMaxShards}))),
      logs_(strides_.n_blocks() * n_shards_) {
  lay_out();
}

void PairCounts::lay_out() {
  const size_t most_listed = simd::most_listed_tokens(documents_.stride());
  const auto for_each_pair = [&](const auto& visit) {
    index_.for_each_word(pool_, [&](size_t word) {
      index_.for_each_pair(word, [&](uint32_t context, PairIndex::Range places) {
        visit(word, context, places, context != index_.no_context() && places.size() > most_listed);
      });
    });
  };
  std::vector<uint32_t> next_row(corpus_.n_words() + 1);
  for_each_pair([&](size_t word, uint32_t, PairIndex::Range, bool frequent) {
    next_row[word + 1] += frequent;
  });
  std::partial_sum(next_row.begin(), next_row.end(), next_row.begin());
  frequent_pairs_ = {next_row.back() + size_t{1}, n_topics()};

  for_each_pair([&](uint32_t word, uint32_t context, PairIndex::Range places, bool frequent) {
    const bool listed = !frequent && context != index_.no_context() && places.size() > 1;
    uint32_t pair = listed ? places.size() * PairSlot::kSizeUnit : 0;
    if (frequent) pair = PairSlot::kFrequent + next_row[word]++;
    for (uint32_t place = places.first; place < places.last; ++place, pair += listed) {
      slots_[strides_.slot_of(index_.position(place))] = {word, context, 0, place, pair};
    }
  });
  pool_.for_ranges(corpus_.n_documents(), kDocumentsPerTask, [&](size_t first, size_t last) {
    for (size_t d = first; d < last; ++d) {
      for (size_t i = corpus_.first_token(d); i < corpus_.first_token(d + 1); ++i) {
        slots_[strides_.slot_of(i)].document = d;
      }
    }
  });
}

void PairCounts::assign(Span<const Topic> topics, Span<const uint8_t> continuing) {
  const size_t n_tokens = corpus_.n_tokens();
  require(topics.size() == n_tokens && continuing.size() == n_tokens,
          "the topic assignments do not fit the corpus");
  for (Table<Count>* table : {&documents_, &contexts_, &switches_, &frequent_pairs_}) {
    table->clear();
  }
  const auto origin_at = [&](size_t i) {
    if (i == n_tokens || corpus_.links()[i] == kBreak) return simd::kUnlinked;
    return continuing[i] || !has_switches() ? simd::kContinues : simd::kAfresh;
  };
  const auto state_of = [&](size_t i) { return topics[i] + origin_at(i) * simd::kOriginUnit; };
  pool_.for_ranges(corpus_.n_documents(), kDocumentsPerTask, [&](size_t first, size_t last) {
    for (size_t d = first; d < last; ++d) {
      for (size_t i = corpus_.first_token(d); i < corpus_.first_token(d + 1); ++i) {
        require(topics[i] < n_topics(), "a token's topic is past the number of topics");
        states_[strides_.slot_of(i)] = state_of(i);
        ++documents_[d][topics[i]];
      }
    }
  });
  index_.for_each_word(pool_, [&](size_t word) {
    for (size_t place = index_.places(word).first; place < index_.places(word).last; ++place) {
      const size_t i = index_.position(place), next = origin_at(i + 1);
      states_by_pair_[place] = state_of(i);
      if (next == simd::kContinues) ++contexts_[word][topics[i + 1]];
      if (next != simd::kUnlinked && has_switches()) ++switches_[word][2 * topics[i] + next];
      if (origin_at(i) != simd::kContinues) continue;
      const uint32_t pair = slots_[strides_.slot_of(i)].pair;
      if (pair >= PairSlot::kFrequent) ++frequent_pairs_[pair - PairSlot::kFrequent][topics[i]];
    }
  });
}

}  // namespace galpi
