#include "app/pages/compare/comparison_table.hpp"
#include "app/pages/compare/differences_view.hpp"
#include "app/pages/compare/gap_view.hpp"
#include "app/pages/compare/hold_view.hpp"
#include "app/pages/compare/metric_choice.hpp"
#include "app/pages/compare/variant_list.hpp"
#include "app/pages/page.hpp"
#include "engine/figures/draw.hpp"
#include "engine/figures/suggestions.hpp"
#include "engine/study/shared_edits.hpp"
#include "widgets/controls.hpp"
#include "widgets/figure/figure_view.hpp"
#include "widgets/qt_text.hpp"

#include <QSpinBox>
#include <QSplitter>
#include <QStackedWidget>

namespace lotka {
namespace {

/// Every variant and replication: a figure, and a table that says whether each difference is real.
class ComparePage : public Page {
public:
    explicit ComparePage(Workbench& bench)
        : Page(bench, {tr("Compare"), "compare", "results.md"}), runner_(bench.runner) {
        layOutPanel();
        status_->setObjectName("study status");
        auto* split = new QSplitter(Qt::Vertical);
        split->addWidget(view_);
        split->addWidget(table_);
        split->setSizes({620, 330});
        view_->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
        table_->setFrameShape(QFrame::StyledPanel);
        QBoxLayout* below = row({status_, open_, use_});
        below->setStretch(0, 1);
        QBoxLayout* overview = column({differences_, split}, overview_);
        overview->addLayout(below);
        overview->setStretchFactor(split, 1);
        overview->setSpacing(8);
        for (QWidget* view : std::initializer_list<QWidget*>{overview_, gap_, hold_})
            views_->addWidget(view);
        QBoxLayout* layout = column({views_}, this);
        layout->insertLayout(0, row({kind_, back_, why_, holds_, nullptr, keep_, export_}));
        why_->setToolTip(
            tr("Splits the gap between the chosen variant and the first into its parts."));
        holds_->setToolTip(
            tr("Runs every variant in worlds with other loads, boot times and deadlines."));
        showView(overview_);
        layout->setContentsMargins(10, 8, 10, 8);
        layout->setSpacing(8);
        use_->setToolTip(tr("Gives the scenario the chosen row's values in place of the sweep."));
        connectControls();
        showData();
    }

    std::optional<QWidget*> leftPanel() override { return panel_; }
    std::optional<QWidget*> rightPanel() override { return nullptr; }
    bool isBusy() const override {
        return figure_job_.isBusy() || table_job_.isBusy() || gap_->isBusy() || hold_->isBusy();
    }
    QString workAtStake() const override { return hold_->workAtStake(); }
    void stop() override { hold_->stop(); }
    bool run() override {
        if (views_->currentWidget() == hold_)
            hold_->run();
        else
            runAll();
        return true;
    }

protected:
    void showEvent(QShowEvent* /*event*/) override {
        bench().runAllIfQuick();
        showData();
    }

private:
    void runAll() {
        replications_->interpretText();
        bench().runAll();
    }

    void showView(QWidget* view) {
        views_->setCurrentWidget(view);
        for (QWidget* control : std::initializer_list<QWidget*>{kind_, keep_, export_})
            control->setVisible(view == overview_);
        back_->setVisible(view != overview_);
        why_->setEnabled(view != gap_ && runner_.data() &&
                         runner_.data()->design().variants.size() > 1);
        holds_->setEnabled(view != hold_ && runner_.data());
    }

    void explainGap() {
        showView(gap_);
        gap_->present(runner_.data(), case_index_ ? case_index_ : opened_,
                      picked_metric_ || metrics_->chosen().empty() ? picked_metric_
                                                                   : metrics_->chosen()[0]);
    }

    void tryOtherWorlds() {
        showView(hold_);
        askOfWorlds();
        hold_->runIfNew();
    }

