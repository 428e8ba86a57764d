#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "counts/appender.hpp"
#include "counts/table.hpp"
#include "galpi/corpus.hpp"
#include "galpi/sampler.hpp"
#include "schedule/strides.hpp"
#include "simd/pair_task.hpp"
#include "word_order/pair_index.hpp"

namespace galpi {

using simd::PairState;

constexpr Topic topic_of(PairState state) { return state % simd::kOriginUnit; }
constexpr size_t origin_of(PairState state) { return state / simd::kOriginUnit; }
constexpr bool continues(PairState state) { return origin_of(state) == simd::kContinues; }

/// A topic and an origin for every token, the tables that count them, and their sweep. Memory grows
/// with the tokens and with V x K.
class PairCounts {
 public:
  /// The rows are padded like the tables'.
  struct Priors {
    const Table<float>& base;
    const float *alpha, *concentration, *tied, *flat;
    std::array<double, 2> gamma;
  };

  /// Without switches, every token that has a context continues. Call assign before all else.
  PairCounts(const Corpus& corpus, size_t n_topics, bool has_switches,
             const SamplerOptions& options, ThreadPool& pool);

  size_t n_rounds() const { return strides_.exact() ? 1 : strides_.n_steps(); }
  void sample_round(uint32_t sweep, size_t round, const Priors& priors);

  /// Takes each token's topic, and whether it continues, in reading order, and counts afresh.
  /// Throws unless they fit the corpus.
  void assign(Span<const Topic> topics, Span<const uint8_t> continuing);
  PairState state_at(size_t position) const { return states_[strides_.slot_of(position)]; }
  uint32_t document_at(size_t position) const {
    return slots_[strides_.slot_of(position)].document;
  }

  const Corpus& corpus() const { return corpus_; }
  const PairIndex& index() const { return index_; }
  ThreadPool& pool() const { return pool_; }
  size_t n_topics() const { return documents_.n_columns(); }
  bool has_switches() const { return switches_.n_rows() > 0; }

  const PairState* states_by_pair() const { return states_by_pair_.data(); }
  const Table<Count>& documents() const { return documents_; }
  /// C_kv, a row per word v: the tokens of topic k that continue it.
  const Table<Count>& contexts() const { return contexts_; }
  /// q_kvx, in row v and column 2k + x: the tokens of origin x that follow word v in topic k.
  const Table<Count>& switches() const { return switches_; }

 private:
  // A token leaves one cell of a row, enters another, or both.
  struct CountChange {
    Count* row;
    uint16_t from, to;
    bool leaves, enters;
  };
  struct StateChange {
    uint32_t place;
    PairState to;
  };
  struct alignas(64) Log {
    Appender<CountChange> counts;
    Appender<StateChange> states;
  };

  void lay_out();
  void sample_step(uint32_t sweep, size_t step, const Priors& priors);
  void sample_block(simd::PairTask task, size_t step, size_t block);
  double onward_ratio(const simd::PairTask& task, simd::PairMove move) const;
  void commit(const simd::PairTask& task, simd::PairMove move, Log* logs);
  void apply(size_t shard, size_t first_block, size_t last_block);

  Corpus corpus_;
  uint64_t seed_;
  ThreadPool& pool_;
  PairIndex index_;
  Strides strides_;
  AlignedVector<simd::PairSlot> slots_;
  AlignedVector<PairState> states_, states_by_pair_;
  Table<Count> documents_, contexts_, switches_, frequent_pairs_;
  size_t n_threads_;
  size_t n_shards_;        // a power of two; no result depends on it
  std::vector<Log> logs_;  // per block and shard
};

}  // namespace galpi
