// The Bigram Topic Model (Wallach 2006). With v the previous word, c_kvw the tokens of topic k in
// which w follows v, and C_kv their sum over w:
//
//     p(z = k) ∝ (n_dk + α_k) (c_kvw + b_k m_kw) / (C_kv + b_k)
//
// A token after a break has no v, and comes from m_k. With back-off each topic has its own m_k; in
// the plain form all topics share one. m and b are drawn between sweeps.
#include "galpi/bigram.hpp"

#include "word_order/pair_predictor.hpp"
#include "word_order/warm_start.hpp"

namespace galpi {

std::unique_ptr<Sampler> make_bigram_sampler(const Corpus& corpus,
                                             const WordOrderOptions& options) {
  return warm_started(corpus, options, {options.backoff ? Base::kTopic : Base::kShared, false});
}

std::unique_ptr<WordOrderPredictor> make_bigram_predictor(const Arrays& estimate) {
  return std::make_unique<PairPredictor>(estimate, false);
}

}  // namespace galpi
