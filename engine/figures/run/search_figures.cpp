#include "engine/figures/run/search_figures.hpp"

#include "engine/figures/run/catalogue.hpp"
#include "engine/study/statistics.hpp"

namespace lotka {
namespace {

constexpr const char* no_search = "Choose a search as the scheduler, such as ga or pso.";

bool hasSearched(const Scenario& /*scenario*/, const Results& results) {
    return !results.search.convergence.empty();
}

bool hasSearch(const NamedSearch& search) {
    return !search.runs[0]->search.convergence.empty();
}

Figure convergenceOfRun(const LiveRun& run, const RunView& view) {
    return convergenceFigure({{"", view.colour, {&run.results}}});
}

Figure frontOfRun(const LiveRun& run, const RunView& view) {
    return paretoFigure({{"", view.colour, {&run.results}}});
}

Estimate meanOver(const NamedSearch& search, double Metrics::*metric) {
    std::vector<double> values;
    for (const Results* run : search.runs)
        values.push_back(run->metrics.*metric);
    return std::ranges::any_of(values, [](double value) { return std::isnan(value); })
               ? Estimate()
               : estimate(values);
}

std::string replicationsOf(const std::vector<NamedSearch>& searches) {
    const auto [fewest, most] = std::ranges::minmax(
        searches, {}, [](const NamedSearch& search) { return search.runs.size(); });
    return (fewest.runs.size() < most.runs.size() ? "up to " : "") +
           counted(most.runs.size(), "replication");
}

/// The mean of the best so far, at each hundredth of the budget at which every run has a value.
void addMeanProgress(const NamedSearch& search, double SearchStep::*value, Figure::Line& line) {
    double budget = 0;
    for (const Results* run : search.runs)
        if (!run->search.convergence.empty())
            budget = std::max(budget, run->search.convergence.back().evaluations);
    for (int hundredths = 1; hundredths <= 100; ++hundredths) {
        const double spent = std::ceil(budget * hundredths / 100);
        std::vector<double> values;
        for (const Results* run : search.runs) {
            const std::vector<SearchStep>& steps = run->search.convergence;
            const auto after = std::ranges::upper_bound(steps, spent, {}, &SearchStep::evaluations);
            if (after != steps.begin() && !std::isnan(after[-1].*value))
                values.push_back(after[-1].*value);
        }
        if (values.size() < search.runs.size() ||
            (!line.points.empty() && line.points.back().x == spent))
            continue;
        const Estimate mean = estimate(values);
        line.points.push_back({spent, mean.mean});
        line.band.push_back(mean.hasInterval() ? Range{mean.ci_low, mean.ci_high}
                                               : Range{mean.mean, mean.mean});
    }
}

/// The levels that makespans are seen against: of schedulers that do not search, and the bound.
void addMakespanLevels(const std::vector<NamedSearch>& searches, double evaluations,
                       Figure& figure) {
    const auto addLevel = [&](const std::string& name, Colour colour, double makespan_s) {
        if (makespan_s >= 0)
            figure.lines.push_back({name,
                                    {{0, makespan_s}, {evaluations, makespan_s}},
                                    colour,
                                    Figure::Line::Style::Guide});
    };
    double bound_s = absent;
    for (const NamedSearch& search : searches) {
        const Results& first = *search.runs[0];
        if (!hasSearch(search))
            addLevel(search.name, search.colour, meanOver(search, &Metrics::makespan_s).mean);
        // The bound is of the whole run, so it fits only a search that planned all of it.
        else if (first.search.convergence.back().makespan_s >= first.metrics.makespan_bound_s)
            bound_s = meanOver(search, &Metrics::makespan_bound_s).mean;
    }
    addLevel("lower bound", ink, bound_s);
}

/// For each x, the median and the quartiles over the runs of the least y that a plan with no
/// greater x has: the attainment surfaces of Fonseca and Fleming (1996).
Figure::Line attainment(const NamedSearch& search, double Objectives::*objective) {
    std::vector<std::pair<Point, std::size_t>> plans; // each with its run
    for (std::size_t run = 0; run < search.runs.size(); ++run)
        for (const Objectives& plan : search.runs[run]->search.front)
            plans.emplace_back(Point{plan.makespan_s, plan.*objective}, run);
    std::ranges::sort(plans, {}, [](const auto& plan) { return plan.first.x; });
    Figure::Line line{.name = search.name, .colour = search.colour};
    std::vector<double> least(search.runs.size(), infinity), sorted;
    const auto attainedBy = [&](double share) { // of the runs
        return sorted[static_cast<std::size_t>(
                          std::ceil(share * static_cast<double>(sorted.size()))) -
                      1];
    };
    const std::size_t stride = plans.size() / 2000 + 1;
    for (std::size_t i = 0; i < plans.size(); ++i) {
        const auto& [plan, run] = plans[i];
        least[run] = std::min(least[run], plan.y);
        if ((plans.size() - 1 - i) % stride != 0)
            continue;
        sorted = least;
        std::ranges::sort(sorted);
        const double median = attainedBy(0.5);
        const Range band{attainedBy(0.25), attainedBy(0.75) < infinity ? attainedBy(0.75) : median};
        if (median == infinity ||
            (!line.points.empty() && line.points.back().y == median && line.band.back() == band))
            continue;
        if (!line.points.empty()) { // the corner of the step
            line.points.push_back({plan.x, line.points.back().y});
            line.band.push_back(line.band.back());
        }
        line.points.push_back({plan.x, median});
        line.band.push_back(band);
    }
    // Past the median's last step, only outliers go on.
    while (line.points.size() > 1 &&
           line.points.back().y == line.points[line.points.size() - 2].y) {
        line.points.pop_back();
        line.band.pop_back();
    }
    return line;
}

/// What a front sets against the makespan.
const Metric& secondObjectiveOf(const std::vector<NamedSearch>& searches) {
    for (const NamedSearch& search : searches)
        if (const Results& run = *search.runs[0];
            !run.search.front.empty() && run.search.front[0].cost >= 0 && run.metrics.cost >= 0)
            return metricNamed("cost");
    return metricNamed(std::ranges::any_of(searches,
                                           [](const NamedSearch& search) {
                                               return search.runs[0]->metrics.energy_kwh > 0;
                                           })
                           ? "energy_kwh"
                           : "load_stddev_s");
}

Figure::Axis objectiveAxis(const Metric& metric, bool is_estimate) {
    return {.title = withUnit(std::string(metric.label) + (is_estimate ? ", estimated" : ""),
                              metric.unit),
            .from_zero = false,
            .key = std::string(metric.name),
            .measure = metric.measure};
}

} // namespace

Figure convergenceFigure(const std::vector<NamedSearch>& searches, bool are_scores_alike) {
    bool has_scores = false, needs_scores = false;
    for (const NamedSearch& search : searches) {
        for (const Results* run : hasSearch(search) ? search.runs : std::vector<const Results*>()) {
            has_scores = has_scores ||
                         std::ranges::any_of(run->search.convergence, [](const SearchStep& step) {
                             return step.score >= 0;
                         });
            needs_scores = needs_scores || search.runs.size() > 1 || run->metrics.hypervolume >= 0;
        }
    }
    const bool by_score = are_scores_alike && has_scores && needs_scores;
    const auto value = by_score ? &SearchStep::score : &SearchStep::makespan_s;
    Figure figure{.name = "convergence",
                  .title = "Convergence",
                  .x = {.title = "Evaluations", .whole = true},
                  .y = {.title = by_score ? "Score" : "Makespan (s)", .from_zero = false}};
    double evaluations = 0;
    for (const NamedSearch& search : searches) {
        if (!hasSearch(search))
            continue;
        Figure::Line line{.name = search.name, .colour = search.colour, .is_lead = true};
        line.steps = search.runs.size() == 1;
        if (search.runs.size() > 1) {
            addMeanProgress(search, value, line);
            figure.caption = "Means of " + replicationsOf(searches) + ", with 95% intervals.";
        } else {
            for (const SearchStep& step : search.runs[0]->search.convergence)
                line.points.push_back({step.evaluations, step.*value});
        }
        if (line.points.empty() || std::isnan(line.points[0].y))
            figure.note = "A curve starts once every run has a plan within the limits.";
        evaluations = std::max(evaluations, search.runs[0]->search.convergence.back().evaluations);
        figure.lines.push_back(std::move(line));
    }
    if (figure.lines.empty())
        figure.note = no_search;
    else if (by_score)
        figure.lines.push_back(
            {"HEFT's plan", {{0, 1}, {evaluations, 1}}, ink, Figure::Line::Style::Guide});
    else
        addMakespanLevels(searches, evaluations, figure);
    if (by_score)
        figure.caption =
            trimmed("The score is of the best plan so far, and lower is better. " + figure.caption);
    return figure;
}

Figure paretoFigure(const std::vector<NamedSearch>& searches) {
    const Metric& second = secondObjectiveOf(searches);
    const auto objective = second.name == "cost"         ? &Objectives::cost
                           : second.name == "energy_kwh" ? &Objectives::energy_kwh
                                                         : &Objectives::load_stddev_s;
    const bool is_estimate = std::ranges::any_of(
        searches, [](const NamedSearch& search) { return search.runs[0]->search.is_estimate; });
    Figure figure{.name = "pareto",
                  .title = "Pareto front",
                  .x = objectiveAxis(metricNamed("makespan_s"), is_estimate),
                  .y = objectiveAxis(second, is_estimate)};
    for (const NamedSearch& search : searches) {
        const auto& [name, colour, runs] = search;
        const SearchRecord& record = runs[0]->search;
        if (record.front.empty() || std::isnan(record.front[0].*objective)) {
            // It made no trade-off, so it is the one plan that it ran.
            if (const Estimate cost = meanOver(search, &Metrics::cost);
                second.name == "cost" && cost.n > 0)
                figure.dots.push_back(
                    {name, {{{meanOver(search, &Metrics::makespan_s).mean, cost.mean}}}, colour});
        } else if (runs.size() > 1) {
            Figure::Line& line = figure.lines.emplace_back(attainment(search, objective));
            if (line.points.size() == 1) // A line of one point would not be seen.
                figure.dots.push_back({name, {{line.points[0]}}, colour});
            figure.caption = "Each line is what the fronts of half of " + replicationsOf(searches) +
                             " attain, and its band spans the quartiles.";
        } else {
            Figure::Dots front{name, {}, colour};
            for (const Objectives& plan : record.front)
                front.dots.push_back(
                    {.at = {plan.makespan_s, plan.*objective},
                     .target = searches.size() == 1 ? Target(front.dots.size()) : Target()});
            if (searches.size() == 1 && record.chosen.makespan_s > 0)
                figure.dots.push_back({"the plan that ran",
                                       {{{record.chosen.makespan_s, record.chosen.*objective}}},
                                       colour + 1,
                                       5.5});
            figure.dots.push_back(std::move(front));
        }
    }
    if (!figure.lines.empty() && std::ranges::any_of(searches, std::not_fn(hasSearch)))
        addSentence(figure.caption, "A scheduler that does not search has a dot at its means.");
    figure.note = figure.isEmpty()              ? no_search
                  : second.name == "energy_kwh" ? "Load spread is the third objective."
                                                : "";
    return figure;
}

namespace figures {

RunFigure convergence() {
    return {"convergence", "Convergence", convergenceOfRun, {"Workflow", "Search"}, hasSearched,
            hasSearched,   true};
}

RunFigure pareto() {
    return {"pareto", "Pareto front", frontOfRun, {"Workflow", "Search"}, hasSearched, hasSearched};
}

} // namespace figures
} // namespace lotka
