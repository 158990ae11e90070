#include "engine/model/shown_unit.hpp"

#include <algorithm>

namespace lotka {

ShownUnit::ShownUnit(Measure measure, std::string_view own_unit, std::span<const double> values,
                     std::string_view currency)
    : name(own_unit) {
    constexpr double hour_s = 3600;
    const auto is_long = [](double value) { return value >= 2 * hour_s; };
    const auto is_short = [&](double value) { return value > 0 && !is_long(value); };
    if (measure == Measure::Share) {
        name = "%";
        factor = 100;
    } else if (measure == Measure::Money) {
        name = currency;
    } else if (measure == Measure::Time && std::ranges::any_of(values, is_long) &&
               std::ranges::none_of(values, is_short)) {
        name = "h";
        factor = 1 / hour_s;
    }
}

std::string currencyOf(const Node& tree) {
    const Node& stated = tree["style"]["currency"];
    return stated.isScalar() ? stated.value : ShownUnit::usual_currency;
}

std::string shownTitle(const Metric& metric, std::string_view currency) {
    return withUnit(metric.label, ShownUnit(metric, {}, currency).name);
}

std::string valueText(const Metric& metric, double value, std::string_view currency) {
    const ShownUnit unit(metric, {&value, 1}, currency);
    const bool has_cents =
        metric.measure == Measure::Money && std::abs(value) >= 0.1 && std::abs(value) < 100;
    std::string number = has_cents ? fixedText(value, 2) : briefText(value * unit.factor);
    if (std::isnan(value) || unit.name.empty())
        return number;
    if (metric.measure == Measure::Share)
        return number + unit.name;
    const bool is_sign = metric.measure == Measure::Money &&
                         std::ranges::none_of(lowercase(unit.name), [](char letter) {
                             return letter >= 'a' && letter <= 'z';
                         });
    if (!is_sign)
        return number + " " + unit.name;
    return number.insert(value < 0 ? 1 : 0, unit.name);
}

std::string timeText(double time_s, double horizon_s) {
    const ShownUnit unit(Measure::Time, "s", {&horizon_s, 1}, {});
    return roundedText(time_s * unit.factor) + " " + unit.name;
}

} // namespace lotka
