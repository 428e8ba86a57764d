#pragma once

#include <pybind11/numpy.h>
#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include <memory>
#include <utility>
#include <vector>

#include "galpi/arrays.hpp"

namespace galpi::python {

namespace py = pybind11;

/// Runs the bound function without the GIL.
using WithoutGil = py::call_guard<py::gil_scoped_release>;

template <class T>
using Input = py::array_t<T, py::array::c_style>;

template <class T>
std::vector<T> to_vector(const Input<T>& values) {
  return {values.data(), values.data() + values.size()};
}

template <class T>
Span<const T> view_of(const Input<T>& values) {
  return {values.data(), static_cast<size_t>(values.size())};
}

/// A reference that may be dropped without the GIL.
std::shared_ptr<const py::object> share(py::object object);

/// A numpy array that keeps `values` alive, without a copy.
template <class T>
py::array_t<T> to_numpy(const Arrays::Shared<T>& values) {
  auto holder = std::make_unique<Arrays::Shared<T>>(values);
  const py::capsule owner(holder.get(), [](void* held) {
    const std::unique_ptr<Arrays::Shared<T>> released(static_cast<Arrays::Shared<T>*>(held));
  });
  const std::vector<T>& held = **holder.release();  // the capsule owns it now
  return py::array_t<T>(static_cast<py::ssize_t>(held.size()), held.data(), owner);
}

template <class T>
py::array_t<T> to_numpy(std::vector<T> values) {
  return to_numpy<T>(std::make_shared<std::vector<T>>(std::move(values)));
}

/// Calls `work` without the GIL, and returns its result with the GIL held again.
template <class Work>
auto without_gil(const Work& work) {
  const py::gil_scoped_release released;
  return work();
}

/// Read-only numpy arrays by name, and back.
py::dict to_dict(const Arrays& arrays);
Arrays to_arrays(const py::dict& dict);

/// Binds a make_*_predictor function.
template <auto Make>
auto freeze(const py::dict& estimate) {
  return Make(to_arrays(estimate));
}

void bind_corpus(py::module_& module);
void bind_chain(py::module_& module);
void bind_predictor(py::module_& module);
void bind_cooccurrence(py::module_& module);
void bind_models(py::module_& module);
void bind_sentence_models(py::module_& module);
void bind_word_order(py::module_& module);

}  // namespace galpi::python
