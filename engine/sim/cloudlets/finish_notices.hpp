#pragma once

#include "engine/sim/machines/pools.hpp"

namespace lotka {

/// Tells the policies that watch finishes of each cloudlet that has completed. It waits until all
/// completions of an instant are done, so that a policy never sees a VM in the middle of a change.
class FinishNotices {
public:
    static constexpr EventKind event_kind{.is_stated = false, .is_work = false};

    /// Make it after every policy.
    FinishNotices(RunContext& run, Pools& pools)
        : run_(run), pools_(pools), of_services_(run.state.services.size()) {
        for (const Watcher& watcher : run.policies.watchers())
            (watcher.pool.service ? of_services_[*watcher.pool.service] : of_all_)
                .push_back(watcher);
        if (isNeeded())
            run.meters.switchOn<FinishLog>();
    }

    Pace pace() const { return isNeeded() ? Pace::Stepwise : Pace::Plain; }
    static double nextEvent() { return infinity; }
    void advance(double /*until_s*/) {
        if (!run_.state.untold.empty()) [[unlikely]]
            tell();
    }

private:
    using Watcher = PolicyFactory::Watcher;

    bool isNeeded() const { return !run_.policies.watchers().empty(); }

    [[gnu::noinline]] void tell() {
        for (const Finish& finish : run_.state.untold) {
            tellEach(of_all_, finish);
            if (!of_services_.empty())
                tellEach(of_services_[run_.state.workload.service[finish.cloudlet]], finish);
        }
        run_.state.untold.clear();
    }

    void tellEach(const std::vector<Watcher>& watchers, const Finish& finish) {
        for (const auto& [policy, pool] : watchers)
            if (pool.datacenter.value_or(finish.datacenter) == finish.datacenter)
                policy->finished(pools_.at(pool).cloud, finish);
    }

    RunContext& run_;
    Pools& pools_;
    std::vector<Watcher> of_all_;
    std::vector<std::vector<Watcher>> of_services_;
};

} // namespace lotka
