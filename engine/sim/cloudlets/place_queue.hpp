#pragma once

#include "engine/core/containers/fifo.hpp"
#include "engine/sim/cloud.hpp"

namespace lotka {

/// For a scheduler that decides on arrival, where VMs limit their places: which of its ready VMs
/// have a free one, and the cloudlets that wait for that in order of arrival.
class PlaceQueue {
public:
    explicit PlaceQueue(const Cloud& cloud) : cloud_(cloud) {}

    Fifo<CloudletId> waiting;

    void vmChanged(const Vm& vm) {
        const bool is_open = vm.state == VmState::Ready && vm.hasPlace();
        if (is_open == static_cast<bool>(is_open_[vm.id]))
            return;
        is_open_[vm.id] = is_open;
        if (const auto place = std::ranges::lower_bound(open_, vm.id); is_open)
            open_.insert(place, vm.id);
        else
            open_.erase(place);
    }

    /// The ready VMs with a free place and at least `pes`, by rising number.
    std::span<const VmId> openWith(int pes) {
        if (pes == 1)
            return open_;
        wide_.clear();
        std::ranges::copy_if(open_, std::back_inserter(wide_),
                             [&](VmId vm) { return cloud_.vm(vm).pes >= pes; });
        return wide_;
    }

private:
    const Cloud& cloud_;
    std::vector<VmId> open_, wide_;
    ById<bool> is_open_; ///< By VM.
};

} // namespace lotka
