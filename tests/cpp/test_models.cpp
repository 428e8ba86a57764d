#include <doctest/doctest.h>

#include <cmath>
#include <functional>
#include <numeric>
#include <string>

#include "galpi/bigram.hpp"
#include "galpi/ctm.hpp"
#include "galpi/hdp.hpp"
#include "galpi/lda.hpp"
#include "galpi/mglda.hpp"
#include "galpi/sentence_lda.hpp"
#include "galpi/simd.hpp"
#include "galpi/topical_ngram.hpp"
#include "galpi/train.hpp"
#include "support.hpp"

namespace galpi {
namespace {

struct Case {
  std::string name;
  std::function<Chain(const Corpus&, size_t n_threads)> start;
  std::function<std::unique_ptr<Predictor>(const Arrays&)> freeze;
  size_t n_documents = 100;
  uint32_t n_sweeps = 80;
};

template <class Options>
auto starter(std::unique_ptr<Sampler> (*make)(const Corpus&, const Options&), size_t n_topics,
             size_t Options::* topics = &Options::n_topics) {
  return [=](const Corpus& corpus, size_t n_threads) {
    Options options;
    options.n_threads = n_threads;
    options.*topics = n_topics;
    return Chain(make(corpus, options));
  };
}

std::vector<Case> cases() {
  return {
      {"lda", starter(make_lda_sampler, 17), make_lda_predictor},
      {"exact lda", starter(make_lda_sampler, 4), make_lda_predictor, 10},
      {"sparse lda", starter(make_lda_sampler, 400), make_lda_predictor, 700, 10},
      {"hdp", starter(make_hdp_sampler, 9, &HdpOptions::initial_topics), make_lda_predictor, 100,
       22},
      {"ctm", starter(make_ctm_sampler, 5), make_ctm_predictor},
      {"bigram", starter(make_bigram_sampler, 5), make_bigram_predictor},
      {"tng", starter(make_topical_ngram_sampler, 5), make_topical_ngram_predictor},
      {"mglda", starter(make_mglda_sampler, 5), make_mglda_predictor},
      {"slda", starter(make_sentence_lda_sampler, 5), make_sentence_lda_predictor},
  };
}

TEST_CASE("a chain has the same bits on any threads and instruction set, whole or resumed") {
  for (const Case& model : cases()) {
    CAPTURE(model.name);
    const Corpus corpus = test::make_corpus(0, model.n_documents);
    limit_simd_level("avx512");
    Chain whole = model.start(corpus, 1);
    whole.train(model.n_sweeps);
    // Printed, so that runs on other CPUs can be compared.
    MESSAGE("log-likelihood ",
            doctest::String(std::to_string(whole.log_likelihood() * 1e10).c_str()));

    limit_simd_level("avx2");
    Chain first = model.start(corpus, 3), second = model.start(corpus, 2);
    first.train(model.n_sweeps / 2);
    first.train(1, [](const Chain&) { return false; });
    limit_simd_level("baseline");
    second.restore(first.state());
    second.train(model.n_sweeps - second.n_sweeps());
    CHECK(test::same(whole.state(), second.state()));
    CHECK(test::same(whole.estimate(), second.estimate()));
  }
  limit_simd_level("avx512");
}

TEST_CASE("a frozen model infers, predicts better than chance, and generates") {
  const Corpus unseen = test::make_corpus(1000, 1012);
  for (const Case& model : cases()) {
    CAPTURE(model.name);
    Chain chain = model.start(test::make_corpus(0, std::max<size_t>(model.n_documents, 60)), 2);
    chain.train(model.n_sweeps);
    const std::unique_ptr<Predictor> frozen = model.freeze(chain.estimate());
    const std::vector<double> shares = infer(*frozen, unseen, true, 2).shares;
    CHECK(std::accumulate(shares.begin(), shares.end(), 0.0) == doctest::Approx(12));
    const std::vector<double> logs = log_probabilities(*frozen, unseen, 8, 2);
    CHECK(std::accumulate(logs.begin(), logs.end(), 0.0) / logs.size() > -std::log(test::kWords));
    const std::vector<uint32_t> words = generate(*frozen, unseen, 1, 2).words;
    CHECK(*std::max_element(words.begin(), words.end()) < test::kWords);
  }
}

}  // namespace
}  // namespace galpi
