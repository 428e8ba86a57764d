// LDA with frozen topics φ: shares θ ~ Dirichlet(α), and each word from φ_z with z ~ θ.
#include <algorithm>
#include <numeric>

#include "eval/frozen_topics.hpp"
#include "eval/memberships.hpp"
#include "eval/particle_filter.hpp"
#include "eval/recent_topics.hpp"
#include "galpi/lda.hpp"

namespace galpi {
namespace {

class LdaParticle {
 public:
  LdaParticle(const FrozenTopics& topics, const Document& document,
              const AlignedVector<float>& alpha, double alpha_sum)
      : topics_(&topics),
        words_(document.words.data()),
        alpha_sum_(alpha_sum),
        drawn_(alpha, document.size()) {}

  double advance(size_t i, Random& random) { return draw(i, random) / (alpha_sum_ + i); }

  void refresh(size_t n, Random& random) {
    for (size_t i = n - std::min(n, kRefreshWindow); i < n; ++i) {
      drawn_.forget(i);
      draw(i, random);
    }
  }

 private:
  float draw(size_t i, Random& random) { return drawn_.draw(i, (*topics_)[words_[i]], random); }

  const FrozenTopics* topics_;
  const uint32_t* words_;
  double alpha_sum_;
  RecentTopics drawn_;
};

class LdaPredictor final : public Predictor {
 public:
  explicit LdaPredictor(const Arrays& estimate)
      : topics_(estimate),
        alpha_(estimate.get<double>("alpha", topics_.n_topics(), kMinPrior, kMaxPrior)),
        alpha_sum_(std::accumulate(alpha_.begin(), alpha_.end(), 0.0)),
        padded_alpha_(alpha_.begin(), alpha_.end()) {
    padded_alpha_.resize(topics_.stride());
  }

  size_t n_topics() const override { return topics_.n_topics(); }
  size_t n_words() const override { return topics_.n_words(); }

  void infer(const Document& document, Random& /*random*/, double* shares,
             double* by_sentence) const override {
    const BagOfWords bag(document);
    const Table<float> memberships =
        settle_memberships(bag.words, bag.repeats, topics_[0], padded_alpha_.data(), n_topics());
    std::copy(alpha_.begin(), alpha_.end(), shares);
    for (size_t i = 0; i < bag.words.size(); ++i) {
      for (size_t k = 0; k < n_topics(); ++k) shares[k] += bag.repeats[i] * memberships[i][k];
    }
    const double total = std::accumulate(shares, shares + n_topics(), 0.0);
    for (size_t k = 0; k < n_topics(); ++k) shares[k] /= total;
    if (by_sentence) bag.add_by_sentence(document, memberships, by_sentence);
  }

  void predict(const Document& document, size_t n_particles, Random& random,
               double* log_probabilities) const override {
    run_particle_filter(LdaParticle(topics_, document, padded_alpha_, alpha_sum_), document.size(),
                        n_particles, random, log_probabilities);
  }

  void generate(const Document& shape, Random& random, uint32_t* words,
                int32_t* topics) const override {
    topics_.draw_words(random.dirichlet(alpha_), shape.size(), random, words, topics);
  }

 private:
  FrozenTopics topics_;
  std::vector<double> alpha_;
  double alpha_sum_;
  AlignedVector<float> padded_alpha_;
};

}  // namespace

std::unique_ptr<Predictor> make_lda_predictor(const Arrays& estimate) {
  return std::make_unique<LdaPredictor>(estimate);
}

}  // namespace galpi
