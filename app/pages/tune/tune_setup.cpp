#include "app/pages/tune/tune_setup.hpp"

#include "app/pages/tune/number_rows.hpp"
#include "widgets/controls.hpp"
#include "widgets/qt_text.hpp"

#include <QSpinBox>
#include <QToolButton>

namespace lotka {
namespace {

constexpr std::array limit_sides{"at_most", "at_least"};

/// A share as it is shown everywhere: "3%".
std::string boundText(const Node& limit) {
    const auto metric = std::ranges::find(allMetrics(), limit.key, &Metric::name);
    const std::optional<double> bound = parseNumber(limit.value);
    return bound && metric != allMetrics().end() && metric->measure == Measure::Share
               ? QString::number(100 * *bound, 'g', 12).toStdString() + "%"
               : limit.value;
}

} // namespace

TuneSetup::TuneSetup(Workbench& bench, QWidget* footer)
    : bench_(bench), direction_(comboBox("direction", tr("Whether to minimize or maximize"), 7)),
      goal_(comboBox("goal", tr("The metric to improve"))), limits_box_(new QWidget),
      ranges_(new RangeList(bench,
                            [this](const Node& vary) {
                                Node changed = settings();
                                changed.set({"vary"}, vary);
                                commit(changed, tr("Change what varies"));
                            })),
      problems_(errorLabel()) {
    setItems(direction_, {"Minimize", "Maximize"}, 0);
    problems_->setObjectName("tuning problems");
    QToolButton* add = iconButton("add", tr("Add a limit"), "add a limit");
    add->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);

    auto* form = new QWidget;
    QBoxLayout* rows = column({headingLabel(tr("Goal"))}, form);
    QBoxLayout* goal = row({direction_, goal_});
    goal->setStretch(1, 1);
    rows->addLayout(goal);
    rows->addSpacing(6);
    rows->addWidget(headingLabel(tr("Limits")));
    rows->addWidget(limits_box_);
    rows->addWidget(add, 0, Qt::AlignLeft);
    rows->addSpacing(6);
    rows->addWidget(headingLabel(tr("What varies")));
    rows->addWidget(ranges_);
    rows->addStretch(1);
    rows->setContentsMargins(10, 10, 10, 4);
    QWidget* scroll = scrolling(form);
    QBoxLayout* below =
        column({problems_, addCount("runs", 100, tr("Change the runs for tuning")),
                addCount("searches", 1, tr("Change the number of searches")), footer});
    below->setContentsMargins(10, 0, 10, 10);
    column({scroll}, this)->addLayout(below);
    setMinimumWidth(290);

    connect(direction_, &QComboBox::activated, this, &TuneSetup::editGoal);
    connect(goal_, &QComboBox::activated, this, &TuneSetup::editGoal);
    connect(add, &QToolButton::clicked, this, &TuneSetup::addLimit);
    connect(&bench.document, &Document::changed, this, &TuneSetup::refresh);
    connect(&bench.document, &Document::inputsChanged, this, &TuneSetup::refresh);
    connect(&bench.session, &Session::busyChanged, this, &TuneSetup::refresh);
}

QSpinBox* TuneSetup::addCount(const std::string& key, int step, const QString& description) {
    const Parameter& declared = *findParameter(tune::tuneParameter().fields, key);
    QSpinBox* box = counts_[key] = new QSpinBox;
    box->setObjectName(qs("tuning " + key));
    box->setAccessibleName(qs(declared.label));
    box->setToolTip(plainAsRich(qs(declared.help)));
    box->setPrefix(qs(declared.label) + ": ");
    box->setRange(static_cast<int>(declared.min), static_cast<int>(declared.max));
    box->setSingleStep(step);
    box->setKeyboardTracking(false);
    connect(box, &QSpinBox::valueChanged, this, [this, key, description](int count) {
        Node changed = settings();
        changed.set({key}, Node::scalar(count));
        commit(changed, description);
    });
    return box;
}

void TuneSetup::showEvent(QShowEvent* /*event*/) {
    refresh();
}

