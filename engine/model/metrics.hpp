#pragma once

#include "engine/core/text.hpp"
#include "engine/model/recorded.hpp"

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
    double wall_s = absent; ///< Of a study's run. It is no result, so only timing.csv has it.
    Recorded recorded; ///< Of a whole run: the mean of what its policies recorded under each name.
};

enum class Better : std::uint8_t { Lower, Higher, Neither };

/// What a metric exists for: any of these together.
enum class MetricScope : std::uint8_t {
    Run = 1,
    Cloudlets = 2, ///< Those of one source or category.
    Datacenter = 4,
    Group = 8, ///< The VMs of one group.
    Service = 16,
};

/// What a metric measures, where that decides how it is shown.
enum class Measure : std::uint8_t { Plain, Share, Money, Time };

struct Metric {
    std::string_view name;
    std::string_view label;
    std::string_view unit;
    double Metrics::*member; ///< Null for one that policies record.
    std::string_view help;
    MetricScope scope = MetricScope::Run;
    Better better = Better::Neither;
    Measure measure = Measure::Plain;

    double of(const Metrics& metrics) const {
        return member ? metrics.*member : metrics.recorded.valueOf(name);
    }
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
/// Those that also exist for one service.
std::span<const Metric> serviceMetrics();
/// The time that a run took to compute. Figures and tables can show it, as they do a metric.
const Metric& wallTime();
/// True of the metrics that a search measures on the scale of its own weights and its own problem.
inline bool isOnScaleOfSearch(std::string_view name) {
    return name == "score" || name == "hypervolume";
}
/// One of Lotka's own, or null.
const Metric* findMetric(std::string_view name);
/// Throws std::out_of_range for an unknown name.
const Metric& metricNamed(std::string_view name);
/// One of Lotka's own, or else what policies record under `name`, which must outlive it.
Metric ownOrRecordedMetric(std::string_view name);

/// The metrics that the policies of a study have recorded.
class RecordedMetrics {
public:
    explicit RecordedMetrics(std::vector<std::string> names);
    RecordedMetrics(const RecordedMetrics&) = delete;
    RecordedMetrics& operator=(const RecordedMetrics&) = delete;

    std::span<const Metric> all() const { return metrics_; }

private:
    std::vector<std::string> names_;
    std::vector<Metric> metrics_;
};

} // namespace lotka
