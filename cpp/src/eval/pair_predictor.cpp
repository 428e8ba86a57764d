#include "eval/pair_predictor.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "counts/average.hpp"
#include "eval/linked_tokens.hpp"
#include "eval/particle_filter.hpp"
#include "math/concentration.hpp"
#include "simd/row_tasks.hpp"

namespace galpi {
namespace {

constexpr int kMaxPasses = 100;
// Passes end when the shares move less than this in all.
constexpr float kSettled = 1e-3F;
// No switch is certain, so that no word is impossible.
constexpr double kLeastChance = 1e-6;

// It holds topics alone: given them, the switches are independent and are summed out.
class PairParticle {
 public:
  PairParticle(const LinkedTokens& tokens, size_t n_tokens, const AlignedVector<float>& alpha,
               double alpha_sum, float* scratch)
      : tokens_(&tokens),
        alpha_(alpha.data()),
        alpha_sum_(alpha_sum),
        scratch_(scratch),
        counts_(alpha.size()),
        weights_(alpha),
        recent_(std::min(n_tokens, kRefreshWindow)) {}

  double advance(size_t i, Random& random) { return draw(i, {}, random) / (alpha_sum_ + i); }

  void refresh(size_t n, Random& random) {
    for (size_t i = n - std::min(n, kRefreshWindow - 1); i < n; ++i) {
      add(topic(i), -1);
      const bool followed = i + 1 < n && tokens_->has_switch(i + 1);
      draw(i, followed ? tokens_->evidence(i + 1, topic(i + 1)) : LinkedTokens::Onward{}, random);
    }
  }

 private:
  Topic& topic(size_t i) { return recent_[i % kRefreshWindow]; }

  float draw(size_t i, LinkedTokens::Onward onward, Random& random) {
    const float chance = tokens_->has_switch(i) ? tokens_->continuing(i - 1, topic(i - 1)) : 0;
    const auto [total, drawn] = simd::run(
        simd::WeighTask{weights_.data(), tokens_->likelihoods(i, chance, onward, scratch_),
                        weights_.size(), random.uniform_float()});
    add(topic(i) = drawn, 1);
    return total;
  }

  void add(Topic k, Count change) {
    weights_[k] = static_cast<float>(counts_[k] += change) + alpha_[k];
  }

  const LinkedTokens* tokens_;
  const float* alpha_;
  double alpha_sum_;
  float* scratch_;
  std::vector<Count> counts_;
  AlignedVector<float> weights_;
  std::vector<Topic> recent_;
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

// Zero-order collapsed variational Bayes, as for LDA. What a token's neighbours say about it
// depends on the shares, and is worked out again after passes 1, 4, 16 and so on.
Table<float> PairPredictor::memberships(const Document& document) const {
  const size_t size = document.size(), stride = padded_alpha_.size();
  Table<float> result(size, n_topics()), likelihoods(size, n_topics()), rows(3, n_topics());
  if (size == 0) return result;
  const LinkedTokens tokens(pairs_, continuing_, document);
  std::vector<uint32_t> positions(size);
  std::iota(positions.begin(), positions.end(), 0);
  const std::vector<float> once(size, 1);
  float *expected = rows[0], *before = rows[1], *scratch = rows[2];
  const auto pass = [&](const float* alpha) {
    simd::run(simd::MembershipTask{positions.data(), once.data(), size, stride, likelihoods[0],
                                   alpha, result[0], expected, scratch});
  };
  // The first pass has a large, flat prior, so that the first words do not decide for the rest.
  std::fill_n(before, n_topics(), 1 + static_cast<float>(size));
  tokens.smooth(before, likelihoods);
  pass(before);
  for (int n_passes = 1, next_smoothing = 1; n_passes <= kMaxPasses; ++n_passes) {
    if (n_passes == next_smoothing && tokens.has_switches()) {
      for (size_t k = 0; k < n_topics(); ++k)
        before[k] = std::max(expected[k], 0.F) + padded_alpha_[k];
      tokens.smooth(before, likelihoods);
      next_smoothing *= 4;
    }
    std::copy_n(expected, stride, before);
    pass(padded_alpha_.data());
    float moved = 0;
    for (size_t k = 0; k < n_topics(); ++k) moved += std::abs(expected[k] - before[k]);
    if (moved <= kSettled * static_cast<float>(size)) break;
  }
  return result;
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
