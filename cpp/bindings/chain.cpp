#include <chrono>
#include <optional>

#include "bindings.hpp"
#include "galpi/train.hpp"

namespace galpi::python {
namespace {

// Wraps an object with `rank`, `size` and exchange(list of bytes) -> list of bytes.
class PythonPeers final : public Peers {
 public:
  explicit PythonPeers(const py::object& peers)
      : peers_(share(peers)),
        rank_(peers.attr("rank").cast<size_t>()),
        size_(peers.attr("size").cast<size_t>()) {
    if (rank_ >= size_) throw py::value_error("a peer's rank must be below the number of peers");
  }

  size_t rank() const override { return rank_; }
  size_t size() const override { return size_; }

  std::vector<std::string> exchange(std::vector<std::string> messages) override {
    const py::gil_scoped_acquire gil;
    py::list sent;
    for (const std::string& message : messages) sent.append(py::bytes(message));
    return peers_->attr("exchange")(sent).cast<std::vector<std::string>>();
  }

 private:
  std::shared_ptr<const py::object> peers_;
  size_t rank_, size_;
};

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
      .def(py::init([](uint64_t seed, size_t n_threads, bool learn_priors, Schedule schedule,
                       const py::object& peers) {
        return SamplerOptions{seed, n_threads, learn_priors, schedule,
                              peers.is_none() ? nullptr : std::make_shared<PythonPeers>(peers)};
      }));
  module.def("share_documents", [](const Input<int64_t>& lengths, size_t most_peers) {
    return share_documents(view_of(lengths), most_peers);
  });

  py::class_<Chain>(module, "Chain")
      .def_readonly_static("TRACE_INTERVAL", &Chain::kTraceInterval)
      .def_readonly_static("MAX_AUTOMATIC_SWEEPS", &Chain::kMaxAutomaticSweeps)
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
