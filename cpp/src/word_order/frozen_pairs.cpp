#include "word_order/frozen_pairs.hpp"

#include <algorithm>
#include <numeric>

#include "counts/average.hpp"
#include "math/concentration.hpp"

namespace galpi {
namespace {

// Keeps a weight above zero when it is multiplied by the smallest prior.
constexpr float kLeastProbability = 1e-30F;

}  // namespace

FrozenPairs::FrozenPairs(const Arrays& estimate)
    : estimate_(estimate),
      afresh_(estimate, "base"),
      flat_(estimate.number("flat_base", 0, 1) != 0),
      concentrations_(estimate.get<double>("concentration", afresh_.n_topics(), kLeastConcentration,
                                           kMostConcentration)),
      scales_(afresh_.n_words(), afresh_.n_topics()) {
  const size_t n_words = afresh_.n_words(), n_topics = afresh_.n_topics();
  const size_t size = estimate_.get<uint32_t>("pair_contexts").size();
  starts_ = estimate_.get<int64_t>("pair_starts", n_words + 1, 0, size);
  contexts_ = estimate_.get<uint32_t>("pair_contexts", size, 0, n_words - 1);
  topics_ = estimate_.get<Topic>("pair_topics", size, 0, n_topics - 1);
  counts_ = estimate_.get<float>("pair_counts", size, 0, kMaxAverage);
  bool sorted = starts_[0] == 0 && static_cast<size_t>(starts_[n_words]) == size &&
                std::is_sorted(starts_.begin(), starts_.end());
  for (size_t w = 0; sorted && w < n_words; ++w) {
    sorted = std::is_sorted(contexts_.data() + starts_[w], contexts_.data() + starts_[w + 1]);
  }
  require(sorted, "the saved pairs of words are out of order");

  std::vector<double> totals(n_words * n_topics);
  for (size_t i = 0; i < size; ++i) totals[contexts_[i] * n_topics + topics_[i]] += counts_[i];
  for (size_t v = 0; v < n_words; ++v) {
    for (size_t k = 0; k < n_topics; ++k) {
      scales_[v][k] = static_cast<float>(1 / (totals[v * n_topics + k] + concentrations_[k]));
    }
  }
}

void FrozenPairs::continued(uint32_t context, uint32_t word, float* probabilities) const {
  const size_t n_topics = afresh_.n_topics();
  for (size_t k = 0; k < n_topics; ++k) {
    probabilities[k] = static_cast<float>(concentrations_[k] * base(word, k));
  }
  const uint32_t* last = contexts_.data() + starts_[word + 1];
  for (const uint32_t* cell = std::lower_bound(contexts_.data() + starts_[word], last, context);
       cell != last && *cell == context; ++cell) {
    probabilities[topics_[cell - contexts_.data()]] += counts_[cell - contexts_.data()];
  }
  for (size_t k = 0; k < n_topics; ++k) {
    probabilities[k] = std::max(probabilities[k] * scales_[context][k], kLeastProbability);
  }
}

void FrozenPairs::list_followers() const {
  const size_t n_topics = afresh_.n_topics();
  const auto list_of = [&](size_t i) { return contexts_[i] * n_topics + topics_[i]; };
  follower_starts_.assign(afresh_.n_words() * n_topics + 2, 0);
  for (size_t i = 0; i < counts_.size(); ++i) ++follower_starts_[list_of(i) + 2];
  std::partial_sum(follower_starts_.begin(), follower_starts_.end(), follower_starts_.begin());
  followers_.resize(counts_.size());
  for (uint32_t word = 0; word < afresh_.n_words(); ++word) {
    for (int64_t i = starts_[word]; i < starts_[word + 1]; ++i) {
      followers_[follower_starts_[list_of(i) + 1]++] = {word, counts_[i]};
    }
  }
  for (size_t list = 0; list + 2 < follower_starts_.size(); ++list) {
    for (size_t i = follower_starts_[list] + 1; i < follower_starts_[list + 1]; ++i) {
      followers_[i].running_count += followers_[i - 1].running_count;
    }
  }
}

Span<const FrozenPairs::Follower> FrozenPairs::followers(uint32_t context, size_t topic) const {
  std::call_once(listed_, [this] { list_followers(); });
  const size_t list = context * afresh_.n_topics() + topic;
  return Span<const Follower>(followers_).slice(follower_starts_[list], follower_starts_[list + 1]);
}

void FrozenPairs::add_continuations(uint32_t context, size_t topic, double weight,
                                    double* sums) const {
  weight *= scales_[context][topic];
  for (uint32_t w = 0; w < afresh_.n_words(); ++w) {
    sums[w] += weight * concentrations_[topic] * base(w, topic);
  }
  double before = 0;
  for (const auto& [word, running_count] : followers(context, topic)) {
    sums[word] += weight * (running_count - before);
    before = running_count;
  }
}

uint32_t FrozenPairs::draw_continuation(uint32_t context, size_t topic, Random& random) const {
  const Span<const Follower> seen = followers(context, topic);
  const double target = random.uniform() / scales_[context][topic];
  const Follower* found = std::partition_point(
      seen.begin(), seen.end(), [&](const Follower& it) { return it.running_count <= target; });
  if (found != seen.end()) return found->word;
  return flat_ ? random.below(afresh_.n_words()) : afresh_.draw_word(topic, random);
}

}  // namespace galpi
