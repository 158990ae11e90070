#include "engine/figures/subject.hpp"

#include "engine/figures/run/catalogue.hpp"

namespace lotka {
namespace {

std::string nameInSentence(const Dimension& dimension, const Style& style) {
    return inSentence(
        style.bareTitleOf(dimension.key, style.titleOf(dimension.name, dimension.title)));
}

/// What the plot's values are, without what they are split by.
std::string quantitiesText(const Plot& plot) {
    const std::string& kind = plot.kind().name;
    if (plot.shows(Plot::Data::Search))
        return kind == "pareto" ? "Pareto fronts" : "Convergence";
    if (const RunFigure* of_run = findRunFigure(kind))
        return of_run->title;
    if (plot.shows(Plot::Data::Accounts))
        return "Parts of the " + inSentence(plot.account().title);
    std::vector<std::string> labels;
    for (const Quantity& quantity : plot.quantities)
        labels.push_back(plot.style.bareTitleOf(quantity.name, quantity.title));
    if (plot.backdrop)
        labels.emplace_back("demand");
    std::string what = listOfLabels(std::move(labels));
    if (plot.shows(Plot::Data::Timeline))
        return what + " over time";
    if (plot.shows(Plot::Data::Distribution))
        return "Distribution of the " +
               (plot.quantities[0].metric ? inSentence(what) : "response time");
    if (plot.draws(Plot::Marks::Ranks))
        return "Mean ranks by " + inSentence(what);
    if (plot.draws(Plot::Marks::Points))
        return what + " against " +
               (plot.x_metric ? inSentence(plot.style.bareTitleOf(plot.x_metric->name,
                                                                  plot.x_metric->title()))
                              : "cost");
    return what;
}

} // namespace

std::string listOfLabels(std::vector<std::string> labels) {
    for (std::size_t i = 1; i < labels.size(); ++i)
        labels[i] = inSentence(labels[i]);
    return enumerated(std::move(labels));
}

std::string splitText(const Dimensions& dimensions, const Selection& selection,
                      const std::vector<std::size_t>& shown, const Style& style) {
    constexpr std::size_t most_named = 4, most_letters = 48;
    std::vector<std::string> variants, numbers, others;
    for (const std::size_t i : shown)
        if (i > 0 && i < dimensions.size() && selection.levels[i].size() > 1)
            (dimensions[i].is_numeric ? numbers : others)
                .push_back(nameInSentence(dimensions[i], style));
    if (std::ranges::count(shown, 0) > 0 && dimensions[0].levels.size() > 1)
        for (const std::size_t level : selection.levels[0])
            variants.push_back(dimensions[0].labelOf(level, style));
    const bool are_named = variants.size() == 1 || (variants.size() <= most_named &&
                                                    joined(variants).size() <= most_letters);
    std::string text =
        variants.empty()
            ? ""
            : " under " + (are_named ? enumerated(variants) : counted(variants.size(), "variant"));
    for (const auto& [names, words] : {std::pair(&numbers, " by "), {&others, " for each "}})
        if (!names->empty())
            text += (text.empty() ? "" : ",") + (words + enumerated(*names));
    return text;
}

std::string confinementText(const Dimensions& dimensions, const CellIndex& cell,
                            const std::vector<std::size_t>& fixed, const Style& style) {
    std::vector<std::string> levels;
    for (const std::size_t i : fixed) {
        const Dimension& of = dimensions[i];
        const bool needs_name = !of.is_numeric && of.stems.empty();
        levels.push_back((needs_name ? nameInSentence(of, style) + " " : "") +
                         levelTitle(of, cell[i], style));
    }
    return levels.empty() ? "" : "For " + enumerated(levels) + ".";
}

std::string subjectOf(const Plot& plot) {
    std::vector<std::size_t> shown = plot.facets;
    for (const auto& dimension : {plot.series, plot.x})
        if (dimension)
            shown.insert(shown.begin(), *dimension);
    Selection selection = plot.selection;
    if (std::ranges::count(plot.held, 0) > 0)
        selection.levels[0].resize(1);
    if (selection.levels[0].size() == 1)
        shown.push_back(0);
    if (plot.draws(Plot::Marks::Ranks))
        std::erase(shown, 0);
    const std::string& baseline = plot.settings.text("relative_to");
    return quantitiesText(plot) + splitText(plot.dimensions, selection, shown, plot.style) +
           (plot.baseline ? ", as a change from " + plot.style.labelOf(baseline, baseline) : "");
}

} // namespace lotka
