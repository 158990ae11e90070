#include "app/pages/design/palette.hpp"
#include "app/pages/design/regions_panel.hpp"
#include "app/pages/design/system_panel.hpp"
#include "app/pages/page.hpp"
#include "engine/figures/run/workload_figures.hpp"
#include "engine/figures/suggestions.hpp"
#include "engine/scenario/resolve.hpp"
#include "widgets/controls.hpp"
#include "widgets/qt_text.hpp"

#include <QStackedLayout>
#include <QToolButton>

namespace lotka {
namespace {

/// The system as a picture to build, on a map if it has regions, and the load that it is offered.
class DesignPage : public Page {
public:
    explicit DesignPage(Workbench& bench)
        : Page(bench, {tr("Design"), "design", "design.md"}), session_(bench.session) {
        column({load_, lengths_}, workload_)->setSpacing(8);
        shown_->setObjectName("shown run");
        shown_->setWordWrap(false);
        shown_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
        shown_->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
        QToolButton* system = addView(tr("System"), "design", system_);
        map_ = addView(tr("Map"), "globe", regions_);
        QBoxLayout* above = row({system, map_, addView(tr("Offered load"), "workload", workload_),
                                 shown_, system_->tools()});
        above->setStretchFactor(shown_, 1);
        QBoxLayout* layout = column({palette_}, this);
        layout->insertLayout(0, above);
        layout->addLayout(views_, 1);
        layout->setContentsMargins(10, 8, 10, 8);
        layout->setSpacing(6);
        system->setChecked(true);
        map_->hide();

        connect(views_, &QStackedLayout::currentChanged, this, [this] {
            system_->tools()->setVisible(views_->currentWidget() == system_);
            findFacts();
        });
        connect(&bench.document, &Document::changed, this, &DesignPage::refresh);
        connect(&bench.document, &Document::replaced, this,
                [this] { present(std::make_shared<const SystemFacts>(), nullptr); });
        connect(&session_, &Session::caseChanged, this, &DesignPage::refresh);
        connect(&session_, &Session::problemsChanged, this, &DesignPage::refresh);
        connect(&session_, &Session::busyChanged, this, &DesignPage::findFacts);
        connect(&session_, &Session::runChanged, this, &DesignPage::findFacts);
        connect(&job_, &LatestJob::failed, this, [this](const QString& message) {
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
    void showEvent(QShowEvent* /*event*/) override {
        refresh();
        findFacts();
    }

private:
    QToolButton* addView(const QString& text, const char* icon, QWidget* view) {
        views_->addWidget(view);
        QToolButton* made = iconButton(icon, text, qPrintable(text + " view"));
        made->setToolTip({});
        made->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
        made->setCheckable(true);
        made->setAutoExclusive(true);
        connect(made, &QToolButton::clicked, this,
                [this, view] { views_->setCurrentWidget(view); });
        connect(views_, &QStackedLayout::currentChanged, made, [this, made, view] {
            if (views_->currentWidget() == view)
                made->setChecked(true);
        });
        return made;
    }

    /// The map comes to the front when the scenario gains a network, and goes with it.
    void refresh() {
        if (!isVisible())
            return;
        const bool has_network = session_.caseTree().has("network");
        if (has_network == map_->isHidden()) {
            map_->setVisible(has_network);
            views_->setCurrentWidget(has_network ? static_cast<QWidget*>(regions_) : system_);
        }
        system_->refresh();
        if (has_network)
            regions_->refresh();
        if (std::get<1>(asked_) != currencyOf(bench().document.tree()))
            findFacts();
    }

    void present(const std::shared_ptr<const SystemFacts>& facts,
                 const std::shared_ptr<const LiveRun>& run) {
        system_->present(facts, run);
        regions_->present(facts);
    }

    /// The results before an edit stay until its run ends, and go if it cannot run.
    void findFacts() {
        if (!isVisible()) {
            asked_ = {};
            return job_.cancel();
        }
        if (session_.isBusy() && !session_.isCurrent())
            return;
        const std::shared_ptr<const LiveRun> run = session_.isCurrent() ? session_.run() : nullptr;
        const Design& design = session_.design();
        const std::tuple wanted{run, currencyOf(bench().document.tree()),
                                views_->currentWidget() == workload_};
        if (std::exchange(asked_, wanted) == wanted && run)
            return;
        shown_->setText(
            !run || design.runs() == 1 ? QString()
            : design.cases() == 1
                ? tr("Results of one replication")
                : tr("Results of one run: %1").arg(qs(design.titleOf(session_.caseIndex()))));
        job_.start([this, run, tree = session_.caseTree(), origin = bench().document.origin(),
                    currency = std::get<1>(asked_), where = whereOf(design, session_.caseIndex()),
                    draws_load = std::get<2>(asked_)](const std::stop_token& stop,
                                                      const LatestJob::Post& post) {
            Problems ignored; // The session reports them.
            const std::shared_ptr<const Scenario> scenario =
                run ? run->scenario
                    : std::make_shared<const Scenario>(
                          resolve(tree, origin.forWorker(stop), ignored));
            post([this, run,
                  facts = std::make_shared<const SystemFacts>(
                      systemFacts(*scenario, run.get(), currency, stop))] { present(facts, run); });
            if (!draws_load)
                return;
            WorkloadView view = workloadView(*scenario, stop);
            showInUsualUnits(view.load);
            for (Figure* figure : {&view.load, &view.lengths})
                figure->declaration =
                    Node::map({{"kind", Node::scalar(figure->name)}, {"where", where}});
            post([this, view] {
                load_->setFigure(view.load);
                lengths_->setFigure(view.lengths);
            });
        });
    }

    Session& session_;
    Palette* palette_ = new Palette(bench());
    SystemPanel* system_ = new SystemPanel(bench(), *palette_);
    RegionsPanel* regions_ = new RegionsPanel(bench(), *palette_);
    QWidget* workload_ = new QWidget;
    FigureView* load_ = new FigureView("offered load");
    FigureView* lengths_ = new FigureView("lengths");
    QLabel* shown_ = hintLabel();
    QToolButton* map_;
    QStackedLayout* views_ = new QStackedLayout;
    /// The run and the currency of the latest facts, and whether the load was drawn with them.
    std::tuple<std::shared_ptr<const LiveRun>, std::string, bool> asked_;
    LatestJob job_;
};

} // namespace

namespace pages {
Page* designPage(Workbench& bench) {
    return new DesignPage(bench);
}
} // namespace pages
} // namespace lotka
