#pragma once

#include "engine/core/settings/parameter.hpp"

/// The declarations of an item of `figures` and of `tables`.
namespace lotka {

const Parameter& figureParameter();
/// An item of a figure's `panels`, and what a figure without them has besides its own keys.
const Parameter& panelParameter();
const Parameter& tableParameter();

} // namespace lotka
