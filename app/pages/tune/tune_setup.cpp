#include "app/pages/tune/tune_setup.hpp"

#include "widgets/controls.hpp"
#include "widgets/picker.hpp"
#include "widgets/qt_text.hpp"

#include <QCheckBox>
#include <QLineEdit>
#include <QScrollArea>
#include <QSpinBox>
#include <QToolButton>

namespace lotka {
namespace {

constexpr std::array limit_sides{"at_most", "at_least"};

QLineEdit* numberField(const QString& name, const QString& title) {
    auto* field = new QLineEdit;
    field->setObjectName(name);
    field->setAccessibleName(title);
    field->setToolTip(plainAsRich(title));
    field->setFixedWidth(field->fontMetrics().horizontalAdvance("00000") + 12);
    return field;
}

/// Calls `edited` when something new has been typed and the field is left.
void whenTyped(QLineEdit* field, const std::function<void()>& edited) {
    QObject::connect(field, &QLineEdit::editingFinished, field, [=] {
        if (field->isModified()) {
            field->setModified(false);
            edited();
        }
    });
}

void showUnlessTyping(QLineEdit* field, const std::string& text) {
    if (!field->isModified()) {
        field->setText(qs(text));
        field->setCursorPosition(0);
    }
}

/// "3%" is 0.03. What is no number is kept, so that it is reported with its cause.
Node typedValue(const QLineEdit* field) {
    const QString text = field->text().trimmed();
    if (const auto percent =
            parseNumber(text.chopped(text.isEmpty() ? 0 : 1).trimmed().toStdString());
        percent && text.endsWith('%'))
        return Node::scalar(QString::number(*percent / 100, 'g', 12).toStdString());
    return text.isEmpty() ? Node() : Node::scalar(text.toStdString());
}

/// Gives `box` a new, empty grid. Its old controls may be in the middle of the signal that led
/// here.
QGridLayout* freshGrid(QWidget* box) {
    delete box->layout();
    for (QWidget* child : box->findChildren<QWidget*>(Qt::FindDirectChildrenOnly)) {
        child->disconnect();
        child->hide();
        child->deleteLater();
    }
    auto* grid = new QGridLayout(box);
    grid->setContentsMargins(0, 0, 0, 0);
    grid->setSpacing(4);
    grid->setColumnStretch(0, 1);
    return grid;
}

/// A share as it is shown everywhere: "3%".
std::string boundText(const Node& limit) {
    const auto metric = std::ranges::find(allMetrics(), limit.key, &Metric::name);
    const std::optional<double> bound = parseNumber(limit.value);
    return bound && metric != allMetrics().end() && metric->measure == Measure::Share
               ? QString::number(100 * *bound, 'g', 12).toStdString() + "%"
               : limit.value;
}

Node rangeOf(const tune::Knob& knob) {
    return Node::map({{"min", Node::scalar(knob.min)}, {"max", Node::scalar(knob.max)}});
}

} // namespace

TuneSetup::TuneSetup(Workbench& bench, QWidget* footer)
    : bench_(bench), direction_(comboBox("direction", tr("Whether to minimize or maximize"), 7)),
      goal_(comboBox("goal", tr("The metric to improve"))), limits_box_(new QWidget),
      knobs_box_(new QWidget), problems_(errorLabel()) {
    setItems(direction_, {"Minimize", "Maximize"}, 0);
    problems_->setObjectName("tuning problems");
    QToolButton* add = iconButton("add", tr("Add a limit"), "add a limit");
    add->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);

