#include "app/pages/live/datacenter_view.hpp"
#include "app/pages/live/live_figures.hpp"
#include "app/pages/live/live_grid.hpp"
#include "app/pages/live/metric_tiles.hpp"
#include "app/pages/page.hpp"
#include "engine/figures/suggestions.hpp"
#include "engine/figures/why/story.hpp"
#include "engine/policies/lv_choice.hpp"
#include "widgets/controls.hpp"
#include "widgets/figure/figure_view.hpp"
#include "widgets/gesture.hpp"
#include "widgets/qt_text.hpp"
#include "widgets/transport.hpp"

#include <QGridLayout>
#include <QSpinBox>

#include <fmt/format.h>

namespace lotka {
namespace {

enum Company { Alone, Overlaid, SideBySide };

/// One run, as it follows the edits: its headline metrics, a view of figures, and playback.
class LivePage : public Page {
public:
    explicit LivePage(Workbench& bench)
        : Page(bench, {tr("Live"), "live", "getting-started.md", true}), session_(bench.session) {
        setItems(company_, {"Hidden", "Overlaid", "Side by side"}, Alone);
        replication_->setObjectName("replication");
        replication_->setAccessibleName(tr("Replication"));
        for (QComboBox* box : {view_, service_, variant_, company_, point_}) {
            box->setSizeAdjustPolicy(QComboBox::AdjustToContents);
            box->setMinimumContentsLength(6);
            box->setMinimumWidth(90);
        }
        status_->setObjectName("status");
        QBoxLayout* layout = column({tiles_, status_, transport_}, this);
        layout->insertLayout(
            0, row({labelled(tr("View"), view_), labelled(tr("Service"), service_),
                    labelled(tr("Variant"), variant_), labelled(tr("Other variants"), company_),
                    labelled(tr("Point of the sweep"), point_), nullptr,
                    labelled(tr("Replication"), replication_)}));
        layout->insertLayout(2, grid_, 1);
        layout->setContentsMargins(10, 8, 10, 6);
        layout->setSpacing(8);
        datacenter_->setParent(this);
        datacenter_->hide();
        addViews();
        connectControls();
    }

    bool isBusy() const override { return job_.isBusy(); }

protected:
    void showEvent(QShowEvent* /*event*/) override {
        askForCompany();
        showRun();
    }

private:
    void addViews() {
        for (const RunFigure& kind : runFigureCatalogue()) {
            if (kind.views.empty())
                continue;
            auto* view = figures_[&kind] = new FigureView(kind.name, this);
            view->hide();
            connect(view, &FigureView::hovered, this, [this](std::optional<double> time_s) {
                for (const auto& [other, its_view] : figures_)
                    its_view->setTimeCursor(time_s);
                if (datacenter_->isVisible())
                    datacenter_->showTime(time_s.value_or(transport_->time()));
            });
            connect(view, &FigureView::zoomed, this,
                    [this](std::optional<Range> range) { zoomAll(range); });
            connect(view, &FigureView::levelDragged, this, &LivePage::editScaler);
            connect(view, &FigureView::dropped, this, [this] { gesture_ = newGesture(); });
            connect(view, &FigureView::timeClicked, this, &LivePage::explainTimes);
        }
        connect(figures_.at(findRunFigure("gantt")), &FigureView::picked, this,
                [this](std::size_t number) {
                    if (company() != SideBySide && !job_.isBusy())
                        emit bench().cloudletChosen(number);
                });
        connect(figures_.at(findRunFigure("pareto")), &FigureView::picked, this,
                [this](std::size_t point) {
                    session_.edit({"policies", "scheduler", "front_point"},
                                  Node::scalar(static_cast<double>(point)));
                });
    }

    /// Edits the scaler of the chosen service, or the scenario's if none is chosen.
    void editScaler(const std::string& setting, double value) {
        const int service = service_->currentIndex() - 1;
        const Path owner =
            service >= 0 ? Path{"services"} + static_cast<std::size_t>(service) : Path();
        session_.edit(owner + "policies" + "scaler" + setting,
                      Node::scalar(fmt::format("{:.{}g}", value, value < 1 ? 2 : 3)), gesture_);
    }

