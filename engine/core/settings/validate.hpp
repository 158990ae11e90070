#pragma once

#include "engine/core/settings/parameter.hpp"

namespace lotka {

/// The parameters that `value` declares beyond those of its kind, as a script does. Throws
/// InputError if they cannot be read.
using OwnParameters = std::function<Parameters(const Node& value)>;

/// The keys that `value` may hold under a Group or Kinded declaration; nothing if its kind is
/// unknown or its own parameters cannot be read.
std::optional<Parameters> fieldsOf(const Parameter& declaration, const Node& value,
                                   const OwnParameters& own);

/// Checks `root` against `declaration`, reporting every problem. Returns it with defaults filled
/// in, each kind written as a map, and choices and flags in their declared spelling. What is wrong
/// is left out.
Node validate(const Parameter& declaration, const Node& root, const OwnParameters& own,
              Reporter& reporter);

/// The same for the setting at `path` in the reporter's tree `root`.
Node validateAt(const Parameter& declaration, const Node& root, const Path& path,
                Reporter& reporter);

} // namespace lotka
