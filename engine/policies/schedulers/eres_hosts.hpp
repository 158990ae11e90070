#pragma once

#include "engine/policies/declared.hpp"

namespace lotka::policies {

/// ERES's view of the hosts: their loads between two thresholds, and where a VM should go. A VM
/// with work counts in full, on the host that it is moving to if it moves.
class EresHosts {
public:
    EresHosts(const Cloud& cloud, double lower, double upper);

    bool isOverloaded(std::uint32_t host) const { return !staysUnder(host, 0); }
    /// The watts that the VM adds to its host while it is busy.
    double wattsOf(const Vm& vm) const;

    /// A step towards a new VM of `group`: its lease, or a move that makes room for it.
    std::optional<FleetChange> deploy(std::size_t group, bool may_move) const;
    /// A move off a host that is above the upper threshold, or below the lower.
    std::optional<FleetChange> rebalance() const;

private:
    double loadOf(std::uint32_t host) const {
        return mips_[host] / cloud_.hosts()[host].group->capacity.mips;
    }
    bool staysUnder(std::uint32_t host, double more_mips) const {
        return mips_[host] + more_mips <=
               upper_ * cloud_.hosts()[host].group->capacity.mips * (1 + 1e-9);
    }
    bool takes(std::uint32_t host, const VmSpec& vm) const {
        return cloud_.hosts()[host].hasRoomFor(vm) && staysUnder(host, vm.needs.mips);
    }
    /// Of the host's VMs with work that are not moving; `no_vm` if there is none.
    VmId smallestOn(std::uint32_t host) const;
    /// The fullest other host of its datacenter that takes the VM, of those at `least_load` or
    /// more.
    std::uint32_t targetFor(VmId id, double least_load) const;
    bool canBeEmptied(std::uint32_t host) const;

    const Cloud& cloud_;
    double lower_, upper_;
    std::vector<double> mips_;        ///< By host.
    std::vector<std::uint32_t> used_; ///< The hosts with a VM, the fullest first.
};

} // namespace lotka::policies
