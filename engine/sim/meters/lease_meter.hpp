#pragma once

#include "engine/sim/meters/meter_set.hpp"

#include <unordered_map>

namespace lotka {

/// The number, time and cost of leases: in all, for each datacenter and for each VM group.
class LeaseMeter : public Meter {
public:
    explicit LeaseMeter(const MeterContext& context);

    void on(const change::VmChanged& changed);
    void on(const change::MoveBegan& began) {
        if (keeps_leases_)
            first_hosts_.try_emplace(began.vm.id, began.vm.host);
    }
    void measure(Results& results);

private:
    struct Account {
        std::int64_t vms = 0;
        std::int64_t peak = 0;
        double seconds = 0;
        double cost = 0;
        std::int64_t unplaced = 0;
    };

    /// Calls `update` with each account that `vm` belongs to.
    template <class Update>
    void post(const Vm& vm, const Update& update);
    Lease leaseOf(const Vm& vm) const;

    bool keeps_leases_;
    std::unordered_map<VmId, std::uint32_t> first_hosts_; ///< Of the VMs that have moved.
    Account whole_;
    std::vector<Account> datacenters_, groups_;
};

} // namespace lotka
