#include "engine/figures/run/search_figures.hpp"

#include "engine/figures/run/catalogue.hpp"

namespace lotka {
namespace {

constexpr const char* no_search = "Choose a search as the scheduler, such as ga or pso.";

bool hasSearched(const Scenario& /*scenario*/, const Results& results) {
    return !results.search.convergence.empty();
}

template <Figure (*make)(const std::vector<NamedSearch>&)>
Figure ofOneSearch(const LiveRun& run, const RunView& view) {
    return make({{"", view.colour, &run.results}});
}

} // namespace

Figure convergenceFigure(const std::vector<NamedSearch>& searches) {
    Figure figure{.name = "convergence",
                  .title = "Convergence",
                  .x = {.title = "Evaluations", .whole = true},
                  .y = {.title = "Makespan (s)", .from_zero = false}};
    double evaluations = 0;
    double bound_s = absent;
    for (const auto& [name, colour, results] : searches) {
        if (results->search.convergence.empty())
            continue;
        figure.lines.push_back(
            {name, results->search.convergence, colour, Figure::Line::Style::Series, true});
        figure.lines.back().is_lead = true;
        evaluations = std::max(evaluations, results->search.convergence.back().x);
        // The bound is of the whole run, so it fits only a search that planned all of it.
        if (results->search.convergence.back().y >= results->metrics.makespan_bound_s)
            bound_s = results->metrics.makespan_bound_s;
    }
    // A scheduler that does not search is a level to reach.
    for (const auto& [name, colour, results] : searches)
        if (const double makespan_s = results->metrics.makespan_s;
            evaluations > 0 && results->search.convergence.empty() && makespan_s >= 0)
            figure.lines.push_back({name,
                                    {{0, makespan_s}, {evaluations, makespan_s}},
                                    colour,
                                    Figure::Line::Style::Guide});
    if (bound_s >= 0)
        figure.lines.push_back({"lower bound",
                                {{0, bound_s}, {evaluations, bound_s}},
                                ink,
                                Figure::Line::Style::Guide});
    if (figure.lines.empty())
        figure.note = no_search;
    return figure;
}

Figure paretoFigure(const std::vector<NamedSearch>& searches) {
    const bool has_energy = std::ranges::any_of(
        searches, [](const NamedSearch& search) { return search.results->metrics.energy_kwh > 0; });
    const auto minded_cost = [](const NamedSearch& search) {
        const std::vector<Objectives>& front = search.results->search.front;
        return !front.empty() && front[0].cost >= 0 && search.results->metrics.cost >= 0;
    };
    const bool has_cost = std::ranges::any_of(searches, minded_cost);
    const auto pointOf = [&](const Objectives& at) {
        return Point{at.makespan_s, has_cost     ? at.cost
                                    : has_energy ? at.energy_kwh
                                                 : at.load_stddev_s};
    };
    Figure figure{.name = "pareto",
                  .title = "Pareto front",
                  .x = {.title = "Makespan (s)", .from_zero = false},
                  .y = {.title = has_cost     ? "Cost"
                                 : has_energy ? "Energy (kWh)"
                                              : "Load spread (s)",
                        .from_zero = false}};
    for (const auto& [name, colour, results] : searches) {
        if (has_cost && !minded_cost({name, colour, results})) {
            // It made no trade-off, so it is the one plan that it ran.
            if (results->metrics.cost >= 0)
                figure.dots.push_back(
                    {name, {{{results->metrics.makespan_s, results->metrics.cost}}}, colour});
            continue;
        }
        if (results->search.front.empty())
            continue;
        Figure::Dots front{name, {}, colour};
        for (const Objectives& point : results->search.front)
            front.dots.push_back(
                {.at = pointOf(point),
                 .target = searches.size() == 1 ? Target(front.dots.size()) : Target()});
        if (searches.size() == 1 && results->search.chosen.makespan_s > 0)
            figure.dots.push_back(
                {"the plan that ran", {{pointOf(results->search.chosen)}}, colour + 1, 5.5});
        figure.dots.push_back(std::move(front));
    }
    const bool is_estimate = std::ranges::any_of(
        searches, [](const NamedSearch& search) { return search.results->search.is_estimate; });
    if (is_estimate)
        for (std::string* title : {&figure.x.title, &figure.y.title})
            *title += ", estimated";
    figure.note = figure.dots.empty()       ? no_search
                  : has_energy && !has_cost ? "Load spread is the third objective."
                                            : "";
    return figure;
}

namespace figures {

RunFigure convergence() {
    return {"convergence",
            "Convergence",
            ofOneSearch<convergenceFigure>,
            {"Workflow", "Search"},
            hasSearched,
            hasSearched,
            true};
}

RunFigure pareto() {
    return {"pareto",    "Pareto front", ofOneSearch<paretoFigure>, {"Workflow", "Search"},
            hasSearched, hasSearched};
}

} // namespace figures
} // namespace lotka
