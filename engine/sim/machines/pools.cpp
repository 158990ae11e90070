#include "engine/sim/machines/pools.hpp"

namespace lotka {

Pools::Pools(RunContext& run) : clouds_{{run.state, std::nullopt}} {
    for (std::uint32_t i = 0; i < run.state.scenario.datacenters.size(); ++i)
        clouds_.emplace_back(run.state, i);
    for (Cloud& cloud : clouds_)
        pools_.push_back({cloud});
}

const Pools& Pools::makePolicies(RunContext& run) {
    router_ = datacenters().empty() ? nullptr : run.policies.make<Router>();
    const auto poolsOf = [&](bool is_split) {
        return is_split ? std::span(pools_).subspan(1) : std::span(pools_).first(1);
    };
    scheduled_ = poolsOf(router_ != nullptr);
    for (Pool& pool : scheduled_)
        pool.scheduler = run.policies.make<Scheduler>();
    are_watched_ = scheduled_[0].scheduler->watchesVms();
    if (const PolicyChoice& scaler = run.state.scenario.scaler; scaler.make)
        scaled_ = poolsOf(scaler.settings.text("scope") == "datacenter" && pools_.size() > 2);
    for (Pool& pool : scaled_)
        pool.scaler = run.policies.make<Scaler>();
    return *this;
}

void Pools::addReady(const Vm& vm) {
    clouds_[0].addReady(vm);
    if (clouds_.size() > 1)
        in(vm.datacenter).cloud.addReady(vm);
}

void Pools::removeReady(const Vm& vm) {
    clouds_[0].removeReady(vm);
    if (clouds_.size() > 1)
        in(vm.datacenter).cloud.removeReady(vm);
}

void Pools::prune() {
    std::ranges::for_each(clouds_, &Cloud::prune);
}

[[gnu::noinline]] void Pools::notify(const Vm& vm) const {
    if (const Pool* pool = holderOf(vm, scheduled_))
        pool->scheduler->vmChanged(pool->cloud, vm);
}

} // namespace lotka
