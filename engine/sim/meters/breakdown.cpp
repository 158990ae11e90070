#include "engine/sim/meters/breakdown.hpp"

namespace lotka {

Breakdown::Breakdown(const RunState& state) : workload_(state.workload) {
    const Workload& workload = workload_;
    if (workload.sources.size() > 1)
        for (const SourceRange& source : workload.sources)
            sources_.emplace_back(state.mostOf(source.count));
    if (workload.categories.size() > 1) {
        std::vector<std::size_t> counts(workload.categories.size());
        for (CloudletId cloudlet = 0; cloudlet < workload.drawn; ++cloudlet)
            ++counts[workload.category[cloudlet]];
        for (const std::size_t most : counts)
            categories_.emplace_back(state.mostOf(most));
    }
    if (state.scenario.splitsByDatacenter())
        datacenters_.resize(state.scenario.datacenters.size(), Tally(state.mostOf(workload.drawn)));
}

void Breakdown::measure(const RunState& state, Results& results) {
    const auto metricsOf = [&](Tally& tally) {
        Metrics metrics;
        tally.measure(state, metrics);
        return metrics;
    };
    for (std::size_t i = 0; i < sources_.size(); ++i)
        results.sources.push_back({state.workload.sources[i].name, metricsOf(sources_[i])});
    for (std::size_t i = 0; i < categories_.size(); ++i)
        if (const Metrics metrics = metricsOf(categories_[i]); i > 0 || metrics.arrived > 0)
            results.categories.push_back({state.workload.categories[i], metrics});
    for (std::size_t i = 0; i < datacenters_.size(); ++i) {
        const Metrics metrics = metricsOf(datacenters_[i]);
        for (const Metric& metric : datacenterMetrics())
            if (metric.existsFor(MetricScope::Cloudlets))
                results.datacenters[i].metrics.*metric.member = metric.of(metrics);
    }
}

} // namespace lotka
