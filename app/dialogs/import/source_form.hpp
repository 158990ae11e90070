#pragma once

#include "app/dialogs/import/reading.hpp"
#include "engine/core/settings/parameter.hpp"

namespace lotka {

/// The settings of `source` that can matter for its file, less those that the dialog has controls
/// of its own for. Those most often needed come first. `trace` may be null.
Parameter importForm(const Node& source, const Trace* trace);

/// The values of `source` that `form` shows.
Node partIn(const Parameter& form, const Node& source);
/// The form shows the settings of a rate series' arrival among the source's own.
Path pathInSource(const Node& source, Path path);

} // namespace lotka
