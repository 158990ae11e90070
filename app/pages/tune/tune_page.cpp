#include "app/pages/page.hpp"
#include "app/pages/tune/tune_figures.hpp"
#include "app/pages/tune/tune_setup.hpp"
#include "app/pages/tune/tune_table.hpp"
#include "engine/core/parallel.hpp"
#include "engine/figures/style.hpp"
#include "engine/io/results/manifest.hpp"
#include "engine/tune/report.hpp"
#include "engine/tune/tuning_folder.hpp"
#include "widgets/controls.hpp"
#include "widgets/figure/figure_view.hpp"
#include "widgets/qt_text.hpp"

#include <QCheckBox>
#include <QDir>
#include <QFileDialog>
#include <QSplitter>

namespace lotka {
namespace {

/// The trials with only the measures of the aim, which are quick to pass between threads.
std::vector<tune::Trial> sketchOf(const std::vector<tune::Trial>& trials, const tune::Aim& aim) {
    std::vector<tune::Trial> sketch;
    for (const tune::Trial& trial : trials) {
        tune::Trial& copy = sketch.emplace_back(tune::Trial{
            .setting = trial.setting, .failure = trial.failure, .is_short = trial.is_short});
        for (const tune::Measures& run : trial.runs)
            copy.runs.emplace_back(run.begin(),
                                   run.begin() + static_cast<std::ptrdiff_t>(aim.columns()));
    }
    return sketch;
}

/// Searches for each variant's best settings, shows the trials as they come, and applies a result.
class TunePage : public Page {
public:
    explicit TunePage(Workbench& bench) : Page(bench, {tr("Tune"), "tune", "tuning.md"}) {
        close_->setObjectName("close view");
        close_->setChecked(true);
        close_->setToolTip(tr("Leaves out the trials that are far from the best."));
        status_->setObjectName("tuning status");
        comparison_->setObjectName("tuning caveat");
        table_->setFrameShape(QFrame::StyledPanel);
        table_->setAccessibleName(tr("Results and fronts"));
        apply_->setToolTip(tr("Gives its variant the chosen settings, as one step to undo."));
        apply_all_->setToolTip(tr("Gives every variant its result, as one step to undo."));
        QBoxLayout* plots = row({trials_, detail_}, new QWidget);
        plots->setContentsMargins(0, 0, 0, 7);
        plots->setStretch(0, 3);
        plots->setStretch(1, 2);
        auto* split = new QSplitter(Qt::Vertical);
        split->addWidget(plots->parentWidget());
        split->addWidget(table_);
        split->setSizes({660, 300});
        for (FigureView* view : {trials_, detail_})
            view->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Expanding);
        QBoxLayout* layout = column({split, comparison_}, this);
        layout->insertLayout(0, row({close_, nullptr, export_}));
        QBoxLayout* below = row({status_, apply_, apply_all_});
        below->setStretch(0, 1);
        layout->addLayout(below);
        layout->setStretch(1, 1);
        layout->setContentsMargins(10, 8, 10, 8);
        layout->setSpacing(8);
        connectControls();
        clear();
    }

    std::optional<QWidget*> leftPanel() override { return nullptr; }
    std::optional<QWidget*> rightPanel() override { return setup_; }
    bool isBusy() const override {
        return search_.isBusy() || run_job_.isBusy() || export_job_.isBusy() || setup_->isBusy();
    }
    QString workAtStake() const override {
        const double took_s = search_.isBusy() ? secondsSoFar() : took_s_;
        if (is_exported_ || (rows_.empty() && took_s <= bench().runner.patience_s))
            return {};
        return search_.isBusy() ? tr("a tuning that is under way")
                                : tr("a tuning that has not been exported");
    }
    void stop() override { search_.stop(); }

