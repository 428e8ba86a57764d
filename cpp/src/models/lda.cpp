// Latent Dirichlet allocation (Blei, Ng and Jordan 2003), by collapsed Gibbs sampling (Griffiths
// and Steyvers 2004):
//
//     p(z = k) ∝ (n_dk + α_k) (n_kw + η) / (n_k + Vη)
//
// An asymmetric α and a symmetric η are learned, as Wallach, Mimno and McCallum (2009) advise.
#include "galpi/lda.hpp"

#include <numeric>

#include "counts/evidence.hpp"
#include "counts/split_merge.hpp"
#include "counts/topic_averages.hpp"
#include "counts/topic_counts.hpp"
#include "math/random.hpp"

namespace galpi {
namespace {

using Kernel = TopicCounts::Kernel;

class LdaSampler final : public Sampler {
 public:
  LdaSampler(const Corpus& corpus, const LdaOptions& options)
      : options_(options),
        alpha_(alpha_per_topic(options.alpha, options.n_topics)),
        eta_(options.eta),
        counts_(corpus, options.n_topics, options,
                options.prior_counts.empty() ? Kernel::kAutomatic : Kernel::kDense),
        averages_(counts_) {
    require_prior("eta", eta_);
    if (options.prior_counts.empty()) return;
    counts_.add_word_counts(options.prior_counts);  // checks them
    assign(draw_from_prior_counts());
  }

  size_t n_rounds(uint32_t /*sweep*/) const override { return counts_.n_rounds(); }

  void sample_round(uint32_t sweep, size_t round) override {
    counts_.sample_round(sweep, round, {alpha_, eta_});
  }

  void finish_sweep(uint32_t sweep) override {
    if (!options_.learn_priors) return;
    if (options_.prior_counts.empty())
      trade_topics(counts_, options_.seed, sweep, kLastTradeSweep, alpha_, eta_);
    if (!refits_priors(sweep)) return;
    alpha_ = DocumentEvidence(counts_, alpha_).fitted_alpha();
    eta_ = WordEvidence(counts_, eta_).fitted_eta();
  }

  double log_likelihood() const override {
    const double total = DocumentEvidence(counts_, alpha_).log_likelihood() +
                         WordEvidence(counts_, eta_).log_likelihood() - prior_log_likelihood();
    return total / counts_.tiles().n_tokens();
  }

  void update_averages(float weight) override { averages_.update(weight); }

  Arrays estimate(float weight) const override {
    Arrays estimate = averages_.estimate(weight);
    estimate.put("alpha", alpha_);
    estimate.put("eta", std::vector<double>(alpha_.size(), eta_));
    return estimate;
  }

  Arrays state() const override {
    Arrays state = averages_.state();
    state.put("topics", counts_.assignments());
    state.put("alpha", alpha_);
    state.put_number("eta", eta_);
    return state;
  }

  void restore(const Arrays& state) override {
    alpha_ = state.get<double>("alpha", alpha_.size(), kMinPrior, kMaxPrior);
    eta_ = state.number("eta", kMinPrior, kMaxPrior);
    averages_.restore(state);
    assign(state.get<Topic>("topics"));
  }

 private:
  void assign(const std::vector<Topic>& topics) {
    counts_.assign(topics, options_.n_topics);
    if (!options_.prior_counts.empty()) counts_.add_word_counts(options_.prior_counts);
  }

  // A uniform start would bury the prior counts under noise, and topics would lose their meaning.
  std::vector<Topic> draw_from_prior_counts() const {
    const Corpus& corpus = counts_.corpus();
    const size_t n_topics = options_.n_topics;
    std::vector<Topic> topics(corpus.n_tokens());
    counts_.tiles().pool().for_each(corpus.n_documents(), [&](size_t d) {
      Random random(options_.seed, 0, Purpose::kDocuments,
                    counts_.tiles().tokens_before() + corpus.first_token(d));
      std::vector<double> weights(n_topics);
      for (size_t i = corpus.first_token(d); i < corpus.first_token(d + 1); ++i) {
        const Count* seen = &options_.prior_counts[corpus.words()[i] * n_topics];
        for (size_t k = 0; k < n_topics; ++k) weights[k] = seen[k] + eta_;
        const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
        topics[i] = random.pick(weights.data(), n_topics, total);
      }
    });
    return topics;
  }

  // The word table includes the prior counts, whose own probability is no part of p(w, z).
  double prior_log_likelihood() const {
    if (options_.prior_counts.empty()) return 0;
    Table<Count> seen(counts_.corpus().n_words(), options_.n_topics);
    for (size_t w = 0; w < seen.n_rows(); ++w) {
      std::copy_n(&options_.prior_counts[w * seen.n_columns()], seen.n_columns(), seen[w]);
    }
    return WordEvidence(seen, eta_, counts_.tiles().pool()).log_likelihood();
  }

  LdaOptions options_;
  std::vector<double> alpha_;
  double eta_;
  TopicCounts counts_;
  TopicAverages averages_;
};

}  // namespace

std::unique_ptr<Sampler> make_lda_sampler(const Corpus& corpus, const LdaOptions& options) {
  return std::make_unique<LdaSampler>(corpus, options);
}

}  // namespace galpi
