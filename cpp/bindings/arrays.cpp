#include <string>
#include <variant>

#include "bindings.hpp"
#include "galpi/corpus.hpp"

namespace galpi::python {
namespace {

template <class T>
bool put_if_type(Arrays& arrays, const std::string& name, const py::handle& values) {
  if (!py::isinstance<py::array_t<T>>(values)) return false;
  arrays.put(name, to_vector(values.cast<Input<T>>()));
  return true;
}

template <class... T>
bool put_any(Arrays& arrays, const std::string& name, const py::handle& values,
             const std::variant<Arrays::Shared<T>...>& /*types*/) {
  return (put_if_type<T>(arrays, name, values) || ...);
}

Corpus view_corpus(size_t n_words, const Input<uint32_t>& words, const Input<uint8_t>& links,
                   const Input<int64_t>& sentence_starts, const Input<int64_t>& document_starts) {
  const auto owner = share(py::make_tuple(words, links, sentence_starts, document_starts));
  return Corpus(
      {n_words, view_of(words), view_of(links), view_of(sentence_starts), view_of(document_starts)},
      owner);
}

}  // namespace

std::shared_ptr<const py::object> share(py::object object) {
  return {new py::object(std::move(object)), [](const py::object* held) {
            const py::gil_scoped_acquire gil;
            delete held;
          }};
}

py::dict to_dict(const Arrays& arrays) {
  py::dict dict;
  for (const auto& [name, values] : arrays.entries()) {
    const auto array =
        std::visit([](const auto& shared) -> py::array { return to_numpy(shared); }, values);
    array.attr("flags").attr("writeable") = false;
    dict[name.c_str()] = array;
  }
  return dict;
}

Arrays to_arrays(const py::dict& dict) {
  Arrays arrays;
  for (const auto& [key, values] : dict) {
    const auto name = key.cast<std::string>();
    if (!put_any(arrays, name, values, Arrays::Values{})) {
      throw py::value_error("the array '" + name + "' has an unknown type");
    }
  }
  return arrays;
}

void bind_corpus(py::module_& module) {
  py::class_<Corpus>(module, "Corpus").def(py::init(&view_corpus));
}

}  // namespace galpi::python
