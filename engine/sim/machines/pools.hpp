#pragma once

#include "engine/sim/loop/run_context.hpp"

namespace lotka {

/// A set of worker VMs that is scheduled or scaled as one: the whole cloud, or one datacenter.
struct Pool {
    Cloud& cloud;                         ///< Its ready VMs and its totals.
    std::unique_ptr<Scheduler> scheduler; ///< Null unless it is one of `Pools::scheduled`.
    std::unique_ptr<Scaler> scaler;       ///< Null unless it is one of `Pools::scaled`.
};

/// Every pool of a run. This class alone knows which pools a VM is in.
class Pools {
public:
    explicit Pools(RunContext& run) : clouds_{{run.state, std::nullopt}} {
        for (std::uint32_t i = 0; i < run.state.scenario.datacenters.size(); ++i)
            clouds_.emplace_back(run.state, i);
        for (Cloud& cloud : clouds_)
            pools_.push_back({cloud});
    }

    /// Gives each datacenter a scheduler if there is a router, and a scaler if the scaler's `scope`
    /// says so. Otherwise the whole cloud gets one. A layout, which runs no cloudlets, skips this.
    const Pools& makePolicies(RunContext& run) {
        router_ = datacenters().empty() ? nullptr : run.policies.make<Router>();
        const auto poolsOf = [&](bool is_split) {
            return is_split ? std::span(pools_).subspan(1) : std::span(pools_).first(1);
        };
        scheduled_ = poolsOf(router_ != nullptr);
        for (Pool& pool : scheduled_)
            pool.scheduler = run.policies.make<Scheduler>(pool.cloud.datacenter());
        are_watched_ = scheduled_[0].scheduler->watchesVms();
        if (const PolicyChoice& scaler = run.state.scenario.scaler; scaler.make)
            scaled_ = poolsOf(scaler.settings.text("scope") == "datacenter" && pools_.size() > 2);
        for (Pool& pool : scaled_)
            pool.scaler = run.policies.make<Scaler>(pool.cloud.datacenter());
        return *this;
    }

    /// Chooses among the `scheduled` pools; null if the whole cloud is the only one.
    Router* router() const { return router_.get(); }

    const Cloud& whole() const { return clouds_[0]; }
    std::span<const Cloud> datacenters() const { return std::span(clouds_).subspan(1); }
    /// The pool of a datacenter or, without one, the whole cloud's.
    Pool& in(std::optional<std::size_t> datacenter) {
        return pools_[datacenter ? *datacenter + 1 : 0];
    }
    std::span<Pool> scheduled() const { return scheduled_; }
    std::span<Pool> scaled() const { return scaled_; }
    /// The pool whose scaler counts the VM; null if there is none.
    const Pool* scaledWith(const Vm& vm) const { return holderOf(vm, scaled_); }

    void addReady(const Vm& vm) {
        clouds_[0].addReady(vm);
        if (clouds_.size() > 1)
            in(vm.datacenter).cloud.addReady(vm);
    }

    void removeReady(const Vm& vm) {
        clouds_[0].removeReady(vm);
        if (clouds_.size() > 1)
            in(vm.datacenter).cloud.removeReady(vm);
    }

    /// Drops all VMs that are no longer ready, which is quicker than removing them one by one.
    void prune() { std::ranges::for_each(clouds_, &Cloud::prune); }

    /// Tells the VM's scheduler, if that watches its VMs, that the VM's state or work has changed.
    void changed(const Vm& vm) const {
        if (are_watched_) [[unlikely]]
            notify(vm);
    }

private:
    /// `among` is the whole cloud, every datacenter or nothing.
    static const Pool* holderOf(const Vm& vm, std::span<const Pool> among) {
        return among.empty() || vm.isTenant() ? nullptr
                                              : &among[among.size() > 1 ? vm.datacenter : 0];
    }

    [[gnu::noinline]] void notify(const Vm& vm) const {
        if (const Pool* pool = holderOf(vm, scheduled_))
            pool->scheduler->vmChanged(pool->cloud, vm);
    }

    // The whole cloud comes first in both, and then each datacenter.
    std::vector<Cloud> clouds_;
    std::vector<Pool> pools_;
    std::span<Pool> scheduled_, scaled_;
    std::unique_ptr<Router> router_;
    bool are_watched_ = false;
};

} // namespace lotka
