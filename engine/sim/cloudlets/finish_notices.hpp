#pragma once

#include "engine/sim/machines/pools.hpp"

namespace lotka {

/// Tells the policies that watch finishes of each cloudlet that has completed. It waits until all
/// completions of an instant are done, so that a policy never sees a VM in the middle of a change.
class FinishNotices {
public:
    static constexpr EventKind event_kind{.is_stated = false, .is_work = false};

    /// Make it after every policy.
    FinishNotices(RunContext& run, Pools& pools) : run_(run), pools_(pools) {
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
    bool isNeeded() const { return !run_.policies.watchers().empty(); }

    [[gnu::noinline]] void tell() {
        for (const Finish& finish : run_.state.untold)
            for (const auto& [policy, datacenter] : run_.policies.watchers())
                if (datacenter.value_or(finish.datacenter) == finish.datacenter)
                    policy->finished(pools_.in(datacenter).cloud, finish);
        run_.state.untold.clear();
    }

    RunContext& run_;
    Pools& pools_;
};

} // namespace lotka
