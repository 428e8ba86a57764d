#include "word_order/switch_evidence.hpp"

#include "counts/tallies.hpp"

namespace galpi {

SwitchEvidence::SwitchEvidence(const PairCounts& counts) {
  const Table<Count>& switches = counts.switches();
  const auto add = [&](size_t first, size_t last, std::vector<CountTally>& tallies) {
    NonzeroColumns nonzero(switches);
    for (size_t v = first; v < last; ++v) {
      for (const uint32_t column : nonzero.of(v)) {
        const Count count = switches[v][column], other = switches[v][column ^ 1];
        tallies[column % 2].add(count);
        // Only the first of a topic's two columns that is not zero adds their sum.
        tallies.back().add((count + other) * ((column % 2 == 0) | (other == 0)));
      }
    }
  };
  tallies_ = tally_rows(counts.corpus().n_words(), 3, counts.pool(), add);
}

double SwitchEvidence::log_likelihood(const Gamma& gamma) const {
  return tallies_[0].log_rising(gamma[0]) + tallies_[1].log_rising(gamma[1]) -
         tallies_[2].log_rising(gamma[0] + gamma[1]);
}

SwitchEvidence::Gamma SwitchEvidence::draw_gamma(Gamma gamma, Random& random) const {
  for (size_t x = 0; x < 2; ++x) {
    const auto likelihood = [&](double value) {
      return tallies_[x].log_rising(value) - tallies_[2].log_rising(value + gamma[1 - x]);
    };
    gamma[x] = draw_concentration(gamma[x], kHyperprior, likelihood, random);
  }
  return gamma;
}

}  // namespace galpi
