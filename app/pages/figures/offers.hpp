#pragma once

#include "engine/figures/study_data.hpp"

namespace lotka {

/// The declaration of a figure, a table or the style, with the names that each of its settings can
/// take as its choices. `value` is what it now says; `data` may be null.
Parameter withOffers(Parameter declaration, const Node& value, const Design& design,
                     const StudyData* data);

} // namespace lotka
