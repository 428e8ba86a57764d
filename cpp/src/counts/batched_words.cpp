#include "counts/batched_words.hpp"

#include <algorithm>
#include <utility>

namespace galpi {
namespace {

size_t checked_columns(const Corpus& corpus, size_t n_columns) {
  require_model_memory(corpus, n_columns, /*bytes_per_token=*/24);
  return n_columns;
}

}  // namespace

BatchedWords::BatchedWords(const Corpus& corpus, size_t n_columns, const SamplerOptions& options,
                           size_t abreast)
    : corpus_(corpus),
      word_counts_(corpus.word_counts()),
      batches_(corpus, options, abreast),
      log_(batches_),
      table_(corpus.n_words(), checked_columns(corpus, n_columns)),
      gains_(batches_.n_shards(), n_columns),
      totals_(table_.stride()) {}

simd::SharedWords BatchedWords::view(double eta) const {
  return {table_[0], table_.stride(), totals_.data(), eta, eta * table_.n_rows()};
}

void BatchedWords::record(size_t part, Span<const simd::Move> moves) {
  for (const simd::Move& move : moves) log_.add(part, move.word, move);
}

void BatchedWords::run_round(size_t round, const DocumentBatches::Sample& sample) {
  const auto apply = [&](size_t shard) {
    log_.drain(shard, [rows = table_[0], stride = table_.stride(),
                       gains = gains_[shard]](simd::Move move) {
      Count* row = rows + move.word * stride;
      --row[move.from], ++row[move.to];
      --gains[move.from], ++gains[move.to];
    });
  };
  batches_.run_round(round, sample, apply, [&] {
    for (size_t shard = 0; shard < gains_.n_rows(); ++shard) {
      for (size_t k = 0; k < totals_.size(); ++k) totals_[k] += std::exchange(gains_[shard][k], 0);
    }
  });
}

// From there the tokens move to their columns as in a sweep, and so in parallel.
void BatchedWords::gather_in_first_column() {
  table_.clear();
  for (size_t w = 0; w < table_.n_rows(); ++w) table_[w][0] = static_cast<Count>(word_counts_[w]);
  std::fill(totals_.begin(), totals_.end(), 0);
  totals_[0] = static_cast<int64_t>(corpus_.n_tokens());
}

}  // namespace galpi
