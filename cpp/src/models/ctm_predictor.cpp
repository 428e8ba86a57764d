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

constexpr int kBurnInSweeps = 30, kAveragedSweeps = 20;
constexpr int kSweepsPerResampling = 4;
constexpr int kPriorDraws = 2000;

Normal read_prior(const Arrays& estimate, size_t n_topics) {
  require_between("the number of topics", n_topics, 1, kMaxCorrelatedTopics);
  return {estimate.get<double>("mean", n_topics), estimate.get<double>("covariance")};
}

class CtmPredictor final : public Predictor {
 public:
  explicit CtmPredictor(const Arrays& estimate)
      : topics_(estimate), prior_(read_prior(estimate, n_topics())), prior_shares_(n_topics()) {
    Random random(0, 0, Purpose::kPriors, 0);
    for (int draw = 0; draw < kPriorDraws; ++draw) {
      const std::vector<double> shares = math::softmax(prior_.normal().draw(random));
      for (size_t k = 0; k < n_topics(); ++k) prior_shares_[k] += shares[k] / kPriorDraws;
    }
  }

  size_t n_topics() const override { return topics_.n_topics(); }
  size_t n_words() const override { return topics_.n_words(); }

  void infer(const Document& document, Random& random, double* shares,
             double* by_sentence) const override {
    if (document.size() == 0) {
      std::copy(prior_shares_.begin(), prior_shares_.end(), shares);
      return;
    }
    LogitPanel panel(n_topics());
    for (size_t k = 0; k < n_topics(); ++k) {
      std::fill_n(panel.logits[k], kLanes, prior_.normal().mean()[k]);
      std::fill_n(panel.shares[k], kLanes, 1);
    }
    std::vector<double> sums(n_topics());
    for (int done = 0; done < kBurnInSweeps + kAveragedSweeps; ++done) {
      sweep(panel, document.words, random);
      for (size_t k = 0; k < n_topics() && done >= kBurnInSweeps; ++k) {
        sums[k] += std::accumulate(panel.shares[k], panel.shares[k] + kLanes, 0.0F);
      }
    }
    const double total = std::accumulate(sums.begin(), sums.end(), 0.0);
    for (size_t k = 0; k < n_topics(); ++k) shares[k] = sums[k] / total;
    if (by_sentence) add_by_sentence(document, shares, by_sentence);
  }

  void predict(const Document& document, size_t n_particles, Random& random,
               double* log_probabilities) const override {
    std::vector<LogitPanel> panels(padded(n_particles) / kLanes, LogitPanel(n_topics()));
    for (LogitPanel& panel : panels) draw_from_prior(panel, random);
    ParticleWeights weights(panels.size() * kLanes);
    std::vector<float> likelihoods(panels.size() * kLanes);
    for (size_t i = 0; i < document.size(); ++i) {
      std::fill(likelihoods.begin(), likelihoods.end(), 0);
      for (size_t p = 0; p < panels.size(); ++p) {
        for (size_t k = 0; k < n_topics(); ++k) {
          const float emission = topics_[document.words[i]][k], *shares = panels[p].shares[k];
          for (size_t lane = 0; lane < kLanes; ++lane) {
            likelihoods[p * kLanes + lane] += shares[lane] * emission;
          }
        }
      }
      log_probabilities[i] = weights.observe([&](size_t p) { return likelihoods[p]; });
      if (!weights.are_uneven() || i + 1 == document.size()) continue;
      weights.resample(random, [&](size_t from, size_t to) {
        const LogitPanel& source = panels[from / kLanes];
        for (size_t k = 0; k < n_topics(); ++k) {
          panels[to / kLanes].logits[k][to % kLanes] = source.logits[k][from % kLanes];
          panels[to / kLanes].shares[k][to % kLanes] = source.shares[k][from % kLanes];
        }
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
  std::vector<double> prior_shares_;
};

}  // namespace

std::unique_ptr<Predictor> make_ctm_predictor(const Arrays& estimate) {
  return std::make_unique<CtmPredictor>(estimate);
}

}  // namespace galpi