    void connectControls() {
        const auto choose = [this] {
            const auto index = [](const QComboBox* box) {
                return static_cast<std::size_t>(std::max(0, box->currentIndex()));
            };
            session_.choose(session_.design().caseOf(index(variant_), index(point_)),
                            static_cast<std::size_t>(replication_->value()));
        };
        connect(variant_, &QComboBox::activated, this, choose);
        connect(point_, &QComboBox::activated, this, choose);
        connect(replication_, &QSpinBox::valueChanged, this, choose);
        connect(view_, &QComboBox::activated, this, [this] {
            chosen_view_ = view_->currentText().toStdString();
            draw();
        });
        connect(service_, &QComboBox::activated, this, [this](int index) {
            chooseService(index > 0 ? service_->currentText().toStdString() : "");
        });
        connect(&bench(), &Workbench::partSelected, this, &LivePage::followSelection);
        connect(company_, &QComboBox::activated, this, [this] {
            askForCompany();
            emit bench().achieved("overlay");
        });
        connect(transport_, &Transport::timeChanged, this, [this] {
            if (std::exchange(decision_, std::nullopt))
                showStatus();
            followTime();
        });
        connect(&session_, &Session::caseChanged, this, &LivePage::showCase);
        connect(&bench().document, &Document::changed, this, [this] { mark(std::nullopt); });
        connect(&session_, &Session::runChanged, this, &LivePage::showRun);
        connect(&session_, &Session::busyChanged, this, &LivePage::showStatus);
        connect(&bench().history, &History::pinsChanged, this, &LivePage::draw);
        connect(&bench(), &Workbench::decisionChosen, this, &LivePage::showDecision);
        connect(&bench(), &Workbench::cloudletChosen, this, [this](std::size_t number) {
            if (const LiveRun* run = session_.run().get();
                run && number < run->results.cloudlets.size())
                mark(run->results.cloudlets[number].arrival_s);
        });
        connect(&bench().document, &Document::replaced, this, [this] {
            chosen_view_.clear();
            chosen_service_.clear();
            zoomAll(std::nullopt);
        });
    }

    Company company() const {
        return session_.design().variants.size() > 1
                   ? static_cast<Company>(company_->currentIndex())
                   : Alone;
    }

    void askForCompany() {
        session_.showOthers(
            std::array{Session::Others::None, Session::Others::Curves, Session::Others::Everything}
                .at(static_cast<std::size_t>(company_->currentIndex())));
    }

    void zoomAll(std::optional<Range> range) {
        for (const auto& [kind, view] : figures_)
            view->setTimeRange(range);
    }

    void showCase() {
        const Design& design = session_.design();
        std::vector<std::string> points;
        for (std::size_t point = 0; point < design.points(); ++point)
            points.push_back(design.pointTitle(point));
        setItems(variant_, design.variants, session_.variant());
        // To fit its contents a list measures every item, which blocks for too long in a large
        // sweep.
        const bool is_short = points.size() <= 400;
        point_->setMinimumContentsLength(is_short ? 6 : 20);
        point_->setSizeAdjustPolicy(is_short ? QComboBox::AdjustToContents
                                             : QComboBox::AdjustToMinimumContentsLengthWithIcon);
        setItems(point_, points, design.pointOf(session_.caseIndex()));
        variant_->parentWidget()->setVisible(design.variants.size() > 1);
        company_->parentWidget()->setVisible(design.variants.size() > 1);
        point_->parentWidget()->setVisible(!design.axes.empty());
        replication_->parentWidget()->setVisible(design.replications > 1);
        const QSignalBlocker quiet(replication_);
        replication_->setMaximum(static_cast<int>(design.replications) - 1);
        replication_->setValue(static_cast<int>(session_.replication()));
    }

    void showServices() {
        const LiveRun* run = session_.run().get();
        std::vector<std::string> names{tr("All").toStdString()};
        for (std::size_t i = 0; run && i < run->results.service_histories.size(); ++i)
            names.push_back(run->results.service_histories[i].name);
        const auto chosen = std::find(names.begin() + 1, names.end(), chosen_service_);
        setItems(service_, names,
                 chosen == names.end() ? 0 : static_cast<std::size_t>(chosen - names.begin()));
        service_->parentWidget()->setVisible(names.size() > 1);
    }

    void chooseService(std::string name) {
        chosen_service_ = std::move(name);
        showServices();
        showStatus();
        draw();
    }

