#include "app/pages/compare/hold_view.hpp"

#include "engine/core/parallel.hpp"
#include "engine/study/shared_edits.hpp"
#include "engine/tune/sensitivity/folder.hpp"
#include "engine/tune/sensitivity/report.hpp"
#include "widgets/controls.hpp"
#include "widgets/qt_text.hpp"

#include <QFileDialog>
#include <QSpinBox>

namespace lotka {
namespace {

constexpr const char* survey_key = "sensitivity";

/// The plan, with as many runs as answer quickly if the scenario states none.
sensitivity::Plan quickPlanOf(const Node& tree, const Origin& origin, Problems& problems) {
    sensitivity::Plan plan = sensitivity::planOf(tree, origin, problems);
    if (!hasErrors(problems) && !tree[survey_key].has("runs")) {
        const std::size_t runs = sensitivity::quickRuns(plan);
        plan.samples = runs / plan.worldsPerSample();
        plan.tree.set({survey_key, "runs"}, Node::scalar(static_cast<double>(runs)));
    }
    return plan;
}

} // namespace

HoldView::HoldView(Workbench& bench)
    : bench_(bench), metric_(comboBox("hold metric", tr("The metric to judge"), 18)),
      verdict_(plainLabel()), caveats_(hintLabel()), status_(hintLabel()),
      matters_(new FigureView("what matters")), winners_(new FigureView("winners")),
      ranges_(new RangeList(bench, [this](const Node& vary) { edit("vary", vary); })),
      runs_(new QSpinBox), run_(primaryButton(tr("Run again"), "run worlds",
                                              [this] { job_.isBusy() ? stop() : run(); })),
      export_(button(tr("Export…"), "export worlds", [this] { exportFiles(); })) {
    setObjectName("hold");
    verdict_->setObjectName("hold verdict");
    verdict_->setTextInteractionFlags(Qt::TextSelectableByMouse);
    status_->setObjectName("hold status");
    setTextColour(caveats_, warning_colour);
    for (FigureView* view : {matters_, winners_})
        view->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Expanding);
    QBoxLayout* findings = column({verdict_, caveats_, status_});
    findings->insertLayout(0, row({labelled(tr("Metric"), metric_), nullptr}));
    findings->insertLayout(3, row({matters_, winners_}), 1);
    findings->setSpacing(8);
    QBoxLayout* layout = row({setupPanel()}, this);
    layout->insertLayout(0, findings, 1);
    layout->setSpacing(12);

    connect(metric_, &QComboBox::activated, this, [this] {
        knob_.reset();
        showAnswer();
    });
    connect(matters_, &FigureView::picked, this, [this](std::size_t knob) {
        knob_ = knob;
        showAnswer();
    });
    connect(runs_, &QSpinBox::valueChanged, this,
            [this](int runs) { edit("runs", Node::scalar(runs)); });
    connect(&job_, &LatestJob::busyChanged, this, [this] {
        emit bench_.progressed(job_.isBusy() ? tr("trying other worlds…") : "", 0);
        showStatus();
    });
    connect(&job_, &LatestJob::failed, this, [this](const QString& message) {
        failure_ = message.section('\n', 0, 2);
        showStatus();
    });
    connect(&export_job_, &LatestJob::failed, &bench, &Workbench::noticed);
    connect(&bench.document, &Document::replaced, this, &HoldView::clear);
    connect(&bench.document, &Document::changed, this, &HoldView::showRanges);
    connect(&bench.document, &Document::inputsChanged, this, &HoldView::showRanges);
}

QWidget* HoldView::setupPanel() {
    const Parameter& runs = *findParameter(sensitivity::sensitivityParameter().fields, "runs");
    runs_->setObjectName("runs of worlds");
    runs_->setAccessibleName(qs(runs.help));
    runs_->setPrefix(tr("Runs of each variant: "));
    runs_->setRange(static_cast<int>(runs.min), static_cast<int>(runs.max));
    runs_->setSingleStep(100);
    runs_->setKeyboardTracking(false);
    QBoxLayout* ranges = column({headingLabel(tr("What varies")), ranges_, nullptr}, new QWidget);
    QWidget* scroll = scrolling(ranges->parentWidget());
    QBoxLayout* panel = column({scroll, runs_}, new QWidget);
    panel->addLayout(row({run_, export_}));
    panel->parentWidget()->setFixedWidth(320);
    return panel->parentWidget();
}

