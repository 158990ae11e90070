#include "engine/sim/cloud.hpp"

#include <utility>

namespace lotka {

Cloud::Cloud(const RunState& state, PoolKey key)
    : state_(&state), totals_(&state.totalsOf(key)), key_(key) {
    if (key.service)
        for (const std::uint32_t group : scenario().services[*key.service].groups)
            groups_.push_back(&scenario().vms[group]);
    else
        for (const VmGroup& group : scenario().vms)
            groups_.push_back(&group);
}

Arrived Cloud::arrived() const {
    if (key_.service)
        return state_->services[*key_.service].born;
    for (; next_drawn_ < workload().drawn && workload().originOf(next_drawn_) <= now();
         ++next_drawn_)
        if (!workload().isRequest(next_drawn_))
            drawn_.add(workload(), next_drawn_);
    return {drawn_.cloudlets + state_->born.cloudlets, drawn_.work_mi + state_->born.work_mi};
}

void Cloud::addReady(const Vm& vm) {
    narrowest_ = ready_.empty() ? vm.pes : std::min(narrowest_, vm.pes);
    widest_ = std::max(widest_, vm.pes);
    ready_.insert(std::ranges::upper_bound(ready_, vm.id), vm.id);
    by_pes_.clear();
    ++revision_;
}

void Cloud::removeReady(const Vm& vm) {
    if (narrowest_ != widest_ || ready_.size() == 1)
        return prune();
    ready_.erase(std::ranges::lower_bound(ready_, vm.id));
    by_pes_.clear();
    ++revision_;
}

void Cloud::prune() {
    const auto left = [&](VmId id) { return vm(id).state != VmState::Ready; };
    if (std::erase_if(ready_, left) == 0)
        return;
    narrowest_ = widest_ = 0;
    for (const VmId id : std::exchange(ready_, {}))
        addReady(vm(id));
    by_pes_.clear();
    ++revision_;
}

[[gnu::noinline]] std::span<const VmId> Cloud::selectReady(int pes) const {
    const auto [entry, is_new] = by_pes_.try_emplace(pes);
    if (is_new)
        std::ranges::copy_if(ready_, std::back_inserter(entry->second),
                             [&](VmId id) { return vm(id).pes >= pes; });
    return entry->second;
}

} // namespace lotka