    bool run() override {
        if (const QString work = workAtStake();
            search_.isBusy() ||
            (!work.isEmpty() &&
             !confirm(this, tr("This replaces %1.").arg(work), tr("Start tuning"))))
            return true;
        setup_->adopt();
        emit bench().aboutToRun();
        bench().document.lookAtDisk();
        failure_.clear();
        clock_.start();
        search_.start([this, tree = bench().document.tree(), origin = bench().document.origin()](
                          const std::stop_token& stop, const LatestJob::Post& post) {
            search(tree, origin.forWorker(), stop, post);
        });
        return true;
    }

private:
    double secondsSoFar() const { return 1e-3 * static_cast<double>(clock_.elapsed()); }

    void connectControls() {
        connect(&search_, &LatestJob::busyChanged, this, [this] {
            emit bench().progressed(search_.isBusy() ? tr("tuning…") : "", 0);
            showStatus();
        });
        connect(&search_, &LatestJob::failed, this, [this](const QString& message) {
            failure_ = message.section('\n', 0, 2);
            showStatus();
        });
        connect(&run_job_, &LatestJob::failed, this, [this](const QString& message) {
            detail_->setFigure({.note = message.toStdString()});
        });
        connect(&export_job_, &LatestJob::failed, &bench(), &Workbench::noticed);
        connect(&bench().document, &Document::replaced, this, &TunePage::clear);
        connect(&bench().document, &Document::changed, this, &TunePage::showStatus);
        connect(&bench(), &Workbench::tuningOpened, this, &TunePage::showOpened);
        connect(close_, &QCheckBox::toggled, this, &TunePage::showTrials);
        connect(trials_, &FigureView::picked, this,
                [this](std::size_t target) { choose(TrialPlace::of(target)); });
        connect(table_, &TextTable::rowChosen, this,
                [this](std::size_t row) { choose(rows_.at(row)); });
    }

    /// On the worker's thread.
    void search(const Node& tree, const Origin& origin, const std::stop_token& stop,
                const LatestJob::Post& post) {
        prepareStudy(tree, origin.forWorker(stop), {coreCount(), true});
        Problems problems;
        const tune::Plan plan = tune::planOf(tree, origin, problems);
        if (hasErrors(problems))
            throw InputError(std::move(problems));
        post([this, plan] { begin(plan); });

        QElapsedTimer drawn;
        tune::Options options{{coreCount(), stop}};
        options.progress = [&](std::size_t variant, const Progress& progress) {
            post([this, progress, name = plan.variants[variant].name] {
                emit bench().progressed(qs("tuning " + name + ": " + progress.text()),
                                        static_cast<double>(progress.done) /
                                            static_cast<double>(progress.total));
            });
        };
        options.on_trials = [&](std::size_t variant, const std::vector<tune::Trial>& trials) {
            // A long search is drawn less often, so that drawing stays a small part of it.
            if (drawn.isValid() && drawn.elapsed() < 200 + std::ssize(trials) / 10)
                return;
            drawn.start();
            post([this, variant, sketch = tune::Findings{sketchOf(trials, plan.aim)}] {
                take(variant, sketch);
            });
        };
        options.on_finished = [&](std::size_t variant, const tune::Findings& findings) {
            post([this, variant, findings] { finish(variant, findings); });
        };
        post([this, stopped = tune::tuneAll(plan, options).stopped] {
            tuning_.stopped = stopped;
            bench().setTuning(std::make_shared<const tune::Tuning>(tuning_));
        });
    }

    void showOpened() {
        const tune::Tuning& opened = *bench().sideWork().tuning;
        const Document& document = bench().document;
        search_.cancel();
        begin(opened.plan);
        is_exported_ = is_opened_ = true;
        if (changeSince(opened.plan.tree, document.tree(), document.origin()).empty())
            applicable_.push_back(simulatedPart(document.tree()));
        tuning_ = opened;
        showTable();
        showTrials();
        showStatus();
        if (!rows_.empty())
            choose(rows_[0]);
    }

    void clear() {
        search_.cancel();
        failure_.clear();
        begin({});
    }

