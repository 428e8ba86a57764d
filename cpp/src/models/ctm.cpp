// The correlated topic model (Blei and Lafferty 2007): y_d ~ N(μ, Σ) and θ_d = softmax(y_d), with
// a normal-inverse-Wishart prior on μ and Σ. The topics are integrated out, and a sweep draws
//
//     p(z = k) ∝ θ_dk (n_kw + η) / (n_k + Vη)
//
// then each y_dk by Metropolis steps, then μ and Σ. The first sweeps draw z as LDA does, which
// finds the topics much sooner.
#include "galpi/ctm.hpp"

#include <algorithm>

#include "counts/average.hpp"
#include "counts/evidence.hpp"
#include "counts/logistic_normal.hpp"
#include "counts/split_merge.hpp"
#include "counts/topic_counts.hpp"
#include "math/special.hpp"
#include "simd/logit_tasks.hpp"

namespace galpi {
namespace {

constexpr uint32_t kLdaSweeps = 70;
constexpr double kLdaAlpha = 0.1;
// The prior on Σ weighs as much as this many documents.
constexpr double kPriorDocuments = 10;
constexpr double kMaxLogit = 1e7;

Normal prior_of(CtmOptions options) {
  const size_t n = options.n_topics;
  require_between("n_topics", n, 1, kMaxCorrelatedTopics);
  if (options.mean.empty()) options.mean.resize(n);
  require(options.mean.size() == n, "the mean needs a value for each topic");
  if (options.covariance.empty()) {
    options.covariance.resize(n * n);
    for (size_t k = 0; k < n; ++k) options.covariance[k * n + k] = 1;
  }
  return {options.mean, options.covariance};
}

class CtmSampler final : public Sampler {
 public:
  CtmSampler(const Corpus& corpus, const CtmOptions& options)
      : options_(options),
        n_topics_(options.n_topics),
        prior_(prior_of(options)),
        current_(prior_),
        eta_(options.eta),
        counts_(corpus, n_topics_, options, TopicCounts::Kernel::kDense),
        logits_(corpus.n_documents(), n_topics_),
        shares_(corpus.n_documents(), n_topics_),
        share_average_(corpus.n_documents(), n_topics_),
        word_average_(corpus.n_words(), n_topics_),
        mean_average_(prior_.mean()),
        covariance_average_(prior_.covariance()) {
    require_prior("eta", eta_);
    const std::vector<double> shares = math::softmax(prior_.mean());
    for (size_t d = 0; d < corpus.n_documents(); ++d) {
      std::copy(prior_.mean().begin(), prior_.mean().end(), logits_[d]);
      for (size_t k = 0; k < n_topics_; ++k) shares_[d][k] = std::max(shares[k], kLowestShare);
    }
  }

  size_t n_rounds(uint32_t /*sweep*/) const override { return counts_.n_rounds(); }

  void sample_round(uint32_t sweep, size_t round) override {
    const std::vector<double> alpha(n_topics_, kLdaAlpha);
    counts_.sample_round(sweep, round, {alpha, eta_, sweep > kLdaSweeps ? &shares_ : nullptr});
  }

  void finish_sweep(uint32_t sweep) override {
    std::vector<double> alpha(n_topics_, kLdaAlpha);
    if (options_.learn_priors)
      trade_topics(counts_, options_.seed, sweep, kLastTradeSweep, alpha, eta_);
    const std::vector<double> sums = draw_logits(sweep);
    if (!options_.learn_priors) return;
    Random random(options_.seed, sweep, Purpose::kPriors, 0);
    const Moments moments{sums[0], current_.normal().mean(), &sums[1], &sums[1 + n_topics_]};
    current_ = LogisticNormal(draw_posterior(prior_, kPriorDocuments, moments, random));
    if (refits_priors(sweep)) eta_ = WordEvidence(counts_, eta_).fitted_eta();
  }

  // log p(w, z | θ).
  double log_likelihood() const override {
    const Tiles& tiles = counts_.tiles();
    const std::vector<double> of_topics = tiles.sum_blocks(1, [&](size_t block, double* sum) {
      NonzeroFinder nonzero;
      for (size_t d = tiles.first_document(block); d < tiles.first_document(block + 1); ++d) {
        const Count* row = counts_.document(d);
        for (const uint32_t k : nonzero.of(row, counts_.stride())) {
          *sum += row[k] * math::log(shares_[d][k]);
        }
      }
    });
    return (of_topics[0] + WordEvidence(counts_, eta_).log_likelihood()) / tiles.n_tokens();
  }

