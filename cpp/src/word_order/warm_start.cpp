#include "word_order/warm_start.hpp"

#include "counts/evidence.hpp"
#include "counts/split_merge.hpp"
#include "counts/topic_counts.hpp"

namespace galpi {
namespace {

// Exactly one of topics_ and pairs_ exists.
class WarmStarted final : public Sampler {
 public:
  WarmStarted(const Corpus& corpus, const WordOrderOptions& options, PairForm form)
      : corpus_(corpus), options_(options), form_(form) {
    options_.alpha = alpha_per_topic(options.alpha, options.n_topics);
    require_prior("eta", options.eta);
    require_between("the concentration", options.concentration, kLeastConcentration,
                    kMostConcentration);
    PairSampler::check_size(corpus, options.n_topics, form);
    topics_ = std::make_unique<TopicCounts>(corpus, options.n_topics, options);
  }

  size_t n_rounds(uint32_t sweep) const override {
    return pairs_ ? pairs_->n_rounds(sweep) : topics_->n_rounds();
  }

  void sample_round(uint32_t sweep, size_t round) override {
    if (pairs_) return pairs_->sample_round(sweep, round);
    topics_->sample_round(sweep, round, {options_.alpha, options_.eta});
  }

  void finish_sweep(uint32_t sweep) override {
    if (pairs_) return pairs_->finish_sweep(sweep);
    if (options_.learn_priors) {
      trade_topics(*topics_, options_.seed, sweep, kWordOrderWarmSweeps, options_.alpha,
                   options_.eta);
    }
    if (options_.learn_priors && refits_priors(sweep)) {
      options_.alpha = DocumentEvidence(*topics_, options_.alpha).fitted_alpha();
      options_.eta = WordEvidence(*topics_, options_.eta).fitted_eta();
    }
    if (sweep < kWordOrderWarmSweeps) return;
    pairs_ = take_over();
    topics_.reset();
  }

  double log_likelihood() const override {
    if (pairs_) return pairs_->log_likelihood();
    return (DocumentEvidence(*topics_, options_.alpha).log_likelihood() +
            WordEvidence(*topics_, options_.eta).log_likelihood()) /
           corpus_.n_tokens();
  }

  void update_averages(float weight) override {
    if (pairs_) pairs_->update_averages(weight);
  }

  // A chain that stops early still gives a model of word order: the one that it would start from.
  Arrays estimate(float weight) const override {
    return pairs_ ? pairs_->estimate(weight) : take_over()->estimate(1);
  }

  Arrays state() const override {
    if (pairs_) return pairs_->state();
    Arrays state;
    state.put("warm_topics", topics_->assignments());
    state.put("alpha", options_.alpha);
    state.put_number("eta", options_.eta);
    return state;
  }

  void restore(const Arrays& state) override {
    options_.alpha = state.get<double>("alpha", options_.n_topics, kMinPrior, kMaxPrior);
    options_.eta = state.number("eta", kMinPrior, kMaxPrior);
    topics_.reset();
    pairs_.reset();
    if (state.entries().count("warm_topics") > 0) {
      topics_ = std::make_unique<TopicCounts>(corpus_, options_.n_topics, options_);
      topics_->assign(state.get<Topic>("warm_topics"), options_.n_topics);
    } else {
      pairs_ = std::make_unique<PairSampler>(corpus_, options_, form_);
      pairs_->restore(state);
    }
  }

 private:
  std::unique_ptr<PairSampler> take_over() const {
    auto pairs = std::make_unique<PairSampler>(corpus_, options_, form_);
    pairs->start(topics_->assignments());
    return pairs;
  }

  Corpus corpus_;
  WordOrderOptions options_;  // with the priors as learned so far
  PairForm form_;
  std::unique_ptr<TopicCounts> topics_;
  std::unique_ptr<PairSampler> pairs_;
};

}  // namespace

std::unique_ptr<Sampler> warm_started(const Corpus& corpus, const WordOrderOptions& options,
                                      PairForm form) {
  return std::make_unique<WarmStarted>(corpus, options, form);
}

}  // namespace galpi
