#pragma once

#include <memory>
#include <vector>

#include "galpi/arrays.hpp"
#include "galpi/corpus.hpp"
#include "galpi/predictor.hpp"
#include "galpi/sampler.hpp"

namespace galpi {

struct MgLdaOptions : SamplerOptions {
  size_t n_topics = 20;  ///< global ones
  size_t n_local_topics = 10;
  size_t window = 3;  ///< in sentences, 16 at most

  // Each of these is one value for all, or one each.
  std::vector<double> alpha = {0.1};        ///< on a document's global topics
  std::vector<double> local_alpha = {0.1};  ///< on a window's local topics
  std::vector<double> kind_prior = {1};     ///< on a window's global and local tokens

  double window_prior = 1;  ///< on a sentence's windows
  double eta = 0.01;
};

/// Multi-grain LDA. Throws std::invalid_argument on bad options or an empty corpus. Its arrays list
/// the global topics, then the local ones. The estimate's "alpha" has the prior's mean shares and
/// the global prior's sum; "global_alpha", "local_alpha", "kind_prior" and "window_prior" (a value
/// for each of a sentence's windows) are the priors themselves.
std::unique_ptr<Sampler> make_mglda_sampler(const Corpus& corpus, const MgLdaOptions& options);

std::unique_ptr<Predictor> make_mglda_predictor(const Arrays& estimate);

}  // namespace galpi
