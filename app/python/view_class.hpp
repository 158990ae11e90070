#pragma once

#include "app/python/stage.hpp"

#include <fmt/format.h>

namespace lotka::python {

/// A class whose objects are told apart, and shown, by the number of their subject.
template <class Kind>
py::class_<Kind> viewClass(py::module_& module, const char* name, const char* help) {
    py::class_<Kind> type(module, name, help);
    type.attr("__module__") = "lotka";
    type.def("__eq__", [](const Kind& view, py::handle other) {
        const Kind* alike = asView<Kind>(other);
        return alike && alike->stage == view.stage && alike->number == view.number;
    });
    type.def("__hash__", [](const Kind& view) { return view.number; });
    type.def("__repr__", [name](py::handle self) {
        if (!self.cast<const Kind&>().isLive())
            return fmt::format("<stale {}>", name);
        return py::hasattr(self, "number")
                   ? fmt::format("<{} {}>", name, self.attr("number").cast<std::int64_t>())
                   : fmt::format("<{}>", name);
    });
    return type;
}

} // namespace lotka::python
