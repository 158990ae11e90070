#pragma once

#include "engine/sim/meters/cloudlets/tally.hpp"

namespace lotka {

/// A Tally for each source, category and datacenter, where a run has several.
class Breakdown {
public:
    explicit Breakdown(const RunState& state) : workload_(state.workload) {
        const Workload& workload = workload_;
        if (workload.sources.size() > 1)
            for (const SourceRange& source : workload.sources)
                sources_.emplace_back(state.mostOf(source.count));
        if (workload.categories.size() > 1) {
            std::vector<std::size_t> counts(workload.categories.size());
            for (CloudletId cloudlet = 0; cloudlet < workload.drawn; ++cloudlet)
                ++counts[workload.category[cloudlet]];
            has_unnamed_ = counts[0] > 0 ||
                           std::ranges::any_of(state.scenario.workload, [](const Source& source) {
                               return source.isClosedLoop() &&
                                      source.settings.text("category").empty() &&
                                      !source.settings["category"].isMap();
                           });
            for (const std::size_t most : counts)
                categories_.emplace_back(state.mostOf(most));
        }
        if (state.scenario.splitsByDatacenter())
            datacenters_.resize(state.scenario.datacenters.size(),
                                Tally(state.mostOf(workload.drawn)));
    }

    bool isEmpty() const { return sources_.empty() && categories_.empty() && datacenters_.empty(); }

    /// Calls `update` with the tallies of the cloudlet's source and category.
    template <class Update>
    void countInGroups(CloudletId cloudlet, const Update& update) {
        if (!sources_.empty())
            update(sources_[workload_.source[cloudlet]]);
        if (!categories_.empty())
            update(categories_[workload_.category[cloudlet]]);
    }
    /// Null unless results are split by datacenter.
    Tally* ofDatacenter(std::uint32_t datacenter) {
        return datacenters_.empty() ? nullptr : &datacenters_[datacenter];
    }

    void measure(const RunState& state, Results& results) {
        const auto metricsOf = [&](Tally& tally) {
            Metrics metrics;
            tally.measure(state, metrics);
            return metrics;
        };
        for (std::size_t i = 0; i < sources_.size(); ++i)
            results.sources.push_back({state.workload.sources[i].name, metricsOf(sources_[i])});
        for (std::size_t i = 0; i < categories_.size(); ++i)
            if (const Metrics metrics = metricsOf(categories_[i]);
                i > 0 || has_unnamed_ || metrics.arrived > 0)
                results.categories.push_back({state.workload.categories[i], metrics});
        for (std::size_t i = 0; i < datacenters_.size(); ++i) {
            const Metrics metrics = metricsOf(datacenters_[i]);
            for (const Metric& metric : datacenterMetrics())
                if (metric.existsFor(MetricScope::Cloudlets))
                    results.datacenters[i].metrics.*metric.member = metric.of(metrics);
        }
    }

private:
    const Workload& workload_; ///< Only for sources and categories, which never change.
    bool has_unnamed_ = false; ///< True if a drawn cloudlet or a closed loop has no category.
    std::vector<Tally> sources_, categories_, datacenters_;
};

} // namespace lotka
