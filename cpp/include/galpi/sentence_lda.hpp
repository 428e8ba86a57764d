#pragma once

#include <memory>
#include <vector>

#include "galpi/arrays.hpp"
#include "galpi/corpus.hpp"
#include "galpi/predictor.hpp"
#include "galpi/sampler.hpp"

namespace galpi {

/// The Beta prior, on each side, of the share of tokens that come from the background.
constexpr double kSwitchPrior = 1;
constexpr size_t kMaxUnit = 1'000'000;

struct SentenceLdaOptions : SamplerOptions {
  size_t n_topics = 20;
  size_t unit = 1;                    ///< consecutive sentences that share a topic
  std::vector<double> alpha = {0.1};  ///< one value for all topics, or one each
  double eta = 0.01;
};

/// Sentence-LDA with a background. Throws std::invalid_argument on bad options or an empty corpus.
/// Its "doc_topic" counts units, and its estimate also has "unit" and "background" (float, V).
std::unique_ptr<Sampler> make_sentence_lda_sampler(const Corpus& corpus,
                                                   const SentenceLdaOptions& options);

std::unique_ptr<Predictor> make_sentence_lda_predictor(const Arrays& estimate);

}  // namespace galpi
