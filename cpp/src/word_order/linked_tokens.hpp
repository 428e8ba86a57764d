#pragma once

#include <cstddef>

#include "counts/table.hpp"
#include "galpi/corpus.hpp"
#include "word_order/frozen_pairs.hpp"

namespace galpi {

/// What one document's words say about their topics under a frozen model of word order.
class LinkedTokens {
 public:
  /// How likely the following tokens are if the next one starts afresh, and if it continues.
  struct Onward {
    float afresh = 1, continued = 1;
  };

  /// `continuing` holds π_kv, a row per word, or has no rows if tokens always continue.
  LinkedTokens(const FrozenPairs& pairs, const Table<float>& continuing, const Document& document);

  bool has_switches() const { return continuing_.n_rows() > 0; }
  /// Whether token i exists and may either continue or not.
  bool has_switch(size_t i) const {
    return has_switches() && i < document_.size() && document_.links[i] != kBreak;
  }

  /// The chance that a token continues token i if that has this topic.
  float continuing(size_t i, size_t topic) const { return continuing_[document_.words[i]][topic]; }
  /// Token i's evidence about the switch before it, if it has this topic.
  Onward evidence(size_t i, size_t topic) const { return {afresh(i)[topic], continued_[i][topic]}; }

  /// Token i's likelihood under each topic, if it continues with the given chance; that is ignored
  /// unless it has a switch. The row is either `scratch` or one that is already there.
  const float* likelihoods(size_t i, float chance, Onward onward, float* scratch) const;

  /// Writes every token's likelihoods, with all other tokens' topics and switches summed out as if
  /// the document's shares were known.
  void smooth(const float* shares, Table<float>& rows) const;

 private:
  const float* afresh(size_t i) const { return pairs_.afresh()[document_.words[i]]; }

  const FrozenPairs& pairs_;
  const Table<float>& continuing_;
  Document document_;
  Table<float> continued_;  // at a break, the same as afresh
};

}  // namespace galpi