  void update_averages(float weight) override {
    ThreadPool& pool = counts_.tiles().pool();
    share_average_.update(weight, [&](size_t d) { return shares_[d]; }, pool);
    word_average_.update(weight, [&](size_t w) { return counts_.word(w); }, pool);
    mean_average_ = blend(mean_average_, current_.normal().mean(), weight);
    covariance_average_ = blend(covariance_average_, current_.normal().covariance(), weight);
  }

  Arrays estimate(float weight) const override {
    ThreadPool& pool = counts_.tiles().pool();
    Arrays arrays;
    arrays.put("doc_topic",
               share_average_.with(weight, [&](size_t d) { return shares_[d]; }, pool));
    arrays.put("word_topic",
               word_average_.with(weight, [&](size_t w) { return counts_.word(w); }, pool));
    arrays.put("mean", blend(mean_average_, current_.normal().mean(), weight));
    arrays.put("covariance", blend(covariance_average_, current_.normal().covariance(), weight));
    arrays.put("alpha", std::vector<double>(n_topics_));
    arrays.put("eta", std::vector<double>(n_topics_, eta_));
    return arrays;
  }

  Arrays state() const override {
    Arrays state = estimate(0);
    state.put("topics", counts_.assignments());
    state.put("logits", without_padding(logits_));
    state.put("shares", without_padding(shares_));
    state.put("current_mean", current_.normal().mean());
    state.put("current_covariance", current_.normal().covariance());
    return state;
  }

  void restore(const Arrays& state) override {
    counts_.assign(state.get<Topic>("topics"), n_topics_);
    restore_table(state, "logits", -kMaxLogit, kMaxLogit, logits_);
    restore_table(state, "shares", kLowestShare / 2, 1.001, shares_);
    current_ = LogisticNormal(
        {state.get<double>("current_mean", n_topics_), state.get<double>("current_covariance")});
    eta_ = state.get<double>("eta", n_topics_, kMinPrior, kMaxPrior)[0];
    share_average_.restore(state, "doc_topic");
    word_average_.restore(state, "word_topic");
    const Normal average(state.get<double>("mean", n_topics_), state.get<double>("covariance"));
    mean_average_ = average.mean();
    covariance_average_ = average.covariance();
  }

 private:
  static std::vector<double> blend(std::vector<double> average, const std::vector<double>& current,
                                   double weight) {
    for (size_t i = 0; i < average.size(); ++i) {
      average[i] = average[i] * (1 - weight) + current[i] * weight;
    }
    return average;
  }

  // Returns the number of documents, and the sums of y - μ and of its outer products.
  std::vector<double> draw_logits(uint32_t sweep) {
    const Tiles& tiles = counts_.tiles();
    return tiles.sum_blocks(1 + n_topics_ * (1 + n_topics_), [&](size_t block, double* sums) {
      Random random(options_.seed, sweep, Purpose::kDocuments, block);
      LogitPanel panel(n_topics_);
      Table<float> deviations(simd::kLanes, n_topics_);
      const size_t end = tiles.first_document(block + 1);
      for (size_t first = tiles.first_document(block); first < end; first += simd::kLanes) {
        const size_t size = std::min(simd::kLanes, end - first);
        for (size_t lane = 0; lane < size; ++lane) {
          const Count* row = counts_.document(first + lane);
          for (size_t k = 0; k < n_topics_; ++k) {
            panel.logits[k][lane] = logits_[first + lane][k];
            panel.counts[k][lane] = row[k];
          }
        }
        current_.update(panel, random);
        deviations.clear();
        for (size_t lane = 0; lane < size; ++lane) {
          for (size_t k = 0; k < n_topics_; ++k) {
            logits_[first + lane][k] = panel.logits[k][lane];
            shares_[first + lane][k] = panel.shares[k][lane];
            deviations[lane][k] = panel.logits[k][lane] - current_.normal().mean()[k];
            sums[1 + k] += deviations[lane][k];
          }
        }
        sums[0] += size;
        simd::run(simd::OuterProductTask{deviations[0], n_topics_, deviations.stride(),
                                         sums + 1 + n_topics_});
      }
    });
  }

  static constexpr double kLowestShare = simd::kLowestShare;

  SamplerOptions options_;
  size_t n_topics_;
  Normal prior_;
  LogisticNormal current_;
  double eta_;
  TopicCounts counts_;
  Table<float> logits_, shares_;
  Average share_average_, word_average_;
  std::vector<double> mean_average_, covariance_average_;
};

}  // namespace

std::unique_ptr<Sampler> make_ctm_sampler(const Corpus& corpus, const CtmOptions& options) {
  return std::make_unique<CtmSampler>(corpus, options);
}

}  // namespace galpi
