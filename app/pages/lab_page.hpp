#pragma once

#include "widgets/figure/figure_view.hpp"
#include "widgets/form/form.hpp"
#include "widgets/latest_job.hpp"

namespace lotka {

/// The Lotka-Volterra model alone. Its settings are not part of the scenario.
class LabPage : public QWidget {
    Q_OBJECT

public:
    LabPage();

    /// Shown at the side of the window, in place of the scenario's form.
    Form* form() const { return form_; }

private:
    void solve();

    Node settings_ = Node::map();
    std::optional<std::pair<Range, Range>>
        held_; ///< The plane's axes, which hold still during a drag.
    Form* form_ = new Form;
    QLabel* facts_;
    FigureView* series_ = new FigureView("lab series");
    FigureView* plane_ = new FigureView("lab plane");
    FigureView* predictor_ = new FigureView("lab predictor");
    LatestJob job_;
};

} // namespace lotka
