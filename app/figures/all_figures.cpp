#include "app/figures/all_figures.hpp"

#include "app/figures/load_figures.hpp"
#include "app/figures/plan_figures.hpp"
#include "app/figures/scaling_figures.hpp"
#include "app/figures/study_figures.hpp"

#include <fmt/format.h>

namespace lotka {
namespace {

/// "2-min-min": the number keeps names apart, and the rest is safe in any file system and in LaTeX.
std::string slugOf(std::size_t number, const std::string& title) {
    std::string slug = std::to_string(number + 1) + "-";
    for (const char letter : lowercase(title.substr(0, 40))) {
        if ((letter >= 'a' && letter <= 'z') || (letter >= '0' && letter <= '9'))
            slug += letter;
        else if (!slug.ends_with('-'))
            slug += '-';
    }
    return slug.substr(0, slug.find_last_not_of('-') + 1);
}

void keep(std::vector<Figure>& figures, Figure figure, const std::string& prefix,
          const std::string& suffix) {
    figure.name = prefix + figure.name + (suffix.empty() ? "" : "-" + suffix);
    if (!figure.isEmpty())
        figures.push_back(std::move(figure));
}

} // namespace

std::vector<Figure> comparisonFigures(const StudyResults& results) {
    const Analysis analysis(results);
    const Design& design = results.design;
    std::vector<const Metric*> metrics = analysis.headlineMetrics();
    if (metrics.empty())
        return {};
    std::erase(metrics, &metricNamed("completed"));
    std::vector<Figure> figures;
    for (const StudyFigure& kind : studyFigures(analysis)) {
        const std::vector<std::size_t> slices = slicesOf(kind, design);
        for (std::size_t i = 0; i < slices.size(); ++i) {
            const std::vector<std::string> labels = design.labelsOf(slices[i]);
            const std::string which = kind.scope == StudyFigure::Scope::Variant
                                          ? labels[0]
                                          : joined({labels.begin() + 1, labels.end()});
            for (const Metric* metric :
                 kind.per_metric ? metrics : std::vector{allMetrics().data()})
                keep(figures, kind.make({analysis, *metric, slices[i]}), "compare-",
                     slices.size() > 1 ? slugOf(i, which) : "");
        }
    }
    return figures;
}

std::vector<Figure> runFigures(const Study& study, const StudyResults& results,
                               const std::stop_token& stop) {
    const Design& design = study.design;
    const Analysis analysis(results);
    std::vector<Figure> figures;
    for (std::size_t variant = 0; variant < design.variants.size(); ++variant) {
        const std::size_t case_index = design.caseOf(variant, 0);
        if (!analysis.firstRun(case_index))
            continue;
        const auto run = liveRun(std::make_shared<Scenario>(study.cases[case_index]), 0, stop);
        const std::vector<NamedSearch> search{{"", static_cast<Colour>(variant), &run->results}};
        const bool has_phases = run->results.metrics.scaling_actions > 0 ||
                                run->scenario->admission.kind() == "lv-gate";
        for (const Figure& figure :
             {fleetFigure(*run), has_phases ? phaseFigure(*run) : Figure(), signalFigure(*run),
              responseFigure(*run), run->gantt, vmLoadFigure(*run), partitionFigure(*run),
              queueFigure(*run), powerFigure(*run), workflowFigure(*run), convergenceFigure(search),
              paretoFigure(search)})
            keep(figures, figure, "run-",
                 design.variants.size() > 1 ? slugOf(variant, design.variants[variant]) : "");
    }
    return figures;
}

} // namespace lotka
