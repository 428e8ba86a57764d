#pragma once

#include <memory>
#include <vector>

#include "galpi/arrays.hpp"
#include "galpi/corpus.hpp"
#include "galpi/predictor.hpp"
#include "galpi/sampler.hpp"

namespace galpi {

constexpr size_t kMaxCorrelatedTopics = 500;

struct CtmOptions : SamplerOptions {
  size_t n_topics = 20;
  std::vector<double> mean;        ///< K values; 0 if empty
  std::vector<double> covariance;  ///< K x K; the identity if empty
  double eta = 0.01;
};

/// The correlated topic model. When priors are learned, `mean` and `covariance` are their start
/// and their prior mean. The estimate has "mean" and "covariance"; its "doc_topic" holds shares,
/// and its "alpha" zeros.
std::unique_ptr<Sampler> make_ctm_sampler(const Corpus& corpus, const CtmOptions& options);
std::unique_ptr<Predictor> make_ctm_predictor(const Arrays& estimate);

}  // namespace galpi