    void begin(const tune::Plan& plan) {
        tuning_ = {plan};
        applicable_ = {simulatedPart(plan.tree)};
        export_job_.cancel();
        is_exported_ = is_opened_ = false;
        took_s_ = 0;
        chosen_.reset();
        showTrials();
        showTable();
        showDetail();
        showStatus();
    }

    void take(std::size_t variant, const tune::Findings& findings) {
        tuning_.variants.resize(variant + 1);
        if (chosen_ && chosen_->variant == variant &&
            (chosen_->trial >= findings.trials.size() ||
             findings.trials[chosen_->trial].setting != settingAt(*chosen_))) {
            chosen_.reset(); // It was a trial of another search.
            showDetail();
            showStatus();
        }
        tuning_.variants[variant] = findings;
        showTrials();
    }

    void finish(std::size_t variant, const tune::Findings& findings) {
        take(variant, findings);
        took_s_ = secondsSoFar();
        showTable();
        if (chosen_ || findings.result)
            choose(chosen_.value_or(
                TrialPlace{variant, findings.result ? findings.result->trial : 0}));
    }

    void choose(TrialPlace place) {
        chosen_ = place;
        showTrials();
        showDetail();
        showStatus();
    }

    const tune::Setting& settingAt(TrialPlace place) const {
        return tuning_.variants[place.variant].trials[place.trial].setting;
    }

    void showTrials() {
        trials_->setFigure(
            tuning_.variants.empty()
                ? Figure{.note =
                             "Choose a goal, its limits and what varies, and press Start tuning."}
                : trialsFigure(tuning_, close_->isChecked() && tuning_.plan.aim.knowsBounds(),
                               chosen_));
    }

    void showDetail() {
        run_job_.cancel();
        if (!chosen_)
            return detail_->setFigure({.note = "Click a dot to see its run."});
        run_job_.start([this, plan = tuning_.plan, place = *chosen_, given = settingAt(*chosen_)](
                           const std::stop_token& stop, const LatestJob::Post& post) {
            tune::Setting setting = given;
            const auto scenario =
                std::make_shared<const Scenario>(tune::scenarioWith(plan, place.variant, setting));
            Figure figure =
                findRunFigure(scenario->elasticity ? "demand" : "fleet")
                    ->make(*liveRun(scenario, 0, stop, {}, Detail::Curves),
                           {.colour = static_cast<Colour>(plan.design.itemOf(place.variant)),
                            .stop = stop});
            showInUsualUnits(figure);
            figure.name = "trial";
            figure.title =
                plan.variants[place.variant].name + ", trial " + std::to_string(place.trial);
            post([this, figure] { detail_->setFigure(figure); });
        });
    }

    void showTable() {
        rows_ = showChecked(*table_, tuning_);
        showText(comparison_, qs(tune::comparisonText(tuning_)));
    }

    bool hasAimOfSearch() {
        return std::ranges::all_of(
            std::array{"minimize", "maximize", "at_most", "at_least"}, [&](const char* key) {
                return bench().document.tree()["tune"][key] == tuning_.plan.tree["tune"][key];
            });
    }

    void showStatus() {
        const bool has_trials = !tuning_.variants.empty();
        const bool applies =
            has_trials &&
            std::ranges::count(applicable_, simulatedPart(bench().document.tree())) > 0;
        auto [text, is_warning] =
            chosen_ ? remarkOn(tuning_, *chosen_)
                    : TrialRemark{tuning_.stopped ? tr("Stopped before a result was checked.") : "",
                                  tuning_.stopped};
        if (has_trials && !applies) {
            text = tr("The scenario has changed since this search. Undo that, or tune again.");
            is_warning = true;
        } else if (has_trials && !hasAimOfSearch()) {
            text = tr("The goal or the limits have changed since this search. Tune again.");
            is_warning = true;
        }
        setTextColour(status_, !failure_.isEmpty() ? error_colour
                               : is_warning        ? warning_colour
                                                   : hint_colour);
        status_->setText(failure_.isEmpty() ? text : failure_);
        start_->setText(search_.isBusy() ? tr("Stop") : tr("Start tuning"));
        apply_->setEnabled(applies && chosen_);
        apply_all_->setEnabled(applies && !rows_.empty());
        apply_all_->setVisible(tuning_.plan.variants.size() > 1);
        export_->setEnabled(has_trials && !search_.isBusy() && !is_opened_ &&
                            (failure_.isEmpty() || !rows_.empty()));
    }

