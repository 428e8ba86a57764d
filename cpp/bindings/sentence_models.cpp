#include "bindings.hpp"
#include "galpi/mglda.hpp"
#include "galpi/sentence_lda.hpp"
#include "galpi/train.hpp"

namespace galpi::python {

void bind_sentence_models(py::module_& module) {
  using Prior = const std::vector<double>&;
  module.def(
      "sentence_lda_chain",
      [](const Corpus& corpus, const SamplerOptions& common, size_t unit, Prior alpha, double eta) {
        return Chain(make_sentence_lda_sampler(corpus, {common, alpha.size(), unit, alpha, eta}));
      },
      WithoutGil());
  module.def("sentence_lda_predictor", &freeze<make_sentence_lda_predictor>);

  module.def(
      "mglda_chain",
      [](const Corpus& corpus, const SamplerOptions& common, size_t window, Prior alpha,
         Prior local_alpha, Prior kind_prior, double window_prior, double eta) {
        return Chain(
            make_mglda_sampler(corpus, {common, alpha.size(), local_alpha.size(), window, alpha,
                                        local_alpha, kind_prior, window_prior, eta}));
      },
      WithoutGil());
  module.def("mglda_predictor", &freeze<make_mglda_predictor>);
}

}  // namespace galpi::python
