#pragma once

#include "app/run/workbench.hpp"
#include "widgets/figure/figure_view.hpp"

class QLabel;

namespace lotka {

/// Where the time of the chosen cloudlet went. The session keeps accounts only while this is in
/// view.
class StoryPanel : public QWidget {
public:
    /// `closed` is called when it has nothing more to show, or the user closes it.
    StoryPanel(Workbench& bench, const std::function<void()>& closed);

    /// `number` is of a cloudlet of the session's run.
    void tell(std::size_t number);
    bool isBusy() const { return job_.isBusy(); }

protected:
    void hideEvent(QHideEvent* event) override;

private:
    void showStory();

    Session& session_;
    QLabel* text_;
    FigureView* waterfall_;
    std::optional<std::size_t> number_;
    LatestJob job_;
};

} // namespace lotka
