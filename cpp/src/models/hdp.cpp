// The hierarchical Dirichlet process (Teh, Jordan, Beal and Blei 2006), by direct assignment:
//
//     p(z = k) ∝ (n_dk + α β_k) (n_kw + η) / (n_k + Vη)
//
// over the live topics and some empty slots. After each sweep, with M tables in all and K topics:
//
//     m_dk ~ CRT(n_dk, α β_k)        (β_1 ... β_K, β_new) ~ Dirichlet(m_1 ... m_K, γ)
//     q    ~ Beta(γ, M)              γ ~ Gamma(1 + K, 0.1 - log q)
//     q_d  ~ Beta(α, N_d)            α ~ Gamma(1 + M, 1 - Σ log q_d)
//
// and β_new is broken over the empty slots by Beta(1, γ) sticks.
#include "galpi/hdp.hpp"

#include <algorithm>
#include <numeric>

#include "counts/evidence.hpp"
#include "counts/split_merge.hpp"
#include "counts/topic_slots.hpp"
#include "math/random.hpp"
#include "math/special.hpp"

namespace galpi {
namespace {

constexpr double kAlphaRate = 1, kGammaRate = 0.1;
// Until topics have taken shape, documents look uniform and would drive α up.
constexpr uint32_t kFirstLearningSweep = 20;
constexpr uint32_t kWarmUpSweeps = 300;
constexpr size_t kMostTokensForMoves = 8'000'000;

class HdpSampler final : public Sampler {
 public:
  HdpSampler(const Corpus& corpus, const HdpOptions& options)
      : options_(options),
        alpha_(options.alpha),
        gamma_(options.gamma),
        eta_(options.eta),
        slots_(corpus, options.initial_topics, options),
        weights_(options.initial_topics, 1.0 / options.initial_topics) {
    require_prior("alpha", alpha_);
    require_prior("gamma", gamma_);
    require_prior("eta", eta_);
    finish_sweep(0);
  }

  size_t n_rounds(uint32_t /*sweep*/) const override { return counts().n_rounds(); }

  void sample_round(uint32_t sweep, size_t round) override {
    slots_.counts().sample_round(sweep, round, {topic_priors(), eta_});
  }

  void finish_sweep(uint32_t sweep) override {
    Random random(options_.seed, sweep, Purpose::kPriors, 0);
    const double unused_weight = draw_weights(sweep, random);
    if (options_.learn_priors && refits_priors(sweep)) {
      eta_ = WordEvidence(counts(), eta_).fitted_eta();
    }
    slots_.release_dead();
    split_and_merge(sweep);
    open_slots(unused_weight, random);
    if (sweep > 0) n_topics_trace_.push_back(slots_.live().size());
  }

  double log_likelihood() const override {
    return (DocumentEvidence(counts(), topic_priors()).log_likelihood() +
            WordEvidence(counts(), eta_).log_likelihood()) /
           counts().tiles().n_tokens();
  }

  void update_averages(float weight) override { slots_.update_averages(weight); }

  Arrays estimate(float weight) const override {
    Arrays estimate = slots_.estimate(weight);
    std::vector<double> alpha = select(topic_priors(), slots_.live());
    for (double& prior : alpha) prior = std::max(prior, kMinPrior);
    estimate.put("eta", std::vector<double>(alpha.size(), eta_));
    estimate.put("alpha", std::move(alpha));
    return estimate;
  }

  Arrays state() const override {
    Arrays state = slots_.state();
    state.put("weights", weights_);
    state.put_number("concentration", alpha_);
    state.put_number("gamma", gamma_);
    state.put_number("eta", eta_);
    state.put_number("n_tables", n_tables_);
    state.put("n_topics_trace", n_topics_trace_);
    return state;
  }

  void restore(const Arrays& state) override {
    slots_.restore(state);
    weights_ = state.get<double>("weights", slots_.size(), 0, 1.001);
    alpha_ = state.number("concentration", kMinPrior, kMaxPrior);
    gamma_ = state.number("gamma", kMinPrior, kMaxPrior);
    eta_ = state.number("eta", kMinPrior, kMaxPrior);
    n_tables_ = state.number("n_tables", 0, 0x1p60);
    n_topics_trace_ = state.get<uint16_t>("n_topics_trace");
  }

 private:
  const TopicCounts& counts() const { return slots_.counts(); }

  std::vector<double> topic_priors() const {
    constexpr double kAboveSubnormals = 1e-18;
    std::vector<double> priors = weights_;
    for (double& prior : priors) prior = std::max(alpha_ * prior, kAboveSubnormals);
    return priors;
  }

