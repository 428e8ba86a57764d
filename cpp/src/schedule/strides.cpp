#include "schedule/strides.hpp"

#include <algorithm>

#include "galpi/limits.hpp"
#include "schedule/tiles.hpp"

namespace galpi {
namespace {

// A prime, so that documents of one round length do not all start in the same step.
constexpr size_t kSteps = 127;
constexpr size_t kLanesPerBlock = 400, kMostBlocks = 1024;

}  // namespace

Strides::Strides(const Corpus& corpus, const SamplerOptions& options)
    : exact_(uses_exact_sweep(options.schedule, corpus.n_tokens())),
      n_steps_(exact_ ? corpus.n_tokens() : kSteps),
      pitch_((corpus.n_tokens() + n_steps_ - 1) / n_steps_ + 1) {
  require(!options.peers, "this model trains on one machine only");
  const size_t n_blocks = std::clamp<size_t>(pitch_ / kLanesPerBlock, 1, kMostBlocks);
  for (size_t block = 0, d = 0; block <= n_blocks; ++block) {
    while (corpus.first_token(d) * n_blocks < corpus.n_tokens() * block) ++d;
    block_starts_.push_back(corpus.first_token(d));
  }
}

Strides::Lanes Strides::lanes(size_t step, size_t block) const {
  const auto lane_from = [&](size_t position) {
    return (position + n_steps_ - 1 - step) / n_steps_;
  };
  const size_t first = lane_from(block_starts_[block]);
  return {first, lane_from(block_starts_[block + 1]) - first};
}

}  // namespace galpi
