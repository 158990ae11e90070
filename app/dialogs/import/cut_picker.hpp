#pragma once

#include "app/dialogs/import/activity.hpp"
#include "engine/figures/figure.hpp"

#include <QWidget>

class QComboBox;
class QDoubleSpinBox;

namespace lotka {

/// A trace's arrivals over time, on which a part is chosen: by a drag, a click, the keys, a list of
/// its days or hours, or its two times.
class CutPicker : public QWidget {
    Q_OBJECT

public:
    CutPicker();
    ~CutPicker() override;

    /// Emits no signal. An end of `cut` that lies past the trace is shown at the trace's end.
    void present(const std::shared_ptr<const Activity>& activity, Range cut);

signals:
    /// `cut.to` is infinite if it reaches the end of the trace.
    void chosen(lotka::Range cut);

private:
    class Plot;

    void choose(Range cut);
    void showCut();
    void listPeriods();
    Range period(double number) const;

    std::shared_ptr<const Activity> activity_;
    Range cut_;
    Plot* plot_;
    QComboBox* periods_;
    QDoubleSpinBox* from_;
    QDoubleSpinBox* to_;
};

} // namespace lotka