    void askOfWorlds() {
        std::vector<std::string> names;
        for (const Metric* metric : metrics_->chosen())
            names.emplace_back(metric->name);
        hold_->present(runner_.data()->design().pointOf(case_index_.value_or(0)), names,
                       metrics_->limit());
    }

    void layOutPanel() {
        replications_->setObjectName("replications");
        replications_->setAccessibleName(tr("Replications"));
        replications_->setRange(1, static_cast<int>(limits::runs));
        replications_->setPrefix(tr("Replications: "));
        replications_->setKeyboardTracking(false);
        auto* variants = new VariantList(bench());
        QBoxLayout* layout =
            column({headingLabel(tr("Variants")), variants, replications_, run_, metrics_}, panel_);
        layout->insertSpacing(4, 8);
        layout->setStretchFactor(variants, 2);
        layout->setStretchFactor(metrics_, 5);
        layout->setContentsMargins(10, 10, 10, 10);
    }

    void connectControls() {
        connect(replications_, &QSpinBox::valueChanged, this, [this](int count) {
            bench().document.edit({"replications"}, Node::scalar(count));
        });
        connect(&bench().document, &Document::changed, this, &ComparePage::showStatus);
        connect(&bench().document, &Document::inputsChanged, this, &ComparePage::showStatus);
        connect(&bench().document, &Document::replaced, this, [this] {
            showView(overview_);
            opened_.reset();
            picked_metric_ = nullptr;
            metrics_->forget();
            kind_->clear();
        });
        connect(&bench().session, &Session::busyChanged, this, [this] {
            if (isVisible() && !bench().session.isBusy())
                bench().runAllIfQuick();
        });
        connect(&runner_, &StudyRunner::busyChanged, this, [this] {
            if (!runner_.data())
                showFigure();
            showStatus();
        });
        connect(&runner_, &StudyRunner::dataChanged, this, &ComparePage::showData);
        connect(&figure_job_, &LatestJob::failed, this, [this](const QString& message) {
            view_->setFigure({.note = message.toStdString()});
        });
        connect(&table_job_, &LatestJob::failed, this,
                [this](const QString& message) { table_->setRows({}, 0, {}, message); });
        connect(kind_, &QComboBox::activated, this, &ComparePage::showFigure);
        connect(metrics_, &MetricChoice::changed, this, &ComparePage::showResults);
        connect(table_, &TextTable::rowChosen, this, [this](std::size_t row) {
            case_index_ = cases_.at(row);
            showFigure();
            showStatus();
        });
        connect(table_, &TextTable::activated, this, &ComparePage::openCase);
        connect(view_, &FigureView::picked, this, [this](std::size_t case_index) {
            if (!figure_job_.isBusy()) {
                case_index_ = case_index;
                const Figure& plot = view_->pickedPlot();
                picked_metric_ = findMetric((plot.is_lying ? plot.x : plot.y).key);
                openCase();
            }
        });
    }

    void openCase() {
        if (!case_index_ || !runner_.isCurrent(bench().document))
            return;
        opened_ = case_index_;
        bench().session.choose(*case_index_, 0);
        emit bench().pageWanted(tr("Live"));
    }

    void useSettings() {
        Document& document = bench().document;
        const Design design = runner_.data()->design();
        const std::size_t chosen = case_index_.value_or(0);
        Node tree = document.tree();
        settleSweep(tree, design, design.pointOf(chosen), document.origin());
        document.replace(std::move(tree), tr("Use %1").arg(qs(design.pointTitle(chosen))));
        bench().session.choose(design.variantOf(chosen), 0);
        emit bench().succeeded(
            tr("The scenario now has %1, and no sweep. Undo brings the sweep back.")
                .arg(qs(design.pointTitle(chosen))));
        emit bench().pageWanted(tr("Live"));
    }

