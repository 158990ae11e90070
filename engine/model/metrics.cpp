#include "engine/model/metrics.hpp"

#include <algorithm>
#include <array>
#include <stdexcept>

namespace lotka {
namespace {

// Not in the header, where it would hide Qt's operators from the whole namespace.
constexpr MetricScope operator|(MetricScope a, MetricScope b) {
    return static_cast<MetricScope>(static_cast<unsigned>(a) | static_cast<unsigned>(b));
}

constexpr MetricScope of_run = MetricScope::Run;
constexpr MetricScope of_cloudlets = MetricScope::Cloudlets;
constexpr MetricScope of_datacenter = MetricScope::Datacenter;
constexpr MetricScope of_group = MetricScope::Group;
constexpr MetricScope of_service = MetricScope::Service;

struct MetricUnit {
    constexpr explicit MetricUnit(Measure without_unit) : measure(without_unit) {}
    constexpr explicit MetricUnit(std::string_view unit)
        : text(unit), measure(unit == "s" ? Measure::Time : Measure::Plain) {}

    std::string_view text;
    Measure measure;
};

constexpr Measure share = Measure::Share;
constexpr Measure money = Measure::Money;

constexpr auto metrics = std::to_array<Metric>({
// NOLINTNEXTLINE(bugprone-macro-parentheses): a member's name cannot be put in parentheses.
#define METRIC(name, label, unit, better, scope, help)                                             \
    {#name, label, MetricUnit(unit).text, &Metrics::name,                                          \
     help,  scope, Better::better,        MetricUnit(unit).measure},
#include "engine/model/metrics.inc"
#undef METRIC
});

template <MetricScope part>
std::span<const Metric> metricsFor() {
    static const std::vector<Metric> chosen = [] {
        std::vector<Metric> found;
        for (const Metric& metric : metrics)
            if (metric.existsFor(part))
                found.push_back(metric);
        return found;
    }();
    return chosen;
}

} // namespace

std::string Metric::title() const {
    return withUnit(label, unit);
}

std::span<const Metric> allMetrics() {
    return metrics;
}

std::span<const Metric> cloudletMetrics() {
    return metricsFor<MetricScope::Cloudlets>();
}

std::span<const Metric> datacenterMetrics() {
    // In datacenters.csv, the SLA rate follows the energy.
    static const std::vector<Metric> ordered = [] {
        const std::span<const Metric> declared = metricsFor<MetricScope::Datacenter>();
        std::vector<Metric> all(declared.begin(), declared.end());
        const auto sla = std::ranges::find(all, &Metrics::sla_violation_rate, &Metric::member);
        std::rotate(sla, sla + 1,
                    std::ranges::find(all, &Metrics::energy_kwh, &Metric::member) + 1);
        return all;
    }();
    return ordered;
}

std::span<const Metric> groupMetrics() {
    return metricsFor<MetricScope::Group>();
}

std::span<const Metric> serviceMetrics() {
    return metricsFor<MetricScope::Service>();
}

const Metric& wallTime() {
    static constexpr Metric wall{"wall_s",
                                 "Wall time",
                                 "s",
                                 &Metrics::wall_s,
                                 "The time that a run took to compute. It depends on the machine "
                                 "and its load.",
                                 MetricScope::Run,
                                 Better::Lower,
                                 Measure::Time};
    return wall;
}

const Metric* findMetric(std::string_view name) {
    const auto* found = std::ranges::find(metrics, name, &Metric::name);
    return found == metrics.end() ? nullptr : found;
}

const Metric& metricNamed(std::string_view name) {
    const Metric* found = findMetric(name);
    if (!found)
        throw std::out_of_range("no metric is named " + std::string(name));
    return *found;
}

Metric ownOrRecordedMetric(std::string_view name) {
    const Metric* own = findMetric(name);
    return own ? *own
               : Metric{name, name, "", nullptr,
                        "The mean of what a policy recorded under this name, after the warm-up."};
}

RecordedMetrics::RecordedMetrics(std::vector<std::string> names) : names_(std::move(names)) {
    for (const std::string& name : names_)
        metrics_.push_back(ownOrRecordedMetric(name));
}

} // namespace lotka
