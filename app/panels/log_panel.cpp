#include "app/panels/log_panel.hpp"

#include "app/document/structure.hpp"
#include "engine/model/shown_unit.hpp"
#include "engine/policies/lv_choice.hpp"
#include "widgets/controls.hpp"
#include "widgets/icons.hpp"
#include "widgets/qt_text.hpp"

#include <QGuiApplication>
#include <QToolButton>

namespace lotka {

LogPanel::LogPanel(Workbench& bench)
    : session_(bench.session), cloudlets_(new CloudletPanel(bench)) {
    setObjectName("log");
    QBoxLayout* layout = row({}, switches_);
    layout->setSpacing(2);
    using Switch = std::tuple<QWidget*, const char*, QString, const char*>;
    for (const auto& [table, name, title, icon] :
         {Switch(problems_, "show problems", tr("Problems"), "check"),
          {decisions_, "show decisions", tr("Decisions"), "history"},
          {cloudlets_, "show cloudlets", tr("Cloudlets"), "list"},
          {groups_, "show groups", tr("By source"), "table"}}) {
        addWidget(table);
        QToolButton* press = buttons_.emplace_back(iconButton(icon, title, name));
        press->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
        press->setIconSize({14, 14});
        press->setFont(scaledFont(font(), 0.92));
        press->setCheckable(true);
        layout->addWidget(press);
        connect(press, &QToolButton::clicked, this, [this, shown = table](bool on) {
            is_open_for_errors_ = false;
            unfold(on ? shown : nullptr);
        });
    }
    hide();
    connect(problems_, &TextTable::rowChosen, this,
            [this](std::size_t row) { emit problemChosen(Problem(session_.problems().at(row))); });
    connect(decisions_, &TextTable::rowChosen, &bench, &Workbench::decisionChosen);
    connect(&bench, &Workbench::cloudletChosen, this, [this](std::size_t number) {
        if (isVisible() && currentWidget() == cloudlets_)
            cloudlets_->choose(number);
    });
    connect(&bench, &Workbench::slowestWanted, this, [this] {
        unfold(cloudlets_);
        cloudlets_->chooseSlowest();
    });
    connect(&session_, &Session::problemsChanged, this, &LogPanel::showProblems);
    connect(&session_, &Session::runChanged, this, &LogPanel::showRun);
    showProblems();
}

void LogPanel::unfold(QWidget* table) {
    setVisible(table != nullptr);
    if (table)
        setCurrentWidget(table);
    for (int i = 0; i < count(); ++i)
        buttons_[static_cast<std::size_t>(i)]->setChecked(widget(i) == table);
    showRun();
}

void LogPanel::showProblems() {
    const Problems& problems = session_.problems();
    buttons_[0]->setText(
        problems.empty()
            ? tr("No problems")
            : qs(counted(problems.size(), hasErrors(problems) ? "problem" : "warning")));
    buttons_[0]->setIcon(iconNamed(problems.empty() ? "check" : "warning", !problems.empty()));
    const std::string own_file = session_.document().origin().file.string();
    problems_->setRows(
        {tr("Kind"), tr("Cause and fix")}, problems.size(),
        [problems, own_file](std::size_t row, int column) -> TextTableModel::Cell {
            const Problem& problem = problems[row];
            if (column == 0)
                return std::string(problem.severity == Severity::Error ? "Error" : "Warning");
            Place place = problem.place;
            place.file = std::filesystem::path(place.file).filename().string();
            return problem.place.file == own_file ? problem.message
                                                  : describe({place, problem.message});
        },
        tr("No problems."));
    unfoldForErrors();
}

void LogPanel::unfoldForErrors() {
    const Problems& problems = session_.problems();
    // The Figures page shows its own, and a scenario that has only been begun needs no scolding.
    const bool stops_runs = session_.document().tree().has("vms") &&
                            std::ranges::any_of(problems, [](const Problem& problem) {
                                return problem.severity == Severity::Error &&
                                       !isPresentation(problem.path) && !isNotBegun(problem);
                            });
    if (isSliding() ||
        QGuiApplication::mouseButtons() != Qt::NoButton) { // The page holds still during a drag.
        QTimer::singleShot(200, this, &LogPanel::unfoldForErrors);
    } else if (stops_runs || is_open_for_errors_) {
        is_open_for_errors_ = stops_runs && (is_open_for_errors_ || isHidden());
        unfold(stops_runs ? problems_ : nullptr);
    }
}

/// Only the table in view is filled.
void LogPanel::showRun() {
    if (isHidden())
        return;
    const std::shared_ptr<const LiveRun> run =
        session_.run() ? session_.run() : std::make_shared<const LiveRun>();
    if (currentWidget() == decisions_)
        showDecisions(run);
    else if (currentWidget() == cloudlets_)
        cloudlets_->refresh();
    else if (currentWidget() == groups_)
        showGroups(run);
}

void LogPanel::showDecisions(const std::shared_ptr<const LiveRun>& run) {
    decisions_->setRows(
        {tr("Time (s)"), run->results.services.empty() ? tr("Policy") : tr("Service: policy"),
         tr("VMs before"), tr("VMs after"), tr("Cloudlets"), "α", "γ", tr("Reason")},
        run->results.decisions.size(),
        [run](std::size_t row, int column) {
            const Decision& made = run->results.decisions[row];
            return std::array<TextTableModel::Cell, 8>{
                made.time_s,
                made.service < run->results.services.size()
                    ? run->results.services[made.service].name + ": " + made.policy
                    : made.policy,
                made.vms_before,
                made.vms_after,
                made.cloudlets,
                lvOf(made) ? lvOf(made)->alpha : absent,
                lvOf(made) ? lvOf(made)->gamma : absent,
                made.reason}
                .at(static_cast<std::size_t>(column));
        },
        tr("The actions of a scaler, a gate, a balancer or a script appear here."));
}

void LogPanel::showGroups(const std::shared_ptr<const LiveRun>& run) {
    QStringList headers{tr("Group")};
    for (const Metric& metric : cloudletMetrics())
        headers << qs(metric.label);
    std::vector<std::pair<const char*, const NamedMetrics*>> groups;
    for (const auto& [noun, list] : {std::pair("source ", &Results::sources),
                                     {"category ", &Results::categories},
                                     {"service ", &Results::services}})
        for (const NamedMetrics& group : run->results.*list)
            groups.emplace_back(noun, &group);
    groups_->setRows(
        headers, groups.size(),
        [run, groups, currency = currencyOf(session_.document().tree())](
            std::size_t row, int column) -> TextTableModel::Cell {
            const NamedMetrics& group = *groups[row].second;
            if (column == 0)
                return groups[row].first + (group.name.empty() ? "(none)" : group.name);
            const Metric& metric = cloudletMetrics()[static_cast<std::size_t>(column - 1)];
            const double value = metric.of(group.metrics);
            return {std::isnan(value) ? "" : valueText(metric, value, currency), value};
        });
}

} // namespace lotka
