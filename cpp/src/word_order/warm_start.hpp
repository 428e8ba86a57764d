#pragma once

#include <memory>

#include "word_order/pair_sampler.hpp"

namespace galpi {

/// A PairSampler whose first kWordOrderWarmSweeps sweeps are LDA's. From random topics, the tokens
/// of each pair of words would hold each other in whichever topic they first agreed on.
std::unique_ptr<Sampler> warm_started(const Corpus& corpus, const WordOrderOptions& options,
                                      PairForm form);

}  // namespace galpi
