#include "engine/figures/why/waterfall.hpp"

#include "engine/figures/style.hpp"
#include "engine/figures/why/parts.hpp"

#include <fmt/format.h>

namespace lotka {
namespace {

double lastRowOf(const Figure& figure) {
    return static_cast<double>(figure.y.categories.size() - 1);
}

/// Adds a bar to the last row. It starts at `from_s`, which then moves to the bar's end.
void addBar(Figure& figure, std::size_t part, double seconds, double& from_s,
            bool is_pale = false) {
    const char* label = timeParts()[part].label;
    if (seconds > 0)
        figure.bars.push_back({{.at = lastRowOf(figure),
                                .thickness = 0.6,
                                .colour = colourOfPart(AccountOf::Time, part),
                                .series = label,
                                .name = label,
                                .is_masked = is_pale},
                               seconds,
                               no_range,
                               std::exchange(from_s, from_s + seconds)});
}

/// A row for each part, each beginning where the one before ends.
void addParts(Figure& figure, const TimeParts& whole) {
    double from_s = 0;
    for (std::size_t part = 0; part < whole.all.size(); ++part) {
        if (whole.all[part] == 0)
            continue;
        figure.y.categories.emplace_back(timeParts()[part].label);
        addBar(figure, part, whole.all[part], from_s);
        figure.bars.back().slot.series.clear();
        figure.bars.back().slot.text = briefText(whole.all[part] * figure.x.factor);
    }
}

std::string labelOf(const Results& results, const CriticalPath& path, std::size_t number) {
    const CloudletRecord& record = results.cloudlets[number];
    std::string label = path.is_task                 ? idOf(sourceOf(results, number), number)
                        : results.operations.empty() ? ""
                                                     : results.operations[record.operation].name;
    if (record.tries > 1 || label.empty())
        label += fmt::format("{}try {}", label.empty() ? "" : ", ", record.tries);
    return label;
}

/// The time for which its caller waited for a try. One that is not cancelled runs on after that.
double awaitedOf(const Results& results, const PathStep& step) {
    return std::min(results.times[step.number].sum(),
                    step.retried_s - results.cloudlets[step.number].arrival_s);
}

/// A row for each call or task, from its arrival to its end.
void addSteps(Figure& figure, const Results& results, const CriticalPath& path) {
    constexpr std::size_t most_rows = 24;
    const auto isPale = [&](const PathStep& step) {
        return path.is_answered && !step.is_critical && !step.isLostTry();
    };
    std::vector<PathStep> shown = path.steps;
    if (shown.size() > most_rows)
        std::erase_if(shown, isPale);
    shown.resize(std::min(shown.size(), most_rows));
    for (const PathStep& step : shown) {
        figure.y.categories.push_back(labelOf(results, path, step.number));
        const TimeParts& own = path.ownTimesOf(results, step);
        const double all_s = results.times[step.number].sum();
        double from_s = results.cloudlets[step.number].arrival_s - path.origin_s;
        if (step.isLostTry() && path.is_answered) {
            addBar(figure, static_cast<std::size_t>(TimePart::Lost), awaitedOf(results, step),
                   from_s);
            continue;
        }
        for (std::size_t part = 0; part < own.all.size(); ++part)
            addBar(figure, part, own.all[part], from_s, isPale(step));
        if (all_s > own.sum())
            figure.bars.push_back({{.at = lastRowOf(figure),
                                    .thickness = 0.2,
                                    .colour = faint,
                                    .series = "its calls",
                                    .name = "its calls"},
                                   all_s - own.sum(),
                                   no_range,
                                   from_s});
    }
    if (std::ranges::any_of(shown, isPale))
        figure.note = "Pale calls are not on the critical path.";
    if (shown.size() < path.steps.size())
        addSentence(figure.note,
                    fmt::format("{} of {} are shown.", shown.size(),
                                counted(path.steps.size(), path.is_task ? "task" : "call")));
}

} // namespace

Figure waterfallOf(const Results& results, const CriticalPath& path) {
    const bool has_steps = path.steps.size() > 1 || (path.is_request && !path.is_answered);
    Figure figure{.name = "story",
                  .x = {.title = has_steps ? "Time since arrival (s)" : "Time, added up (s)",
                        .measure = Measure::Time},
                  .y = {.reversed = true},
                  .is_lying = true};
    showInUsualUnit(figure.x, std::array{path.whole.sum()}, {});
    if (has_steps)
        addSteps(figure, results, path);
    else
        addParts(figure, path.whole);
    if (figure.bars.empty())
        return {.note = "It took no time."};
    if (const double deadline_s = results.cloudlets[path.number].due_s - path.origin_s;
        deadline_s <= 1.5 * path.whole.sum())
        figure.lines.push_back(uprightGuide("deadline", deadline_s));
    return figure;
}

} // namespace lotka
