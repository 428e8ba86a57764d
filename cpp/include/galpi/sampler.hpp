#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

#include "galpi/arrays.hpp"
#include "galpi/peers.hpp"

namespace galpi {

enum class Schedule : uint8_t {
  kAutomatic,  ///< exact for the smallest corpora, fast for the rest
  kFast,       ///< parallel, with topic totals frozen for a round
  kExact,      ///< one token at a time, on one thread
};

/// What every model takes. The result depends on everything here except n_threads and peers.
struct SamplerOptions {
  uint64_t seed = 0;
  size_t n_threads = 1;
  bool learn_priors = true;
  Schedule schedule = Schedule::kAutomatic;
  std::shared_ptr<Peers> peers = nullptr;  ///< for LDA, HDP and CTM on several machines
};

/// A model's Markov chain on one corpus, as the training loop sees it. Sweeps count from 1.
/// The state is whole between any two calls.
class Sampler {
 public:
  virtual ~Sampler() = default;

  /// A sweep is this many rounds, then finish_sweep.
  virtual size_t n_rounds(uint32_t sweep) const = 0;
  virtual void sample_round(uint32_t sweep, size_t round) = 0;

  /// Updates whatever is not drawn token by token, such as the priors.
  virtual void finish_sweep(uint32_t sweep) = 0;

  /// log p(w, z) per token of the current state.
  virtual double log_likelihood() const = 0;

  /// Moves the running averages toward the current state. The chain must not depend on them.
  virtual void update_averages(float weight) = 0;

  /// The averages as update_averages(weight) would leave them; 1 gives the current state alone.
  /// Every model gives these, for K topics, and whatever else its Predictor needs:
  ///   "word_topic" (float, V x K) and "eta" (double, K): a topic is their sum, normalised
  ///   "doc_topic" (float, D x K) and "alpha" (double, K): likewise for a document's shares
  virtual Arrays estimate(float weight) const = 0;

  /// All that restore needs to go on with the same chain, given the same corpus and options.
  virtual Arrays state() const = 0;

  /// Throws std::invalid_argument on a state that does not fit, after which the sampler may only
  /// be restored again or destroyed.
  virtual void restore(const Arrays& state) = 0;
};

}  // namespace galpi
