#pragma once

#include <pybind11/pybind11.h>

/// The parts of the module `lotka._core`. lotka/_core.pyi has their types.
namespace lotka::python {

/// The cloudlets, VMs, hosts and clouds that a policy is given.
void bindViews(pybind11::module_& module);
void bindSearch(pybind11::module_& module);
void bindDecision(pybind11::module_& module);
/// The functions that a policy may call.
void bindRemarks(pybind11::module_& module);
void bindStudies(pybind11::module_& module);
void bindStepping(pybind11::module_& module);
void bindVmSlots(pybind11::module_& module);

} // namespace lotka::python
