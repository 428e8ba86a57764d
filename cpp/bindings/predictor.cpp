#include "galpi/predictor.hpp"

#include "bindings.hpp"

namespace galpi::python {

void bind_predictor(py::module_& module) {
  py::class_<Predictor>(module, "Predictor")
      .def("n_topics", &Predictor::n_topics)
      .def("n_words", &Predictor::n_words)
      .def("infer",
           [](const Predictor& model, const Corpus& corpus, bool by_sentence, size_t n_threads) {
             auto result =
                 without_gil([&] { return infer(model, corpus, by_sentence, n_threads); });
             return py::make_tuple(to_numpy(std::move(result.shares)),
                                   to_numpy(std::move(result.by_sentence)));
           })
      .def("log_probabilities",
           [](const Predictor& model, const Corpus& corpus, size_t n_particles, size_t n_threads) {
             return to_numpy(without_gil(
                 [&] { return log_probabilities(model, corpus, n_particles, n_threads); }));
           })
      .def("generate",
           [](const Predictor& model, const Corpus& shape, uint64_t seed, size_t n_threads) {
             auto result = without_gil([&] { return generate(model, shape, seed, n_threads); });
             return py::make_tuple(to_numpy(std::move(result.words)),
                                   to_numpy(std::move(result.topics)));
           });
}

}  // namespace galpi::python
