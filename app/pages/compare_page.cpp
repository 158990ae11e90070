#include "app/pages/compare_page.hpp"

#include "app/figures/study_figures.hpp"
#include "app/pages/comparison_table.hpp"
#include "app/pages/policy_picker.hpp"
#include "widgets/controls.hpp"
#include "widgets/qt_text.hpp"

#include <QFileDialog>
#include <QMenu>
#include <QSplitter>

namespace lotka {

ComparePage::ComparePage(Document& document, StudyRunner& runner)
    : document_(document), runner_(runner),
      run_(button(tr("Run all"), "run all", [this] { run(); })),
      export_(button(tr("Export all…"), "export all", [this] { chooseExportFolder(); })),
      metric_(comboBox("metric", tr("The metric to compare"), 16)),
      kind_(comboBox("figure", tr("The kind of figure"), 20)), status_(hintLabel()) {
    replications_->setObjectName("replications");
    replications_->setRange(1, static_cast<int>(limits::runs));
    replications_->setPrefix(tr("Replications: "));
    replications_->setKeyboardTracking(false);
    replications_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    status_->setObjectName("study status");
    auto* split = new QSplitter(Qt::Vertical);
    split->addWidget(view_);
    split->addWidget(table_);
    split->setSizes({600, 300});
    QBoxLayout* results = column({status_});
    results->insertLayout(0, row({metric_, kind_, nullptr, export_}));
    results->insertWidget(1, split, 1);
    auto* layout = new QHBoxLayout(this);
    auto* picker = new PolicyPicker(document);
    layout->addLayout(column({picker, replications_, run_}));
    layout->addLayout(results, 1);

    connect(replications_, &QSpinBox::valueChanged, this,
            [this](int count) { document_.edit({"replications"}, Node::scalar(count)); });
    connect(picker, &PolicyPicker::noticed, this, &ComparePage::noticed);
    connect(&document, &Document::changed, this, &ComparePage::showStatus);
    connect(&document, &Document::inputsChanged, this, &ComparePage::showStatus);
    connect(&runner, &StudyRunner::busyChanged, this, &ComparePage::showStatus);
    connect(&runner, &StudyRunner::outcomeChanged, this, &ComparePage::showOutcome);
    connect(&figure_job_, &LatestJob::failed, this,
            [this](const QString& message) { view_->setFigure({.note = message.toStdString()}); });
    connect(&table_job_, &LatestJob::failed, this,
            [this](const QString& message) { table_->setRows({}, 0, {}, message); });
    connect(kind_, &QComboBox::currentIndexChanged, this, &ComparePage::showFigure);
    connect(metric_, &QComboBox::currentIndexChanged, this, [this] {
        showFigure();
        showTable();
    });
    connect(table_, &TextTable::rowChosen, this, [this](std::size_t case_index) {
        case_index_ = case_index;
        showFigure();
    });
    connect(view_, &FigureView::picked, this, [this](std::size_t case_index) {
        if (isCurrent() && !figure_job_.isBusy())
            emit caseOpened(case_index);
    });
    showOutcome();
}

void ComparePage::run() {
    replications_->interpretText();
    emit aboutToRun();
    document_.lookAtDisk();
    runner_.run(document_);
}

bool ComparePage::isCurrent() const {
    const auto& outcome = runner_.outcome();
    return outcome && outcome->tree == document_.tree() && outcome->stamps == document_.stamps();
}

void ComparePage::chooseExportFolder() {
    if (!runner_.outcome())
        return;
    auto* formats = new QMenu(this);
    formats->setAttribute(Qt::WA_DeleteOnClose);
    for (const std::string format : {"pdf", "svg", "png"}) {
        formats->addAction(tr("With %1 figures").arg(qs(format).toUpper()), this, [this, format] {
            const QString folder =
                QFileDialog::getExistingDirectory(this, tr("Export every figure and table to"));

            if (!folder.isEmpty() &&
                (!QDir(folder).exists("manifest.yaml") ||
                 confirm(this, tr("This folder already holds results. Replace them?"),
                         tr("Replace"))))
                runner_.exportAll(folder.toStdString(), format);
        });
    }
    formats->popup(export_->mapToGlobal(export_->rect().bottomLeft()));
}

const Metric& ComparePage::chosenMetric() const {
    const std::vector<const Metric*>& metrics = runner_.outcome()->analysis.metrics();
    return metric_->currentIndex() < 0
               ? allMetrics()[0]
               : *metrics[static_cast<std::size_t>(metric_->currentIndex())];
}

void ComparePage::showOutcome() {
    std::vector<std::string> metrics, kinds;
    if (const auto& outcome = runner_.outcome(); outcome && !outcome->analysis.metrics().empty()) {
        for (const Metric* each : outcome->analysis.metrics())
            metrics.push_back(each->title());
        for (const StudyFigure& kind : studyFigures(outcome->analysis))
            kinds.emplace_back(kind.title);
    }
    const auto offer = [](QComboBox* box, const std::vector<std::string>& items,
                          const std::string& otherwise) {
        const auto kept = std::ranges::find(
            items, box->count() > 0 ? box->currentText().toStdString() : otherwise);
        setItems(box, items, kept == items.end() ? 0 : kept - items.begin());
        box->setEnabled(!items.empty());
    };
    const bool plans = runner_.outcome() &&
                       std::ranges::any_of(runner_.outcome()->results.runs, [](const Run& run) {
                           return !run.results.search.front.empty();
                       });
    offer(metric_, metrics, metricNamed(plans ? "makespan_s" : "response_mean_s").title());
    offer(kind_, kinds, "");
    case_index_ = 0;
    showFigure();
    showTable();
    showStatus();
}

void ComparePage::showFigure() {
    figure_job_.cancel();
    if (kind_->currentIndex() < 0)
        return view_->setFigure(
            {.note = "Tick the policies to compare, set the replications, and press Run all."});
    figure_job_.start([this, outcome = runner_.outcome(), &metric = chosenMetric(),
                       kind = static_cast<std::size_t>(kind_->currentIndex()),
                       case_index = case_index_](const std::stop_token& /*stop*/,
                                                 const LatestJob::Post& post) {
        const Analysis& analysis = outcome->analysis;
        post([this, figure = studyFigures(analysis)[kind].make({analysis, metric, case_index})] {
            view_->setFigure(figure);
        });
    });
}

void ComparePage::showTable() {
    table_job_.cancel();
    table_->setRows({}, 0, {});
    if (!runner_.outcome())
        return;
    table_job_.start([this, outcome = runner_.outcome(), &metric = chosenMetric()](
                         const std::stop_token& stop, const LatestJob::Post& post) {
        post([this, table = std::make_shared<ComparisonTable>(
                        comparisonTable(outcome->analysis, metric, stop))] {
            table_->setRows(table->headers, table->rows.size(),
                            [table](std::size_t row, int column) {
                                return table->rows[row][static_cast<std::size_t>(column)];
                            });
        });
    });
}

void ComparePage::showStatus() {
    const QSignalBlocker quiet(replications_);
    replications_->setValue(static_cast<int>(
        std::clamp(document_.tree().numberOr("replications", 1), 1.0, 1.0 * limits::runs)));
    const auto& outcome = runner_.outcome();
    run_->setEnabled(!runner_.isBusy());
    export_->setEnabled(outcome && !runner_.isBusy());
    QStringList notes;
    if (outcome) {
        const StudyResults& results = outcome->results;
        const auto has_failed = [](const Run& run) { return !run.failure.empty(); };
        if (results.runs.size() < results.design.runs())
            notes << tr("These are %1 of the %2 runs.")
                         .arg(results.runs.size())
                         .arg(results.design.runs());
        if (const auto first = std::ranges::find_if(results.runs, has_failed);
            first != results.runs.end())
            notes << qs(
                counted(static_cast<std::size_t>(std::ranges::count_if(results.runs, has_failed)),
                        "run") +
                " failed, first in " + results.design.titleOf(first->case_index) + ": " +
                first->failure + ".");
        notes << (isCurrent() ? tr("Click a bar or a cell to open its run in Live.")
                              : tr("The scenario or one of its files has changed since these runs. "
                                   "Press Run all."));
    }
    setTextColour(status_, isCurrent() ? hint_colour : warning_colour);
    showText(status_, notes.join(' '));
}

} // namespace lotka
