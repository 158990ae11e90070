#pragma once

#include "app/document/document.hpp"
#include "app/pages/datacenter_canvas.hpp"
#include "widgets/figure/figure_view.hpp"
#include "widgets/latest_job.hpp"

namespace lotka {

/// What the scenario comes to before any run: where its VMs land, and its load against their
/// capacity.
class DesignPage : public QWidget {
    Q_OBJECT

public:
    explicit DesignPage(Document& document);

signals:
    void chosen(const lotka::Path& path);

protected:
    void showEvent(QShowEvent* event) override;

private:
    void refresh();
    void pin(const Path& vms, const Path& datacenter);

    Document& document_;
    DatacenterCanvas* canvas_ = new DatacenterCanvas;
    FigureView* load_ = new FigureView("offered load");
    FigureView* lengths_ = new FigureView("lengths");
    LatestJob job_;
};

} // namespace lotka
