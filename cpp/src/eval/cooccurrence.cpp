// A word is present for runs of consecutive windows. When a run ends, its overlap with every run
// still open in the same list is known, so no window is ever visited.
#include "galpi/cooccurrence.hpp"

#include <algorithm>
#include <atomic>
#include <mutex>
#include <numeric>

#include "galpi/limits.hpp"
#include "schedule/thread_pool.hpp"

namespace galpi {
namespace {

constexpr size_t kDocumentsPerTask = 16;

/// For each word, its places in the lists.
class Places {
 public:
  Places(Span<const uint32_t> listed, size_t n_words)
      : starts_(n_words + 1), places_(listed.size()) {
    for (const uint32_t word : listed) {
      require(word < n_words, "a listed word is outside the vocabulary");
      ++starts_[word];
    }
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    for (size_t place = 0; place < listed.size(); ++place) {
      places_[--starts_[listed[place]]] = place;
    }
  }

  Span<const size_t> of(uint32_t word) const {
    return Span<const size_t>(places_).slice(starts_[word], starts_[word + 1]);
  }

 private:
  std::vector<size_t> starts_, places_;
};

/// One thread's counts.
class WindowCounter {
 public:
  WindowCounter(const Places& places, const WordLists& lists)
      : places_(places),
        size_(lists.size),
        runs_(lists.words.size()),
        open_(lists.words.size() / size_),
        overlaps_(lists.words.size() * size_) {}

  void count(Span<const uint32_t> words, size_t window) {
    if (words.empty()) return;
    const size_t width = std::min(window, words.size());
    const size_t n_windows = words.size() - width + 1;
    for (const uint32_t word : words.slice(0, width)) enter(word, 0);
    for (size_t at = 1; at < n_windows; ++at) {
      enter(words[at + width - 1], at);
      leave(words[at - 1], at);
    }
    for (const uint32_t word : words.slice(n_windows - 1, words.size())) leave(word, n_windows);
    n_windows_ += static_cast<int64_t>(n_windows);
  }

  void add_to(Cooccurrence& total) const {
    total.n_windows += n_windows_;
    for (size_t place = 0; place < runs_.size(); ++place) {
      const size_t i = place % size_, first = place - i;
      for (size_t j = 0; j < size_; ++j) {
        const int64_t mirrored = i == j ? 0 : overlaps_[(first + j) * size_ + i];
        total.counts[place * size_ + j] += overlaps_[place * size_ + j] + mirrored;
      }
    }
  }

 private:
  struct Run {
    size_t n_tokens = 0;  // of the word in the window
    size_t start = 0;
  };

  void enter(uint32_t word, size_t at) {
    for (const size_t place : places_.of(word)) {
      if (runs_[place].n_tokens++ > 0) continue;
      runs_[place].start = at;
      open_[place / size_].push_back(place % size_);
    }
  }

  void leave(uint32_t word, size_t at) {
    for (const size_t place : places_.of(word)) {
      if (--runs_[place].n_tokens > 0) continue;
      const size_t i = place % size_, first = place - i;
      std::vector<size_t>& open = open_[place / size_];
      for (const size_t j : open) {
        const size_t start = std::max(runs_[place].start, runs_[first + j].start);
        overlaps_[place * size_ + j] += static_cast<int64_t>(at - start);
      }
      open.erase(std::find(open.begin(), open.end(), i));
    }
  }

  const Places& places_;
  size_t size_;
  std::vector<Run> runs_;
  std::vector<std::vector<size_t>> open_;  // per list, the words now in the window
  std::vector<int64_t> overlaps_;          // in the row of the word whose run ended first
  int64_t n_windows_ = 0;
};

}  // namespace

Cooccurrence count_cooccurrence(const Corpus& corpus, Span<const int64_t> documents,
                                const WordLists& lists, size_t window, size_t n_threads) {
  require(lists.size > 0 && lists.words.size() % lists.size == 0,
          "the lists of words must be of one size, above 0");
  require(window > 0, "a window must hold at least one token");
  require_between("n_threads", n_threads, 1, kMaxThreads);
  for (const int64_t d : documents) {
    require(d >= 0 && static_cast<size_t>(d) < corpus.n_documents(),
            "a document's number is outside the corpus");
  }
  const size_t n_counters = std::min(n_threads, documents.size() / kDocumentsPerTask + 1);
  require_memory("The co-occurrence counts",
                 8.0 * lists.words.size() * lists.size * (n_counters + 1));

  const Places places(lists.words, corpus.n_words());
  Cooccurrence total{0, std::vector<int64_t>(lists.words.size() * lists.size)};
  std::atomic<size_t> next{0};
  std::mutex adding;
  // The counts are whole numbers, so it does not matter which thread takes which documents.
  ThreadPool(n_counters).for_each(n_counters, [&](size_t /*counter*/) {
    WindowCounter counter(places, lists);
    for (size_t first = next.fetch_add(kDocumentsPerTask); first < documents.size();
         first = next.fetch_add(kDocumentsPerTask)) {
      const size_t last = std::min(first + kDocumentsPerTask, documents.size());
      for (const int64_t d : documents.slice(first, last)) {
        counter.count(corpus.document(d).words, window);
      }
    }
    const std::scoped_lock lock(adding);
    counter.add_to(total);
  });
  return total;
}

}  // namespace galpi
