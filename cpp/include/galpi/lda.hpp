#pragma once

#include <memory>
#include <vector>

#include "galpi/arrays.hpp"
#include "galpi/corpus.hpp"
#include "galpi/limits.hpp"
#include "galpi/predictor.hpp"
#include "galpi/sampler.hpp"

namespace galpi {

struct LdaOptions : SamplerOptions {
  size_t n_topics = 20;
  std::vector<double> alpha = {0.1};  ///< one value for all topics, or one each
  double eta = 0.01;
  /// Empty, or V x K tokens taken as already seen: seed words, or an earlier posterior.
  std::vector<Count> prior_counts;
};

/// Latent Dirichlet allocation. Throws std::invalid_argument on bad options or an empty corpus.
std::unique_ptr<Sampler> make_lda_sampler(const Corpus& corpus, const LdaOptions& options);

/// Takes the estimate of any model whose documents have Dirichlet shares and no word order.
std::unique_ptr<Predictor> make_lda_predictor(const Arrays& estimate);

}  // namespace galpi
