// CTM with frozen topics φ: y ~ N(μ, Σ), and each word from φ_z with z ~ softmax(y). A document is
// handled by kLanes chains or particles abreast, which alternate between z given y and y given z.
#include <algorithm>
#include <numeric>

#include "counts/logistic_normal.hpp"
#include "eval/frozen_topics.hpp"
#include "eval/particle_filter.hpp"
#include "galpi/ctm.hpp"
#include "simd/logit_tasks.hpp"

namespace galpi {
namespace {

using simd::kLanes;

constexpr int kBurnInSweeps = 20, kAveragedSweeps = 30;
// With fewer, the perplexity errs on the high side by more than LDA's does.
constexpr int kSweepsPerResampling = 16;
constexpr size_t kPriorDraws = 2048, kMostStartingWords = 8;

Normal read_prior(const Arrays& estimate, size_t n_topics) {
  require_between("the number of topics", n_topics, 1, kMaxCorrelatedTopics);
  return {estimate.get<double>("mean", n_topics), estimate.get<double>("covariance")};
}

void add_shares(const LogitPanel& panel, std::vector<double>& sums) {
  for (size_t k = 0; k < sums.size(); ++k) {
    sums[k] += std::accumulate(panel.shares[k], panel.shares[k] + kLanes, 0.0F);
  }
}

void copy_particle(const LogitPanel& source, size_t from, LogitPanel& target, size_t to) {
  for (size_t k = 0; k < source.logits.n_rows(); ++k) {
    target.logits[k][to] = source.logits[k][from];
    target.shares[k][to] = source.shares[k][from];
  }
}

class CtmPredictor final : public Predictor {
 public:
  explicit CtmPredictor(const Arrays& estimate)
      : topics_(estimate),
        prior_(read_prior(estimate, n_topics())),
        prior_draws_(kPriorDraws / kLanes, LogitPanel(n_topics())),
        prior_shares_(n_topics()) {
    Random random(0, 0, Purpose::kPriors, 0);
    for (LogitPanel& panel : prior_draws_) {
      draw_from_prior(panel, random);
      add_shares(panel, prior_shares_);
    }
  }

  size_t n_topics() const override { return topics_.n_topics(); }
  size_t n_words() const override { return topics_.n_words(); }

  void infer(const Document& document, Random& random, double* shares,
             double* by_sentence) const override {
    const std::vector<double> sums =
        document.size() == 0 ? prior_shares_ : sum_over_chains(document, random);
    const double total = std::accumulate(sums.begin(), sums.end(), 0.0);
    for (size_t k = 0; k < n_topics(); ++k) shares[k] = sums[k] / total;
    if (by_sentence && document.size() > 0) add_by_sentence(document, shares, by_sentence);
  }

  void predict(const Document& document, size_t n_particles, Random& random,
               double* log_probabilities) const override {
    std::vector<LogitPanel> panels(padded(n_particles) / kLanes, LogitPanel(n_topics()));
    for (LogitPanel& panel : panels) draw_from_prior(panel, random);
    ParticleWeights weights(panels.size() * kLanes);
    std::vector<float> likelihoods(panels.size() * kLanes);
    for (size_t i = 0; i < document.size(); ++i) {
      weigh_word(panels, document.words[i], likelihoods);
      log_probabilities[i] = weights.observe([&](size_t p) { return likelihoods[p]; });
      if (!weights.are_uneven() || i + 1 == document.size()) continue;
      weights.resample(random, [&](size_t from, size_t to) {
        copy_particle(panels[from / kLanes], from % kLanes, panels[to / kLanes], to % kLanes);
      });
      for (LogitPanel& panel : panels) {
        for (int done = 0; done < kSweepsPerResampling; ++done) {
          sweep(panel, document.words.slice(0, i + 1), random);
        }
      }
    }
  }

