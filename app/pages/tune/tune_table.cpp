#include "app/pages/tune/tune_table.hpp"

#include "engine/io/summary/summary.hpp"
#include "engine/tune/report.hpp"
#include "widgets/qt_text.hpp"

namespace lotka {
namespace {

std::string standingText(const tune::Tuning& tuning, std::size_t variant,
                         const tune::Checked& checked, bool is_result) {
    const tune::Aim& aim = tuning.plan.aim;
    if (const std::optional<std::size_t> other = tune::outservedBy(tuning, variant, checked))
        return "Serves less than " + tuning.plan.variants[*other].name;
    if (checked.meets(aim))
        return is_result ? "Best" : "Front";
    bool misses = false;
    for (std::size_t column = 1; column < aim.columns(); ++column)
        misses = misses || aim.loss(column, checked.estimates[column].mean) > 0;
    return std::string(is_result ? "Nearest" : "Front") + (!aim.knowsBounds()
                                                               ? "; not shown to meet the limits"
                                                           : misses ? "; misses a limit"
                                                                    : "; in doubt");
}

QStringList tunedHeaders(const tune::Tuning& tuning) {
    const tune::Plan& plan = tuning.plan;
    QStringList headers{QObject::tr("Variant"), QObject::tr("Standing")};
    for (std::size_t column = 0; column < plan.aim.columns(); ++column) {
        headers << qs(withUnit(plan.aim.metricOf(column).label, unitOfColumn(tuning, column).name));
        if (column == 0 && plan.searches > 1)
            headers << QObject::tr("Range of %1 searches").arg(plan.searches);
    }
    if (!plan.aim.namesShare())
        headers << qs(shownTitle(metricNamed(tune::share_metric), {}));
    return headers << QObject::tr("Settings");
}

TextTableModel::Cell rangeCell(const tune::Findings& findings, double factor) {
    const auto [least, most] = tune::goalRange(findings);
    return {least < most ? roundedText(least * factor) + " to " + roundedText(most * factor)
                         : "all the same",
            least * factor};
}

std::vector<TextTableModel::Cell> tunedCells(const tune::Tuning& tuning, std::size_t variant,
                                             const tune::Checked& checked, bool is_result) {
    const tune::VariantPlan& planned = tuning.plan.variants[variant];
    const tune::Findings& findings = tuning.variants[variant];
    std::vector<TextTableModel::Cell> cells{planned.name,
                                            standingText(tuning, variant, checked, is_result)};
    cells[0].is_strong = cells[1].is_strong =
        is_result && !tune::outservedBy(tuning, variant, checked);
    for (std::size_t column = 0; const Estimate& estimate : checked.estimates) {
        const double factor = unitOfColumn(tuning, column).factor;
        cells.emplace_back(estimateText(estimate.times(factor)), estimate.mean * factor);
        if (column++ == 0 && tuning.plan.searches > 1)
            cells.push_back(is_result ? rangeCell(findings, factor) : TextTableModel::Cell());
    }
    if (!tuning.plan.aim.namesShare())
        cells.emplace_back(estimateText(checked.share.times(100)), 100 * checked.share.mean);
    cells.emplace_back(tune::settingText(planned.knobs, findings.trials[checked.trial].setting));
    cells.back().tip = cells.back().text;
    return cells;
}

QString sentencesOf(std::vector<std::string> sentences) {
    std::erase(sentences, "");
    return qs(joined(sentences, " "));
}

} // namespace

std::vector<TrialPlace> showChecked(TextTable& table, const tune::Tuning& tuning) {
    std::vector<TrialPlace> places;
    std::vector<std::vector<TextTableModel::Cell>> cells;
    const auto add = [&](std::size_t variant, const tune::Checked& checked, bool is_result) {
        places.push_back({variant, checked.trial});
        cells.push_back(tunedCells(tuning, variant, checked, is_result));
    };
    for (std::size_t variant = 0; variant < tuning.variants.size(); ++variant)
        if (const std::optional<tune::Checked>& result = tuning.variants[variant].result)
            add(variant, *result, true);
    for (std::size_t variant = 0; variant < tuning.variants.size(); ++variant)
        for (const tune::Checked& point : tuning.variants[variant].front)
            if (std::ranges::count(places, TrialPlace{variant, point.trial}) == 0)
                add(variant, point, false);
    table.setRows(
        cells.empty() ? QStringList() : tunedHeaders(tuning), cells.size(),
        [cells](std::size_t row, int column) {
            return cells[row][static_cast<std::size_t>(column)];
        },
        QObject::tr("Each variant's best setting appears here, once it has been checked on fresh "
                    "replications."));
    return places;
}

TrialRemark remarkOn(const tune::Tuning& tuning, TrialPlace place) {
    const tune::Aim& aim = tuning.plan.aim;
    const tune::VariantPlan& planned = tuning.plan.variants[place.variant];
    const tune::Findings& findings = tuning.variants[place.variant];
    const tune::Trial& trial = findings.trials[place.trial];
    const tune::Checked* checked = findings.checkOf(place.trial);
    const std::string outserved =
        checked ? tune::outservedText(tuning, place.variant, *checked) : "";
    if (findings.result && findings.result->trial == place.trial)
        return {sentencesOf({planned.name + ":", tune::verdictOf(aim, findings), outserved,
                             tune::spreadText(aim, findings), tune::shortSettingsText(findings),
                             tune::failuresText(findings)}),
                !findings.result->meets(aim) || !outserved.empty()};
    return {
        sentencesOf(
            {planned.name + ": " + tune::settingText(planned.knobs, trial.setting) + ".",
             checked ? "Measured on " + counted(checked->estimates[0].n, "fresh replication") + "."
                     : "It had " + counted(trial.runs.size(), "run") +
                           " in the search and no check, so it may have been lucky.",
             trial.is_short ? "It served less of the work than the best, so it cannot win."
                            : outserved}),
        trial.is_short || !outserved.empty()};
}

} // namespace lotka
