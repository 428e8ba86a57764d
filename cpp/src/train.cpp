#include "galpi/train.hpp"

#include <numeric>
#include <utility>

#include "galpi/limits.hpp"

namespace galpi {
namespace {

constexpr uint32_t kMaxSweeps = 1'000'000'000;
constexpr uint32_t kMinAutomaticSweeps = 300;
constexpr ptrdiff_t kTraceWindow = 10;
// A slow rise still improves the topics, while a small fall is only noise.
constexpr double kMostRise = 0.001, kMostFall = 0.0025;
constexpr uint32_t kAverageInterval = 5;

// Gives the state at sweep s a weight in proportion to about s^5. It depends on the sweep number
// alone, so the average is the same however a run is cut up, and needs no burn-in to be chosen.
float average_weight(uint32_t sweep) {
  constexpr float kPower = 6;
  const uint32_t n_earlier = sweep == 0 ? 0 : (sweep - 1) / kAverageInterval;
  return kPower / (kPower + static_cast<float>(n_earlier));
}

}  // namespace

Chain::Chain(std::unique_ptr<Sampler> sampler) : sampler_(std::move(sampler)) {}

void Chain::train(std::optional<uint32_t> n_sweeps, const Monitor& monitor) {
  const uint64_t last = uint64_t{n_sweeps_} + n_sweeps.value_or(kMaxAutomaticSweeps);
  require_between("the number of sweeps", last, 0, kMaxSweeps);
  while (n_sweeps_ < last && (n_sweeps || round_ > 0 || !converged())) {
    sampler_->sample_round(n_sweeps_ + 1, round_);
    if (++round_ == sampler_->n_rounds(n_sweeps_ + 1)) finish_sweep();
    if (monitor && !monitor(*this)) return;
  }
}

void Chain::finish_sweep() {
  round_ = 0;
  sampler_->finish_sweep(++n_sweeps_);
  if (n_sweeps_ % kAverageInterval == 0) sampler_->update_averages(average_weight(n_sweeps_));
  if (n_sweeps_ % kTraceInterval == 0) trace_.push_back(sampler_->log_likelihood());
}

bool Chain::converged() const {
  if (n_sweeps_ < kMinAutomaticSweeps) return false;
  const auto middle = trace_.end() - kTraceWindow;
  const double gain = std::accumulate(middle, trace_.end(), 0.0) -
                      std::accumulate(middle - kTraceWindow, middle, 0.0);
  return gain / kTraceWindow < kMostRise && gain / kTraceWindow > -kMostFall;
}

Arrays Chain::estimate() const {
  const bool up_to_date = n_sweeps_ > 0 && n_sweeps_ % kAverageInterval == 0 && round_ == 0;
  return sampler_->estimate(up_to_date ? 0 : average_weight(n_sweeps_));
}

Arrays Chain::state() const {
  Arrays state = sampler_->state();
  state.put("position",
            std::vector<uint32_t>{n_sweeps_, static_cast<uint32_t>(round_),
                                  static_cast<uint32_t>(sampler_->n_rounds(n_sweeps_ + 1))});
  state.put("trace", trace_);
  return state;
}

void Chain::restore(const Arrays& state) {
  const auto& position = state.get<uint32_t>("position", 3, 0, kMaxSweeps);
  const uint32_t n_sweeps = position[0], round = position[1], n_rounds = position[2];
  require(round < n_rounds, "the saved round is outside its sweep");
  trace_ = state.get<double>("trace", n_sweeps / kTraceInterval);
  n_sweeps_ = n_sweeps;
  sampler_->restore(state);
  // Under another schedule the saved round means nothing, and the sweep starts again.
  round_ = n_rounds == sampler_->n_rounds(n_sweeps + 1) ? round : 0;
}

}  // namespace galpi
