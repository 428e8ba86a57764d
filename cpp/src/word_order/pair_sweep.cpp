// PairCounts' sweep: draw, accept, log the changes, and apply them once the step is over.
#include <algorithm>
#include <utility>

#include "math/random.hpp"
#include "schedule/affinity.hpp"
#include "word_order/pair_counts.hpp"

namespace galpi {

using simd::PairSlot;

void PairCounts::sample_round(uint32_t sweep, size_t round, const Priors& priors) {
  if (!strides_.exact()) return sample_step(sweep, round, priors);
  for (size_t step = 0; step < strides_.n_steps(); ++step) sample_step(sweep, step, priors);
}

void PairCounts::sample_step(uint32_t sweep, size_t step, const Priors& priors) {
  simd::PairTask task{};
  task.n_topics = n_topics();
  task.stride = documents_.stride();
  task.switch_stride = switches_.stride();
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
  for_each_with_affinity(pool_, n_threads_, strides_.n_blocks(),
                         [&](size_t block) { sample_block(task, step, block); });
  for_each_with_affinity(pool_, n_threads_, n_shards_, [&](size_t shard) {
    constexpr size_t kBlocksInCache = 16;
    for (size_t first = 0; first < strides_.n_blocks(); first += kBlocksInCache) {
      apply(shard, first, std::min(first + kBlocksInCache, strides_.n_blocks()));
    }
  });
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
  for (size_t shard = 0; shard < n_shards_; ++shard) {
    logs[shard].counts.reopen();
    logs[shard].states.reopen();
  }
  size_t n_moves = simd::run(task);
  for (const auto [lane, to] : Span<const simd::PairMove>(task.moves, n_moves)) {
    const Count* document = documents_[task.slots[lane].document];
    prefetch_to_write(document + topic_of(task.states[lane]));
    prefetch_to_write(document + topic_of(to));
    prefetch_to_write(task.states + lane);
  }
  if (has_switches()) {
    Random random(task.key, 0, Purpose::kMoves, 0);
    size_t n_accepted = 0;
    for (const simd::PairMove move : Span<const simd::PairMove>(task.moves, n_moves)) {
      task.moves[n_accepted] = move;
      n_accepted += random.uniform() < onward_ratio(task, move);
    }
    n_moves = n_accepted;
  }
  for (size_t i = 0; i < n_moves; ++i) commit(task, task.moves[i], logs);
}

// R for the proposed state over R for the present one; see models/topical_ngram.cpp.
double PairCounts::onward_ratio(const simd::PairTask& task, simd::PairMove move) const {
  const PairSlot& slot = task.slots[move.lane];
  const PairState from = task.states[move.lane];
  const size_t next = origin_of(task.states_after[move.lane]);
  const bool repeats = slot.word == slot.context;
  if ((next == simd::kUnlinked) | ((topic_of(from) == topic_of(move.to)) & !repeats)) return 1;
  const auto onward = [&](PairState state) {
    const Count* cells = switches_[slot.word] + 2 * topic_of(state);
    const int own = topic_of(state) == topic_of(from);
    // The token's own switch is counted in the same cells, with the origin that it has now.
    const int e = repeats && topic_of(state) == topic_of(task.states_before[move.lane]);
    const int alike =
        cells[next] - own + e * ((origin_of(state) == next) - (origin_of(from) == next));
    return (alike + static_cast<double>(task.gamma[next])) /
           (cells[0] + cells[1] - own + static_cast<double>(task.gamma[0] + task.gamma[1]));
  };
  return onward(move.to) / onward(from);
}

// A block owns its documents' rows. Any block may be reading the others, so their changes wait.
void PairCounts::commit(const simd::PairTask& task, simd::PairMove move, Log* logs) {
  const PairSlot slot = task.slots[move.lane];
  const PairState from = std::exchange(states_[task.states + move.lane - states_.data()], move.to);
  const Topic old_topic = topic_of(from), topic = topic_of(move.to);
  --documents_[slot.document][old_topic];
  ++documents_[slot.document][topic];

  Log &by_word = logs[slot.word & (n_shards_ - 1)],
      &by_context = logs[slot.context & (n_shards_ - 1)];
  by_word.states.add_if(true, {slot.place, move.to});
  const bool leaves = continues(from), enters = continues(move.to);
  const bool frequent = slot.pair >= PairSlot::kFrequent;
  Count* pair = frequent_pairs_[slot.pair % PairSlot::kFrequent * frequent];
  by_word.counts.add_if(frequent & (leaves | enters), {pair, old_topic, topic, leaves, enters});
  by_context.counts.add_if(leaves | enters,
                           {contexts_[slot.context], old_topic, topic, leaves, enters});
  if (!has_switches()) return;

  const auto column = [](size_t k, PairState next) {
    return static_cast<uint16_t>(2 * k + origin_of(next));
  };
  const PairState after = task.states_after[move.lane];
  const Topic previous = topic_of(task.states_before[move.lane]);
  by_word.counts.add_if(
      (topic != old_topic) & (origin_of(after) != simd::kUnlinked),
      {switches_[slot.word], column(old_topic, after), column(topic, after), true, true});
  by_context.counts.add_if(leaves != enters, {switches_[slot.context], column(previous, from),
                                              column(previous, move.to), true, true});
}

// Most of these lines are in other cores' caches, so all are asked for before any is needed.
void PairCounts::apply(size_t shard, size_t first_block, size_t last_block) {
  const auto log = [&](size_t block) -> const Log& { return logs_[block * n_shards_ + shard]; };
  for (size_t b = first_block; b < last_block; ++b) __builtin_prefetch(&log(b));
  for (size_t b = first_block; b < last_block; ++b) {
    log(b).counts.prefetch();
    log(b).states.prefetch();
  }
  for (size_t b = first_block; b < last_block; ++b) {
    for (const CountChange& change : log(b).counts.items()) {
      prefetch_to_write(change.row + change.from);
      prefetch_to_write(change.row + change.to);
    }
    for (const auto [place, to] : log(b).states.items()) prefetch_to_write(&states_by_pair_[place]);
  }
  for (size_t b = first_block; b < last_block; ++b) {
    for (const CountChange& change : log(b).counts.items()) {
      change.row[change.from] -= change.leaves;
      change.row[change.to] += change.enters;
    }
    for (const auto [place, to] : log(b).states.items()) states_by_pair_[place] = to;
  }
}

}  // namespace galpi
