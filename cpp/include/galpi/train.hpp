#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "galpi/arrays.hpp"
#include "galpi/sampler.hpp"

namespace galpi {

/// The one training loop: a sampler, how far it has come, and its trace.
class Chain {
 public:
  /// Called after every round. It stops training by returning false or by throwing; either
  /// leaves a chain that can go on.
  using Monitor = std::function<bool(const Chain&)>;

  static constexpr uint32_t kTraceInterval = 10;
  static constexpr uint32_t kMaxAutomaticSweeps = 2000;

  explicit Chain(std::unique_ptr<Sampler> sampler);

  /// Runs exactly n_sweeps more sweeps, of which an interrupted one is the first. Without
  /// n_sweeps, runs until converged(), or for kMaxAutomaticSweeps.
  void train(std::optional<uint32_t> n_sweeps = std::nullopt, const Monitor& monitor = nullptr);

  uint32_t n_sweeps() const { return n_sweeps_; }

  /// The log-likelihood per token after every kTraceInterval sweeps.
  const std::vector<double>& trace() const { return trace_; }
  double log_likelihood() const { return sampler_->log_likelihood(); }

  /// Whether 300 sweeps are done, and the trace's mean over the last 100 is under 0.001 above its
  /// mean over the 100 before, and under 0.0025 below.
  bool converged() const;

  /// The estimate, averaged over the chain with most of the weight on its last third.
  Arrays estimate() const;
  /// The same arrays for the current state alone.
  Arrays current_estimate() const { return sampler_->estimate(1); }

  Arrays state() const;
  void restore(const Arrays& state);

 private:
  void finish_sweep();

  std::unique_ptr<Sampler> sampler_;
  uint32_t n_sweeps_ = 0;
  size_t round_ = 0;
  std::vector<double> trace_;
};

}  // namespace galpi
