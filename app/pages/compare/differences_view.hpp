#pragma once

#include "engine/study/analysis.hpp"
#include "widgets/controls.hpp"

namespace lotka {

/// Says what the variants of some results differ in. Settings other than policies stand out, as
/// they can explain a result that a policy would get the credit for.
class DifferencesView : public QWidget {
public:
    DifferencesView();

    /// It hides itself without results, or with a single variant.
    void present(const Analysis* analysis);

private:
    QLabel* policies_ = hintLabel();
    QLabel* others_ = hintLabel();
    QLabel* tuned_ = hintLabel();
};

} // namespace lotka
