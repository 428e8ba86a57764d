#pragma once

#include <cstddef>

#include "galpi/arrays.hpp"
#include "word_order/pair_counts.hpp"

namespace galpi {

/// Adds the phrases worth showing to an estimate, in the form that galpi/topical_ngram.hpp gives.
///
/// Many tokens continue by chance, so a phrase is a whole run of tokens that continue, are written
/// next to the one before, and form a pair with it far more often than the topics would explain.
/// It takes its last word's topic, and must recur in several documents.
void add_phrases(const PairCounts& counts, Arrays& estimate);

/// Throws std::invalid_argument unless the estimate's phrases are well formed.
void check_phrases(const Arrays& estimate, size_t n_words, size_t n_topics);

}  // namespace galpi
