#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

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

  /// `weights` has the global weight of each topic that holds tokens.
  SplitMerge(const Corpus& corpus, std::vector<Topic> topics, std::vector<double> weights,
             const Priors& priors);

  /// Proposes one move, and returns the tokens that it looked at.
  size_t propose(Random& random);

  const std::vector<Topic>& topics() const { return topics_; }
  /// A split appends a topic. A merge leaves the smaller of its two empty.
  const std::vector<double>& weights() const { return weights_; }
  /// The topics that accepted moves have changed.
  const std::vector<Topic>& changed() const { return changed_; }

 private:
  using Token = uint32_t;
  struct Pair {
    Count of[2];
  };

  Token draw_partner(Token first, Random& random) const;
  double partner_probability(Token first, Token second) const;
  size_t try_split(Token first, Random& random);
  size_t try_merge(Token first, Random& random);
  template <class Choose>
  double log_odds_of_split(const std::vector<Token>& tokens, Token first, Token second,
                           double weight, double share, const Choose& choose);
  void move(const std::vector<Token>& tokens, Topic to);

  const Corpus& corpus_;
  Priors priors_;
  std::vector<Topic> topics_, changed_;
  std::vector<double> weights_;
  std::vector<std::vector<Token>> members_;  // per topic, in reading order
  std::vector<uint32_t> document_of_;
  std::vector<Token> by_word_, word_starts_;
  std::vector<Pair> word_counts_;  // zero between proposals
};

}  // namespace galpi