Node HoldView::question() const {
    const Document& document = bench_.document;
    Node tree = simulatedPart(document.tree());
    for (const char* key : {survey_key, "style"})
        tree.set({key}, document.tree()[key]);
    if (const Design& design = bench_.session.design(); !design.axes.empty())
        settleSweep(tree, design, std::min(point_, design.points() - 1), document.origin());
    if (!tree[survey_key].has("metrics") && !metrics_.empty()) {
        Node names = Node::list();
        for (const std::string& name : metrics_)
            names.children.push_back(Node::scalar(name));
        tree.set({survey_key, "metrics"}, names);
    }
    if (limit_)
        tree.set({survey_key, limit_->is_upper ? "at_most" : "at_least", limit_->metric},
                 Node::scalar(limit_->bound));
    return tree;
}

void HoldView::present(std::size_t point, std::vector<std::string> metrics,
                       std::optional<Limit> limit) {
    point_ = point;
    limit_ = std::move(limit);
    metrics_ = std::move(metrics);
    showRanges();
}

void HoldView::runIfNew() {
    if (question() != asked_ || stamps_ != bench_.document.stamps())
        run();
}

void HoldView::edit(const char* key, const Node& value) {
    Node tree = bench_.document.tree();
    if (!tree[survey_key].has("vary"))
        tree.set({survey_key, "vary"}, shown_["vary"]);
    tree.set({survey_key, key}, value);
    bench_.document.replace(std::move(tree), tr("Change the worlds to try"));
}

void HoldView::showRanges() {
    if (!isVisible())
        return;
    showStatus();
    ranges_job_.start([this, tree = question(), origin = bench_.document.origin()](
                          const std::stop_token& stop, const LatestJob::Post& post) {
        Problems ignored; // A run reports them.
        const Node settings = quickPlanOf(tree, origin.forWorker(stop), ignored).tree[survey_key];
        std::vector<tune::Offer> offers =
            tune::offersFor(tree, settings["vary"], origin.forWorker(stop));
        for (tune::Offer& offer : offers) {
            offer.is_listed = settings["vary"].has(offer.knob.path);
            offer.by_default = false;
        }
        post([this, settings, offers] {
            shown_ = settings;
            ranges_->present(offers, settings["vary"]);
            const QSignalBlocker quiet(runs_);
            runs_->setValue(static_cast<int>(std::clamp(settings.numberOr("runs", 0), 0.0, 1e6)));
        });
    });
}

void HoldView::run() {
    runs_->interpretText();
    ranges_->finishTyping();
    emit bench_.aboutToRun();
    bench_.document.lookAtDisk();
    failure_.clear();
    asked_ = question();
    stamps_ = bench_.document.stamps();
    clock_.start();
    job_.start([this, tree = asked_, origin = bench_.document.origin().forWorker()](
                   const std::stop_token& stop, const LatestJob::Post& post) {
        Study study = prepareStudy(tree, origin.forWorker(stop), {coreCount()});
        study.origin.stop = {};
        Problems problems;
        const sensitivity::Plan plan = quickPlanOf(tree, origin, problems);
        if (hasErrors(problems))
            throw InputError(std::move(problems));
        const auto report = [&](std::size_t /*variant*/, const Progress& progress) {
            post([this, progress] {
                emit bench_.progressed(qs(progress.text()),
                                       static_cast<double>(progress.done) /
                                           static_cast<double>(progress.total));
            });
        };
        const auto answer = std::make_shared<const Answer>(
            Answer{std::move(study), sensitivity::runSurvey(plan, {coreCount(), stop, report})});
        std::vector<std::string> caveats = sensitivity::caveatsOf(answer->survey);
        for (const Problem& warning : problems)
            caveats.push_back(warning.message + ".");
        post([this, answer, caveats] {
            answer_ = answer;
            if (!answer->survey.stopped)
                bench_.setSurvey({answer, &answer->survey});
            unsaved_s_ = 1e-3 * static_cast<double>(clock_.elapsed());
            knob_.reset();
            showText(caveats_, qs(caveats).mid(0, 3).join(' ') + (caveats.size() > 3 ? " …" : ""));
            caveats_->setToolTip(plainAsRich(qs(caveats).join('\n')));
            showAnswer();
        });
    });
    showAnswer();
}

