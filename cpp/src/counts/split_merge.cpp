#include "counts/split_merge.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "counts/word_traffic.hpp"
#include "math/special.hpp"

namespace galpi {

SplitMerge::SplitMerge(const TopicCounts& counts, std::vector<double> weights, const Priors& priors)
    : corpus_(gather_corpus(counts.corpus(), counts.tiles().team())),
      first_own_(counts.tiles().tokens_before()),
      n_own_(counts.corpus().n_tokens()),
      priors_(priors),
      topics_(counts.tiles().team().gather(counts.assignments())),
      weights_(std::move(weights)),
      members_(weights_.size()),
      by_word_(corpus_.n_tokens()),
      word_starts_(corpus_.n_words() + 2),
      word_counts_(corpus_.n_words()) {
  for (size_t d = 0; d < corpus_.n_documents(); ++d) {
    document_of_.resize(corpus_.first_token(d + 1), d);
  }
  for (const uint32_t word : corpus_.words()) ++word_starts_[word + 2];
  std::partial_sum(word_starts_.begin(), word_starts_.end(), word_starts_.begin());
  for (Token token = 0; token < corpus_.n_tokens(); ++token) {
    members_[topics_[token]].push_back(token);
    by_word_[word_starts_[corpus_.words()[token] + 1]++] = token;
  }
}

size_t SplitMerge::propose(Random& random) {
  const Token first = random.below(corpus_.n_tokens());
  const Topic topic = topics_[first];
  size_t work = 1;
  if (random.below(2) == 0) {
    const Token second = draw_member(topic, random);
    if (first == second || weights_.size() >= kMaxTopics) return work;
    work = members_[topic].size();
    Split split = plan_split(first, second, random);
    if (math::log(random.uniform()) < split.log_odds) {
      weights_.emplace_back();
      members_.emplace_back();
      apply(std::move(split), weights_.size() - 1);
    }
  } else if (const Token second = draw_partner(first, random); topics_[second] != topic) {
    work = members_[topic].size() + members_[topics_[second]].size();
    const double weight = weights_[topic] + weights_[topics_[second]];
    const Merge merge = plan_merge(first, second, weight, weights_[topic] / weight);
    if (math::log(random.uniform()) < merge.log_odds) apply(merge);
  }
  return work;
}

SplitMerge::Token SplitMerge::draw_member(Topic topic, Random& random) const {
  return members_[topic][random.below(members_[topic].size())];
}

// Topics that should be one tend to share words or documents. The choice looks at the text and
// not at the state, so its probability is known on both sides of a move.
SplitMerge::Token SplitMerge::draw_partner(Token first, Random& random) const {
  const uint32_t word = corpus_.words()[first], d = document_of_[first], kind = random.below(3);
  if (kind == 0) return random.below(corpus_.n_tokens());
  if (kind == 1) return corpus_.first_token(d) + random.below(corpus_.length(d));
  return by_word_[word_starts_[word] + random.below(word_starts_[word + 1] - word_starts_[word])];
}

double SplitMerge::partner_probability(Token first, Token second) const {
  const uint32_t word = corpus_.words()[first], d = document_of_[first];
  const double same_word = word == corpus_.words()[second], same_text = d == document_of_[second];
  return (1.0 / corpus_.n_tokens() + same_text / corpus_.length(d) +
          same_word / (word_starts_[word + 1] - word_starts_[word])) /
         3;
}

// The log acceptance ratio of the split in which `first` takes side 0, with `share` of the weight,
// and `second` side 1. A merge has the inverse. choose(token, weight 0, weight 1) gives the others'
// sides in turn, and so the posterior ratio over the proposal's probability is the product of
// their summed weights, each over its weight in the merged topic.
template <class Choose>
double SplitMerge::log_odds_of_split(const std::vector<Token>& tokens, Token first, Token second,
                                     double weight, double share, const Choose& choose) {
  const Span<const uint32_t> words = corpus_.words();
  const double eta = priors_.eta, all_eta = eta * corpus_.n_words(), alpha = priors_.alpha * weight;
  const double alphas[2] = {alpha * share, alpha * (1 - share)};
  const uint32_t anchored[2] = {document_of_[first], document_of_[second]};
  double log_odds = 0, odds = priors_.gamma * partner_probability(first, second) * tokens.size();
  odds *= alpha / (alpha + (anchored[0] == anchored[1])) * eta / all_eta * (1 + all_eta) /
          (eta + (words[first] == words[second]));
  ++word_counts_[words[first]].of[0];
  ++word_counts_[words[second]].of[1];
  double totals[2] = {1, 1};

  const auto allocate_document = [&](auto token) {
    const uint32_t d = document_of_[*token];
    double held[2] = {d == anchored[0] ? 1.0 : 0.0, d == anchored[1] ? 1.0 : 0.0};
    for (; token != tokens.end() && document_of_[*token] == d; ++token) {
      if (*token == first || *token == second) continue;
      Count* seen = word_counts_[words[*token]].of;
      const double a = (held[0] + alphas[0]) * (seen[0] + eta) / (totals[0] + all_eta);
      const double b = (held[1] + alphas[1]) * (seen[1] + eta) / (totals[1] + all_eta);
      odds *= (a + b) * (totals[0] + totals[1] + all_eta) /
              ((held[0] + held[1] + alpha) * (seen[0] + seen[1] + eta));
      if (odds > 1e100 || odds < 1e-100) log_odds += math::log(std::exchange(odds, 1));
      const bool side = choose(*token, a, b);
      ++seen[side];
      ++held[side];
      ++totals[side];
    }
  };
  // The anchors' documents go first, and give each side its character.
  for (size_t side = 0; side < (anchored[0] == anchored[1] ? 1 : 2); ++side) {
    allocate_document(
        std::lower_bound(tokens.begin(), tokens.end(), corpus_.first_token(anchored[side])));
  }
  for (auto token = tokens.begin(); token != tokens.end(); ++token) {
    const uint32_t d = document_of_[*token];
    const bool opens = token == tokens.begin() || document_of_[token[-1]] != d;
    if (opens && d != anchored[0] && d != anchored[1]) allocate_document(token);
  }
  for (const Token token : tokens) word_counts_[words[token]] = {};
  return log_odds + math::log(odds);
}

SplitMerge::Split SplitMerge::plan_split(Token first, Token second, Random& random) {
  const Topic topic = topics_[first];
  Split split{0, random.uniform(), topic, {{first}, {second}}};
  split.log_odds = log_odds_of_split(members_[topic], first, second, weights_[topic], split.share,
                                     [&](Token token, double a, double b) {
                                       const bool side = random.uniform() * (a + b) >= a;
                                       split.sides[side].push_back(token);
                                       return side;
                                     });
  return split;
}

double SplitMerge::path_odds(const std::vector<Token>& tokens, Token first, Token second,
                             double weight, double share,
                             const std::function<bool(Token)>& side_of) {
  return log_odds_of_split(tokens, first, second, weight, share,
                           [&](Token token, double, double) { return side_of(token); });
}

SplitMerge::Merge SplitMerge::plan_merge(Token first, Token second, double weight, double share) {
  const Topic a = topics_[first], b = topics_[second];
  const double log_odds = -path_odds(members_of_both(a, b), first, second, weight, share,
                                     [&](Token token) { return topics_[token] == b; });
  return members_[a].size() < members_[b].size() ? Merge{log_odds, b, a} : Merge{log_odds, a, b};
}

std::vector<SplitMerge::Token> SplitMerge::members_of_both(Topic a, Topic b) const {
  std::vector<Token> tokens(members_[a].size() + members_[b].size());
  std::merge(members_[a].begin(), members_[a].end(), members_[b].begin(), members_[b].end(),
             tokens.begin());
  return tokens;
}

// The larger side keeps the topic's slot.
void SplitMerge::apply(Split split, Topic to) {
  const double shares[2] = {split.share, 1 - split.share};
  const bool leaving = split.sides[1].size() <= split.sides[0].size();
  for (auto& side : split.sides) std::sort(side.begin(), side.end());
  weights_[to] = weights_[split.topic] * shares[leaving];
  weights_[split.topic] *= shares[!leaving];
  move(split.sides[!leaving], split.topic);
  move(split.sides[leaving], to);
}

void SplitMerge::apply(const Merge& merge) {
  weights_[merge.kept] += std::exchange(weights_[merge.emptied], 0);
  move(members_of_both(merge.kept, merge.emptied), merge.kept);
  move({}, merge.emptied);
}

void SplitMerge::move(const std::vector<Token>& tokens, Topic to) {
  for (const Token token : tokens) topics_[token] = to;
  members_[to] = tokens;
  changed_.push_back(to);
}

}  // namespace galpi
