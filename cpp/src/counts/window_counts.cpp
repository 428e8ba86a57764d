#include "counts/window_counts.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "counts/evidence.hpp"
#include "math/random.hpp"

namespace galpi {
namespace {

constexpr size_t kDocumentsPerTask = 256;

double sum_of(const std::vector<double>& values) {
  return std::accumulate(values.begin(), values.end(), 0.0);
}

std::vector<double> read_prior(const Arrays& arrays, const char* name, size_t least, size_t most) {
  const size_t size = std::clamp(arrays.get<double>(name).size(), least, most);
  return arrays.get<double>(name, size, kMinPrior, kMaxPrior);
}

}  // namespace

WindowPriors::WindowPriors(const MgLdaOptions& options) {
  require_between("n_topics", options.n_topics, 1, kMaxTopics - 1);
  require_between("n_local_topics", options.n_local_topics, 1, kMaxTopics - options.n_topics);
  require_between("window", options.window, 1, simd::kMaxWindow);
  global = alpha_per_topic(options.alpha, options.n_topics);
  local = alpha_per_topic(options.local_alpha, options.n_local_topics, "local_alpha");
  kind = alpha_per_topic(options.kind_prior, 2, "kind_prior");
  window = alpha_per_topic({options.window_prior}, options.window, "window_prior");
}

WindowPriors::WindowPriors(const Arrays& arrays)
    : global(read_prior(arrays, "global_alpha", 1, kMaxTopics)),
      local(read_prior(arrays, "local_alpha", 1, kMaxTopics)),
      kind(read_prior(arrays, "kind_prior", 2, 2)),
      window(read_prior(arrays, "window_prior", 1, simd::kMaxWindow)) {
  require(std::equal(window.begin() + 1, window.end(), window.begin()),
          "a sentence's windows must have one prior");
}

void WindowPriors::put_into(Arrays& arrays) const {
  arrays.put("global_alpha", global);
  arrays.put("local_alpha", local);
  arrays.put("kind_prior", kind);
  arrays.put("window_prior", window);
}

std::vector<double> WindowPriors::overall() const {
  const double to_global = kind[0] / sum_of(kind);
  const double to_local = kind[1] / sum_of(kind) * sum_of(global) / sum_of(local);
  std::vector<double> alpha;
  alpha.reserve(n_topics());
  for (const double value : global) alpha.push_back(value * to_global);
  for (const double value : local) alpha.push_back(value * to_local);
  return alpha;
}

WindowCounts::WindowCounts(const Corpus& corpus, const MgLdaOptions& options)
    : corpus_(corpus),
      options_(options),
      first_local_(padded(options.n_topics)),
      local_width_(padded(options.n_local_topics)),
      words_(corpus, first_local_ + options.n_local_topics, options, simd::kAbreast),
      documents_(corpus.n_documents(), words().n_columns()),
      tokens_(corpus.n_tokens()),
      positions_(corpus.n_tokens()),
      n_sentences_(corpus.n_documents()) {
  pool().for_ranges(corpus.n_documents(), kDocumentsPerTask, [&](size_t first, size_t last) {
    std::vector<uint64_t> keys;
    std::vector<uint32_t> sentence_of;
    for (size_t d = first; d < last; ++d) lay_out(d, keys, sentence_of);
  });
}

// With a word's tokens together, the kernel needs a private copy of only one row at a time.
void WindowCounts::lay_out(size_t d, std::vector<uint64_t>& keys,
                           std::vector<uint32_t>& sentence_of) {
  const Document document = corpus_.document(d);
  keys.clear();
  sentence_of.clear();
  for (size_t s = 0; s < document.n_sentences(); ++s) {
    if (document.sentence_start(s + 1) == sentence_of.size()) continue;
    sentence_of.resize(document.sentence_start(s + 1), n_sentences_[d]++);
  }
  for (size_t i = 0; i < document.size(); ++i)
    keys.push_back(uint64_t{document.words[i]} << 32 | i);
  std::sort(keys.begin(), keys.end());
  for (size_t i = 0, slot = corpus_.first_token(d); i < keys.size(); ++i, ++slot) {
    const uint32_t position = positions_[slot] = static_cast<uint32_t>(keys[i]);
    tokens_[slot] = {document.words[position], sentence_of[position], 0, 0};
  }
}

WindowCounts::Assignments WindowCounts::assignments() const {
  Assignments result{std::vector<Topic>(tokens_.size()), std::vector<uint8_t>(tokens_.size())};
  const size_t padding = first_local_ - options_.n_topics;
  pool().for_ranges(corpus_.n_documents(), kDocumentsPerTask, [&](size_t first, size_t last) {
    for (size_t d = first; d < last; ++d) {
      for (size_t start = corpus_.first_token(d), i = start; i < corpus_.first_token(d + 1); ++i) {
        const size_t column = tokens_[i].column;
        result.topics[start + positions_[i]] = column - (column >= first_local_) * padding;
        result.offsets[start + positions_[i]] = tokens_[i].offset;
      }
    }
  });
  return result;
}

void WindowCounts::assign(const Assignments& assignments) {
  documents_.clear();
  pool().for_ranges(corpus_.n_documents(), kDocumentsPerTask, [&](size_t first, size_t last) {
    for (size_t d = first; d < last; ++d) {
      for (size_t start = corpus_.first_token(d), i = start; i < corpus_.first_token(d + 1); ++i) {
        tokens_[i].column = column_of(assignments.topics[start + positions_[i]]);
        tokens_[i].offset = assignments.offsets[start + positions_[i]];
        ++documents_[d][tokens_[i].column];
      }
    }
  });
  words_.recount([&](size_t i) { return std::pair(tokens_[i].word, tokens_[i].column); });
}

simd::WindowCounts WindowCounts::count_windows(size_t d, AlignedVector<Count>& storage) const {
  const size_t window = options_.window, n_windows = n_sentences_[d] + window - 1;
  const size_t first_local = first_local_, width = local_width_;
  storage.assign(n_windows * (width + 2 + window) + simd::kLanes, 0);
  Count* kinds = storage.data() + n_windows * width;
  const simd::WindowCounts counts{
      storage.data(), {kinds, kinds + n_windows}, kinds + 2 * n_windows};
  for (const simd::WindowToken token : Span<const simd::WindowToken>(tokens_).slice(
           corpus_.first_token(d), corpus_.first_token(d + 1))) {
    const size_t is_local = token.column >= first_local, v = token.sentence + token.offset;
    counts.topics[v * width + (token.column - first_local) * is_local] += is_local;
    ++kinds[is_local * n_windows + v];
    ++counts.sentences[token.sentence * window + token.offset];
  }
  return counts;
}

// Rounding can carry a draw into the padding, which stands for the last topic before it.
std::vector<simd::WindowTask::Outcome> WindowCounts::list_outcomes() const {
  std::vector<simd::WindowTask::Outcome> outcomes;
  const auto add = [&](size_t column, size_t end, size_t offset) {
    outcomes.push_back(
        {static_cast<Topic>(std::min(column, end - 1)), static_cast<uint16_t>(offset)});
  };
  for (size_t k = 0; k < first_local_; ++k) add(k, options_.n_topics, 0);
  for (size_t group = first_local_; group < words().stride(); group += simd::kLanes) {
    for (size_t offset = 0; offset < options_.window; ++offset) {
      for (size_t k = group; k < group + simd::kLanes; ++k) add(k, words().n_columns(), offset);
    }
  }
  return outcomes;
}

void WindowCounts::sample_round(uint32_t sweep, size_t round, const WindowPriors& priors,
                                double eta) {
  AlignedVector<float> alpha(words().stride());
  std::copy(priors.global.begin(), priors.global.end(), alpha.data());
  std::copy(priors.local.begin(), priors.local.end(), alpha.data() + first_local_);
  const std::vector<simd::WindowTask::Outcome> outcomes = list_outcomes();
  simd::WindowTask task{};
  task.words = words_.view(eta);
  task.first_local = first_local_;
  task.window = options_.window;
  task.alpha = alpha.data();
  task.alpha_sums[0] = sum_of(priors.global);
  task.alpha_sums[1] = sum_of(priors.local);
  std::copy(priors.kind.begin(), priors.kind.end(), task.kind_prior);
  task.window_prior = priors.window[0];
  task.outcomes = outcomes.data();
  words_.run_round(round, [&](size_t part, Span<const size_t> documents) {
    for (size_t first = 0; first < documents.size(); first += simd::kAbreast) {
      const size_t last = std::min(first + simd::kAbreast, documents.size());
      sample_abreast(task, sweep, part, documents.slice(first, last));
    }
  });
}

void WindowCounts::sample_abreast(simd::WindowTask task, uint32_t sweep, size_t part,
                                  Span<const size_t> documents) {
  thread_local AlignedVector<Count> windows[simd::kAbreast], ints;
  thread_local AlignedVector<float> floats;
  thread_local AlignedVector<simd::Move> moves;
  simd::WindowTask::Document lanes[simd::kAbreast];
  for (const size_t d : documents) {
    prefetch(&tokens_[corpus_.first_token(d)], corpus_.length(d));
    prefetch(documents_[d], documents_.stride());
  }
  size_t n_tokens = 0;
  for (size_t j = 0; j < documents.size(); ++j) {
    const size_t d = documents[j];
    lanes[j] = {&tokens_[corpus_.first_token(d)], corpus_.length(d), documents_[d],
                count_windows(d, windows[j]),
                Random(options_.seed, sweep, Purpose::kDocuments, d).bits()};
    n_tokens += corpus_.length(d);
  }
  const size_t n_cells = first_local_ + options_.window * local_width_;
  task.documents = lanes;
  task.n_documents = documents.size();
  task.int_scratch = room_for(simd::kAbreast * task.words.stride, ints);
  task.float_scratch =
      room_for(simd::kAbreast * task.words.stride + simd::kLanes * n_cells, floats);
  task.moves = room_for(n_tokens, moves);
  words_.record(part, {task.moves, simd::run(task)});
}

}  // namespace galpi
