#pragma once

#include "engine/sim/meters/tally.hpp"

namespace lotka {

/// A Tally for each source, category and datacenter, where a run has several.
class Breakdown {
public:
    explicit Breakdown(const RunState& state);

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

    void measure(const RunState& state, Results& results);

private:
    const Workload& workload_; ///< Only for sources and categories, which never change.
    std::vector<Tally> sources_, categories_, datacenters_;
};

} // namespace lotka
