#include <algorithm>
#include <limits>
#include <set>
#include <utility>

#include "counts/split_merge.hpp"

namespace galpi {
namespace {

constexpr int kMergesPerTopic = 3;
// Splits and merges are scored under one prior on the two sides, so that they can be compared.
constexpr double kSideAlpha = 0.4;
constexpr size_t kSearchTokens = 4000;
constexpr int kSearchPasses = 25;
constexpr uint32_t kFirstTradeSweep = 25, kTrades = 5;
constexpr size_t kMostTokensForTrades = 1'000'000;

}  // namespace

// One pass of allocation misses topics that often occur together, so this runs a two-topic Gibbs
// sampler on a stretch of the tokens, and then on all.
SplitMerge::Split SplitMerge::search_split(Topic topic, Random& random) {
  const std::vector<Token>& tokens = members_[topic];
  const double eta = priors_.eta, all_eta = eta * corpus_.n_words();
  constexpr uint8_t kUndrawn = 2;
  std::vector<uint8_t> sides(tokens.size(), kUndrawn);
  double totals[2] = {};
  const auto pass = [&](size_t first, size_t last, double smoothing) {
    for (size_t end = first; first < last;) {
      double held[3] = {kSideAlpha, kSideAlpha, 0};
      for (; end < last && document_of_[tokens[end]] == document_of_[tokens[first]]; ++end) {
        ++held[sides[end]];
      }
      const double scale[2] = {totals[1] + all_eta, totals[0] + all_eta};
      for (; first < end; ++first) {
        Count* seen = word_counts_[corpus_.words()[tokens[first]]].of;
        uint8_t& side = sides[first];
        if (side != kUndrawn) --seen[side], --held[side], --totals[side];
        const double a = held[0] * (seen[0] + smoothing) * scale[0];
        const double b = held[1] * (seen[1] + smoothing) * scale[1];
        side = random.uniform() * (a + b) >= a;
        ++seen[side], ++held[side], ++totals[side];
      }
    }
  };
  const size_t size = std::min(tokens.size(), kSearchTokens);
  const size_t start = random.below(tokens.size() - size + 1);
  // Heavy smoothing at first keeps words from settling on a side by chance.
  for (int done = 0; done < kSearchPasses; ++done) pass(start, start + size, std::max(eta, 0.5));
  for (int done = 0; done < 3; ++done) pass(0, tokens.size(), eta);

  Split split{-std::numeric_limits<double>::infinity(), totals[0] / tokens.size(), topic, {}};
  for (size_t i = 0; i < tokens.size(); ++i) {
    word_counts_[corpus_.words()[tokens[i]]] = {};
    split.sides[sides[i]].push_back(tokens[i]);
  }
  if (split.sides[0].empty() || split.sides[1].empty()) return split;
  for (const Token token : split.sides[1]) topics_[token] = kMaxTopics;
  split.log_odds = path_odds(tokens, split.sides[0][0], split.sides[1][0], 2 * kSideAlpha, 0.5,
                             [&](Token token) { return topics_[token] != topic; });
  for (const Token token : split.sides[1]) topics_[token] = topic;
  return split;
}

void SplitMerge::trade(Random& random) {
  std::vector<Split> splits;
  std::vector<Merge> merges;
  std::set<std::pair<Topic, Topic>> tried;
  for (size_t k = 0; k < members_.size(); ++k) {
    const auto topic = static_cast<Topic>(k);
    if (members_[topic].empty()) {
      merges.push_back({0, topic, topic});
      continue;
    }
    splits.push_back(search_split(topic, random));
    // Most partners are in the same topic, and cost nothing to pass over.
    for (int draws = 0, found = 0; draws < 10 * kMergesPerTopic && found < kMergesPerTopic;
         ++draws) {
      const Token anchor = draw_member(topic, random), partner = draw_partner(anchor, random);
      if (topics_[partner] == topic) continue;
      ++found;
      if (tried.insert(std::minmax(topic, topics_[partner])).second) {
        merges.push_back(plan_merge(anchor, partner, 2 * kSideAlpha, 0.5));
      }
    }
  }
  const auto is_better = [](const auto& a, const auto& b) { return a.log_odds > b.log_odds; };
  std::stable_sort(splits.begin(), splits.end(), is_better);
  std::stable_sort(merges.begin(), merges.end(), is_better);

  std::vector<bool> used(members_.size());
  for (Split& split : splits) {
    const auto merge = std::find_if(merges.begin(), merges.end(), [&](const Merge& it) {
      return !used[it.kept] && !used[it.emptied] && it.kept != split.topic &&
             it.emptied != split.topic;
    });
    if (used[split.topic] || merge == merges.end() || split.log_odds + merge->log_odds <= 0)
      continue;
    used[split.topic] = used[merge->kept] = used[merge->emptied] = true;
    if (merge->kept != merge->emptied) apply(*merge);
    apply(std::move(split), merge->emptied);
  }
}

void trade_topics(TopicCounts& counts, uint64_t seed, uint32_t sweep, uint32_t last_sweep,
                  std::vector<double>& alpha, double eta) {
  const uint32_t interval = (last_sweep - kFirstTradeSweep) / (kTrades - 1);
  const bool due = sweep >= kFirstTradeSweep && sweep <= last_sweep &&
                   (sweep - kFirstTradeSweep) % interval == 0;
  if (!due || counts.tiles().n_tokens() > kMostTokensForTrades) return;
  SplitMerge moves(counts, alpha, {1, 1, eta});
  Random random(seed, sweep, Purpose::kMoves, 0);
  moves.trade(random);
  if (moves.changed().empty()) return;
  counts.assign(moves.topics(), counts.n_topics());
  for (const Topic k : moves.changed())
    alpha[k] = std::clamp(moves.weights()[k], kMinPrior, kMaxPrior);
}

}  // namespace galpi
