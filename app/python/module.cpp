#include "app/python/bindings.hpp"
#include "app/python/task.hpp"
#include "engine/io/version.hpp"

PYBIND11_MODULE(_core, module) {
    using namespace lotka::python;
    module.doc() = "Lotka's engine. Use it through the package lotka.";
    module.attr("version") = std::string(lotka::programVersion());
    translateErrors();
    py::module_::import("atexit").attr("register")(py::cpp_function(finishBeforeExit));
    bindViews(module);
    bindSearch(module);
    bindDecision(module);
    bindRemarks(module);
    bindStudies(module);
    bindStepping(module);
    bindVmSlots(module);
}
