#pragma once

#include "engine/sim/cloud.hpp"

namespace lotka::policies {

/// Finds the VMs that are leased without going over all that a run has had.
class LiveVms {
public:
    template <class Visit>
    void forEachLeased(const Cloud& cloud, const Visit& visit) {
        for (; seen_ < cloud.allVms().size(); ++seen_)
            unreleased_.push_back(seen_);
        std::erase_if(unreleased_,
                      [&](VmId id) { return cloud.vm(id).state == VmState::Released; });
        for (const VmId id : unreleased_)
            if (const Vm& vm = cloud.vm(id); vm.isLeased() && cloud.contains(vm))
                visit(vm);
    }

    /// Visits the ready and booting ones.
    template <class Visit>
    void forEach(const Cloud& cloud, const Visit& visit) {
        forEachLeased(cloud, [&](const Vm& vm) {
            if (vm.isActive())
                visit(vm);
        });
    }

private:
    std::vector<VmId> unreleased_;
    VmId seen_ = 0;
};

} // namespace lotka::policies