Node TuneSetup::settings() const {
    if (const Node& given = bench_.document.tree()["tune"]; given.isMap())
        return given;
    const auto has = [&](std::string_view name) {
        return std::ranges::count(metrics_, name, &Metric::name) > 0;
    };
    if (!has("sla_violation_rate"))
        return Node::map({{"minimize", Node::scalar(has("response_mean_s") || !has("energy_kwh")
                                                        ? "response_mean_s"
                                                        : "energy_kwh")}});
    return Node::map({{"minimize", Node::scalar(has("cost") ? "cost" : "vm_seconds")},
                      {"at_most", Node::map({{"sla_violation_rate", Node::scalar(0.03)}})}});
}

void TuneSetup::commit(const Node& settings, const QString& description) {
    Node tree = bench_.document.tree();
    tree.set({"tune"}, settings);
    if (tree != bench_.document.tree())
        bench_.document.replace(std::move(tree), description);
}

void TuneSetup::adopt() {
    for (const auto& [key, box] : counts_)
        box->interpretText();
    if (auto* field = qobject_cast<QLineEdit*>(focusWidget()); field && field->isModified())
        emit field->editingFinished();
    commit(settings(), tr("Set up tuning"));
}

void TuneSetup::refresh() {
    if (!isVisible())
        return;
    if (const std::shared_ptr<const LiveRun>& run = bench_.session.run();
        !run || !run->isPartial()) {
        metrics_.clear();
        for (const Metric& metric : allMetrics())
            if (!run || !std::isnan(metric.of(run->results.metrics)))
                metrics_.push_back(&metric);
    }
    const Node shown = settings();
    direction_->setCurrentIndex(shown.has("maximize") ? 1 : 0);
    showMetric(goal_, shown.text(shown.has("maximize") ? "maximize" : "minimize"));
    showLimits(shown);
    for (const auto& [key, box] : counts_) {
        const QSignalBlocker quiet(box);
        box->setValue(static_cast<int>(std::clamp(
            withDefaults(tune::tuneParameter().fields, shown).numberOr(key, 0), 0.0, 1e6)));
    }

    Node tree = bench_.document.tree();
    tree.set({"tune"}, shown);
    job_.start([this, tree, origin = bench_.document.origin()](const std::stop_token& stop,
                                                               const LatestJob::Post& post) {
        Problems problems;
        tune::planOf(tree, origin.forWorker(stop), problems);
        QStringList lines;
        for (const Problem& problem : problems)
            if (!problem.path.empty() && problem.path[0] == "tune" && lines.size() < 3)
                lines << (problem.path.size() == 1 &&
                                  problem.message.find("vary:") != std::string::npos
                              ? tr("No policy here has a slider. Tick something to vary.")
                              : qs(problem.message)
                                    .remove(QRegularExpression(
                                        R"(^tune(\.vary)?(\.policies)?[.:] ?)")));
        post([this, lines, is_error = hasErrors(problems), vary = tree["tune"]["vary"],
              offers = tune::offersFor(tree, tree["tune"]["vary"], origin.forWorker(stop))] {
            setTextColour(problems_, is_error ? error_colour : warning_colour);
            showText(problems_, lines.join('\n'));
            ranges_->present(offers, vary);
        });
    });
}

/// Each item carries its metric's name. One that the run lacks is listed if it is the chosen one.
void TuneSetup::showMetric(QComboBox* box, const std::string& name) const {
    std::vector<std::string> names, titles;
    for (const Metric* metric : metrics_) {
        names.emplace_back(metric->name);
        // A limit is typed in the metric's own unit, or with its % sign.
        titles.push_back(metric->measure == Measure::Money
                             ? shownTitle(*metric, currencyOf(bench_.document.tree()))
                             : metric->title());
    }
    if (const std::shared_ptr<const LiveRun>& run = bench_.session.run())
        for (const auto& [recorded, mean] : run->results.metrics.recorded.entries())
            titles.push_back(names.emplace_back(recorded));
    if (std::ranges::count(names, name) == 0) {
        names.push_back(name);
        titles.push_back(ownOrRecordedMetric(name).title());
    }
    setItems(box, titles, static_cast<std::size_t>(std::ranges::find(names, name) - names.begin()));
    for (int i = 0; const std::string& each : names)
        box->setItemData(i++, qs(each));
}