    void showData() {
        if (!isVisible() && runner_.data())
            return;
        const std::shared_ptr<const StudyData>& data = runner_.data();
        metrics_->offer(data.get());
        std::vector<std::string> kinds;
        if (data && !data->analysis().metrics().empty()) {
            for (const Suggestion& kind : suggestionsFor(data->analysis()))
                kinds.emplace_back(kind.title);
            emit bench().achieved("compare");
        }
        replaceItems(kind_, kinds, "");
        differences_->present(data ? &data->analysis() : nullptr);
        case_index_.reset();
        if (!data || opened_ >= data->design().cases())
            opened_.reset();
        const bool has_gap = data && data->design().variants.size() > 1;
        showView(views_->currentWidget() == gap_ && !has_gap ? overview_ : views_->currentWidget());
        gap_->present(views_->currentWidget() == gap_ ? data : nullptr, {}, nullptr);
        showResults();
    }

    void showResults() {
        if (views_->currentWidget() == hold_ && runner_.data())
            askOfWorlds();
        showFigure();
        showTable();
        showStatus();
    }

    void showFigure() {
        figure_job_.cancel();
        if (kind_->currentIndex() < 0 || metrics_->chosen().empty())
            return view_->setFigure({.note = kind_->currentIndex() >= 0 ? "Tick a metric."
                                             : runner_.isBusy()
                                                 ? "The figure appears when the runs are done."
                                                 : "Add the variants to compare, set the "
                                                   "replications, and press Run all."});
        const std::shared_ptr<const StudyData> data = runner_.data();
        const Suggestion kind =
            suggestionsFor(data->analysis()).at(static_cast<std::size_t>(kind_->currentIndex()));
        Node declaration =
            kind.declare(data->design(), metrics_->chosen(), case_index_.value_or(0));
        if (const std::optional<Limit> chosen = metrics_->limit();
            chosen && (kind.per_metric || declaration.text("kind") == "scatter"))
            declaration.set({chosen->is_upper ? "at_most" : "at_least", chosen->metric},
                            Node::scalar(chosen->bound));
        if (declaration.text("kind") == "scatter" && data->design().axes.empty())
            declaration.set({"names"}, Node::scalar("true"));
        const ExportDialog::Redraw redraw = [data, declaration,
                                             tree = bench().document.tree()](const Paper& paper) {
            return drawFigure(declaration, tree, data.get(), {.width = exactText(paper.width_in)});
        };
        const double line = fontMetrics().height();
        figure_job_.start([this, data, declaration, redraw, title = kind.title,
                           tree = bench().document.tree(),
                           room = Point{view_->width() / line, view_->height() / line}](
                              const std::stop_token& stop, const LatestJob::Post& post) {
            Figure figure = drawFigure(declaration, tree, data.get(), {.stop = stop, .room = room});
            figure.title = title;
            if (!figure.isEmpty())
                figure.note = figure.caption;
            post([this, figure, redraw] {
                view_->setFigure(figure, redraw);
                keep_->setEnabled(!figure.isEmpty());
            });
        });
    }

    void showTable() {
        table_job_.cancel();
        table_->setRows({}, 0, {});
        cases_.clear();
        has_short_ = false;
        keep_->setEnabled(runner_.data() != nullptr);
        if (!runner_.data())
            return;
        table_job_.start([this, data = runner_.data(), metrics = metrics_->chosen(),
                          owner = metrics_->owner(), filter = metrics_->limit(),
                          currency = currencyOf(bench().document.tree())](
                             const std::stop_token& stop, const LatestJob::Post& post) {
            post([this,
                  table = std::make_shared<ComparisonTable>(comparisonTable(
                      data->analysis(), data->dimensions(), metrics, filter, currency, stop))] {
                cases_ = table->cases;
                has_short_ = table->has_short;
                table_->setRows(
                    table->headers, table->rows.size(),
                    [table](std::size_t row, int column) {
                        return table->rows[row][static_cast<std::size_t>(column)];
                    },
                    tr("No case meets the limit."));
                showStatus();
            });
        });
    }

