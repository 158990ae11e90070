#pragma once

#include "engine/core/settings/node.hpp"
#include "engine/model/metrics.hpp"

namespace lotka {

/// The unit in which people are shown a metric. Files of data keep the metric's own.
struct ShownUnit {
    static constexpr const char* usual_currency = "$";

    /// Shares are percent, and money is in `currency`. Times are hours if each of `values`, other
    /// than 0, is two hours or more.
    ShownUnit(Measure measure, std::string_view own_unit, std::span<const double> values,
              std::string_view currency);
    ShownUnit(const Metric& metric, std::span<const double> values, std::string_view currency)
        : ShownUnit(metric.measure, metric.unit, values, currency) {}

    std::string name;
    double factor = 1; ///< From the metric's own unit.
};

/// The one that a scenario's `style` names, or the usual one.
std::string currencyOf(const Node& tree);
/// "Cost ($)", where the values are not known: a time keeps its seconds.
std::string shownTitle(const Metric& metric, std::string_view currency);
/// One value with its unit: "2.55%", "1.5 h", "$4.80" or "146 EUR".
std::string valueText(const Metric& metric, double value, std::string_view currency);

/// A moment of a run, in the unit of its axis of time: "90 s", or "1.55 h".
std::string timeText(double time_s, double horizon_s);

} // namespace lotka
