#pragma once

#include "engine/core/settings/parameter.hpp"

/// The declarations of an item of `figures` and of `tables`.
namespace lotka {

const Parameter& figureParameter();
const Parameter& tableParameter();

} // namespace lotka
