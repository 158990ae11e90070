#include "app/pages/design_page.hpp"

#include "app/figures/workload_figures.hpp"
#include "engine/scenario/infrastructure.hpp"
#include "engine/scenario/resolve.hpp"
#include "widgets/controls.hpp"

#include <QScrollArea>
#include <QSplitter>

namespace lotka {
namespace {

std::shared_ptr<const Placed> place(const Node& tree, const Origin& origin) {
    Problems ignored; // The session reports them.
    auto placed = std::make_shared<Placed>(Placed{resolve(tree, origin, ignored)});
    const Scenario& scenario = placed->scenario;
    if (scenario.datacenters.empty() || scenario.placement.kind().empty())
        return placed;
    placed->layout = layOut(scenario, origin.stop);
    placed->on_host.resize(placed->layout.hosts.size());
    std::size_t first = 0;
    for (std::size_t group = 0; group < scenario.vms.size(); ++group) {
        for (std::size_t vm = first; const std::uint32_t host : placed->layout.groups[group].hosts)
            placed->on_host[host].push_back(static_cast<VmId>(vm++));
        first += scenario.vms[group].count;
    }
    return placed;
}

} // namespace

DesignPage::DesignPage(Document& document) : document_(document) {
    auto* scroll = new QScrollArea;
    scroll->setWidget(canvas_);
    scroll->setWidgetResizable(true);
    scroll->setFrameShape(QFrame::NoFrame);
    auto* workload = new QWidget;
    row({load_, lengths_}, workload)->setSpacing(4);
    auto* split = new QSplitter(Qt::Vertical);
    split->addWidget(scroll);
    split->addWidget(workload);
    split->setSizes({550, 450});
    (new QVBoxLayout(this))->addWidget(split);

    connect(canvas_, &DatacenterCanvas::chosen, this, &DesignPage::chosen);
    connect(canvas_, &DatacenterCanvas::dropped, this, &DesignPage::pin);
    connect(&document, &Document::changed, this, &DesignPage::refresh);
    connect(&document, &Document::inputsChanged, this, &DesignPage::refresh);
    connect(&job_, &LatestJob::failed, this, [this](const QString& message) {
        canvas_->present(document_.tree(), nullptr);
        load_->setFigure({.title = "Offered load", .note = message.toStdString()});
        lengths_->setFigure({});
    });
}

void DesignPage::showEvent(QShowEvent* /*event*/) {
    refresh();
}

void DesignPage::refresh() {
    if (!isVisible())
        return job_.cancel();
    job_.start([this, tree = document_.tree(), origin = document_.origin()](
                   const std::stop_token& stop, const LatestJob::Post& post) {
        const std::shared_ptr<const Placed> placed = place(tree, origin.forWorker(stop));
        post([this, tree, placed] { canvas_->present(tree, placed); });
        post([this, view = workloadView(placed->scenario, stop)] {
            load_->setFigure(view.load);
            lengths_->setFigure(view.lengths);
        });
    });
}

void DesignPage::pin(const Path& vms, const Path& datacenter) {
    const Node& tree = document_.tree();
    if (tree.at(vms).isMap())
        document_.edit(vms + "datacenter",
                       datacenter.empty()
                           ? Node()
                           : Node::scalar(nameOfItem(tree.at(datacenter), "datacenter",
                                                     std::stoul(datacenter.back()))));
}

} // namespace lotka
