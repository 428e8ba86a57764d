#include "eval/memberships.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "simd/row_tasks.hpp"

namespace galpi {

Table<float> settle_memberships(const std::vector<uint32_t>& rows,
                                const std::vector<float>& repeats, const float* likelihoods,
                                const float* alpha, size_t n_topics,
                                const std::function<void(const float*, bool)>& revise) {
  constexpr int kMaxPasses = 100;
  constexpr float kSettled = 1e-3F;  // passes end when the shares move less than this in all
  const float n_items = std::accumulate(repeats.begin(), repeats.end(), 0.0F);
  Table<float> memberships(rows.size(), n_topics), work(3, n_topics);
  float *expected = work[0], *before = work[1], *scratch = work[2];
  const auto pass = [&](const float* prior) {
    simd::run(simd::MembershipTask{rows.data(), repeats.data(), rows.size(), work.stride(),
                                   likelihoods, prior, memberships[0], expected, scratch});
  };
  // The first pass has a large, flat prior, so that the first items do not decide for the rest.
  std::fill_n(before, n_topics, 1 + n_items);
  if (revise) revise(before, true);
  pass(before);
  for (int n_passes = 1, next_revision = 1; n_passes <= kMaxPasses; ++n_passes) {
    if (revise && n_passes == next_revision) {
      for (size_t k = 0; k < n_topics; ++k) before[k] = std::max(expected[k], 0.F) + alpha[k];
      revise(before, false);
      next_revision *= 4;
    }
    std::copy_n(expected, n_topics, before);
    pass(alpha);
    float moved = 0;
    for (size_t k = 0; k < n_topics; ++k) moved += std::abs(expected[k] - before[k]);
    if (moved <= kSettled * n_items) break;
  }
  return memberships;
}

}  // namespace galpi
