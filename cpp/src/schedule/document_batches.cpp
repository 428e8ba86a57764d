#include "schedule/document_batches.hpp"

#include <algorithm>

#include "galpi/limits.hpp"
#include "math/integers.hpp"
#include "schedule/tiles.hpp"

namespace galpi {
namespace {

// A document then misses under 1% of the sweep's changes.
constexpr size_t kBatches = 128;
constexpr size_t kRounds = 8;
constexpr size_t kPartsPerThread = 12, kMaxParts = 256, kMaxShards = 32;
// Less than this is done sooner than it is handed to another thread.
constexpr size_t kSmallestPart = 512;

}  // namespace

DocumentBatches::DocumentBatches(const Corpus& corpus, const SamplerOptions& options,
                                 size_t abreast)
    : pool_(options.n_threads),
      abreast_(abreast),
      n_parts_(options.n_threads == 1 ? 1
                                      : std::min(kPartsPerThread * options.n_threads, kMaxParts)),
      n_shards_(power_of_two_from(std::min(options.n_threads, kMaxShards))),
      tokens_before_{0},
      first_of_batch_{0} {
  require(!options.peers, "this model trains on one machine only");
  require(corpus.n_tokens() > 0, "the corpus has no tokens to train on");
  std::vector<size_t> filled;
  for (size_t d = 0; d < corpus.n_documents(); ++d) {
    if (corpus.length(d) > 0) filled.push_back(d);
  }
  const size_t n_batches = uses_exact_sweep(options.schedule, corpus.n_tokens())
                               ? filled.size()
                               : std::min(filled.size(), kBatches);
  // Neighbours often share rare words, so they are dealt apart; in a large corpus, a few at a
  // time, which keeps memory read in order.
  const size_t hand = std::clamp<size_t>(filled.size() / (n_batches * 64), 1, 16);
  for (size_t batch = 0; batch < n_batches; ++batch) {
    for (size_t first = batch * hand; first < filled.size(); first += n_batches * hand) {
      for (size_t i = first; i < std::min(first + hand, filled.size()); ++i) {
        documents_.push_back(filled[i]);
      }
    }
    std::stable_sort(documents_.data() + first_of_batch_.back(),
                     documents_.data() + documents_.size(),
                     [&](size_t a, size_t b) { return corpus.length(a) > corpus.length(b); });
    first_of_batch_.push_back(documents_.size());
  }
  for (const size_t d : documents_)
    tokens_before_.push_back(tokens_before_.back() + corpus.length(d));
}

size_t DocumentBatches::n_rounds() const { return std::min(n_batches(), kRounds); }

void DocumentBatches::run_round(size_t round, const Sample& sample, const Apply& apply,
                                const std::function<void()>& finish) const {
  const size_t end = n_batches() * (round + 1) / n_rounds();
  for (size_t batch = n_batches() * round / n_rounds(); batch < end; ++batch) {
    run_batch(batch, sample, apply);
    finish();
  }
}

void DocumentBatches::run_batch(size_t batch, const Sample& sample, const Apply& apply) const {
  const size_t first = first_of_batch_[batch], last = first_of_batch_[batch + 1];
  const size_t* before = tokens_before_.data();
  const size_t n_tokens = before[last] - before[first];
  const size_t n_parts = std::min({n_parts_, last - first, n_tokens / kSmallestPart});
  const Span<const size_t> documents(documents_);
  if (n_parts <= 1) {
    sample(0, documents.slice(first, last));
    for (size_t shard = 0; shard < n_shards_; ++shard) apply(shard);
    return;
  }
  const size_t group = std::clamp<size_t>((last - first) / (2 * n_shards_), 1, abreast_);
  // Parts shrink toward the batch's end, so that threads finish together.
  const auto start_of = [&](size_t part) -> size_t {
    const size_t left = n_parts - part;
    const size_t target = before[last] - n_tokens * left / n_parts * left / n_parts;
    const size_t skipped = std::lower_bound(before + first, before + last, target) - before - first;
    return std::min(first + (skipped + group - 1) / group * group, last);
  };
  pool_.for_each(n_parts, [&](size_t part) {
    sample(part, documents.slice(start_of(part), start_of(part + 1)));
  });
  pool_.for_each(n_shards_, apply);
}

}  // namespace galpi