  // Each slot's tables, and then Σ log q_d.
  std::vector<double> draw_tables(uint32_t sweep, bool learning) const {
    const std::vector<double> priors = topic_priors();
    const Tiles& tiles = counts().tiles();
    return tiles.sum_blocks(priors.size() + 1, [&](size_t block, double* sums) {
      Random random(options_.seed, sweep, Purpose::kDocuments, block);
      NonzeroFinder nonzero;
      for (size_t d = tiles.first_document(block); d < tiles.first_document(block + 1); ++d) {
        const Count* row = counts().document(d);
        for (const uint32_t k : nonzero.of(row, counts().stride()))
          sums[k] += random.tables(row[k], priors[k]);
        const size_t length = counts().corpus().length(d);
        if (learning && length > 0) sums[priors.size()] += random.log_of_beta(alpha_, length);
      }
    });
  }

  // Returns β_new.
  double draw_weights(uint32_t sweep, Random& random) {
    const bool learning = options_.learn_priors && sweep >= kFirstLearningSweep;
    std::vector<double> tables = draw_tables(sweep, learning);
    n_tables_ = std::accumulate(tables.begin(), tables.end() - 1, 0.0);
    if (learning) {
      const auto draw = [&](double shape, double rate) {
        return std::clamp(random.gamma(shape, rate), kMinPrior, kMaxPrior);
      };
      gamma_ = draw(1 + slots_.live().size(), kGammaRate - random.log_of_beta(gamma_, n_tables_));
      alpha_ = draw(1 + n_tables_, kAlphaRate - tables.back());
    }
    tables.back() = gamma_;
    weights_ = random.dirichlet(tables);
    const double unused_weight = weights_.back();
    weights_.pop_back();
    return unused_weight;
  }

  // While warming up, moves go on until they have cost some sweeps. After that their number is
  // fixed, since a number that depended on the state would bias the chain.
  void split_and_merge(uint32_t sweep) {
    const size_t n_tokens = counts().tiles().n_tokens();
    const uint32_t interval = n_tokens < 1'000'000 ? 10 : 50;
    if (sweep == 0 || sweep % interval != 0 || n_tokens > kMostTokensForMoves) return;
    const bool warming_up = sweep <= kWarmUpSweeps;
    const size_t budget = warming_up ? 2 * n_tokens + 2'000'000 : SIZE_MAX;
    SplitMerge moves(counts(), weights_, {alpha_, gamma_, eta_});
    Random random(options_.seed, sweep, Purpose::kMoves, 0);
    for (size_t left = warming_up ? 300 : 10, work = 0; left > 0 && work < budget; --left) {
      work += moves.propose(random);
    }
    if (moves.changed().empty()) return;
    weights_ = moves.weights();
    slots_.assign(moves.topics(), weights_.size(), moves.changed());
    slots_.release_dead();
  }

  // The last empty slot takes all that the sticks leave, so births keep their rate. That only
  // matters when two of them land there in one sweep, which the exact sweep makes rare.
  void open_slots(double unused_weight, Random& random) {
    const std::vector<Topic> live = slots_.live();
    const size_t n_spare = counts().tiles().exact() ? std::min(8 + 8 * gamma_, 200.0) : 4;
    const size_t needed = std::min(live.size() + n_spare, kMaxTopics);
    if (slots_.size() < needed || slots_.size() > needed + 2 * simd::kLanes) {
      weights_ = select(weights_, live);
      slots_.rearrange(live, std::min(padded(needed + 4), kMaxTopics));
      weights_.resize(slots_.size());
    }
    for (size_t slot = 0, left = slots_.size() - live.size(); left > 0; ++slot) {
      if (slots_.is_live(slot)) continue;
      const double rest = --left == 0 ? 0 : math::exp(math::log(random.uniform()) / gamma_);
      weights_[slot] = unused_weight * (1 - rest);
      unused_weight *= rest;
    }
  }

  HdpOptions options_;
  double alpha_, gamma_, eta_, n_tables_ = 0;
  TopicSlots slots_;
  std::vector<double> weights_;  // β, per slot
  std::vector<uint16_t> n_topics_trace_;
};

}  // namespace

std::unique_ptr<Sampler> make_hdp_sampler(const Corpus& corpus, const HdpOptions& options) {
  require_between("initial_topics", options.initial_topics, 1, kMaxTopics);
  return std::make_unique<HdpSampler>(corpus, options);
}

}  // namespace galpi
