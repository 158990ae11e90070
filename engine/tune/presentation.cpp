#include "engine/tune/presentation.hpp"

#include "engine/io/results/manifest.hpp"
#include "engine/io/summary/summary.hpp"
#include "engine/study/notes.hpp"
#include "engine/tune/report.hpp"
#include "engine/tune/sensitivity/folder.hpp"
#include "engine/tune/sensitivity/report.hpp"
#include "engine/tune/tuning_folder.hpp"

#include <fmt/format.h>

namespace lotka::tune {
namespace {

Figure::Axis axisOfColumn(const Aim& aim, std::size_t column) {
    const Metric metric = aim.metricOf(column);
    return {.title = metric.title(), .key = aim.nameOf(column), .measure = metric.measure};
}

std::string labelOfColumn(const Aim& aim, std::size_t column, const Style& style) {
    return style.bareTitleOf(aim.nameOf(column), aim.metricOf(column).title());
}

Range intervalOf(const Estimate& estimate) {
    return {estimate.ci_low, estimate.ci_high};
}

/// One variant's front and result, with the goal along x, as on the Tune page.
void addFront(const Tuning& tuning, std::size_t variant, const std::string& name, Figure& figure) {
    const Findings& findings = tuning.variants[variant];
    const Checked& result = findings.result.value();
    const auto colour = static_cast<Colour>(tuning.plan.design.itemOf(variant));
    const auto dotOf = [&](const Checked& checked) {
        return Figure::Dot{.at = {checked.estimates[0].mean, checked.estimates[1].mean},
                           .name = "trial " + std::to_string(checked.trial),
                           .is_masked = outservedBy(tuning, variant, checked).has_value()};
    };
    Figure::Dots front{name, {}, colour, 2.5};
    Figure::Line line{
        .name = name, .colour = colour, .style = Figure::Line::Style::Thin, .is_data = false};
    for (const Checked& point : findings.front) {
        line.points.push_back(dotOf(point).at);
        if (point.trial != result.trial)
            front.dots.push_back(dotOf(point));
    }
    Figure::Dot best = dotOf(result);
    best.x_interval = intervalOf(result.estimates[0]);
    best.y_interval = intervalOf(result.estimates[1]);
    best.name = "result";
    best.is_masked = best.is_masked || !result.meets(tuning.plan.aim);
    figure.lines.push_back(std::move(line));
    figure.dots.push_back(std::move(front));
    figure.dots.push_back({name, {best}, colour, 4.5});
}

/// Cuts the axes if a front runs so far past the results and an upper limit that those would be one
/// blot.
void keepNearResults(const Tuning& tuning, Figure& figure) {
    const Limit& limit = tuning.plan.aim.limits[0];
    Point most{0, limit.bound};
    for (const Findings& findings : tuning.variants)
        if (const std::optional<Checked>& result = findings.result)
            most = {std::fmax(most.x, result->estimates[0].mean),
                    std::max(most.y, result->estimates[1].mean)};
    if (!tuning.plan.aim.maximizes && most.x > 0 && extentOf(figure, Along::X).to > 1.5 * most.x)
        figure.x.range = Range{absent, 1.25 * most.x};
    if (limit.is_upper && most.y > 0 && extentOf(figure, Along::Y).to > 5 * most.y)
        figure.y.range = Range{absent, 3 * most.y};
    if (figure.x.range || figure.y.range)
        addSentence(figure.caption, "Settings far from the results are not shown.");
}

Figure frontFigure(const Tuning& tuning, const Style& style) {
    const Aim& aim = tuning.plan.aim;
    const std::string goal = labelOfColumn(aim, 0, style);
    Figure figure{.y = axisOfColumn(aim, 0)};
    for (std::size_t variant = 0; variant < tuning.variants.size(); ++variant) {
        const std::optional<Checked>& result = tuning.variants[variant].result;
        if (!result)
            continue;
        const std::string& key = tuning.plan.variants[variant].name;
        const std::string name = tuning.plan.design.items.empty() ? "" : style.labelOf(key, key);
        figure.keys[name] = key;
        if (!aim.limits.empty()) {
            addFront(tuning, variant, name, figure);
            continue;
        }
        figure.bars.push_back({{.at = static_cast<double>(figure.bars.size()),
                                .colour = static_cast<Colour>(tuning.plan.design.itemOf(variant)),
                                .name = name,
                                .is_masked = outservedBy(tuning, variant, *result).has_value()},
                               result->estimates[0].mean,
                               intervalOf(result->estimates[0])});
        figure.x.categories.push_back(name);
    }
    if (figure.isEmpty())
        return {.note = "The tuning was stopped before any result was checked."};
    if (aim.limits.empty()) {
        figure.title = goal + " after tuning";
        figure.caption = "Means of fresh replications, with 95% intervals.";
    } else {
        figure.x = std::exchange(figure.y, axisOfColumn(aim, 1));
        figure.x.from_zero = false;
        figure.title = fmt::format("{} against {} at the best settings that tuning found",
                                   labelOfColumn(aim, 1, style), inSentence(goal));
        figure.caption = "Each dot is a setting, measured on fresh replications. A large dot is a "
                         "result, with its 95% intervals.";
        if (const double bound = aim.limits[0].bound; !std::isnan(bound))
            figure.lines.push_back(
                {.name = "limit of " + valueText(aim.metricOf(1), bound, style.currency()),
                 .points = {{-infinity, bound}, {infinity, bound}},
                 .colour = ink,
                 .style = Figure::Line::Style::Guide,
                 .is_data = false});
        keepNearResults(tuning, figure);
    }
    const auto is_masked = [](const Figure::Dots& dots) {
        return std::ranges::any_of(dots.dots, &Figure::Dot::is_masked);
    };
    if (std::ranges::any_of(figure.dots, is_masked) ||
        std::ranges::any_of(figure.bars, [](const Figure::Bar& bar) { return bar.slot.is_masked; }))
        addSentence(figure.caption, "A pale mark misses a limit or served less, and cannot win.");
    addSentence(figure.caption, tuning.variants.size() > 1 ? std::string(tuned_caveat) : "");
    return figure;
}

/// "Cost: $45.2 ± 0.3", in the unit that people are shown.
std::string resultLine(const Aim& aim, std::size_t column, const Estimate& found,
                       const Style& style) {
    const Metric metric = aim.metricOf(column);
    const ShownUnit unit(metric, {&found.mean, 1}, style.currency());
    const Limit* limit = column > 0 ? &aim.limits[column - 1] : nullptr;
    return withUnit(labelOfColumn(aim, column, style), unit.name) + ": " +
           estimateText(found.times(unit.factor)) +
           (limit && !std::isnan(limit->bound)
                ? fmt::format(", for a limit of at {} {}", limit->is_upper ? "most" : "least",
                              roundedText(limit->bound * unit.factor))
                : "");
}

Report::Section sectionOf(const Tuning& tuning, const ReportSources& sources) {
    const Aim& aim = tuning.plan.aim;
    const Style style(sources.tree);
    TextRows results{.caption = fmt::format(
                         "The settings with the {} {} that tuning found. Figures are means of "
                         "fresh replications, with 95% intervals.",
                         aim.maximizes ? "highest" : "lowest",
                         inSentence(labelOfColumn(aim, 0, style)))};
    for (std::size_t variant = 0; variant < tuning.variants.size(); ++variant) {
        const VariantPlan& planned = tuning.plan.variants[variant];
        const Findings& findings = tuning.variants[variant];
        std::vector<std::string> lines{
            findings.best() ? settingText(planned.knobs, findings.best()->setting) : ""};
        for (std::size_t column = 0; findings.result && column < aim.columns(); ++column)
            lines.push_back(resultLine(aim, column, findings.result->estimates[column], style));
        lines.insert(lines.end(),
                     {verdictOf(aim, findings),
                      findings.result ? outservedText(tuning, variant, *findings.result) : "",
                      spreadText(aim, findings)});
        std::erase(lines, "");
        results.rows.push_back(
            {style.labelOf(planned.name, planned.name), joined(lines, "\n"), true});
    }
    Report::Section section{"Tuning", {std::move(results)}};
    if (Figure front = reportFigure(Node::map({{"kind", Node::scalar("tuning-front")}}), sources);
        !front.isEmpty())
        section.blocks.emplace_back(std::move(front));
    if (tuning.plan.searches > 1 && tuning.variants.size() > 1)
        section.blocks.emplace_back(Report::Paragraph{comparisonText(tuning)});
    return section;
}

Report::Section sectionOf(const sensitivity::Survey& survey) {
    Report::Section section{"Does it hold in nearby worlds?"};
    section.blocks.emplace_back(Report::Paragraph{sensitivity::worldsOf(survey)});
    for (std::size_t metric = 0; metric < survey.plan.metrics.size(); ++metric)
        if (std::string verdict = sensitivity::verdictOn(survey, metric); !verdict.empty())
            section.blocks.emplace_back(Report::Paragraph{std::move(verdict)});
    for (std::string& caveat : sensitivity::caveatsOf(survey))
        section.blocks.emplace_back(Report::Bullet{std::move(caveat)});
    for (Figure& figure : sensitivity::figuresOf(survey)) {
        figure.paper = {.width_in = 5};
        section.blocks.emplace_back(std::move(figure));
    }
    return section;
}

} // namespace

void SideWork::store(const std::filesystem::path& folder) const {
    if (!tuning_folder.empty())
        copyTuning(tuning_folder, folder);
    else if (tuning)
        writeTuning(folder, *tuning);
    if (survey)
        sensitivity::writeSurvey(
            folder, prepareStudy(survey->plan.tree, survey->plan.origin.forWorker(), {1, true}),
            *survey);
}

TuningFigure SideWork::front() const {
    if (!tuning)
        return {};
    return [kept = tuning](const Style& style) { return frontFigure(*kept, style); };
}

void SideWork::addTo(ReportSources& sources) const {
    sources.tuning = front();
    const Node& ran = sources.data ? sources.data->tree() : sources.tree;
    const Origin& origin = sources.data ? sources.data->origin() : sources.origin;
    const auto addWork = [&](const char* key, const char* what, const Node& of_work) {
        const std::string change = changeSince(of_work, ran, origin);
        if (change.empty())
            return sources.work.set({key}, of_work[key]);
        sources.caveats.push_back(fmt::format(
            "The {} is of an earlier scenario than the rest of the report; {}.", what, change));
        sources.others.back().blocks.emplace_back(Report::Paragraph{sources.caveats.back()});
    };
    if (tuning) {
        sources.others.push_back(sectionOf(*tuning, sources));
        if (sources.data && !changeSince(tuning->plan.tree, ran, origin).empty() &&
            changeSince(tunedTree(*tuning), ran, origin).empty())
            sources.caveats.emplace_back("The results are of the tuned settings. The tuning began "
                                         "from others, so the command below does not repeat it.");
        else
            addWork("tune", "tuning", tuning->plan.tree);
    }
    if (survey) {
        sources.others.push_back(sectionOf(*survey));
        addWork("sensitivity", "sensitivity study", survey->plan.tree);
    }
}

SideWork sideWorkIn(const std::filesystem::path& folder) {
    SideWork work;
    if (holdsTuning(folder)) {
        work.tuning = std::make_shared<const Tuning>(readTuning(folder));
        work.tuning_folder = folder;
    }
    if (sensitivity::holdsSurvey(folder))
        work.survey = std::make_shared<const sensitivity::Survey>(sensitivity::readSurvey(folder));
    return work;
}

} // namespace lotka::tune
