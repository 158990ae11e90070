#pragma once

#include "engine/policies/declared.hpp"

namespace lotka::policies {

/// Where the VMs will be once the moves of one decision are done. A VM that is moved twice makes
/// one move. Its room on the host that it runs on stays taken, as it will while the VM is copied.
class HostPlan {
public:
    /// Starts from the hosts as they are, with each moving VM on its target.
    void reset(const Cloud& cloud);

    std::uint32_t hosts() const { return static_cast<std::uint32_t>(hosts_.size()); }
    const Host& host(std::uint32_t number) const { return hosts_[number]; }
    const std::vector<VmId>& vmsOn(std::uint32_t host) const { return hosts_[host].residents; }
    std::uint32_t hostOf(VmId vm) const { return host_of_[vm]; }

    bool has(VmId vm) const { return cloud_->vm(vm).isLeased(); }
    bool canMove(VmId vm) const { return !cloud_->vm(vm).isMoving(); }
    bool fits(VmId id, std::uint32_t host) const {
        const Vm& vm = cloud_->vm(id);
        return vm.host == host ||
               (hosts_[host].datacenter == vm.datacenter && hosts_[host].hasRoomFor(vm));
    }
    void move(VmId vm, std::uint32_t to);

    std::vector<VmMove> moves() const;

private:
    void reserve(const Vm& vm, std::uint32_t host, double sign);

    const Cloud* cloud_ = nullptr;
    std::vector<Host> hosts_;
    std::vector<std::uint32_t> host_of_;
    std::vector<VmId> touched_;
};

/// The time between two decisions of a consolidator.
inline Parameter consolidationInterval() {
    return declare::interval(300).slider(30, 3600);
}

} // namespace lotka::policies
