#pragma once

#include <memory>

#include "galpi/arrays.hpp"
#include "galpi/corpus.hpp"
#include "galpi/word_order.hpp"

namespace galpi {

/// The Bigram Topic Model. Throws std::invalid_argument on bad options or an empty corpus.
std::unique_ptr<Sampler> make_bigram_sampler(const Corpus& corpus, const WordOrderOptions& options);

std::unique_ptr<WordOrderPredictor> make_bigram_predictor(const Arrays& estimate);

}  // namespace galpi
