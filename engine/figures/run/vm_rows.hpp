#pragma once

#include "engine/study/live_run.hpp"

#include <map>

namespace lotka::figures {

/// The row of each VM in a figure. It is the VM's number or, in one service's part of a run, its
/// place among that service's VMs.
class VmRows {
public:
    explicit VmRows(const LiveRun& run) : is_of_service_(run.whole != nullptr) {
        if (!run.whole)
            return;
        for (const Lease& lease : run.whole->results.leases)
            if (run.whole->scenario->vms[lease.group].service == run.service)
                rows_[lease.vm] = 0;
        for (std::size_t next = 0; auto& [vm, row] : rows_)
            row = next++;
    }

    /// Nothing for a VM of another service.
    std::optional<std::size_t> of(VmId vm) const {
        if (!is_of_service_)
            return vm;
        const auto found = rows_.find(vm);
        return found == rows_.end() ? std::nullopt : std::optional(found->second);
    }
    const char* title() const { return is_of_service_ ? "VM of the service" : "VM"; }

private:
    bool is_of_service_;
    std::map<VmId, std::size_t> rows_;
};

} // namespace lotka::figures
