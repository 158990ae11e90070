#pragma once

#include "engine/core/text.hpp"

#include <cmath>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace lotka {

/// The figures of one run, or of a part of it. metrics.inc declares each.
struct Metrics {
#define METRIC(name, ...) double name = absent;
#include "engine/model/metrics.inc"
#undef METRIC
};

enum class Better : std::uint8_t { Lower, Higher, Neither };

/// What a metric exists for: any of these together.
enum class MetricScope : std::uint8_t {
    Run = 1,
    Cloudlets = 2, ///< Those of one source or category.
    Datacenter = 4,
    Group = 8, ///< The VMs of one group.
};

/// What a metric measures, where that decides how it is shown.
enum class Measure : std::uint8_t { Plain, Share, Money, Time };

struct Metric {
    std::string_view name;
    std::string_view label;
    std::string_view unit;
    double Metrics::*member;
    std::string_view help;
    MetricScope scope = MetricScope::Run;
    Better better = Better::Neither;
    Measure measure = Measure::Plain;

    double of(const Metrics& metrics) const { return metrics.*member; }
    bool existsFor(MetricScope part) const {
        return (static_cast<unsigned>(scope) & static_cast<unsigned>(part)) != 0;
    }
    /// "Mean response (s)", in its own unit. shown_unit.hpp has the one that people are shown.
    std::string title() const;
};

/// A bound on a metric's mean.
struct Limit {
    std::string metric;
    double bound = 0;
    bool is_upper = true;

    /// How far `value` is on the wrong side, as a share of the bound. Negative if it is within.
    double excess(double value) const {
        return (is_upper ? value - bound : bound - value) / scale();
    }
    double scale() const { return bound == 0 ? 1 : std::abs(bound); }
    bool isMetBy(double value) const { return excess(value) <= 0; }
};

std::span<const Metric> allMetrics();
/// Those that also exist for one source or category.
std::span<const Metric> cloudletMetrics();
/// Those that also exist for one datacenter.
std::span<const Metric> datacenterMetrics();
/// Those that also exist for one VM group.
std::span<const Metric> groupMetrics();
/// Throws std::out_of_range for an unknown name.
const Metric& metricNamed(std::string_view name);

} // namespace lotka
