#include "word_order/base_measures.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "counts/tallies.hpp"
#include "math/special.hpp"

namespace galpi {
namespace {

// Far too small to matter, and large enough that no weight is a slow subnormal number.
constexpr float kLeastProbability = 1e-18F;

}  // namespace

BaseMeasures::BaseMeasures(const PairCounts& counts, Base base, GammaPrior prior, uint64_t seed)
    : counts_(counts),
      base_(base),
      prior_(prior),
      seed_(seed),
      words_(counts.corpus().n_words(), counts.n_topics()),
      rows_(kRows, counts.n_topics()),
      draws_(counts.corpus().n_words(), counts.n_topics()),
      concentrations_(counts.n_topics(), prior.mean()) {
  fill_rows();
}

void BaseMeasures::fill_rows() {
  std::fill_n(rows_[kConcentration], rows_.stride(), 1);
  for (size_t k = 0; k < concentrations_.size(); ++k) {
    const double b = concentrations_[k];
    rows_[kConcentration][k] = static_cast<float>(b);
    rows_[kTied][k] = base_ == Base::kFlat ? 0 : static_cast<float>(b);
    rows_[kFlat][k] = base_ == Base::kFlat ? static_cast<float>(b / words_.n_rows()) : 0;
  }
}

// Calls visit(word, state, b m_kw, the earlier tokens that continue with this pair and topic).
// It is one flat loop, because most pairs are too short for a loop of their own to pay.
template <class Visit>
void BaseMeasures::for_each_token(size_t chunk, const Visit& visit) const {
  struct Seated {
    uint32_t pair = UINT32_MAX, count = 0;
  };
  const PairIndex& index = counts_.index();
  const PairState* states = counts_.states_by_pair();
  const float *tied = rows_[kTied], *flat = rows_[kFlat];
  std::vector<Seated> seated(counts_.n_topics());
  uint32_t pair = 0;
  for (size_t word = index.words(chunk).first; word < index.words(chunk).last; ++word) {
    const float* base = words_[word];
    const PairIndex::Range places = index.places(word);
    uint32_t context = UINT32_MAX;
    for (size_t place = places.first; place < places.last; ++place) {
      pair += index.context(place) != context;
      context = index.context(place);
      const PairState state = states[place];
      const Topic k = topic_of(state);
      const uint32_t earlier = seated[k].count * (seated[k].pair == pair);
      seated[k] = {pair, earlier + continues(state)};
      visit(word, state, tied[k] * base[k] + flat[k], earlier);
    }
  }
}

void BaseMeasures::start() {
  counts_.pool().for_each(counts_.index().n_chunks(), [&](size_t chunk) {
    for_each_token(chunk, [&](size_t word, PairState state, float, uint32_t) {
      ++draws_[word][topic_of(state)];
    });
    share_draws(chunk);
  });
}

void BaseMeasures::draw_tables(uint64_t turn) {
  const size_t n_topics = counts_.n_topics();
  const bool tables_draw = base_ != Base::kFlat;
  const auto draw_chunk = [&](size_t chunk, double* n_tables) {
    const PairIndex::Range words = counts_.index().words(chunk);
    std::fill(draws_[words.first], draws_[words.last], 0);
    Random random(seed_, turn, Purpose::kMoves, chunk);
    std::vector<uint32_t> opened(n_topics);
    for_each_token(chunk, [&](size_t word, PairState state, float mass, uint32_t earlier) {
      const bool alone = random.uniform_float() * (mass + static_cast<float>(earlier)) <= mass;
      opened[topic_of(state)] += continues(state) & alone;
      draws_[word][topic_of(state)] += (!continues(state)) | (alone & tables_draw);
    });
    std::copy(opened.begin(), opened.end(), n_tables);
    share_draws(chunk);
  };
  n_tables_ = counts_.pool().sum(counts_.index().n_chunks(), n_topics, draw_chunk);
}

// A shared distribution is kept as K equal columns.
void BaseMeasures::share_draws(size_t chunk) {
  if (base_ != Base::kShared) return;
  const PairIndex::Range words = counts_.index().words(chunk);
  for (size_t word = words.first; word < words.last; ++word) {
    Count *first = draws_[word], *last = first + draws_.n_columns();
    std::fill(first, last, std::accumulate(first, last, 0));
  }
}

std::vector<CountTally> BaseMeasures::tally_contexts() const {
  const Table<Count>& contexts = counts_.contexts();
  const auto add = [&](size_t first, size_t last, std::vector<CountTally>& tallies) {
    NonzeroColumns nonzero(contexts);
    for (size_t v = first; v < last; ++v) {
      for (const uint32_t k : nonzero.of(v)) tallies[k].add(contexts[v][k]);
    }
  };
  return tally_rows(contexts.n_rows(), contexts.n_columns(), counts_.pool(), add);
}

void BaseMeasures::draw_concentrations(uint64_t turn) {
  const std::vector<CountTally> contexts = tally_contexts();
  counts_.pool().for_each(contexts.size(), [&](size_t k) {
    Random random(seed_, turn, Purpose::kPriors, 1 + k);
    const auto log_likelihood = [&](double b) {
      return n_tables_[k] * math::log(b) - contexts[k].log_rising(b);
    };
    concentrations_[k] = draw_concentration(concentrations_[k], prior_, log_likelihood, random);
  });
  fill_rows();
}

void BaseMeasures::draw_words(uint64_t turn, double eta) {
  const PairIndex& index = counts_.index();
  const size_t n_topics = counts_.n_topics();
  const auto draw_chunk = [&](size_t chunk, double* totals) {
    const PairIndex::Range words = index.words(chunk);
    // One sweep of stores takes the rows back from other cores faster than scattered ones would.
    std::fill(words_[words.first], words_[words.last], 0);
    simd::run(simd::GammaTask{
        draws_[words.first], static_cast<float>(eta), words.size() * draws_.stride(),
        Random(seed_, turn, Purpose::kWords, chunk).bits(), words_[words.first]});
    for (size_t word = words.first; word < words.last; ++word) {
      float* row = words_[word];
      if (base_ == Base::kShared) std::fill_n(row + 1, n_topics - 1, row[0]);
      std::fill(row + n_topics, row + words_.stride(), 0);
      for (size_t k = 0; k < n_topics; ++k) totals[k] += row[k];
    }
  };
  const std::vector<double> totals = counts_.pool().sum(index.n_chunks(), n_topics, draw_chunk);
  std::vector<float> scales(n_topics);
  for (size_t k = 0; k < n_topics; ++k) scales[k] = static_cast<float>(1 / totals[k]);
  counts_.pool().for_each(index.n_chunks(), [&](size_t chunk) {
    for (size_t word = index.words(chunk).first; word < index.words(chunk).last; ++word) {
      float* row = words_[word];
      for (size_t k = 0; k < n_topics; ++k) {
        const float probability = std::max(row[k] * scales[k], kLeastProbability);
        row[k] = std::min(probability, 1.0F);
      }
    }
  });
}

double BaseMeasures::log_likelihood() const {
  const auto add_chunk = [&](size_t chunk, double* sum) {
    // Each factor lies between 1e-22 and 1e10, so a product of 12 is in range.
    double product = 1;
    size_t n_factors = 0;
    for_each_token(chunk, [&](size_t word, PairState state, float mass, uint32_t earlier) {
      const double factors[] = {words_[word][topic_of(state)], static_cast<double>(mass) + earlier};
      product *= factors[continues(state)];
      if (++n_factors % 12 == 0) *sum += math::log(std::exchange(product, 1));
    });
    *sum += math::log(product);
  };
  double sum = counts_.pool().sum(counts_.index().n_chunks(), 1, add_chunk)[0];
  const std::vector<CountTally> contexts = tally_contexts();
  for (size_t k = 0; k < contexts.size(); ++k) sum -= contexts[k].log_rising(concentrations_[k]);
  return sum;
}

void BaseMeasures::save(Arrays& state) const {
  state.put("drawn_words", without_padding(words_));
  state.put("word_draws", without_padding(draws_));
}

void BaseMeasures::restore(const Arrays& state) {
  restore_table(state, "drawn_words", kLeastProbability, 1, words_);
  restore_table(state, "word_draws", 0, kMaxWordOccurrences, draws_);
  concentrations_ = state.get<double>("concentration", concentrations_.size(), kLeastConcentration,
                                      kMostConcentration);
  fill_rows();
}

}  // namespace galpi
