#pragma once

#include <memory>

#include "galpi/arrays.hpp"
#include "galpi/corpus.hpp"
#include "galpi/word_order.hpp"

namespace galpi {

/// Topical N-gram. Throws std::invalid_argument on bad options or an empty corpus.
///
/// Its estimate also lists the phrases that recur, end to end in "phrase_words" and "phrase_links",
/// where kBreak opens each, with an entry each in "phrase_topics" and "phrase_counts".
std::unique_ptr<Sampler> make_topical_ngram_sampler(const Corpus& corpus,
                                                    const WordOrderOptions& options);

std::unique_ptr<WordOrderPredictor> make_topical_ngram_predictor(const Arrays& estimate);

}  // namespace galpi
