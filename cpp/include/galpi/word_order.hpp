#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "galpi/predictor.hpp"
#include "galpi/sampler.hpp"

// What the models of word order have in common.
namespace galpi {

struct WordOrderOptions : SamplerOptions {
  size_t n_topics = 20;
  std::vector<double> alpha = {0.1};  ///< one value for all topics, or one each
  double eta = 0.01;
  /// Whether a topic's distributions after each word vary around its own word distribution.
  bool backoff = true;
  /// The mean of the exponential prior on each topic's concentration, and its first value.
  double concentration = 100;
};

/// The first sweeps are LDA's.
constexpr uint32_t kWordOrderWarmSweeps = 50;

class WordOrderPredictor : public Predictor {
 public:
  /// The probability of each word after `context`. Unless `linked`, a break comes between them.
  virtual std::vector<double> next_word(const Document& context, bool linked) const = 0;
};

}  // namespace galpi
