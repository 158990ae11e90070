#include "engine/sim/machines/pools.hpp"

namespace lotka {

Pools::Pools(RunContext& run) : has_services_(!run.state.services.empty()) {
    const std::size_t width = run.state.scenario.datacenters.size() + 1;
    const std::size_t tiers = run.state.services.size() + 1;
    const auto numberAfter = [](std::size_t place) {
        return place == 0 ? std::nullopt : std::optional(static_cast<std::uint32_t>(place - 1));
    };
    for (std::size_t i = 0; i < tiers * width; ++i)
        clouds_.emplace_back(run.state, PoolKey{numberAfter(i / width), numberAfter(i % width)});
    for (Cloud& cloud : clouds_)
        pools_.push_back({cloud});
    for (std::size_t i = 0; i < tiers; ++i)
        tiers_.push_back({std::span(clouds_).subspan(i * width, width),
                          std::span(pools_).subspan(i * width, width)});
}

const Pools& Pools::makePolicies(RunContext& run) {
    for (Tier& tier : std::span(tiers_).subspan(has_services_ ? 1 : 0)) {
        const auto poolsOf = [&](bool is_split) {
            return is_split ? tier.pools.subspan(1) : tier.pools.first(1);
        };
        if (!tier.datacenters().empty())
            tier.router = run.policies.make<Router>(tier.home().key());
        tier.scheduled = poolsOf(tier.router != nullptr);
        const bool has_scheduler = !tier.home().policies().scaling.is_on_demand;
        for (Pool& pool : tier.scheduled)
            pool.scheduler =
                has_scheduler ? run.policies.make<Scheduler>(pool.cloud.key()) : nullptr;
        watches_vms_.push_back(has_scheduler && tier.scheduled[0].scheduler->watchesVms());
        are_watched_ = are_watched_ || watches_vms_.back();
        if (const PolicyChoice& scaler = tier.home().policies().scaler; scaler.make)
            tier.scaled = poolsOf(scaler.isPerDatacenter() && tier.pools.size() > 2);
        for (Pool& pool : tier.scaled) {
            pool.scaler = run.policies.make<Scaler>(pool.cloud.key());
            if (pool.scaler->watchesConcurrency())
                run.meters.switchOn<ConcurrencyMeter>();
        }
    }
    return *this;
}

void Pools::prune(std::uint32_t service) {
    noteRevised(service);
    std::ranges::for_each(tiers_[0].clouds, &Cloud::prune);
    if (has_services_)
        std::ranges::for_each(tiers_[service + 1].clouds, &Cloud::prune);
}

void Pools::resized(std::uint32_t service) {
    noteRevised(service);
    std::ranges::for_each(tiers_[0].clouds, &Cloud::survey);
    if (has_services_)
        std::ranges::for_each(tiers_[service + 1].clouds, &Cloud::survey);
}

[[gnu::noinline]] void Pools::notify(const Vm& vm) const {
    const Pool* pool = holderOf(vm, &Tier::scheduled);
    if (!pool)
        return;
    if (watches_vms_[vm.service])
        pool->scheduler->vmChanged(pool->cloud, vm);
    if (listener_)
        listener_(vm);
}

} // namespace lotka
