#pragma once

#include "app/dialogs/import/reading.hpp"

namespace lotka {

/// The settings that can matter for the file, less those that the dialog has controls of its own
/// for. Those most often needed come first. `trace` may be null.
Parameter importForm(const Import& import, const Trace* trace);

/// The values that `form` shows.
Node partIn(const Parameter& form, const Import& import);
/// The form shows the settings of a rate series' arrival among the source's own.
Path pathInSettings(const Import& import, Path path);

} // namespace lotka
