#include "schedule/strides.hpp"

#include <algorithm>

#include "schedule/tiles.hpp"

namespace galpi {
namespace {

// A prime, so that documents of one round length do not all start in the same step.
constexpr size_t kSteps = 127;
constexpr size_t kLanesPerBlock = 256;

// More blocks allow more threads, and fewer keep a section's rows in cache: 16 from half a million
// tokens, 32 from eight million, and twice as many for every eight times that.
size_t choose_n_blocks(size_t n_in_all) {
  size_t n_blocks = 1;
  while (n_blocks < 16 && 2 * n_blocks <= n_in_all) n_blocks *= 2;
  for (size_t limit = 256; n_in_all >= limit; limit *= 8) n_blocks *= 2;
  return n_blocks;
}

}  // namespace

Strides::Strides(const Corpus& corpus, const SamplerOptions& options)
    : exact_(uses_exact_sweep(options.schedule, corpus.n_tokens())),
      n_steps_(exact_ ? corpus.n_tokens() : kSteps),
      pitch_((corpus.n_tokens() + n_steps_ - 1) / n_steps_ + 1),
      n_blocks_(choose_n_blocks(pitch_ / kLanesPerBlock)) {
  const size_t n_blocks = std::max<size_t>(1, pitch_ / kLanesPerBlock / n_blocks_) * n_blocks_;
  for (size_t block = 0, d = 0; block <= n_blocks; ++block) {
    while (corpus.first_token(d) * n_blocks < corpus.n_tokens() * block) ++d;
    block_starts_.push_back(corpus.first_token(d));
  }
}

Strides::Lanes Strides::lanes(size_t section, size_t step, size_t block) const {
  block += section * n_blocks_;
  const auto lane_from = [&](size_t position) {
    return (position + n_steps_ - 1 - step) / n_steps_;
  };
  const size_t first = lane_from(block_starts_[block]);
  return {first, lane_from(block_starts_[block + 1]) - first};
}

}  // namespace galpi
