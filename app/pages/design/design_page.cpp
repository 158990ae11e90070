#include "app/document/structure.hpp"

#include "app/pages/design/datacenter_canvas.hpp"
#include "app/pages/design/palette.hpp"
#include "app/pages/design/regions_panel.hpp"
#include "app/pages/page.hpp"
#include "engine/figures/run/workload_figures.hpp"
#include "engine/figures/suggestions.hpp"
#include "engine/scenario/resolve.hpp"
#include "engine/scenario/sections.hpp"
#include "widgets/controls.hpp"
#include "widgets/figure/figure_view.hpp"
#include "widgets/icons.hpp"

#include <QScrollArea>
#include <QStackedLayout>
#include <QToolButton>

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

/// What the scenario comes to before any run: where its VMs land, and its load against their
/// capacity.
class DesignPage : public Page {
public:
    explicit DesignPage(Workbench& bench) : Page(bench, {tr("Design"), "design", "scenarios.md"}) {
        auto* scroll = new QScrollArea;
        scroll->setWidget(canvas_);
        scroll->setWidgetResizable(true);
        scroll->setFrameShape(QFrame::NoFrame);
        scroll->setFocusPolicy(Qt::NoFocus);
        auto* palette = new Palette;
        QBoxLayout* parts = column({palette, add_regions_,
                                    button(tr("Import a trace…"), "import a trace",
                                           [&bench] { emit bench.importWanted(); })});
        QBoxLayout* above = row({scroll});
        above->insertLayout(0, parts);
        above->setStretch(1, 1);
        auto* hosts = new QWidget;
        QBoxLayout* of_hosts = column({}, hosts);
        of_hosts->addLayout(above, 3);
        of_hosts->addLayout(row({load_, lengths_}), 2);
        of_hosts->setSpacing(8);
        views_->addWidget(hosts);
        views_->addWidget(regions_);
        row({viewButton(tr("Regions"), "globe", regions_),
             viewButton(tr("Hosts and load"), "host", hosts), nullptr},
            switch_);
        QBoxLayout* layout = column({switch_}, this);
        layout->addLayout(views_, 1);
        layout->setContentsMargins(10, 8, 10, 8);
        layout->setSpacing(8);
        switch_->hide();

        connect(palette, &Palette::chosen, this, [this](std::size_t preset) { add(preset, {}); });
        connect(canvas_, &DatacenterCanvas::presetDropped, this, &DesignPage::add);
        connect(canvas_, &DatacenterCanvas::chosen, &bench, &Workbench::partWanted);
        connect(canvas_, &DatacenterCanvas::dropped, this, &DesignPage::pin);
        connect(&bench.session, &Session::caseChanged, this, &DesignPage::refresh);
        connect(&bench.session, &Session::problemsChanged, this, &DesignPage::showNetwork);
        connect(&job_, &LatestJob::failed, this, [this](const QString& message) {
            canvas_->present(this->bench().session.caseTree(), nullptr);
            load_->setFigure({.title = "Offered load", .note = message.toStdString()});
            lengths_->setFigure({});
        });
    }

    bool reveal(const Problem& problem) override {
        if (!startsWith(problem.path, {"network"}))
            return false;
        emit bench().pageWanted(traits().title);
        views_->setCurrentWidget(regions_);
        return true;
    }

    bool isBusy() const override { return job_.isBusy(); }

protected:
    void showEvent(QShowEvent* /*event*/) override { refresh(); }

private:
    QToolButton* viewButton(const QString& text, const char* icon, QWidget* view) {
        auto* made = new QToolButton;
        made->setText(text);
        made->setObjectName(text);
        made->setIcon(iconNamed(icon));
        made->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
        made->setCheckable(true);
        made->setAutoExclusive(true);
        made->setAutoRaise(true);
        connect(made, &QToolButton::clicked, this,
                [this, view] { views_->setCurrentWidget(view); });
        connect(views_, &QStackedLayout::currentChanged, made, [this, made, view] {
            if (views_->currentWidget() == view)
                made->setChecked(true);
        });
        return made;
    }

    /// The regions come to the front when the scenario gains a network, and go with it.
    void showNetwork() {
        if (!isVisible())
            return;
        const bool has_network = bench().session.caseTree().has("network");
        if (has_network == switch_->isHidden())
            views_->setCurrentIndex(has_network ? 1 : 0);
        switch_->setVisible(has_network);
        add_regions_->setVisible(!has_network);
        if (has_network)
            regions_->refresh();
    }

    void refresh() {
        if (!isVisible())
            return job_.cancel();
        showNetwork();
        const Session& session = bench().session;
        job_.start([this, tree = session.caseTree(), origin = bench().document.origin(),
                    where = whereOf(session.design(), session.caseIndex())](
                       const std::stop_token& stop, const LatestJob::Post& post) {
            const std::shared_ptr<const Placed> placed = place(tree, origin.forWorker(stop));
            post([this, tree, placed] { canvas_->present(tree, placed); });
            WorkloadView view = workloadView(placed->scenario, stop);
            for (Figure* figure : {&view.load, &view.lengths})
                figure->declaration =
                    Node::map({{"kind", Node::scalar(figure->name)}, {"where", where}});
            post([this, view] {
                load_->setFigure(view.load);
                lengths_->setFigure(view.lengths);
            });
        });
    }

    void add(std::size_t preset, const Path& datacenter) {
        emit bench().partWanted(addPreset(bench().document, presets().at(preset), datacenter));
    }

    void pin(const Path& vms, const Path& datacenter) {
        const Node& tree = bench().session.caseTree();
        if (tree.at(vms).isMap())
            bench().session.edit(vms + "datacenter",
                                 datacenter.empty()
                                     ? Node()
                                     : Node::scalar(nameOfItem(tree.at(datacenter), "datacenter",
                                                               std::stoul(datacenter.back()))));
    }

    DatacenterCanvas* canvas_ = new DatacenterCanvas;
    FigureView* load_ = new FigureView("offered load");
    FigureView* lengths_ = new FigureView("lengths");
    RegionsPanel* regions_ = new RegionsPanel(bench());
    QPushButton* add_regions_ = RegionsPanel::makeAddButton(bench().document);
    QWidget* switch_ = new QWidget;
    QStackedLayout* views_ = new QStackedLayout;
    LatestJob job_;
};

} // namespace

namespace pages {
Page* designPage(Workbench& bench) {
    return new DesignPage(bench);
}
} // namespace pages
} // namespace lotka