void HoldView::showAnswer() {
    showStatus();
    if (!answer_) {
        setItems(metric_, {}, 0);
        verdict_->clear();
        showText(caveats_, {});
        matters_->setFigure({.note = "Every variant runs in worlds around this one."});
        return winners_->setFigure({});
    }
    const sensitivity::Survey& survey = answer_->survey;
    std::vector<std::string> labels;
    for (std::size_t i = 0; i < survey.plan.metrics.size(); ++i)
        labels.emplace_back(survey.plan.metricAt(i).label);
    const auto metric =
        std::min(static_cast<std::size_t>(std::max(metric_->currentIndex(), 0)), labels.size() - 1);
    setItems(metric_, labels, metric);
    verdict_->setText(qs(sensitivity::verdictOn(survey, metric)));
    matters_->setFigure(sensitivity::mattersFigure(survey, metric));
    winners_->setFigure(sensitivity::winnersFigure(survey, metric, knob_));
}

void HoldView::showStatus() {
    const bool is_stale =
        !asked_.isEmpty() && (question() != asked_ || stamps_ != bench_.document.stamps());
    const Design& design = bench_.session.design();
    const QString point = design.axes.empty() || point_ >= design.points()
                              ? ""
                              : tr("At %1. ").arg(qs(design.pointTitle(point_)));
    setTextColour(status_, !failure_.isEmpty() ? error_colour
                           : is_stale          ? warning_colour
                                               : hint_colour);
    status_->setText(
        !failure_.isEmpty() ? failure_
        : job_.isBusy()     ? tr("Running. Stop keeps the worlds that are done.")
        : is_stale          ? tr("The scenario or the ranges have changed since. Press Run again.")
        : answer_           ? point + tr("From %1. Click a bar to see who wins along its setting.")
                                .arg(qs(counted(answer_->survey.plan.worlds(), "world")))
                  : "");
    run_->setText(job_.isBusy() ? tr("Stop") : tr("Run again"));
    export_->setEnabled(answer_ && !job_.isBusy());
}

QString HoldView::workAtStake() const {
    const double seconds =
        job_.isBusy() ? 1e-3 * static_cast<double>(clock_.elapsed()) : unsaved_s_;
    // The proposed study alone takes about `patience_s`, and is not worth a question.
    return seconds > 3 * bench_.runner.patience_s
               ? tr("a sensitivity study that has not been exported")
               : "";
}

void HoldView::exportFiles() {
    const QString folder =
        QFileDialog::getExistingDirectory(this, tr("Export the indices, wins and worlds to"));
    if (folder.isEmpty() ||
        (QDir(folder).exists("indices.csv") &&
         !confirm(this, tr("This folder already holds a sensitivity study. Replace it?"),
                  tr("Replace"))))
        return;
    export_job_.start([this, folder, answer = answer_](const std::stop_token& /*stop*/,
                                                       const LatestJob::Post& post) {
        sensitivity::writeSurvey(folder.toStdString(), answer->study, answer->survey);
        post([this, folder] {
            unsaved_s_ = 0;
            emit bench_.succeeded(tr("The tables are in %1.").arg(folder));
        });
    });
}

void HoldView::clear() {
    job_.cancel();
    answer_.reset();
    asked_ = {};
    failure_.clear();
    unsaved_s_ = 0;
    showAnswer();
}

} // namespace lotka
