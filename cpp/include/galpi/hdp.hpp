#pragma once

#include <memory>

#include "galpi/corpus.hpp"
#include "galpi/sampler.hpp"

namespace galpi {

struct HdpOptions : SamplerOptions {
  size_t initial_topics = 50;
  double alpha = 5;  ///< the concentration of documents around the global weights
  double gamma = 1;  ///< the concentration of the global weights
  double eta = 0.01;
};

/// The hierarchical Dirichlet process. Its estimate holds the live topics, largest first, with
/// "topic_ids" that stay with a topic for life; make_lda_predictor takes it.
std::unique_ptr<Sampler> make_hdp_sampler(const Corpus& corpus, const HdpOptions& options);

}  // namespace galpi