    void apply(const std::vector<TrialPlace>& places) {
        Document& document = bench().document;
        Node tree = document.tree();
        tune::Plan plan = tuning_.plan;
        plan.origin = document.origin();
        QStringList names;
        for (const TrialPlace place : places) {
            tune::applySetting(tree, plan, place.variant, settingAt(place));
            names << qs(plan.variants[place.variant].name);
        }
        const bool drops_axis = tree["sweep"] != document.tree()["sweep"];
        tune::addTunedCaveat(tree);
        applicable_.push_back(simulatedPart(tree));
        if (tree == document.tree())
            return emit bench().succeeded(tr("The scenario has these settings already."));
        document.replace(std::move(tree), tr("Apply tuned settings"));
        emit bench().succeeded((plan.design.items.empty()
                                    ? tr("The scenario now has these settings.")
                                    : tr("Applied to %1.").arg(names.join(", "))) +
                               (drops_axis ? tr(" The sweep no longer varies them.") : "") +
                               tr(" Undo takes it back."));
    }

    void applyResults() {
        std::vector<TrialPlace> places;
        for (std::size_t variant = 0; variant < tuning_.variants.size(); ++variant)
            if (const std::optional<tune::Checked>& result = tuning_.variants[variant].result)
                places.push_back({variant, result->trial});
        apply(places);
    }

    void exportFiles() {
        const QString folder = QFileDialog::getExistingDirectory(
            this, tr("Export the tuned scenario and the trials to"));
        if (folder.isEmpty() ||
            (QDir(folder).exists("tuned.csv") &&
             !confirm(this, tr("This folder already holds a tuning. Replace it?"), tr("Replace"))))
            return;
        export_job_.start([this, folder, tuning = tuning_](const std::stop_token& /*stop*/,
                                                           const LatestJob::Post& post) {
            const std::string name = tune::writeTuning(folder.toStdString(), tuning);
            post([this, folder, name] {
                is_exported_ = true;
                emit bench().succeeded(tr("%1 and its tables are in %2.").arg(qs(name), folder));
            });
        });
    }

    QPushButton* start_ = primaryButton(tr("Start tuning"), "start tuning", [this] {
        if (search_.isBusy())
            stop();
        else
            run();
    });
    TuneSetup* setup_ = new TuneSetup(bench(), start_);
    QCheckBox* close_ = new QCheckBox(tr("Only the promising trials"));
    QPushButton* export_ = button(tr("Export…"), "export tuning", [this] { exportFiles(); });
    FigureView* trials_ = new FigureView("trials");
    FigureView* detail_ = new FigureView("trial");
    TextTable* table_ = new TextTable("tuned");
    QLabel* comparison_ = hintLabel();
    QLabel* status_ = hintLabel();
    QPushButton* apply_ = button(tr("Apply"), "apply", [this] {
        if (chosen_)
            apply({*chosen_});
    });
    QPushButton* apply_all_ =
        button(tr("Apply each best"), "apply each best", [this] { applyResults(); });

    tune::Tuning tuning_;
    std::vector<Node> applicable_; ///< The scenario as it was searched, and with results applied.
    std::vector<TrialPlace> rows_;
    std::optional<TrialPlace> chosen_;
    QString failure_;
    QElapsedTimer clock_;
    double took_s_ = 0;
    bool is_exported_ = false, is_opened_ = false;
    LatestJob search_, run_job_, export_job_;
};

} // namespace

namespace pages {
Page* tunePage(Workbench& bench) {
    return new TunePage(bench);
}
} // namespace pages
} // namespace lotka
