#include "galpi/cooccurrence.hpp"

#include "bindings.hpp"

namespace galpi::python {

void bind_cooccurrence(py::module_& module) {
  module.def("count_cooccurrence",
             [](const Corpus& corpus, const Input<int64_t>& documents, const Input<uint32_t>& words,
                size_t list_size, size_t window, size_t n_threads) {
               const std::vector<int64_t> chosen = to_vector(documents);
               const std::vector<uint32_t> listed = to_vector(words);
               auto result = without_gil([&] {
                 return count_cooccurrence(corpus, chosen, {listed, list_size}, window, n_threads);
               });
               return py::make_tuple(result.n_windows, to_numpy(std::move(result.counts)));
             });
}

}  // namespace galpi::python
