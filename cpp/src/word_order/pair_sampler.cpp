#include "word_order/pair_sampler.hpp"

#include <utility>

#include "counts/evidence.hpp"
#include "counts/share_evidence.hpp"
#include "word_order/phrases.hpp"
#include "word_order/switch_evidence.hpp"

namespace galpi {
namespace {

// Draws before the first sweep, and their keys, which lie past any sweep's number.
constexpr uint64_t kSettlingTurns = 8, kFirstSettlingTurn = uint64_t{1} << 32;

// They need a pass over V x K cells, and move slowly once the chain has left its start.
constexpr bool draws_concentrations(uint32_t sweep) {
  return sweep <= kWordOrderWarmSweeps + 10 || sweep % 5 == 0;
}

}  // namespace

PairSampler::PairSampler(const Corpus& corpus, const WordOrderOptions& options, PairForm form)
    : options_(options),
      form_(form),
      gamma_{kHyperprior.mean(), kHyperprior.mean()},
      pool_(options.n_threads),
      counts_(corpus, options.n_topics, form.has_switches, options, pool_),
      bases_(counts_, form.base, {1, 1 / options.concentration}, options.seed),
      averages_(counts_, bases_) {}

void PairSampler::check_size(const Corpus& corpus, size_t n_topics, PairForm form) {
  require_between("the number of tokens", corpus.n_tokens(), 0, UINT32_MAX);
  // The tables, their averages, the state, the estimate and its frozen form.
  const double per_topic =
      20.0 * corpus.n_documents() + (form.has_switches ? 80.0 : 52.0) * corpus.n_words();
  require_memory("The model", per_topic * padded(n_topics) + 64.0 * corpus.n_tokens());
}

// A pair starts as a phrase if it recurs, more often than its two words would meet by chance.
std::vector<uint8_t> PairSampler::first_switches() const {
  const PairIndex& index = counts_.index();
  std::vector<uint8_t> continuing(counts_.corpus().n_tokens());
  index.for_each_word(counts_.pool(), [&](size_t word) {
    const double share = static_cast<double>(index.places(word).size()) / continuing.size();
    index.for_each_pair(word, [&](uint32_t context, PairIndex::Range places) {
      if (context == index.no_context() || places.size() < 2) return;
      if (places.size() <= share * index.places(context).size()) return;
      for (size_t p = places.first; p < places.last; ++p) continuing[index.position(p)] = 1;
    });
  });
  return continuing;
}

void PairSampler::start(const std::vector<Topic>& topics) {
  counts_.assign(topics,
                 form_.has_switches ? first_switches() : std::vector<uint8_t>(topics.size()));
  bases_.start();
  bases_.draw_words(0, options_.eta);
  for (uint64_t turn = 0; turn < kSettlingTurns; ++turn) {
    draw_parameters(kFirstSettlingTurn + turn, true, options_.learn_priors);
  }
  averages_.update(1);
}

void PairSampler::sample_round(uint32_t sweep, size_t round) {
  std::vector<float> alpha(options_.alpha.begin(), options_.alpha.end());
  alpha.resize(padded(alpha.size()));
  counts_.sample_round(sweep, round, bases_.priors(alpha.data(), gamma_));
}

void PairSampler::finish_sweep(uint32_t sweep) {
  const bool refits = options_.learn_priors && refits_priors(sweep);
  if (refits) {
    auto numbers = count_shares(counts_.documents(), options_.alpha, pool_);
    options_.alpha = ShareEvidence(numbers.data(), options_.alpha).fitted();
  }
  draw_parameters(sweep, draws_concentrations(sweep), refits);
}

void PairSampler::draw_parameters(uint64_t turn, bool concentrations, bool eta) {
  bases_.draw_tables(turn);
  if (concentrations) bases_.draw_concentrations(turn);
  if (concentrations && form_.has_switches) {
    Random random(options_.seed, turn, Purpose::kPriors, 0);
    gamma_ = SwitchEvidence(counts_).draw_gamma(gamma_, random);
  }
  if (eta) options_.eta = WordEvidence(bases_.draws(), options_.eta, pool_).fitted_eta();
  bases_.draw_words(turn, options_.eta);
}

double PairSampler::log_likelihood() const {
  auto numbers = count_shares(counts_.documents(), options_.alpha, counts_.pool());
  double sum =
      ShareEvidence(numbers.data(), options_.alpha).log_likelihood() + bases_.log_likelihood();
  if (form_.has_switches) sum += SwitchEvidence(counts_).log_likelihood(gamma_);
  return sum / counts_.corpus().n_tokens();
}

void PairSampler::put_priors(Arrays& arrays) const {
  arrays.put("alpha", options_.alpha);
  arrays.put("concentration", bases_.concentrations());
  if (form_.has_switches) arrays.put("gamma", std::vector<double>(gamma_.begin(), gamma_.end()));
}

Arrays PairSampler::estimate(float weight) const {
  Arrays estimate = averages_.estimate(weight);
  put_priors(estimate);
  estimate.put("eta", std::vector<double>(options_.n_topics, options_.eta));
  estimate.put_number("flat_base", form_.base == Base::kFlat);
  if (form_.has_switches) add_phrases(counts_, estimate);
  return estimate;
}

Arrays PairSampler::state() const {
  const size_t n_tokens = counts_.corpus().n_tokens();
  std::vector<Topic> topics(n_tokens);
  std::vector<uint8_t> continuing(n_tokens);
  counts_.pool().for_ranges(n_tokens, size_t{1} << 16, [&](size_t first, size_t last) {
    for (size_t i = first; i < last; ++i) {
      topics[i] = topic_of(counts_.state_at(i));
      continuing[i] = continues(counts_.state_at(i));
    }
  });
  Arrays state = averages_.state();
  state.put("topics", std::move(topics));
  if (form_.has_switches) state.put("continues", std::move(continuing));
  put_priors(state);
  state.put_number("eta", options_.eta);
  bases_.save(state);
  return state;
}

void PairSampler::restore(const Arrays& state) {
  options_.alpha = state.get<double>("alpha", options_.n_topics, kMinPrior, kMaxPrior);
  options_.eta = state.number("eta", kMinPrior, kMaxPrior);
  const auto& topics = state.get<Topic>("topics");
  if (form_.has_switches) {
    const auto& gamma = state.get<double>("gamma", 2, kLeastConcentration, kMostConcentration);
    gamma_ = {gamma[0], gamma[1]};
    counts_.assign(topics, state.get<uint8_t>("continues", topics.size(), 0, 1));
  } else {
    counts_.assign(topics, std::vector<uint8_t>(topics.size()));
  }
  bases_.restore(state);
  averages_.restore(state);
}

}  // namespace galpi
