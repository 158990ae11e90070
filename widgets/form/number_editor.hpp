#pragma once

#include "widgets/form/editor.hpp"

#include <QEvent>
#include <QSlider>

namespace lotka {

/// A spin box, with a slider if the declaration gives a range for one. The box keeps what is typed,
/// so a wrong value is reported with its cause, and never rounded or clamped.
class NumberEditor : public Editor {
public:
    /// With `is_narrow` it has no arrows, so that several fit on a line.
    explicit NumberEditor(Parameter parameter, bool is_narrow = false);
    void showValue(const Node& value) override;

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    class Box;

    double current() const;
    Node nearestAllowed(double value) const;

    Parameter parameter_;
    double step_; ///< Of the slider and the arrows: a power of ten.
    Box* box_;
    QSlider* slider_ = nullptr;
};

} // namespace lotka
