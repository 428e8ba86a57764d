#include "bindings.hpp"
#include "galpi/limits.hpp"
#include "galpi/simd.hpp"

PYBIND11_MODULE(_core, module) {
  using namespace galpi;
  module.doc() = "galpi's samplers. Private: use the galpi package.";
  module.attr("MAX_TOPICS") = kMaxTopics;
  module.attr("MAX_THREADS") = kMaxThreads;
  module.attr("MIN_PRIOR") = kMinPrior;
  module.attr("MAX_PRIOR") = kMaxPrior;
  module.def("simd_level", &simd_level_name,
             "The instruction set in use: 'avx512', 'avx2', 'neon' or 'baseline'.");
  module.def("limit_simd_level", &limit_simd_level);
  module.def("require_memory", &require_memory);
  python::bind_corpus(module);
  python::bind_chain(module);
  python::bind_predictor(module);
  python::bind_cooccurrence(module);
  python::bind_models(module);
  python::bind_sentence_models(module);
}
