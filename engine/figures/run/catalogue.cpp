#include "engine/figures/run/catalogue.hpp"

#include "engine/core/limits.hpp"

namespace lotka {
namespace figures {
#define RUN_FIGURE(declaration) RunFigure declaration();
#include "engine/figures/run/catalogue.inc"
#undef RUN_FIGURE
} // namespace figures

namespace {

/// Each run's bars become one series of a group.
void addBars(Figure& figure, const std::vector<Figure::Bar>& bars, const NamedRun& of,
             std::size_t place, std::size_t count) {
    const double thickness = 0.82 / static_cast<double>(count);
    for (Figure::Bar bar : bars) {
        bar.slot.at +=
            thickness * (static_cast<double>(place) - static_cast<double>(count - 1) / 2);
        bar.slot.thickness = thickness;
        bar.slot.colour = of.colour;
        bar.slot.series = of.name;
        figure.bars.push_back(std::move(bar));
    }
}

} // namespace

std::span<const RunFigure> runFigureCatalogue() {
    static const std::vector<RunFigure> all{
#define RUN_FIGURE(declaration) figures::declaration(),
#include "engine/figures/run/catalogue.inc"
#undef RUN_FIGURE
    };
    return all;
}

const RunFigure* findRunFigure(std::string_view name) {
    const auto found = std::ranges::find(runFigureCatalogue(), name, &RunFigure::name);
    return found == runFigureCatalogue().end() ? nullptr : &*found;
}

Figure overlaid(const RunFigure& kind, const std::vector<NamedRun>& runs, RunView view) {
    const bool is_alone = runs.size() == 1 || !kind.overlays;
    view.colour = runs.at(0).colour;
    view.previous = is_alone ? view.previous : nullptr;
    Figure figure = kind.make(*runs[0].run, view);
    figure.name = kind.name;
    figure.title = figure.title.empty() ? kind.title : figure.title;
    if (is_alone)
        return figure;

    // The first run's other marks turn grey, since colours now stand for runs.
    std::vector<Figure::Line> leads;
    const std::vector<Figure::Bar> first_bars = std::exchange(figure.bars, {});
    for (std::size_t i = 0; i < runs.size(); ++i) {
        Figure other = i == 0
                           ? Figure()
                           : kind.make(*runs[i].run, {.until_s = view.until_s, .stop = view.stop});
        for (Figure::Line& line : i == 0 ? figure.lines : other.lines) {
            if (line.is_lead) {
                line.name = runs[i].name;
                line.colour = runs[i].colour;
                leads.push_back(line);
            }
        }
        addBars(figure, i == 0 ? first_bars : other.bars, runs[i], i, runs.size());
        if (figure.x.range && other.x.range)
            figure.x.range = unionOf(*figure.x.range, *other.x.range);
        if (!other.y.range)
            figure.y.range = i == 0 ? figure.y.range : std::nullopt;
        if (other.x.categories.size() > figure.x.categories.size())
            figure.x.categories = other.x.categories;
    }
    std::erase_if(figure.lines, [](const Figure::Line& line) { return line.is_lead; });
    for (int dash = 1; Figure::Line & line : figure.lines) {
        const bool is_guide = line.style == Figure::Line::Style::Guide;
        line.colour = is_guide ? ink : faint;
        line.dash = is_guide ? dash++ : 0;
    }
    figure.dots.clear();
    figure.lines.insert(figure.lines.end(), leads.begin(), leads.end());
    return figure;
}

Figure timedFigure(const LiveRun& run, std::string y_title) {
    return {.x = {.title = "Time (s)",
                  .range = Range{0, run.results.horizon_s > 0 ? run.results.horizon_s : 1},
                  .measure = Measure::Time},
            .y = {.title = std::move(y_title)},
            .is_timed = true};
}

std::vector<Point> overTime(const std::vector<Sample>& timeline,
                            const std::function<double(const Sample&)>& value) {
    const std::size_t stride = timeline.size() / (limits::drawn_samples + 1) + 1;
    std::vector<Point> points;
    points.reserve(timeline.size() / stride + 1);
    for (std::size_t i = 0; i < timeline.size(); i += stride)
        points.push_back({timeline[i].time_s, value(timeline[i])});
    return points;
}

double leasedVms(const Sample& sample) {
    return sample.vms;
}

double presentCloudlets(const Sample& sample) {
    return sample.running + sample.waiting;
}

} // namespace lotka
