#pragma once

#include "engine/model/results.hpp"

#include <array>

namespace lotka {

/// A way to split a run's results.
struct Part {
    const char* name; ///< Its column in tables, and its name in figures.
    const char* label;
    const char* file;
    std::vector<NamedMetrics> Results::*items;
    MetricScope scope;
    std::span<const Metric> (*metrics)();
};

constexpr auto run_parts = std::to_array<Part>(
    {{"source", "Source", "sources.csv", &Results::sources, MetricScope::Cloudlets,
      cloudletMetrics},
     {"category", "Category", "categories.csv", &Results::categories, MetricScope::Cloudlets,
      cloudletMetrics},
     {"datacenter", "Datacenter", "datacenters.csv", &Results::datacenters, MetricScope::Datacenter,
      datacenterMetrics},
     {"group", "VM group", "groups.csv", &Results::groups, MetricScope::Group, groupMetrics},
     {"service", "Service", "services.csv", &Results::services, MetricScope::Service,
      serviceMetrics}});

} // namespace lotka
