// Sentence-LDA (Jo and Oh 2011) with a background distribution (Zhao and others 2011), by collapsed
// Gibbs sampling. m_dk counts sentences. A sentence whose foreground has L tokens, c_w of word w,
// draws its topic, and then each of its tokens draws a side:
//
//     p(z = k)      ∝ (m_dk + α_k) Π_w (n_kw + η)^(c_w) / (n_k + Vη)^(L)      rising factorials
//     p(foreground) ∝ (n_fg + λ) (n_zw + η) / (n_z + Vη)
//     p(background) ∝ (n_bg + λ) (b_w + η) / (n_bg + Vη)
//
// Whole sentences move slowly from a random start, so the first sweeps are LDA's.
#include "galpi/sentence_lda.hpp"

#include <algorithm>
#include <memory>
#include <utility>

#include "counts/average.hpp"
#include "counts/evidence.hpp"
#include "counts/sentence_counts.hpp"
#include "counts/share_evidence.hpp"
#include "counts/split_merge.hpp"
#include "counts/topic_counts.hpp"
#include "math/special.hpp"

namespace galpi {
namespace {

constexpr uint32_t kWarmSweeps = 50, kSettlingSweeps = 4;
// The warm start's priors are at least this share of the mean count that they are added to. Under
// small ones topics set too fast, and two often end up as one.
constexpr double kWarmPriorShare = 0.1;

// Column `first` onward of each row.
auto rows_of(const Table<Count>& table, size_t first = 0) {
  return [&table, first](size_t row) { return table[row] + first; };
}

// A unit takes the topic that most of its tokens have, and the other tokens go to the background.
void adopt(const std::vector<Topic>& by_token, SentenceCounts& counts) {
  const Corpus& units = counts.units();
  std::vector<Topic> topics(units.n_sentences());
  std::vector<uint8_t> switches(units.n_tokens());
  counts.pool().for_ranges(units.n_documents(), 256, [&](size_t first, size_t last) {
    std::vector<Count> votes(counts.documents().n_columns());
    for (size_t d = first; d < last; ++d) {
      const Span<const int64_t> starts = units.document(d).sentence_starts;
      for (size_t s = 0; s + 1 < starts.size(); ++s) {
        Topic& best = topics[units.first_sentence(d) + s] = by_token[starts[s]];
        for (int64_t i = starts[s]; i < starts[s + 1]; ++i) {
          if (++votes[by_token[i]] >= votes[best]) best = by_token[i];
        }
        for (int64_t i = starts[s]; i < starts[s + 1]; ++i) {
          switches[i] = by_token[i] != best;
          votes[by_token[i]] = 0;
        }
      }
    }
  });
  counts.assign(std::move(topics), switches);
}

class SentenceLdaSampler final : public Sampler {
 public:
  SentenceLdaSampler(const Corpus& corpus, const SentenceLdaOptions& options)
      : options_(options),
        alpha_(alpha_per_topic(options.alpha, options.n_topics)),
        eta_(options.eta),
        counts_(corpus, options),
        warm_(std::make_unique<TopicCounts>(counts_.units(), options.n_topics, options)),
        doc_topic_(corpus.n_documents(), options.n_topics),
        word_topic_(corpus.n_words(), options.n_topics),
        background_(corpus.n_words(), 1) {
    require_prior("eta", eta_);
  }

  size_t n_rounds(uint32_t /*sweep*/) const override {
    return warm_ ? warm_->n_rounds() : counts_.n_rounds();
  }

  void sample_round(uint32_t sweep, size_t round) override {
    if (!warm_) return counts_.sample_round(sweep, round, alpha_, eta_);
    warm_->sample_round(sweep, round, {warm_alpha(), warm_eta()});
  }

  void finish_sweep(uint32_t sweep) override {
    if (warm_ && options_.learn_priors) {
      std::vector<double> alpha = warm_alpha();
      trade_topics(*warm_, options_.seed, sweep, kWarmSweeps, alpha, warm_eta());
    }
    if (warm_ && sweep >= kWarmSweeps) {
      convert();
      warm_.reset();
    }
    if (warm_ || !options_.learn_priors || !refits_priors(sweep)) return;
    auto numbers = count_shares(counts_.documents(), alpha_, counts_.pool());
    alpha_ = ShareEvidence(numbers.data(), alpha_).fitted();
    eta_ = WordEvidence(counts_.words(), eta_, counts_.pool()).fitted_eta();
  }