    QToolButton* other = iconButton("add", tr("Vary another number…"), "vary another");
    other->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    connect(other, &QToolButton::clicked, this, [this, other] { offerOthers(other); });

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
    rows->addWidget(other, 0, Qt::AlignLeft);
    rows->addWidget(knobs_box_);
    rows->addStretch(1);
    rows->setContentsMargins(10, 10, 10, 4);
    auto* scroll = new QScrollArea;
    scroll->setWidget(form);
    scroll->setWidgetResizable(true);
    scroll->setFrameShape(QFrame::NoFrame);
    scroll->setFocusPolicy(Qt::NoFocus);
    scroll->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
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
        post([this, lines, is_error = hasErrors(problems),
              offers = tune::offersFor(tree, origin.forWorker(stop))] {
            setTextColour(problems_, is_error ? error_colour : warning_colour);
            showText(problems_, lines.join('\n'));
            showKnobs(offers);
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

/// It starts at what the shown run has.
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

void TuneSetup::showKnobs(std::vector<tune::Offer> offers) {
    const auto unlisted = std::ranges::stable_partition(offers, &tune::Offer::is_listed);
    others_.assign(unlisted.begin(), unlisted.end());
    offers.erase(unlisted.begin(), unlisted.end());
    const auto same = [](const tune::Offer& offer, const KnobRow& row) {
        return offer.knob.path == row.offer.knob.path && offer.title == row.offer.title &&
               offer.owner == row.offer.owner;
    };
    if (!std::ranges::equal(offers, knobs_, same)) {
        knobs_.clear();
        QGridLayout* grid = freshGrid(knobs_box_);
        for (const tune::Offer& offer : offers)
            addKnobRow(offer, *grid);
        chainTabs(this);
    }
    const Node vary = settings()["vary"];
    for (std::size_t i = 0; i < offers.size(); ++i) {
        KnobRow& shown = knobs_[i];
        shown.offer = offers[i];
        const tune::Knob& knob = shown.offer.knob;
        const Node& entry = vary[knob.path];
        shown.ticked->setChecked(vary.children.empty() ? shown.offer.by_default : !entry.isEmpty());
        const bool has_range = shown.offer.is_number && !entry.isList();
        for (QWidget* part : std::initializer_list<QWidget*>{shown.from, shown.to, shown.log}) {
            part->setVisible(has_range);
            part->setEnabled(shown.ticked->isChecked());
        }
        showUnlessTyping(shown.from, entry.has("min") ? entry.text("min") : exactText(knob.min));
        showUnlessTyping(shown.to, entry.has("max") ? entry.text("max") : exactText(knob.max));
        shown.log->setChecked(entry.children.empty() ? knob.is_log : isTrue(entry["log"]));
    }
}

void TuneSetup::addKnobRow(const tune::Offer& offer, QGridLayout& grid) {
    if (knobs_.empty()) {
        grid.addWidget(hintLabel(tr("From")), 0, 1);
        grid.addWidget(hintLabel(tr("To")), 0, 2);
    }
    if (knobs_.empty() || knobs_.back().offer.owner != offer.owner) {
        QLabel* owner = plainLabel(qs(offer.owner));
        owner->setFont(scaledFont(font(), 0.95, true));
        owner->setContentsMargins(0, knobs_.empty() ? 0 : 6, 0, 0);
        grid.addWidget(owner, grid.rowCount(), 0, 1, 4);
    }
    const QString path = qs(offer.knob.path), title = qs(offer.title);
    const std::size_t index = knobs_.size();
    const KnobRow& made = knobs_.emplace_back(
        KnobRow{offer, new QCheckBox(asMenuText(title)),
                numberField("from " + path, tr("%1 from").arg(title)),
                numberField("to " + path, tr("%1 to").arg(title)), new QToolButton});
    made.ticked->setObjectName("vary " + path);
    made.ticked->setAccessibleName(tr("Vary %1").arg(title));
    made.ticked->setToolTip(plainAsRich(qs(offer.help + "\n\n" + offer.knob.path).trimmed()));
    made.ticked->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    made.ticked->setMinimumHeight(made.from->sizeHint().height());
    made.log->setObjectName("log " + path);
    made.log->setText(tr("log"));
    made.log->setAccessibleName(tr("%1 on a logarithmic scale").arg(title));
    made.log->setToolTip(plainAsRich(made.log->accessibleName()));
    made.log->setCheckable(true);
    made.log->setAutoRaise(true);
    const int line = grid.rowCount();
    for (int place = 0; QWidget * part :
                        std::initializer_list<QWidget*>{made.ticked, made.from, made.to, made.log})
        grid.addWidget(part, line, place++);
    const auto editRange = [this, index] { editKnob(knobs_.at(index), true); };
    connect(made.ticked, &QCheckBox::clicked, this,
            [this, index] { editKnob(knobs_.at(index), false); });
    connect(made.log, &QToolButton::clicked, this, editRange);
    whenTyped(made.from, editRange);
    whenTyped(made.to, editRange);
}

void TuneSetup::offerOthers(QWidget* anchor) {
    std::vector<Choice> choices;
    for (const tune::Offer& offer : others_)
        choices.push_back({offer.knob.path, qs(offer.owner + ": " + offer.title), qs(offer.help)});
    Picker::open(anchor, choices, Picker::Mode::One,
                 [this, offers = others_](const std::string& path) {
                     for (const tune::Offer& offer : offers)
                         if (offer.knob.path == path)
                             setVarying(offer, offer.has_range ? Node::map() : rangeOf(offer.knob));
                 });
}

void TuneSetup::editKnob(const KnobRow& row, bool is_range) {
    Node entry = !row.ticked->isChecked() ? Node()
                 : row.offer.has_range    ? Node::map()
                                          : rangeOf(row.offer.knob);
    if (is_range)
        entry = Node::map({{"min", typedValue(row.from)},
                           {"max", typedValue(row.to)},
                           {"log", row.log->isChecked() ? Node::scalar("true") : Node()}});
    setVarying(tune::Offer(row.offer), entry);
}

void TuneSetup::setVarying(const tune::Offer& offer, const Node& entry) {
    Node changed = settings();
    Node vary = changed["vary"];
    if (vary.children.empty())
        for (const KnobRow& each : knobs_)
            if (each.offer.by_default)
                vary.set({each.offer.knob.path}, Node::map());
    vary.set({offer.knob.path}, entry);
    if (vary.children.empty() && offer.by_default) {
        emit bench_.noticed(tr("Something must vary. Tick another setting first."));
        return refresh();
    }
    changed.set({"vary"}, vary.children.empty() ? Node() : vary);
    commit(changed, tr("Change what varies"));
}

} // namespace lotka
