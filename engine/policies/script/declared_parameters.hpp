#pragma once

#include "engine/core/limits.hpp"
#include "engine/core/settings/parameter.hpp"

#include <stop_token>

namespace lotka::script {

/// Runs a script's top level and reads its `parameters` table, in alphabetical order. Throws
/// InputError at the line of any fault.
Parameters declaredParameters(const std::string& file, const std::string& text,
                              const std::stop_token& stop,
                              std::size_t instructions = limits::script_instructions);

} // namespace lotka::script
