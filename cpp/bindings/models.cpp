#include "bindings.hpp"
#include "galpi/ctm.hpp"
#include "galpi/hdp.hpp"
#include "galpi/lda.hpp"
#include "galpi/train.hpp"

namespace galpi::python {
namespace {

template <class Options>
Chain start(std::unique_ptr<Sampler> (*make)(const Corpus&, const Options&), const Corpus& corpus,
            const Options& options) {
  return without_gil([&] { return Chain(make(corpus, options)); });
}

void bind_lda(py::module_& module) {
  module.def("lda_chain", [](const Corpus& corpus, const SamplerOptions& common, size_t n_topics,
                             const Input<double>& alpha, double eta, const Input<Count>& seen) {
    return start(make_lda_sampler, corpus,
                 {common, n_topics, to_vector(alpha), eta, to_vector(seen)});
  });
  module.def("lda_predictor", &freeze<make_lda_predictor>);
}

void bind_hdp(py::module_& module) {
  module.def("hdp_chain", [](const Corpus& corpus, const SamplerOptions& common,
                             size_t initial_topics, double alpha, double gamma, double eta) {
    return start(make_hdp_sampler, corpus, {common, initial_topics, alpha, gamma, eta});
  });
}

void bind_ctm(py::module_& module) {
  module.attr("MAX_CORRELATED_TOPICS") = kMaxCorrelatedTopics;
  module.def("ctm_chain",
             [](const Corpus& corpus, const SamplerOptions& common, size_t n_topics,
                const Input<double>& mean, const Input<double>& covariance, double eta) {
               return start(make_ctm_sampler, corpus,
                            {common, n_topics, to_vector(mean), to_vector(covariance), eta});
             });
  module.def("ctm_predictor", &freeze<make_ctm_predictor>);
}

}  // namespace

void bind_models(py::module_& module) {
  bind_lda(module);
  bind_word_order(module);
  bind_hdp(module);
  bind_ctm(module);
}

}  // namespace galpi::python
