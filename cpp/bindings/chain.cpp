#include <chrono>
#include <optional>

#include "bindings.hpp"
#include "galpi/train.hpp"

namespace galpi::python {
namespace {

// Takes the GIL only now and then: to let Ctrl-C through, and to report the sweeps done.
void train(Chain& chain, std::optional<uint32_t> n_sweeps, const py::object& report) {
  using Clock = std::chrono::steady_clock;
  auto last_look = Clock::now();
  const py::gil_scoped_release released;
  chain.train(n_sweeps, [&](const Chain& running) {
    if (Clock::now() - last_look < std::chrono::milliseconds(100)) return true;
    const py::gil_scoped_acquire gil;
    if (PyErr_CheckSignals() != 0) throw py::error_already_set();
    if (!report.is_none()) report(running.n_sweeps());
    last_look = Clock::now();
    return true;
  });
}

template <Arrays (Chain::*Get)() const>
py::dict arrays_of(const Chain& chain) {
  return to_dict(without_gil([&] { return (chain.*Get)(); }));
}

}  // namespace

void bind_chain(py::module_& module) {
  py::enum_<Schedule>(module, "Schedule")
      .value("auto", Schedule::kAutomatic)
      .value("fast", Schedule::kFast)
      .value("exact", Schedule::kExact);

  py::class_<SamplerOptions>(module, "SamplerOptions")
      .def(py::init([](uint64_t seed, size_t n_threads, bool learn_priors, Schedule schedule) {
        return SamplerOptions{seed, n_threads, learn_priors, schedule};
      }));

  py::class_<Chain>(module, "Chain")
      .def_readonly_static("TRACE_INTERVAL", &Chain::kTraceInterval)
      .def("train", &train, py::arg("n_sweeps"), py::arg("report") = py::none())
      .def("n_sweeps", &Chain::n_sweeps)
      .def("converged", &Chain::converged)
      .def("log_likelihood", &Chain::log_likelihood, WithoutGil())
      .def("estimate", &arrays_of<&Chain::estimate>)
      .def("current_estimate", &arrays_of<&Chain::current_estimate>)
      .def("state", &arrays_of<&Chain::state>)
      .def("restore", [](Chain& chain, const py::dict& dict) {
        const Arrays state = to_arrays(dict);
        without_gil([&] { chain.restore(state); });
      });
}

}  // namespace galpi::python
