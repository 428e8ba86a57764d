#include "bindings.hpp"
#include "galpi/bigram.hpp"
#include "galpi/limits.hpp"
#include "galpi/topical_ngram.hpp"
#include "galpi/train.hpp"

namespace galpi::python {
namespace {

template <auto Make>
Chain start(const Corpus& corpus, const SamplerOptions& common, size_t n_topics,
            const Input<double>& alpha, double eta, bool backoff, double concentration) {
  const WordOrderOptions options{common, n_topics, to_vector(alpha), eta, backoff, concentration};
  return without_gil([&] { return Chain(Make(corpus, options)); });
}

py::array_t<double> next_word(const WordOrderPredictor& model, const Corpus& context, bool linked) {
  require(context.n_documents() == 1 && context.n_words() == model.n_words(),
          "a context is one document in the model's vocabulary");
  return to_numpy(without_gil([&] { return model.next_word(context.document(0), linked); }));
}

}  // namespace

void bind_word_order(py::module_& module) {
  module.attr("WORD_ORDER_WARM_SWEEPS") = kWordOrderWarmSweeps;
  py::class_<WordOrderPredictor, Predictor>(module, "WordOrderPredictor")
      .def("next_word", &next_word);
  module.def("bigram_chain", &start<make_bigram_sampler>);
  module.def("bigram_predictor", &freeze<make_bigram_predictor>);
  module.def("topical_ngram_chain", &start<make_topical_ngram_sampler>);
  module.def("topical_ngram_predictor", &freeze<make_topical_ngram_predictor>);
}

}  // namespace galpi::python
