#include "widgets/figure/scale.hpp"

#include "widgets/qt_text.hpp"

#include <fmt/format.h>

namespace lotka {
namespace {

double roundStep(double least) {
    const double power = std::pow(10, std::floor(std::log10(least)));
    const double digit = least / power;
    return power * (digit <= 1.0001 ? 1 : digit <= 2.0001 ? 2 : digit <= 5.0001 ? 5 : 10);
}

QString tickLabel(double value, double step) {
    if (value == 0)
        return "0";
    if (std::abs(value) >= 1e9 || step < 1e-5)
        return qs(fmt::format("{:.{}g}", value,
                              2 + static_cast<int>(std::log10(std::abs(value) / step))));
    if (step >= 1)
        return qs(std::abs(value) >= 10'000 || step >= 2000 ? roundedText(value)
                                                            : fmt::format("{:.0f}", value));
    return qs(fmt::format("{:.{}f}", value, static_cast<int>(std::ceil(-std::log10(step) - 1e-9))));
}

Scale categoryScale(const Figure::Axis& axis, double most_ticks) {
    const auto count = static_cast<double>(axis.categories.size());
    Scale scale{{-0.5, count - 0.5}};
    const auto stride = static_cast<std::size_t>(std::ceil(count / most_ticks));
    for (std::size_t i = 0; i < axis.categories.size() && !axis.hidden; i += stride)
        scale.ticks.push_back({static_cast<double>(i), qs(axis.categories[i])});
    return scale;
}

Scale logScale(Range given, Range extent, double most_ticks) {
    if (!(extent.from > 0))
        extent = {1, 10};
    Range powers{std::log10(extent.from), std::log10(extent.to)};
    const double pad = std::max(0.05 * powers.size(), 0.05);
    powers = {given.from > 0 ? std::log10(given.from) : powers.from - pad,
              given.to > 0 ? std::log10(given.to) : powers.to + pad};
    powers.from = std::clamp(powers.from, powers.to - 15, powers.to - 1e-6);
    Scale scale{.range = powers, .logarithmic = true};
    const auto stride = static_cast<int>(std::ceil(powers.size() / most_ticks));
    const double in_decade = most_ticks / powers.size();
    const std::vector<double> digits = powers.size() > 2.5 || in_decade < 2 ? std::vector{1.0}
                                       : in_decade < 3.3                    ? std::vector{1.0, 3.0}
                                                         : std::vector{1.0, 2.0, 5.0};
    for (auto power = static_cast<int>(std::floor(powers.from)); power <= powers.to; ++power)
        for (const double digit : power % stride == 0 ? digits : std::vector<double>())
            if (const double value = digit * std::pow(10, power);
                std::abs(scale.shareOf(value) - 0.5) <= 0.5 + 1e-9)
                scale.ticks.push_back({value, tickLabel(value, std::pow(10, power))});
    if (scale.ticks.size() < 2) // Within so short a range, round steps read better.
        scale.ticks = scaleFor({.range = Range{std::pow(10, powers.from), std::pow(10, powers.to)}},
                               {}, std::min(most_ticks, 4.0))
                          .ticks;
    return scale;
}

/// Its ticks are round in the unit that is shown, and it maps values in the data's own.
Scale convertedScale(Figure::Axis axis, Range extent, double most_ticks) {
    const double factor = std::exchange(axis.factor, 1);
    if (axis.range)
        axis.range = {axis.range->from * factor, axis.range->to * factor};
    Scale scale = scaleFor(axis, {extent.from * factor, extent.to * factor}, most_ticks);
    for (double* end : {&scale.range.from, &scale.range.to})
        *end = scale.logarithmic ? *end - std::log10(factor) : *end / factor;
    for (Tick& tick : scale.ticks)
        tick.value /= factor;
    return scale;
}

} // namespace

Scale scaleFor(const Figure::Axis& axis, Range extent, double most_ticks) {
    if (axis.factor != 1)
        return convertedScale(axis, extent, most_ticks);
    const Range given = axis.range.value_or(no_range);
    most_ticks = std::max(most_ticks, 2.0);
    if (!axis.categories.empty())
        return categoryScale(axis, most_ticks);
    if (axis.logarithmic)
        return logScale(given, extent, most_ticks);
    Range range = std::isnan(extent.from) ? Range()
                  : axis.from_zero        ? unionOf(extent, {0, 0})
                                          : extent;
    range = {std::isnan(given.from) ? range.from : given.from,
             std::isnan(given.to) ? range.to : given.to};
    if (range.size() < 0) // The data lie wholly past the one end that is given.
        range = std::isnan(given.to) ? Range{range.from, range.from} : Range{range.to, range.to};
    if (!(range.size() > std::max(1e-9 * std::abs(range.to), 1e-12))) {
        const double pad = range.to == 0 ? 1 : std::max(0.05 * std::abs(range.to), 1e-12);
        range = {range.from == 0 ? 0 : range.from - pad, range.to + pad};
    }
    const double step = std::max(roundStep(range.size() / most_ticks), axis.whole ? 1.0 : 0.0);
    // A little room, so that no mark sits on the frame.
    const double pad = 0.02 * range.size();
    if (std::isnan(given.from) && range.from != 0)
        range.from = range.from > 0 && range.from < pad
                         ? 0
                         : std::floor((range.from - pad) / step * 4) * step / 4;
    if (std::isnan(given.to) && range.to != 0)
        range.to = std::ceil((range.to + pad) / step * 4) * step / 4;
    Scale scale{range};
    for (auto i = static_cast<std::int64_t>(std::ceil(range.from / step - 1e-9));
         static_cast<double>(i) <= range.to / step + 1e-9 && !axis.hidden; ++i)
        scale.ticks.push_back(
            {static_cast<double>(i) * step, tickLabel(static_cast<double>(i) * step, step)});
    return scale;
}

} // namespace lotka
