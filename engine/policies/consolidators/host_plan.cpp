#include "engine/policies/consolidators/host_plan.hpp"

namespace lotka::policies {

void HostPlan::reset(const Cloud& cloud) {
    cloud_ = &cloud;
    hosts_.assign(cloud.hosts().begin(), cloud.hosts().end());
    host_of_.resize(cloud.allVms().size());
    touched_.clear();
    for (std::uint32_t host = 0; host < hosts_.size(); ++host) {
        std::erase_if(hosts_[host].residents,
                      [&](VmId vm) { return cloud.vm(vm).destination() != host; });
        for (const VmId vm : vmsOn(host))
            host_of_[vm] = host;
    }
}

void HostPlan::move(VmId vm, std::uint32_t to) {
    const std::uint32_t from = std::exchange(host_of_[vm], to);
    std::vector<VmId>& left = hosts_[from].residents;
    left.erase(std::ranges::find(left, vm));
    hosts_[to].residents.push_back(vm);
    reserve(cloud_->vm(vm), from, -1);
    reserve(cloud_->vm(vm), to, 1);
    touched_.push_back(vm);
}

void HostPlan::reserve(const Vm& vm, std::uint32_t host, double sign) {
    if (host == vm.host)
        return;
    Resources& free = hosts_[host].free;
    const Resources& needs = vm.needs;
    free.mips -= sign * needs.mips;
    free.ram_mb -= sign * needs.ram_mb;
    free.bandwidth_mbps -= sign * needs.bandwidth_mbps;
    free.storage_mb -= sign * needs.storage_mb;
}

std::vector<VmMove> HostPlan::moves() const {
    std::vector<VmMove> moves;
    std::vector<bool> is_listed(host_of_.size());
    for (const VmId vm : touched_) {
        if (is_listed[vm] || host_of_[vm] == cloud_->vm(vm).host)
            continue;
        is_listed[vm] = true;
        moves.push_back({vm, host_of_[vm]});
    }
    return moves;
}

} // namespace lotka::policies
