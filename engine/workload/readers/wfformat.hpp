#pragma once

#include "engine/workload/readers/read_trace.hpp"

namespace lotka {

/// A WfCommons workflow instance, of schema version 1.0 to 1.6.
Trace readWfFormat(const Input& input);

} // namespace lotka
