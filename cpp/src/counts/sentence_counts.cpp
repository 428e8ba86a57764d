#include "counts/sentence_counts.hpp"

#include <algorithm>
#include <memory>
#include <utility>

#include "math/random.hpp"
#include "schedule/tiles.hpp"

namespace galpi {
namespace {

constexpr size_t kDocumentsPerTask = 256;

Corpus sorted_units(const Corpus& corpus, size_t unit, ThreadPool& pool) {
  require_between("unit", unit, 1, kMaxUnit);
  struct Storage {
    std::vector<uint32_t> words;
    std::vector<uint8_t> links;
    std::vector<int64_t> units = {0}, documents = {0};
  };
  const auto stored = std::make_shared<Storage>();
  for (size_t d = 0; d < corpus.n_documents(); ++d) {
    const Document document = corpus.document(d);
    for (size_t s = 0; s < document.n_sentences(); s += unit) {
      const int64_t end = document.sentence_starts[std::min(s + unit, document.n_sentences())];
      if (end > stored->units.back()) stored->units.push_back(end);
    }
    stored->documents.push_back(static_cast<int64_t>(stored->units.size() - 1));
  }
  stored->words.assign(corpus.words().begin(), corpus.words().end());
  stored->links.assign(corpus.n_tokens(), kBreak);
  pool.for_ranges(stored->units.size() - 1, 16 * kDocumentsPerTask, [&](size_t first, size_t last) {
    uint32_t* words = stored->words.data();
    for (size_t u = first; u < last; ++u)
      std::sort(words + stored->units[u], words + stored->units[u + 1]);
  });
  return Corpus({corpus.n_words(), stored->words, stored->links, stored->units, stored->documents},
                stored);
}

}  // namespace

SentenceCounts::SentenceCounts(const Corpus& corpus, const SentenceLdaOptions& options)
    : options_(options),
      words_(corpus, options.n_topics + 1, options),
      units_(sorted_units(corpus, options.unit, pool())),
      distinct_(corpus.n_documents()),
      places_(corpus.n_tokens()),
      columns_(corpus.n_tokens()),
      documents_(corpus.n_documents(), options.n_topics) {
  number_words();
}

void SentenceCounts::number_words() {
  const size_t chunk = std::max(kDocumentsPerTask, units_.n_documents() / 64);
  pool().for_ranges(units_.n_documents(), chunk, [&](size_t first, size_t last) {
    std::vector<uint32_t> place_of(units_.n_words()), seen;
    for (size_t d = first; d < last; ++d) {
      seen.clear();
      for (size_t i = units_.first_token(d); i < units_.first_token(d + 1); ++i) {
        const uint32_t word = units_.words()[i];
        if (place_of[word] >= seen.size() || seen[place_of[word]] != word) {
          place_of[word] = seen.size();
          seen.push_back(word);
        }
        places_[i] = place_of[word];
      }
      distinct_[d] = seen;
      const Document document = units_.document(d);
      for (size_t s = 0; s < document.n_sentences(); ++s) {
        places_[document.sentence_starts[s]] |= simd::kOpensSentence;
      }
    }
  });
}

std::vector<uint8_t> SentenceCounts::switches() const {
  std::vector<uint8_t> switches(columns_.size());
  std::transform(columns_.begin(), columns_.end(), switches.begin(),
                 [background = options_.n_topics](Topic column) { return column == background; });
  return switches;
}

void SentenceCounts::assign(std::vector<Topic> topics, const std::vector<uint8_t>& switches) {
  topics_ = std::move(topics);
  documents_.clear();
  pool().for_ranges(units_.n_documents(), kDocumentsPerTask, [&](size_t first, size_t last) {
    for (size_t d = first; d < last; ++d) {
      const Span<const int64_t> starts = units_.document(d).sentence_starts;
      for (size_t s = 0; s + 1 < starts.size(); ++s) {
        const Topic topic = topics_[units_.first_sentence(d) + s];
        ++documents_[d][topic];
        for (int64_t i = starts[s]; i < starts[s + 1]; ++i) {
          columns_[i] = switches[i] ? options_.n_topics : topic;
        }
      }
    }
  });
  words_.recount([&](size_t i) { return std::pair(units_.words()[i], columns_[i]); });
}

void SentenceCounts::sample_round(uint32_t sweep, size_t round, const std::vector<double>& alpha,
                                  double eta) {
  AlignedVector<float> padded_alpha(alpha.begin(), alpha.end());
  padded_alpha.resize(documents_.stride());
  words_.run_round(round, [&](size_t part, Span<const size_t> documents) {
    simd::SentenceTask task{};
    task.words = words_.view(eta);
    task.n_topics = options_.n_topics;
    task.alpha = padded_alpha.data();
    task.switch_prior = kSwitchPrior;
    task.n_foreground = static_cast<int64_t>(units_.n_tokens()) - n_background();
    task.live_totals = uses_exact_sweep(options_.schedule, units_.n_tokens());
    for (size_t i = 0; i < documents.size(); ++i) {
      const size_t d = documents[i], next = documents[std::min(i + 1, documents.size() - 1)];
      prefetch(distinct_[next].data(), distinct_[next].size());
      prefetch(&places_[units_.first_token(next)], units_.length(next));
      prefetch(&columns_[units_.first_token(next)], units_.length(next));
      prefetch(documents_[next], documents_.stride());
      task.key = Random(options_.seed, sweep, Purpose::kDocuments, d).bits();
      sample_document(task, part, d);
    }
  });
}

void SentenceCounts::sample_document(simd::SentenceTask task, size_t part, size_t d) {
  thread_local AlignedVector<int32_t> ints;
  thread_local AlignedVector<float> floats;
  thread_local AlignedVector<simd::Move> moves;
  const Document document = units_.document(d);
  const size_t stride = task.words.stride;
  task.distinct = distinct_[d].data();
  task.n_distinct = distinct_[d].size();
  task.n_tokens = document.size();
  task.tokens = &places_[units_.first_token(d)];
  task.columns = &columns_[units_.first_token(d)];
  task.topics = &topics_[units_.first_sentence(d)];
  task.n_sentences = document.n_sentences();
  task.counts = documents_[d];
  task.int_scratch =
      room_for((task.n_distinct + 2) * stride + 2 * (task.n_tokens + task.n_sentences), ints);
  task.float_scratch =
      room_for(3 * stride + document.size() + 2 * task.n_sentences + simd::kLanes, floats);
  task.moves = room_for(document.size(), moves);
  words_.record(part, {task.moves, simd::run(task)});
}

}  // namespace galpi
