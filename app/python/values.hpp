#pragma once

#include "engine/core/settings/node.hpp"
#include "engine/workload/workload.hpp"

#include <pybind11/pybind11.h>

/// Lotka's plain values as Python's, and back. All of it needs the GIL.
namespace lotka::python {
namespace py = pybind11;

/// Something that the package's module `lotka.MODULE` defines.
py::object fromPackage(const std::string& module, const char* name);
/// Raises one of `lotka.errors`.
[[noreturn]] void raise(const char* error, const std::string& message);
/// Makes Lotka's C++ exceptions reach Python as those.
void translateErrors();

/// `value` is made of dicts, lists, strings and None.
Node nodeOf(py::handle value);
/// The inverse.
py::object plainOf(const Node& node);
/// What is not UTF-8, as a file's name need not be, is kept as `os.fsdecode` keeps it.
py::str textOf(std::string_view text);
/// A list of `lotka.Problem`.
py::list listOfProblems(const Problems& problems);
/// Each metric that has a value, by name.
py::dict dictOf(const Metrics& metrics);

/// A number that is the same for two replications if their arrivals, lengths and calls are. Of what
/// is drawn as a run goes, it takes a sample.
std::uint64_t fingerprintOf(const Scenario& scenario, std::size_t replication);

/// An object that any thread may let go of.
using SharedObject = std::shared_ptr<const py::object>;
SharedObject shared(py::object object);

} // namespace lotka::python
