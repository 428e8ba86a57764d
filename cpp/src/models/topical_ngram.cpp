// Topical N-gram (Wang, McCallum and Wei 2007). A switch x says whether a token continues the one
// before it, whose word is v and whose topic is j; q_jvx counts the switches. With y the next
// token's switch, and the token's emission and both its switches left out of the counts:
//
//     p(z = k, x) ∝ (n_dk + α_k) (γ_x + q_jvx) E_x R
//     E_afresh = φ_kw        E_continues = (c_kvw + b_k m_kw) / (C_kv + b_k)
//     R = (γ_y + q_kwy + e [x = y]) / (Σ γ + Σ q_kw + e),    e = [k = j and w = v]
//
// The state is drawn without R, and accepted by the ratio of R (Metropolis-Hastings). That reads
// two cells of q for the tokens that move, instead of two rows for every token.
//
// A switch at a break is neither drawn nor counted. With back-off m_k = φ_k; in the plain form, as
// in the paper, m = 1 / V. φ, b and γ are drawn between sweeps.
#include "galpi/topical_ngram.hpp"

#include "word_order/pair_predictor.hpp"
#include "word_order/phrases.hpp"
#include "word_order/warm_start.hpp"

namespace galpi {

std::unique_ptr<Sampler> make_topical_ngram_sampler(const Corpus& corpus,
                                                    const WordOrderOptions& options) {
  return warm_started(corpus, options, {options.backoff ? Base::kTopic : Base::kFlat, true});
}

std::unique_ptr<WordOrderPredictor> make_topical_ngram_predictor(const Arrays& estimate) {
  auto predictor = std::make_unique<PairPredictor>(estimate, true);
  check_phrases(estimate, predictor->n_words(), predictor->n_topics());
  return predictor;
}

}  // namespace galpi
