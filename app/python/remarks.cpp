#include "app/python/bindings.hpp"
#include "app/python/stage.hpp"
#include "app/python/values.hpp"
#include "engine/study/notes.hpp"

namespace lotka::python {

void bindRemarks(py::module_& module) {
    module.def(
        "record",
        [](const std::string& name, double value) {
            if (const std::string fault = Stage::current("record").remarks().record(name, value);
                !fault.empty())
                throw py::value_error(fault);
        },
        py::arg("name"), py::arg("value"),
        "Record a number from within a policy.\n\nThe timeline gets a column with the latest "
        "value, and the run a metric with the mean of those after the warm-up.");
    module.def(
        "log",
        [](const py::args& values) {
            std::vector<std::string> words;
            for (const py::handle value : values)
                words.push_back(py::str(value));
            Stage::current("log").remarks().log(joined(words, " "));
        },
        "Write the values to the run's decisions, as print would, from within a policy.");
    module.def(
        "rng", [] { return Stage::current("rng").rng(); },
        "The policy's own NumPy generator, which the scenario's seed and the replication decide.");
    module.def("warn",
               [](const std::string& text) { Stage::current("warn").remarks().warn(text); });
    module.attr("seen_workload_warning") = std::string(seen_workload_warning);
    module.def("current_workload", [] {
        const PolicyContext& context = Stage::current("current_workload").context();
        return fingerprintOf(context.scenario, context.replication);
    });
    module.def("current_draws", [] {
        const PolicyContext& context = Stage::current("current_draws").context();
        return py::make_tuple(context.scenario.seed, context.replication);
    });
    module.def("current_decision",
               [] { return viewNow<DecisionView>(Stage::current("current_decision")); });
}

} // namespace lotka::python