void TuneSetup::editGoal() {
    Node changed = settings();
    const bool maximizes = direction_->currentIndex() == 1;
    changed.set({maximizes ? "minimize" : "maximize"}, {});
    changed.set({maximizes ? "maximize" : "minimize"},
                Node::scalar(goal_->currentData().toString().toStdString()));
    commit(changed, tr("Change the goal"));
}

void TuneSetup::showLimits(const Node& settings) {
    const std::size_t count =
        settings["at_most"].children.size() + settings["at_least"].children.size();
    if (count != limits_.size() || !limits_box_->layout()) {
        limits_.clear();
        freshGrid(limits_box_);
        for (std::size_t i = 0; i < count; ++i)
            addLimitRow(i);
        limits_box_->setVisible(count > 0);
        chainTabs(this);
    }
    auto shown = limits_.begin();
    for (int side = 0; const char* key : limit_sides) {
        for (const Node& limit : settings[key].children) {
            showMetric(shown->metric, limit.key);
            shown->side->setCurrentIndex(side);
            showUnlessTyping(shown++->bound, boundText(limit));
        }
        ++side;
    }
}

void TuneSetup::addLimitRow(std::size_t index) {
    const QString name = QString("limit %1").arg(index + 1);
    const LimitRow& made = limits_.emplace_back(
        LimitRow{comboBox(qPrintable(name + " metric"), tr("The metric of %1").arg(name), 6),
                 comboBox(qPrintable(name + " side"), tr("At most or at least"), 1),
                 numberField(name, tr("The bound of %1, such as 0.03 or 3%").arg(name))});
    setItems(made.side, {"≤", "≥"}, 0);
    QToolButton* remove =
        iconButton("close", tr("Remove %1").arg(name), qPrintable("remove " + name));
    auto* grid = static_cast<QGridLayout*>(limits_box_->layout());
    for (int place = 0; QWidget * part :
                        std::initializer_list<QWidget*>{made.metric, made.side, made.bound, remove})
        grid->addWidget(part, static_cast<int>(index), place++);
    for (const QComboBox* box : {made.metric, made.side})
        connect(box, &QComboBox::activated, this, [this] { editLimits(); });
    whenTyped(made.bound, [this] { editLimits(); });
    connect(remove, &QToolButton::clicked, this, [this, index] {
        goal_->setFocus();
        editLimits(index);
    });
}

void TuneSetup::editLimits(std::optional<std::size_t> dropped) {
    Node changed = settings();
    std::array<Node, limit_sides.size()> sides;
    for (std::size_t i = 0; i < limits_.size(); ++i) {
        const std::string metric = limits_[i].metric->currentData().toString().toStdString();
        Node& side = sides.at(static_cast<std::size_t>(limits_[i].side->currentIndex()));
        const Node bound = typedValue(limits_[i].bound);
        if (i == dropped)
            continue;
        if (side.has(metric)) {
            emit bench_.noticed(
                tr("%1 has that limit already.").arg(limits_[i].metric->currentText()));
            return refresh();
        }
        side.set({metric}, bound.isEmpty() ? Node::scalar(0) : bound);
    }
    for (std::size_t side = 0; side < sides.size(); ++side)
        changed.set({limit_sides.at(side)}, sides.at(side));
    commit(changed, tr("Change the limits"));
    refresh();
}

/// The new limit starts at the metric's value in the shown run.
void TuneSetup::addLimit() {
    Node changed = settings();
    std::vector<const Metric*> unused = metrics_;
    std::erase_if(unused, [&](const Metric* metric) {
        return metric->better != Better::Lower || changed["at_most"].has(metric->name) ||
               changed.text("minimize") == metric->name;
    });
    std::ranges::stable_sort(unused, {}, [](const Metric* metric) {
        return metric->name == "sla_violation_rate" ? 0 : metric->name == "response_p95_s" ? 1 : 2;
    });
    if (unused.empty())
        return;
    const std::shared_ptr<const LiveRun>& run = bench_.session.run();
    const double now = run ? unused[0]->of(run->results.metrics) : 0;
    changed.set({"at_most", std::string(unused[0]->name)},
                Node::scalar(QString::number(std::isnan(now) ? 0 : now, 'g', 3).toDouble()));
    commit(changed, tr("Add a limit"));
    limits_.at(changed["at_most"].children.size() - 1).metric->setFocus();
}

} // namespace lotka
