#pragma once

#include <cstddef>
#include <numeric>
#include <vector>

#include "math/random.hpp"
#include "math/special.hpp"

namespace galpi {

/// The weights of a particle filter, which sum to 1.
class ParticleWeights {
 public:
  explicit ParticleWeights(size_t n_particles) : weights_(n_particles, 1.0 / n_particles) {}

  /// Takes in likelihood(p) of the next word under each particle, and returns its log-probability.
  template <class Likelihood>
  double observe(const Likelihood& likelihood) {
    double total = 0;
    for (size_t p = 0; p < weights_.size(); ++p) total += weights_[p] *= likelihood(p);
    for (double& weight : weights_) weight /= total;
    return math::log(total);
  }

  /// Whether the effective number of particles is below half.
  bool are_uneven() const {
    const double squares =
        std::inner_product(weights_.begin(), weights_.end(), weights_.begin(), 0.0);
    return squares * weights_.size() > 2;
  }

  /// Systematic resampling: how many of `size` new particles are copies of each present one.
  std::vector<size_t> draw_offspring(size_t size, Random& random) const {
    std::vector<size_t> offspring(weights_.size());
    double edge = random.uniform();
    for (size_t p = 0, given = 0; p < offspring.size(); given += offspring[p++]) {
      edge += weights_[p] * size;
      const bool is_last = p + 1 == offspring.size() || edge >= size;
      offspring[p] = (is_last ? size : static_cast<size_t>(edge)) - given;
    }
    return offspring;
  }

  /// The same in place. copy(from, to) overwrites a particle that has no offspring.
  template <class Copy>
  void resample(Random& random, const Copy& copy) {
    const size_t size = weights_.size();
    const std::vector<size_t> offspring = draw_offspring(size, random);
    for (size_t p = 0, vacant = 0; p < size; ++p) {
      for (size_t n_copies = 1; n_copies < offspring[p]; ++n_copies) {
        while (offspring[vacant] > 0) ++vacant;
        copy(p, vacant++);
      }
    }
    weights_.assign(size, 1.0 / size);
  }

 private:
  std::vector<double> weights_;
};

/// Writes log p(w_i | w_<i) for a document's tokens, from a weighted particle filter. The product
/// of the probabilities is an unbiased estimate of the document's.
///
/// A Particle is a copyable guess at the hidden state behind the tokens so far, with
///   double advance(size_t i, Random&)  returns p(w_i | state), then extends the state given w_i
///   void refresh(size_t n, Random&)    any Markov move that keeps p(state | w_<n)
/// The moves after each resampling keep the copies of a particle from staying alike.
template <class Particle>
void run_particle_filter(const Particle& start, size_t n_tokens, size_t n_particles, Random& random,
                         double* log_probabilities) {
  std::vector<Particle> particles(n_particles, start);
  ParticleWeights weights(n_particles);
  for (size_t i = 0; i < n_tokens; ++i) {
    log_probabilities[i] =
        weights.observe([&](size_t p) { return particles[p].advance(i, random); });
    if (!weights.are_uneven() || i + 1 == n_tokens) continue;
    weights.resample(random, [&](size_t from, size_t to) { particles[to] = particles[from]; });
    for (Particle& particle : particles) particle.refresh(i + 1, random);
  }
}

/// The tokens that a particle keeps open to its moves. Older ones stay as they are, so a filter's
/// time grows in proportion to a document's length.
constexpr size_t kRefreshWindow = 256;

}  // namespace galpi
