#pragma once

#include <cstddef>
#include <vector>

#include "math/random.hpp"
#include "math/special.hpp"

namespace galpi {

/// Systematic resampling: how many copies of each particle go on. The weights sum to 1.
inline std::vector<size_t> count_offspring(const std::vector<double>& weights, Random& random) {
  std::vector<size_t> offspring(weights.size());
  const auto size = static_cast<double>(weights.size());
  double edge = random.uniform();
  size_t given = 0;
  for (size_t p = 0; p < weights.size(); ++p) {
    edge += weights[p] * size;
    const size_t reached = p + 1 == weights.size() || edge >= size ? weights.size()
                                                                   : static_cast<size_t>(edge);
    offspring[p] = reached - given;
    given = reached;
  }
  return offspring;
}

/// Writes log p(w_i | w_<i) for a document's tokens, from a weighted particle filter. The product
/// of the probabilities is an unbiased estimate of the document's.
///
/// A Particle is a copyable guess at the hidden state behind the tokens so far, with
///   double advance(size_t i, Random&)  returns p(w_i | state), then extends the state given w_i
///   void refresh(size_t n, Random&)    any Markov move that keeps p(state | w_<n)
/// The moves after each resampling keep the copies of a particle from staying alike.
template <class Particle>
void run_particle_filter(const Particle& start, size_t n_tokens, size_t n_particles,
                         Random& random, double* log_probabilities) {
  std::vector<Particle> particles(n_particles, start);
  std::vector<double> weights(n_particles, 1.0 / n_particles);
  for (size_t i = 0; i < n_tokens; ++i) {
    double total = 0, squares = 0;
    for (size_t p = 0; p < n_particles; ++p) total += weights[p] *= particles[p].advance(i, random);
    log_probabilities[i] = math::log(total);
    for (double& weight : weights) {
      weight /= total;
      squares += weight * weight;
    }
    if (1 / squares >= n_particles / 2.0 || i + 1 == n_tokens) continue;

    const std::vector<size_t> offspring = count_offspring(weights, random);
    for (size_t p = 0, vacant = 0; p < n_particles; ++p) {
      for (size_t copy = 1; copy < offspring[p]; ++copy) {
        while (offspring[vacant] > 0) ++vacant;
        particles[vacant++] = particles[p];
      }
    }
    weights.assign(n_particles, 1.0 / n_particles);
    for (Particle& particle : particles) particle.refresh(i + 1, random);
  }
}

/// The tokens that a particle keeps open to its moves. Older ones stay as they are, so a filter's
/// time grows in proportion to a document's length.
constexpr size_t kRefreshWindow = 256;

}  // namespace galpi
