#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <vector>

#include "counts/topic_counts.hpp"
#include "galpi/corpus.hpp"
#include "galpi/limits.hpp"
#include "math/random.hpp"

namespace galpi {

/// Metropolis-Hastings moves that split one topic of a Dirichlet process or merge two, by
/// sequential allocation (Dahl 2005). Token by token, a chain would hardly ever do either.
class SplitMerge {
 public:
  struct Priors {
    double alpha, gamma, eta;
  };

  /// `weights` has the global weight of each topic that holds tokens. In a team, every peer gathers
  /// the whole corpus and makes the same moves.
  SplitMerge(const TopicCounts& counts, std::vector<double> weights, const Priors& priors);

  /// Proposes one move, and returns the tokens that it looked at.
  size_t propose(Random& random);

  /// For a fixed number of topics, and only while warming up: greedily pairs splits with merges
  /// that cost less than they gain. This undoes the usual bad start, in which two subjects share a
  /// topic while another has two.
  void trade(Random& random);

  /// Of this peer's tokens.
  Span<const Topic> topics() const { return {topics_.data() + first_own_, n_own_}; }
  /// A split appends a topic. A merge leaves the smaller of its two empty.
  const std::vector<double>& weights() const { return weights_; }
  /// The topics that accepted moves have changed.
  const std::vector<Topic>& changed() const { return changed_; }

 private:
  using Token = uint32_t;
  struct Pair {
    Count of[2];
  };

  struct Split {
    double log_odds, share;
    Topic topic;
    std::vector<Token> sides[2];
  };
  struct Merge {
    double log_odds;
    Topic kept, emptied;
  };

  Token draw_partner(Token first, Random& random) const;
  double partner_probability(Token first, Token second) const;
  Split plan_split(Token first, Token second, Random& random);
  Merge plan_merge(Token first, Token second, double weight, double share);
  Split search_split(Topic topic, Random& random);
  double path_odds(const std::vector<Token>& tokens, Token first, Token second, double weight,
                   double share, const std::function<bool(Token)>& side_of);
  void apply(Split split, Topic to);
  void apply(const Merge& merge);
  Token draw_member(Topic topic, Random& random) const;
  std::vector<Token> members_of_both(Topic a, Topic b) const;
  template <class Choose>
  double log_odds_of_split(const std::vector<Token>& tokens, Token first, Token second,
                           double weight, double share, const Choose& choose);
  void move(const std::vector<Token>& tokens, Topic to);

  Corpus corpus_;
  size_t first_own_, n_own_;
  Priors priors_;
  std::vector<Topic> topics_, changed_;
  std::vector<double> weights_;
  std::vector<std::vector<Token>> members_;  // per topic, in reading order
  std::vector<uint32_t> document_of_;
  std::vector<Token> by_word_, word_starts_;
  std::vector<Pair> word_counts_;  // zero between proposals
};

/// The last trade of a model that draws topics token by token throughout.
constexpr uint32_t kLastTradeSweep = 185;

/// Runs SplitMerge::trade on the counts at five sweeps spread from the 25th to `last_sweep`, if the
/// corpus is small: large ones seldom need it. The changed topics' `alpha` follows them.
void trade_topics(TopicCounts& counts, uint64_t seed, uint32_t sweep, uint32_t last_sweep,
                  std::vector<double>& alpha, double eta);

}  // namespace galpi
