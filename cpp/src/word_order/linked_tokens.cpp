#include "word_order/linked_tokens.hpp"

#include <algorithm>
#include <vector>

namespace galpi {

LinkedTokens::LinkedTokens(const FrozenPairs& pairs, const Table<float>& continuing,
                           const Document& document)
    : pairs_(pairs),
      continuing_(continuing),
      document_(document),
      continued_(document.size(), pairs.afresh().n_topics()) {
  for (size_t i = 0; i < document.size(); ++i) {
    if (document.links[i] == kBreak) {
      std::copy_n(afresh(i), continued_.stride(), continued_[i]);
    } else {
      pairs.continued(document.words[i - 1], document.words[i], continued_[i]);
    }
  }
}

const float* LinkedTokens::likelihoods(size_t i, float chance, Onward onward,
                                       float* scratch) const {
  const float *fresh = afresh(i), *continued = continued_[i];
  if (!has_switches()) return continued;
  const float* next = continuing_[document_.words[i]];
  const float larger = std::max(onward.afresh, onward.continued);
  const float leave = onward.afresh / larger, keep = onward.continued / larger;
  for (size_t k = 0, stride = continued_.stride(); k < stride; ++k) {
    scratch[k] = ((1 - chance) * fresh[k] + chance * continued[k]) *
                 ((1 - next[k]) * leave + next[k] * keep);
  }
  return scratch;
}

// The forward-backward algorithm. A switch is all that one token passes to the next.
void LinkedTokens::smooth(const float* shares, Table<float>& rows) const {
  const size_t n_topics = rows.n_columns();
  std::vector<Onward> onward(document_.size());
  for (size_t i = document_.size(); i-- > 1;) {
    if (!has_switch(i)) continue;
    double fresh = 0, continued = 0;
    for (size_t k = 0; k < n_topics; ++k) {
      const float next = continuing(i, k);
      const double weight =
          shares[k] * ((1 - next) * onward[i].afresh + next * onward[i].continued);
      fresh += weight * afresh(i)[k];
      continued += weight * continued_[i][k];
    }
    onward[i - 1] = {static_cast<float>(fresh / (fresh + continued)),
                     static_cast<float>(continued / (fresh + continued))};
  }
  float chance = 0;
  for (size_t i = 0; i < document_.size(); ++i) {
    double total = 0, continuing_next = 0;
    for (size_t k = 0; has_switch(i + 1) && k < n_topics; ++k) {
      const double weight = static_cast<double>(shares[k]) *
                            ((1 - chance) * afresh(i)[k] + chance * continued_[i][k]);
      total += weight;
      continuing_next += weight * continuing(i, k);
    }
    const float* row = likelihoods(i, chance, onward[i], rows[i]);
    if (row != rows[i]) std::copy_n(row, n_topics, rows[i]);
    chance = has_switch(i + 1) ? static_cast<float>(continuing_next / total) : 0;
  }
}

}  // namespace galpi
