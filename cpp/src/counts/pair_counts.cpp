#include "counts/pair_counts.hpp"

#include <algorithm>
#include <numeric>

#include "math/random.hpp"

namespace galpi {
namespace {

using simd::PairSlot;

constexpr PairState kNoToken = simd::kUnlinked * simd::kOriginUnit;
constexpr size_t kDocumentsPerTask = 256;

size_t choose_n_shards(size_t n_threads, size_t n_blocks) {
  size_t n_shards = 1;
  while (n_shards < std::min({n_threads, n_blocks, size_t{64}})) n_shards *= 2;
  return n_shards;
}

}  // namespace

PairCounts::PairCounts(const Corpus& corpus, size_t n_topics, bool has_switches,
                       const SamplerOptions& options, ThreadPool& pool)
    : corpus_(corpus),
      seed_(options.seed),
      pool_(pool),
      index_(corpus, pool),
      strides_(corpus, options),
      slots_(strides_.n_slots()),
      states_(strides_.n_slots(), kNoToken),
      states_by_pair_(corpus.n_tokens() + simd::kLanes, kNoToken),
      documents_(corpus.n_documents(), n_topics),
      contexts_(corpus.n_words() + 1, n_topics),
      switches_(has_switches ? 2 * contexts_.n_rows() : 0, n_topics),
      n_shards_(choose_n_shards(options.n_threads, strides_.n_blocks())),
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
    const bool listed = !frequent && context != index_.no_context();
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
  for (Table<Count>* table : {&documents_, &contexts_, &switches_, &frequent_pairs_})
    table->clear();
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
      if (next != simd::kUnlinked && has_switches()) ++switches_[2 * word + next][topics[i]];
      if (origin_at(i) != simd::kContinues) continue;
      const uint32_t pair = slots_[strides_.slot_of(i)].pair;
      if (pair >= PairSlot::kFrequent) ++frequent_pairs_[pair - PairSlot::kFrequent][topics[i]];
    }
  });
}

void PairCounts::sample_round(uint32_t sweep, size_t round, const Priors& priors) {
  if (!strides_.exact()) return sample_step(sweep, round, priors);
  for (size_t step = 0; step < strides_.n_steps(); ++step) sample_step(sweep, step, priors);
}

void PairCounts::sample_step(uint32_t sweep, size_t step, const Priors& priors) {
  simd::PairTask task{};
  task.n_topics = n_topics();
  task.stride = documents_.stride();
  task.n_words = corpus_.n_words();
  task.documents = documents_[0];
  task.contexts = contexts_[0];
  task.switches = has_switches() ? switches_[0] : nullptr;
  task.frequent_pairs = frequent_pairs_[0];
  task.states_by_pair = states_by_pair_.data();
  task.base = priors.base[0];
  task.alpha = priors.alpha;
  task.concentration = priors.concentration;
  task.tied = priors.tied;
  task.flat = priors.flat;
  std::copy(priors.gamma.begin(), priors.gamma.end(), task.gamma);
  task.key = Random(seed_, sweep, Purpose::kTokens, step).bits();
  pool_.for_each(strides_.n_blocks(), [&](size_t block) { sample_block(task, step, block); });
  pool_.for_each(n_shards_, [&](size_t shard) { apply(shard); });
}

void PairCounts::sample_block(simd::PairTask task, size_t step, size_t block) {
  thread_local AlignedVector<float> weights;
  thread_local AlignedVector<Count> counts;
  thread_local std::vector<simd::PairMove> moves;
  const Strides::Lanes lanes = strides_.lanes(step, block);
  weights.resize(3 * simd::kLanes * task.stride);
  counts.resize(2 * simd::kLanes * (task.stride + simd::kLanes));
  moves.resize(std::max(moves.size(), lanes.size));
  task.slots = slots_.data() + strides_.slot(step, lanes.first);
  task.states = states_.data() + strides_.slot(step, lanes.first);
  task.states_before = states_.data() + strides_.slot_before(step, lanes.first);
  task.states_after = states_.data() + strides_.slot_after(step, lanes.first);
  task.size = lanes.size;
  task.key = mix_bits(task.key + block);
  task.weights = weights.data();
  task.counts = counts.data();
  task.moves = moves.data();

  Log* logs = &logs_[block * n_shards_];
  for (const auto [lane, from] : Span<const simd::PairMove>(task.moves, simd::run(task))) {
    const PairSlot& slot = task.slots[lane];
    const PairState to = task.states[lane];
    logs[slot.word & (n_shards_ - 1)].by_word.push_back(
        {slot.word, slot.place, slot.pair, from, to, task.states_after[lane]});
    if (origin_of(to) == simd::kUnlinked) continue;
    logs[slot.context & (n_shards_ - 1)].by_context.push_back(
        {slot.context, 0, 0, from, to, task.states_before[lane]});
  }
}

void PairCounts::apply(size_t shard) {
  const auto move_continuing = [](Count* row, const Change& change) {
    row[topic_of(change.from)] -= continues(change.from);
    row[topic_of(change.to)] += continues(change.to);
  };
  for (size_t i = shard; i < logs_.size(); i += n_shards_) {
    for (const Change& change : logs_[i].by_word) {
      states_by_pair_[change.place] = change.to;
      if (change.pair >= PairSlot::kFrequent) {
        move_continuing(frequent_pairs_[change.pair - PairSlot::kFrequent], change);
      }
      const size_t next = origin_of(change.neighbour);
      if (!has_switches() || next == simd::kUnlinked) continue;
      --switches_[2 * change.row + next][topic_of(change.from)];
      ++switches_[2 * change.row + next][topic_of(change.to)];
    }
    for (const Change& change : logs_[i].by_context) {
      move_continuing(contexts_[change.row], change);
      if (!has_switches()) continue;
      --switches_[2 * change.row + origin_of(change.from)][topic_of(change.neighbour)];
      ++switches_[2 * change.row + origin_of(change.to)][topic_of(change.neighbour)];
    }
    logs_[i].by_word.clear();
    logs_[i].by_context.clear();
  }
}

}  // namespace galpi
