#include "engine/sim/meters/breakdown.hpp"

namespace lotka {

Breakdown::Breakdown(const RunState& state) : state_(state) {
    const Workload& workload = state_.workload;
    if (workload.sources.size() > 1)
        for (const SourceRange& source : workload.sources)
            sources_.emplace_back(source.count);
    if (workload.categories.size() > 1) {
        std::vector<std::size_t> counts(workload.categories.size());
        for (CloudletId cloudlet = 0; cloudlet < workload.size(); ++cloudlet)
            ++counts[workload.category[cloudlet]];
        for (const std::size_t most : counts)
            categories_.emplace_back(most);
    }
    if (state_.scenario.splitsByDatacenter())
        datacenters_.resize(state_.scenario.datacenters.size(), Tally(workload.size()));
}

void Breakdown::measure(Results& results) {
    const auto metricsOf = [&](Tally& tally) {
        Metrics metrics;
        tally.measure(state_.scenario, metrics);
        return metrics;
    };
    for (std::size_t i = 0; i < sources_.size(); ++i)
        results.sources.push_back({state_.workload.sources[i].name, metricsOf(sources_[i])});
    for (std::size_t i = 0; i < categories_.size(); ++i)
        if (const Metrics metrics = metricsOf(categories_[i]); i > 0 || metrics.arrived > 0)
            results.categories.push_back({state_.workload.categories[i], metrics});
    for (std::size_t i = 0; i < datacenters_.size(); ++i) {
        const Metrics metrics = metricsOf(datacenters_[i]);
        for (const Metric& metric : datacenterMetrics())
            if (metric.existsFor(MetricScope::Cloudlets))
                results.datacenters[i].metrics.*metric.member = metric.of(metrics);
    }
}

} // namespace lotka