  void generate(const Document& shape, Random& random, uint32_t* words,
                int32_t* topics) const override {
    topics_.draw_words(math::softmax(prior_.normal().draw(random)), shape.size(), random, words,
                       topics);
  }

 private:
  void draw_from_prior(LogitPanel& panel, Random& random) const {
    for (size_t lane = 0; lane < kLanes; ++lane) {
      const std::vector<double> logits = prior_.normal().draw(random),
                                shares = math::softmax(logits);
      for (size_t k = 0; k < n_topics(); ++k) {
        panel.logits[k][lane] = logits[k];
        panel.shares[k][lane] = std::max<float>(shares[k], simd::kLowestShare);
      }
    }
  }

  void weigh_word(const std::vector<LogitPanel>& panels, uint32_t word,
                  std::vector<float>& likelihoods) const {
    const float* emissions = topics_[word];
    for (size_t p = 0; p < panels.size(); ++p) {
      const float* shares = panels[p].shares[0];
      float sums[kLanes] = {};
      for (size_t k = 0; k < n_topics(); ++k, shares += kLanes) {
        for (size_t lane = 0; lane < kLanes; ++lane) sums[lane] += shares[lane] * emissions[k];
      }
      std::copy_n(sums, kLanes, &likelihoods[p * kLanes]);
    }
  }

  // A chain from the prior's mean would not spread out in time, so chains start from draws of the
  // prior, chosen by how well they explain a few of the words.
  LogitPanel start_chains(const Document& document, Random& random) const {
    ParticleWeights weights(kPriorDraws);
    std::vector<float> likelihoods(kPriorDraws);
    const size_t n_words = std::min(document.size(), kMostStartingWords);
    for (size_t i = 0; i < n_words; ++i) {
      weigh_word(prior_draws_, document.words[i * document.size() / n_words], likelihoods);
      weights.observe([&](size_t p) { return likelihoods[p]; });
    }
    LogitPanel panel(n_topics());
    const std::vector<size_t> offspring = weights.draw_offspring(kLanes, random);
    for (size_t p = 0, lane = 0; p < kPriorDraws; ++p) {
      for (size_t left = offspring[p]; left > 0; --left) {
        copy_particle(prior_draws_[p / kLanes], p % kLanes, panel, lane++);
      }
    }
    return panel;
  }

  std::vector<double> sum_over_chains(const Document& document, Random& random) const {
    LogitPanel panel = start_chains(document, random);
    std::vector<double> sums(n_topics());
    for (int done = 0; done < kBurnInSweeps + kAveragedSweeps; ++done) {
      sweep(panel, document.words, random);
      if (done >= kBurnInSweeps) add_shares(panel, sums);
    }
    return sums;
  }

  void sweep(LogitPanel& panel, Span<const uint32_t> words, Random& random) const {
    simd::run(simd::LaneCountTask{words.data(), words.size(), n_topics(), topics_.stride(),
                                  topics_[0], panel.shares[0], random.bits(), panel.counts[0],
                                  panel.scratch[0]});
    prior_.update(panel, random);
  }

  void add_by_sentence(const Document& document, const double* shares, double* by_sentence) const {
    const BagOfWords bag(document);
    Table<float> memberships(bag.words.size(), n_topics());
    for (size_t i = 0; i < bag.words.size(); ++i) {
      const float* likelihood = topics_[bag.words[i]];
      const double total = std::inner_product(shares, shares + n_topics(), likelihood, 0.0);
      for (size_t k = 0; k < n_topics(); ++k) memberships[i][k] = shares[k] * likelihood[k] / total;
    }
    bag.add_by_sentence(document, memberships, by_sentence);
  }

  FrozenTopics topics_;
  LogisticNormal prior_;
  std::vector<LogitPanel> prior_draws_;
  std::vector<double> prior_shares_;  // their sum
};

}  // namespace

std::unique_ptr<Predictor> make_ctm_predictor(const Arrays& estimate) {
  return std::make_unique<CtmPredictor>(estimate);
}

}  // namespace galpi
