#pragma once

#include "engine/core/settings/parameter.hpp"
#include "engine/figures/figure.hpp"

#include <stop_token>

namespace lotka {

/// The settings of the LV lab.
Parameter labParameter();

struct LabView {
    Figure series, plane, predictor;
    std::string facts;
};

/// `settings` are validated. With `held`, the phase plane keeps those ranges of P and Q.
LabView labView(const Node& settings, const std::optional<std::pair<Range, Range>>& held,
                const std::stop_token& stop);

} // namespace lotka
