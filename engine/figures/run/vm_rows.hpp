#pragma once

#include "engine/study/live_run.hpp"

#include <map>
#include <set>

namespace lotka::figures {

/// The row of each VM in a figure. It is the VM's number or, in one service's part of a run, its
/// place among that service's VMs.
class VmRows {
public:
    /// With `shares_rows`, a VM takes the first row whose VM has been released.
    explicit VmRows(const LiveRun& run, bool shares_rows = false)
        : is_of_service_(run.whole != nullptr), shares_rows_(shares_rows) {
        if (!is_of_service_ && !shares_rows)
            return;
        const LiveRun& whole = run.whole ? *run.whole : run;
        std::multimap<double, std::size_t> taken; // By the end of the lease.
        std::set<std::size_t> free;
        for (const Lease& lease : whole.results.leases) {
            const VmGroup& group = whole.scenario->vms[lease.group];
            if (group.isTenant() || (is_of_service_ && group.service != run.service))
                continue;
            while (!taken.empty() && taken.begin()->first <= lease.leased_s)
                free.insert(taken.extract(taken.begin()).mapped());
            rows_[lease.vm] = free.empty() ? taken.size() : free.extract(free.begin()).value();
            taken.emplace(lease.released_s, rows_[lease.vm]);
        }
        for (std::size_t next = 0; auto& [vm, row] : rows_)
            row = shares_rows ? row : next++;
    }

    /// Nothing for a VM of another service.
    std::optional<std::size_t> of(VmId vm) const {
        if (!is_of_service_ && !shares_rows_)
            return vm;
        const auto found = rows_.find(vm);
        return found == rows_.end() ? std::nullopt : std::optional(found->second);
    }
    const char* title() const {
        return shares_rows_ ? "VMs, in turn" : is_of_service_ ? "VM of the service" : "VM";
    }

private:
    bool is_of_service_, shares_rows_;
    std::map<VmId, std::size_t> rows_;
};

} // namespace lotka::figures