  double log_likelihood() const override {
    const double n_tokens = counts_.units().n_tokens(), n_background = counts_.n_background();
    if (warm_) {
      const double topics = DocumentEvidence(*warm_, warm_alpha()).log_likelihood();
      return (topics + WordEvidence(*warm_, warm_eta()).log_likelihood()) / n_tokens;
    }
    const double switches = math::log_rising(kSwitchPrior, n_background) +
                            math::log_rising(kSwitchPrior, n_tokens - n_background) -
                            math::log_rising(2 * kSwitchPrior, n_tokens);
    auto numbers = count_shares(counts_.documents(), alpha_, counts_.pool());
    const double topics = ShareEvidence(numbers.data(), alpha_).log_likelihood();
    const double words = WordEvidence(counts_.words(), eta_, counts_.pool()).log_likelihood();
    return (switches + topics + words) / n_tokens;
  }

  void update_averages(float weight) override {
    if (warm_) return;
    if (!std::exchange(averaged_, true)) weight = 1;
    doc_topic_.update(weight, rows_of(counts_.documents()), counts_.pool());
    word_topic_.update(weight, rows_of(counts_.words()), counts_.pool());
    background_.update(weight, rows_of(counts_.words(), options_.n_topics), counts_.pool());
  }

  Arrays estimate(float weight) const override {
    if (warm_) convert();
    Arrays estimate = averages(averaged_ ? weight : 1);
    estimate.put("eta", std::vector<double>(alpha_.size(), eta_));
    estimate.put_number("unit", options_.unit);
    return estimate;
  }

  Arrays state() const override {
    Arrays state = averages(0);
    state.put_number("eta", eta_);
    state.put_number("averaged", averaged_);
    // Units' topics and tokens' switches; or no switches, and LDA's topic for every token.
    state.put("topics", warm_ ? warm_->assignments() : counts_.topics());
    state.put("switches", warm_ ? std::vector<uint8_t>() : counts_.switches());
    return state;
  }

  void restore(const Arrays& state) override {
    alpha_ = state.get<double>("alpha", alpha_.size(), kMinPrior, kMaxPrior);
    eta_ = state.number("eta", kMinPrior, kMaxPrior);
    averaged_ = state.number("averaged", 0, 1) > 0;
    doc_topic_.restore(state, "doc_topic");
    word_topic_.restore(state, "word_topic");
    background_.restore(state, "background");
    const Corpus& units = counts_.units();
    if (state.get<uint8_t>("switches").empty()) {
      if (!warm_) warm_ = std::make_unique<TopicCounts>(units, options_.n_topics, options_);
      warm_->assign(state.get<Topic>("topics"), options_.n_topics);
    } else {
      warm_.reset();
      counts_.assign(state.get<Topic>("topics", units.n_sentences(), 0, options_.n_topics - 1),
                     state.get<uint8_t>("switches", units.n_tokens(), 0, 1));
    }
  }

 private:
  double warm_prior(double prior, size_t n_rows) const {
    return std::max(prior, kWarmPriorShare * counts_.units().n_tokens() / (n_rows * alpha_.size()));
  }

  double warm_eta() const { return warm_prior(eta_, counts_.units().n_words()); }

  std::vector<double> warm_alpha() const {
    std::vector<double> alpha = alpha_;
    for (double& value : alpha) value = warm_prior(value, counts_.units().n_documents());
    return alpha;
  }

  // Turns LDA's state into this model's. It depends on nothing else, so that an estimate taken
  // during the warm start does not disturb the chain.
  void convert() const {
    adopt(warm_->assignments(), counts_);
    for (uint32_t i = 0; i < kSettlingSweeps; ++i) {
      for (size_t round = 0; round < counts_.n_rounds(); ++round) {
        counts_.sample_round(UINT32_MAX - i, round, alpha_, eta_);
      }
    }
  }

  Arrays averages(float weight) const {
    ThreadPool& pool = counts_.pool();
    Arrays arrays;
    arrays.put("doc_topic", doc_topic_.with(weight, rows_of(counts_.documents()), pool));
    arrays.put("word_topic", word_topic_.with(weight, rows_of(counts_.words()), pool));
    arrays.put("background",
               background_.with(weight, rows_of(counts_.words(), options_.n_topics), pool));
    arrays.put("alpha", alpha_);
    return arrays;
  }

  SentenceLdaOptions options_;
  std::vector<double> alpha_;
  double eta_;
  mutable SentenceCounts counts_;
  std::unique_ptr<TopicCounts> warm_;  // null once the warm start is over
  Average doc_topic_, word_topic_, background_;
  bool averaged_ = false;
};

}  // namespace

std::unique_ptr<Sampler> make_sentence_lda_sampler(const Corpus& corpus,
                                                   const SentenceLdaOptions& options) {
  return std::make_unique<SentenceLdaSampler>(corpus, options);
}

}  // namespace galpi
