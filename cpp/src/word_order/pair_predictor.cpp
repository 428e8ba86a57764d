#include "word_order/pair_predictor.hpp"

#include <algorithm>
#include <numeric>

#include "counts/average.hpp"
#include "eval/memberships.hpp"
#include "eval/particle_filter.hpp"
#include "eval/recent_topics.hpp"
#include "math/concentration.hpp"
#include "word_order/linked_tokens.hpp"

namespace galpi {
namespace {

// No switch is certain, so that no word is impossible.
constexpr double kLeastChance = 1e-6;

// It holds topics alone: given them, the switches are independent and are summed out.
class PairParticle {
 public:
  PairParticle(const LinkedTokens& tokens, size_t n_tokens, const AlignedVector<float>& alpha,
               double alpha_sum, float* scratch)
      : tokens_(&tokens), alpha_sum_(alpha_sum), scratch_(scratch), drawn_(alpha, n_tokens) {}

  double advance(size_t i, Random& random) { return draw(i, {}, random) / (alpha_sum_ + i); }

  void refresh(size_t n, Random& random) {
    for (size_t i = n - std::min(n, kRefreshWindow - 1); i < n; ++i) {
      drawn_.forget(i);
      const bool followed = i + 1 < n && tokens_->has_switch(i + 1);
      draw(i, followed ? tokens_->evidence(i + 1, drawn_.of(i + 1)) : LinkedTokens::Onward{},
           random);
    }
  }

 private:
  float draw(size_t i, LinkedTokens::Onward onward, Random& random) {
    const float chance = tokens_->has_switch(i) ? tokens_->continuing(i - 1, drawn_.of(i - 1)) : 0;
    return drawn_.draw(i, tokens_->likelihoods(i, chance, onward, scratch_), random);
  }

  const LinkedTokens* tokens_;
  double alpha_sum_;
  float* scratch_;
  RecentTopics drawn_;
};

Table<float> continuing_chances(const Arrays& estimate, size_t n_words, size_t n_topics) {
  const auto& gamma = estimate.get<double>("gamma", 2, kLeastConcentration, kMostConcentration);
  const auto& switches = estimate.get<float>("switches", 2 * n_words * n_topics, 0, kMaxAverage);
  Table<float> chances(n_words, n_topics);
  for (size_t v = 0; v < n_words; ++v) {
    for (size_t k = 0; k < n_topics; ++k) {
      const double continued = switches[2 * (v * n_topics + k)] + gamma[0];
      const double afresh = switches[2 * (v * n_topics + k) + 1] + gamma[1];
      chances[v][k] = static_cast<float>(
          std::clamp(continued / (continued + afresh), kLeastChance, 1 - kLeastChance));
    }
  }
  return chances;
}

}  // namespace

PairPredictor::PairPredictor(const Arrays& estimate, bool has_switches)
    : pairs_(estimate),
      alpha_(estimate.get<double>("alpha", n_topics(), kMinPrior, kMaxPrior)),
      padded_alpha_(alpha_.begin(), alpha_.end()) {
  padded_alpha_.resize(padded(n_topics()));
  if (has_switches) continuing_ = continuing_chances(estimate, n_words(), n_topics());
}

// As for LDA, but what a token's neighbours say about it depends on the shares.
Table<float> PairPredictor::memberships(const Document& document) const {
  const size_t size = document.size();
  Table<float> likelihoods(size, n_topics());
  if (size == 0) return likelihoods;
  const LinkedTokens tokens(pairs_, continuing_, document);
  std::vector<uint32_t> positions(size);
  std::iota(positions.begin(), positions.end(), 0);
  const auto smooth = [&](const float* weights, bool first) {
    if (first || tokens.has_switches()) tokens.smooth(weights, likelihoods);
  };
  return settle_memberships(positions, std::vector<float>(size, 1), likelihoods[0],
                            padded_alpha_.data(), n_topics(), smooth);
}

std::vector<double> PairPredictor::weights_after(const Table<float>& memberships,
                                                 size_t n_tokens) const {
  std::vector<double> weights = alpha_;
  for (size_t i = 0; i < n_tokens; ++i) {
    for (size_t k = 0; k < n_topics(); ++k) weights[k] += memberships[i][k];
  }
  return weights;
}

void PairPredictor::infer(const Document& document, Random& /*random*/, double* shares,
                          double* by_sentence) const {
  const Table<float> rows = memberships(document);
  const std::vector<double> weights = weights_after(rows, document.size());
  const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
  for (size_t k = 0; k < n_topics(); ++k) shares[k] = weights[k] / total;
  for (size_t s = 0; by_sentence && s < document.n_sentences(); ++s) {
    for (size_t i = document.sentence_start(s); i < document.sentence_start(s + 1); ++i) {
      for (size_t k = 0; k < n_topics(); ++k) by_sentence[s * n_topics() + k] += rows[i][k];
    }
  }
}

void PairPredictor::predict(const Document& document, size_t n_particles, Random& random,
                            double* log_probabilities) const {
  const LinkedTokens tokens(pairs_, continuing_, document);
  AlignedVector<float> scratch(padded_alpha_.size());
  const PairParticle start(tokens, document.size(), padded_alpha_,
                           std::accumulate(alpha_.begin(), alpha_.end(), 0.0), scratch.data());
  run_particle_filter(start, document.size(), n_particles, random, log_probabilities);
}

void PairPredictor::generate(const Document& shape, Random& random, uint32_t* words,
                             int32_t* topics) const {
  const std::vector<double> shares = random.dirichlet(alpha_);
  for (size_t i = 0; i < shape.size(); ++i) {
    topics[i] = static_cast<int32_t>(random.pick(shares.data(), shares.size(), 1));
    const bool continues =
        shape.links[i] != kBreak && random.uniform() < continuing(words[i - 1], topics[i - 1]);
    words[i] = continues ? pairs_.draw_continuation(words[i - 1], topics[i], random)
                         : pairs_.afresh().draw_word(topics[i], random);
  }
}

std::vector<double> PairPredictor::next_word(const Document& context, bool linked) const {
  const size_t size = context.size();
  linked = linked && size > 0;
  const Table<float> rows = memberships(context);
  std::vector<double> afresh = weights_after(rows, size), sums(n_words());
  if (linked) {
    // The last token's topic both sets the switch and adds to its own share.
    const uint32_t last = context.words[size - 1];
    const std::vector<double> earlier = weights_after(rows, size - 1);
    double chance = 0;
    for (size_t k = 0; k < n_topics(); ++k) chance += rows[size - 1][k] * continuing(last, k);
    for (size_t k = 0; k < n_topics(); ++k) {
      const double continued = chance * earlier[k] + rows[size - 1][k] * continuing(last, k);
      pairs_.add_continuations(last, k, continued, sums.data());
      afresh[k] = continuing_.n_rows() > 0 ? std::max(afresh[k] - continued, 0.0) : 0;
    }
  }
  for (uint32_t w = 0; w < n_words(); ++w) {
    for (size_t k = 0; k < n_topics(); ++k) sums[w] += afresh[k] * pairs_.afresh()[w][k];
  }
  const double total = std::accumulate(sums.begin(), sums.end(), 0.0);
  for (double& sum : sums) sum /= total;
  return sums;
}

}  // namespace galpi