    void showStatus() {
        const QSignalBlocker quiet(replications_);
        replications_->setValue(static_cast<int>(std::clamp(
            bench().document.tree().numberOr("replications", 1), 1.0, 1.0 * limits::runs)));
        const std::shared_ptr<const StudyData>& data = runner_.data();
        const bool is_current = data && isVisible() && runner_.isCurrent(bench().document);
        run_->setEnabled(!runner_.isBusy());
        export_->setEnabled(data && !runner_.isBusy());
        open_->setEnabled(is_current && case_index_);
        use_->setEnabled(is_current && case_index_);
        use_->setVisible(data && !data->design().axes.empty());
        QStringList notes;
        if (data) {
            const StudyResults& results = data->results();
            const auto has_failed = [](const Run& run) { return !run.failure.empty(); };
            if (results.runs.size() < results.design.runs())
                notes << tr("These are %1 of the %2 runs.")
                             .arg(results.runs.size())
                             .arg(results.design.runs());
            if (const auto first = std::ranges::find_if(results.runs, has_failed);
                first != results.runs.end())
                notes << qs(counted(static_cast<std::size_t>(
                                        std::ranges::count_if(results.runs, has_failed)),
                                    "run") +
                            " failed, first in " + results.design.titleOf(first->case_index) +
                            ": " + first->failure + ".");
            if (metrics_->limit() && !table_job_.isBusy())
                notes << tr("%1 of %2 cases meet the limit.")
                             .arg(cases_.size())
                             .arg(results.design.cases());
            else if (metrics_->hasUnreadableLimit())
                notes << tr("The limit is not a number; write one such as 0.01 or 1%.");
            if (has_short_)
                notes << tr("† served less of its work than the best, so it can lose but not win.");
            notes
                << (is_current
                        ? tr("The best mean is in bold. Click a bar or a cell to open its run in "
                             "Live.")
                        : tr("The scenario or one of its files has changed since these runs. Press "
                             "Run all."));
        }
        setTextColour(status_, is_current ? hint_colour : warning_colour);
        status_->setText(notes.join(' '));
    }

    StudyRunner& runner_;
    QWidget* panel_ = new QWidget;
    QSpinBox* replications_ = new QSpinBox;
    QPushButton* run_ = primaryButton(tr("Run all"), "run all", [this] { runAll(); });
    MetricChoice* metrics_ = new MetricChoice;
    QComboBox* kind_ = comboBox("figure", tr("The kind of figure"), 22);
    QPushButton* back_ =
        button(tr("Back to all variants"), "back to all", [this] { showView(overview_); });
    QPushButton* why_ = button(tr("Why the gap?"), "why the gap", [this] { explainGap(); });
    QPushButton* holds_ = button(tr("Does it hold?"), "does it hold", [this] { tryOtherWorlds(); });
    QStackedWidget* views_ = new QStackedWidget;
    QWidget* overview_ = new QWidget;
    GapView* gap_ = new GapView;
    HoldView* hold_ = new HoldView(bench());
    DifferencesView* differences_ = new DifferencesView;
    FigureView* view_ = new FigureView("comparison");
    QPushButton* keep_ = button(tr("Keep as a figure"), "keep", [this] { view_->keep(); });
    QPushButton* export_ =
        button(tr("Export all…"), "export all", [this] { bench().chooseExport(export_); });
    TextTable* table_ = new TextTable("summary");
    QLabel* status_ = hintLabel();
    QPushButton* open_ = button(tr("Open in Live"), "open in live", [this] { openCase(); });
    QPushButton* use_ =
        button(tr("Use these settings"), "use these settings", [this] { useSettings(); });
    std::vector<std::size_t> cases_; ///< Of the table's rows.
    bool has_short_ = false;
    /// The row that figures of a part of the sweep are about.
    std::optional<std::size_t> case_index_;
    std::optional<std::size_t> opened_;     ///< The case that was last opened in Live.
    const Metric* picked_metric_ = nullptr; ///< Of the bar that was last clicked.
    LatestJob figure_job_, table_job_;
};

} // namespace

namespace pages {
Page* comparePage(Workbench& bench) {
    return new ComparePage(bench);
}
} // namespace pages
} // namespace lotka
