#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <vector>

#include "galpi/corpus.hpp"
#include "galpi/sampler.hpp"
#include "galpi/span.hpp"
#include "schedule/thread_pool.hpp"

namespace galpi {

/// The schedule for models in which one draw touches several word rows. Documents are dealt into
/// batches. Each sees the word tables as of its batch's start plus its own changes, which it logs;
/// the logs are applied between batches. The exact sweep has one document per batch.
///
/// Batches depend on the corpus alone. How one is cut into parts, and the rows into shards, depends
/// on the threads, so a model must key its random numbers by document, keep a document's changes
/// from the others of its part, and gather nothing but integers per part.
class DocumentBatches {
 public:
  /// Samples some documents, the longest first and none empty. It may only read the shared tables.
  using Sample = std::function<void(size_t part, Span<const size_t> documents)>;
  /// Applies the logged changes to one shard's rows.
  using Apply = std::function<void(size_t shard)>;

  /// A model that samples several documents `abreast` gets whole groups of them where it can.
  DocumentBatches(const Corpus& corpus, const SamplerOptions& options, size_t abreast = 1);

  size_t n_rounds() const;
  /// The most parts that a batch has. Each may own a log and scratch space.
  size_t n_parts() const { return n_parts_; }
  /// A power of two.
  size_t n_shards() const { return n_shards_; }
  ThreadPool& pool() const { return pool_; }

  /// For each of the round's batches: `sample` for its parts, in parallel; then `apply` for every
  /// shard, in parallel; then `finish`, for what is small and shared, such as the topics' totals.
  void run_round(size_t round, const Sample& sample, const Apply& apply,
                 const std::function<void()>& finish) const;

 private:
  size_t n_batches() const { return first_of_batch_.size() - 1; }
  void run_batch(size_t batch, const Sample& sample, const Apply& apply) const;

  mutable ThreadPool pool_;
  size_t abreast_, n_parts_, n_shards_;
  std::vector<size_t> documents_;      // batch by batch
  std::vector<size_t> tokens_before_;  // per entry of documents_, and the end
  std::vector<size_t> first_of_batch_;
};

/// The changes that a batch makes to one table, kept by part and by shard.
template <class Change>
class ChangeLog {
 public:
  explicit ChangeLog(const DocumentBatches& batches)
      : n_shards_(batches.n_shards()), lists_(batches.n_parts() * n_shards_) {}

  /// Changes that write to the same memory must name the same row.
  void add(size_t part, size_t row, const Change& change) {
    lists_[part * n_shards_ + (row & (n_shards_ - 1))].changes.push_back(change);
  }

  /// Calls apply(change) for the shard's changes, and forgets them. A row's changes come document
  /// by document as they were added, on any number of threads.
  template <class Apply>
  void drain(size_t shard, const Apply& apply) {
    for (size_t i = shard; i < lists_.size(); i += n_shards_) {
      for (const Change& change : lists_[i].changes) apply(change);
      lists_[i].changes.clear();
    }
  }

 private:
  struct alignas(64) List {
    std::vector<Change> changes;
  };

  size_t n_shards_;
  std::vector<List> lists_;
};

}  // namespace galpi
