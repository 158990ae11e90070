#pragma once

#include <pybind11/pybind11.h>

/// The parts of the module `lotka._core`. lotka/_core.pyi has their types.
namespace lotka::python {

/// What a policy is given, and the functions that it may call.
void bindViews(pybind11::module_& module);
void bindStudies(pybind11::module_& module);
void bindStepping(pybind11::module_& module);
void bindVmSlots(pybind11::module_& module);

} // namespace lotka::python
