#include "engine/sim/cloud.hpp"

#include <utility>

namespace lotka {

Arrived Cloud::arrived() const {
    for (auto next = static_cast<CloudletId>(drawn_.cloudlets);
         next < workload().drawn && workload().originOf(next) <= now(); ++next)
        drawn_.add(workload(), next);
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