    /// Selecting a service shows its curves, and selecting a shared policy those of all services.
    void followSelection(const Path& part) {
        if (part == std::exchange(selection_, part) || part.size() < 2)
            return;
        if (part[0] == "services")
            chooseService(session_.caseTree()["services"][part[1]].text("name"));
        else if (part[0] == "policies" && !chosen_service_.empty())
            chooseService({});
    }

    /// The chosen view stays if the run has it. With a single variant, it also gives way to a run's
    /// best view if that differs from the last run's.
    void offerViews(const LiveRun& run) {
        std::vector<std::string> views = viewsOf(run);
        // Scaling stays on offer for a variant without a scaler, to compare it with the others.
        if (chosen_view_ == scaling_view && std::ranges::count(views, chosen_view_) == 0)
            views.insert(views.begin(), chosen_view_);
        const bool has_new_best = std::exchange(best_view_, views[0]) != views[0];
        if (std::ranges::count(views, chosen_view_) == 0 ||
            (has_new_best && session_.design().variants.size() <= 1))
            chosen_view_ = views[0];
        setItems(view_, views,
                 static_cast<std::size_t>(std::ranges::find(views, chosen_view_) - views.begin()));
    }

    void showRun() {
        const LiveRun* run = session_.run().get();
        const LiveRun* previous = session_.previous().get();
        decision_.reset();
        transport_->setHorizon(run ? run->results.horizon_s : 0);
        tiles_->present(run && !run->isPartial() ? run : nullptr, previous,
                        currencyOf(bench().document.tree()));
        if (run && (!run->isPartial() || chosen_view_.empty()))
            offerViews(*run);
        view_->parentWidget()->setVisible(run != nullptr);
        showServices();
        showStatus();
        draw();
    }

    void showStatus() {
        const LiveRun* run = session_.run().get();
        const bool is_stale = !session_.isCurrent() && !session_.isBusy();
        QString text;
        if (is_stale && hasErrors(session_.problems()))
            text = run ? tr("Out of date: see Problems below.") : "";
        else if (is_stale)
            text = tr("Stopped. Press Run to start again.");
        else if (run && run->progress)
            text = tr("Running: %1% done.").arg(qRound(100 * *run->progress));
        else if (run && decision_)
            text = qs(run->results.decisions[*decision_].reason);
        else if (company() != Alone && session_.design().variants.size() > Session::most_others + 1)
            text = tr("The first %1 variants are shown. Compare has them all.")
                       .arg(Session::most_others + 1);
        else if (run && run->scenario->services.size() > LiveFigures::most_services &&
                 figures().splitsByService())
            text = tr("The first %1 services are shown. Choose another under Service.")
                       .arg(LiveFigures::most_services);
        else if (service_->currentIndex() > 0)
            text = tr("The figures are of %1, and the numbers above them of the whole run.")
                       .arg(qs(chosen_service_));
        showText(status_, text);
        tiles_->setEnabled(!is_stale);
    }

    void mark(std::optional<double> time_s) {
        for (const auto& [kind, view] : figures_)
            view->setTimeMark(time_s);
    }

    void explainTimes(Range times) {
        if (const LiveRun* run = session_.run().get(); run && company() != SideBySide)
            if (const std::optional<std::size_t> slowest = slowestIn(run->results, times))
                emit bench().cloudletChosen(*slowest);
    }

    void showDecision(std::size_t decision) {
        const LiveRun* run = session_.run().get();
        if (!run || decision >= run->results.decisions.size())
            return;
        decision_ = decision;
        if (const std::uint32_t service = run->results.decisions[decision].service;
            service != no_service)
            chosen_service_ = run->scenario->services[service].name;
        showServices();
        if (lvOf(run->results.decisions[decision]))
            view_->setCurrentText(qs(chosen_view_ = scaling_view));
        for (const auto& [kind, view] : figures_)
            view->setTimeCursor(run->results.decisions[decision].time_s);
        showStatus();
        draw();
    }

