#include "app/python/bindings.hpp"
#include "app/python/view_class.hpp"

namespace lotka::python {

void bindDecision(py::module_& module) {
    auto type = viewClass<DecisionView>(
        module, "Decision",
        "A question that a run puts to its policy. It has the hook's arguments as attributes.");
    type.attr("__repr__") = py::cpp_function(
        [](const DecisionView& view) {
            return view.isLive() ? fmt::format("<Decision: {} at t = {:.6g} s>",
                                               nameOf(view.stage->question()->hook),
                                               view.stage->context().now)
                                 : "<stale Decision>";
        },
        py::is_method(type));
    type.def_property_readonly(
        "hook", [](const DecisionView& view) { return nameOf(view.question("decision").hook); },
        "The hook that a policy would be asked through, such as `scale`.");
    type.def_property_readonly(
        "time_s",
        [](const DecisionView& view) {
            view.question("decision");
            return view.stage->context().now;
        },
        "The simulated time.");
    type.def_property_readonly(
        "arguments",
        [](const DecisionView& view) {
            view.question("decision");
            return argumentsOf(*view.stage);
        },
        "The hook's arguments, in order.");
    for (const char* name :
         {"cloudlet", "cloudlets", "vms", "cloud", "datacenters", "vm", "hosts", "waiting"})
        type.def_property_readonly(
            name,
            [name](const DecisionView& view) {
                const Hook hook = view.question("decision").hook;
                const std::vector<std::string>& names = argumentNames(hook);
                const auto found = std::ranges::find(names, name);
                if (found == names.end())
                    throw py::attribute_error(fmt::format("{} has no {}; it is given {}",
                                                          nameOf(hook), name, joined(names)));
                return argumentOf(*view.stage, found - names.begin());
            },
            "The hook's argument of this name.");
}

} // namespace lotka::python
