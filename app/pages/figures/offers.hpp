#pragma once

#include "engine/figures/study_data.hpp"

namespace lotka {

/// What is known of a study. Each pointer is null until then.
struct FigureContext {
    const Design& design;
    const Dimensions* dimensions = nullptr;
    const StudyData* data = nullptr;
    const Figure* drawn = nullptr; ///< What the figure at hand gave.
};

/// The declaration of a figure, a table or the style as the form of `value` shows it: each name is
/// a choice with a label, and a setting that is left out says what was chosen in its place.
Parameter withOffers(Parameter declaration, const Node& value, const FigureContext& context);

} // namespace lotka