    LiveFigures figures() const {
        const Design& design = session_.design();
        std::vector<NamedRun> runs{
            {design.variants.size() > 1 ? design.variants[session_.variant()] : "now",
             static_cast<Colour>(design.itemOf(session_.variant())), session_.run()}};
        Node where = whereOf(design, session_.caseIndex());
        if (company() != Alone && !session_.run()->isPartial()) {
            Node names = Node::list({Node::scalar(runs[0].name)});
            for (const NamedRun& other : session_.others())
                names.children.push_back(Node::scalar(runs.emplace_back(other).name));
            where.set({"variant"}, names);
        }
        where.set({"replication"}, session_.replication() > 0
                                       ? Node::scalar(static_cast<double>(session_.replication()))
                                       : Node());
        if (company() != SideBySide)
            std::ranges::copy(bench().history.pinned(), std::back_inserter(runs));
        return {.view = chosen_view_,
                .runs = std::move(runs),
                .is_side_by_side = company() == SideBySide,
                .service = service_->currentIndex() > 0 ? chosen_service_ : "",
                .previous = session_.previous(),
                .tree = session_.sharedCaseTree(),
                .where = std::move(where),
                .until_s = transport_->time(),
                .decision = decision_};
    }

    void arrange(const LiveShape& shape) {
        if (std::exchange(shape_, shape) != shape)
            fillGrid(*grid_, shape, figures_, *datacenter_);
    }

    void draw() {
        constexpr std::size_t most_at_once = 20'000; // cloudlets; more would hold up the window
        const std::shared_ptr<const LiveRun>& run = session_.run();
        job_.cancel();
        if (!isVisible())
            return;
        if (!run) {
            arrange({.kinds = {runFigureCatalogue().data()}});
            return figures_.at(shape_.kinds[0])
                ->setFigure(
                    {.note =
                         "Nothing has run yet. Add VMs and a workload on the Design page, or open "
                         "an example from Start."});
        }
        const LiveFigures source = figures();
        arrange({.kinds = source.kinds(),
                 .has_hosts = chosen_view_ == datacenter_view && !source.is_side_by_side,
                 .has_panels = source.is_side_by_side});
        const LatestJob::Job work = [this, run, source, shown = shape_.kinds,
                                     with_hosts = shape_.has_hosts](const std::stop_token& stop,
                                                                    const LatestJob::Post& post) {
            for (const RunFigure* kind : shown)
                post([this, kind, figure = source.make(*kind, stop)]() mutable {
                    figures_.at(kind)->showUntil(transport_->time());
                    figures_.at(kind)->setFigure(std::move(figure));
                });
            if (with_hosts)
                post([this, history = run->isPartial()
                                          ? nullptr
                                          : std::make_shared<const FleetHistory>(run)] {
                    datacenter_->present(history);
                    datacenter_->showTime(transport_->time());
                });
        };
        if (run->results.cloudlets.size() + run->results.leases.size() > most_at_once)
            job_.start(work);
        else
            work({}, [](const std::function<void()>& report) { report(); });
    }

    void followTime() {
        if (!session_.run() || !isVisible())
            return;
        const LiveFigures source = figures();
        for (const RunFigure* kind : shape_.kinds) {
            if (kind->follows_time)
                figures_.at(kind)->setFigure(source.make(*kind, {}));
            figures_.at(kind)->showUntil(transport_->time());
        }
        if (datacenter_->isVisible())
            datacenter_->showTime(transport_->time());
    }

    Session& session_;
    QComboBox* view_ = comboBox("view", tr("What to look at"), 10);
    QComboBox* service_ = comboBox("service", tr("The service whose curves to show"), 10);
    QComboBox* variant_ = comboBox("variant", tr("The variant to show and edit"), 12);
    QComboBox* company_ = comboBox("company", tr("Whether to show the other variants too"), 13);
    QComboBox* point_ = comboBox("point", tr("The point of the sweep to show"), 17);
    QSpinBox* replication_ = new QSpinBox;
    MetricTiles* tiles_ = new MetricTiles([this] { emit bench().slowestWanted(); });
    QLabel* status_ = hintLabel();
    QGridLayout* grid_ = new QGridLayout;
    DatacenterView* datacenter_ = new DatacenterView;
    Transport* transport_ = new Transport;
    std::map<const RunFigure*, FigureView*> figures_;
    LiveShape shape_;
    std::string chosen_view_, best_view_, chosen_service_;
    Path selection_;
    Target decision_;
    int gesture_ = newGesture();
    LatestJob job_;
};

} // namespace

namespace pages {
Page* livePage(Workbench& bench) {
    return new LivePage(bench);
}
} // namespace pages
} // namespace lotka
