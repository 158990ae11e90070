#include "app/pages/figures/offers.hpp"

#include "engine/figures/plot.hpp"

namespace lotka {

Parameter withOffers(Parameter declaration, const Node& value, const Design& design,
                     const StudyData* data) {
    using Names = std::vector<std::string>;
    Names metrics, dimensions{"variant"}, levels = design.variants;
    for (const Metric& metric : allMetrics())
        if (!data || std::ranges::count(data->analysis().metrics(), &metric) > 0)
            metrics.emplace_back(metric.name);
    for (const Axis& axis : design.axes) {
        dimensions.push_back(axis.path);
        levels.insert(levels.end(), axis.labels.begin(), axis.labels.end());
    }
    for (const Part& part : run_parts)
        dimensions.emplace_back(part.name);
    const auto together = [](Names first, const Names& second) {
        first.insert(first.end(), second.begin(), second.end());
        return first;
    };
    const FigureKind& kind = figureKind(value.text("kind"));
    const Names quantities = kind.data == Plot::Data::Timeline ? quantityNames(kind.data)
                             : kind.data == Plot::Data::Distribution
                                 ? together({"response_s"}, metrics)
                                 : metrics;
    const std::map<std::string, Names> offers{
        {"y", quantities},
        {"y2", quantities},
        {"metrics", metrics},
        {"at_most", metrics},
        {"at_least", metrics},
        {"units", metrics},
        {"x", kind.marks == Plot::Marks::Points ? metrics : dimensions},
        {"series", dimensions},
        {"facet", dimensions},
        {"rows", dimensions},
        {"where", together(dimensions, {"replication"})},
        {"relative_to", design.variants},
        {"hide", levels},
        {"order", levels},
        {"labels", together(together(levels, dimensions), metrics)},
        {"width", {"one-column", "two-columns", "slide"}},
        {"columns", dimensions},
        {"unit",
         {"ms", "s", "min", "h", "d", "percent", "millionths", "thousands", "millions", "Wh", "kWh",
          "MJ", "kW"}}};
    for (Parameter& field : declaration.fields) {
        const bool is_text = field.type == Parameter::Type::Text ||
                             field.type == Parameter::Type::List ||
                             field.type == Parameter::Type::Edits;
        if (const auto offer = offers.find(field.key); offer != offers.end() && is_text)
            field.choices = offer->second;
        else if (field.type == Parameter::Type::Group || field.key == "panels")
            field = withOffers(field, value[field.key], design, data);
    }
    return declaration;
}

} // namespace lotka
