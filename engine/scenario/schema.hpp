#pragma once

#include "engine/policies/catalogue.hpp"

namespace lotka {

/// The newest version of the scenario format.
constexpr int format_version = 1;

/// What a scenario file may say, given the policies that it may choose from.
struct Schema {
    explicit Schema(Catalogue of_policies);

    const Parameter& policies() const { return *findParameter(scenario.fields, "policies"); }

    Catalogue catalogue;
    Parameter scenario; ///< The declaration of the whole file.
};

/// The schema with Lotka's own policies.
const Schema& builtInSchema();

} // namespace lotka
