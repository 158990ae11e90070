#pragma once

#include "engine/sim/meters/meter_set.hpp"

#include <unordered_map>

namespace lotka {

/// Downtime, lost VMs and lost work, over the whole horizon. It fills in the entries that the
/// meters before it have made, and keeps `RunState::used_mips`.
class FailureMeter : public Meter {
public:
    explicit FailureMeter(const MeterContext& context);

    bool isOn() const { return is_on_; }

    void on(const change::HostToggled& toggled);
    void on(const change::UseChanged& use) {
        state_->used_mips[use.vm.id].set(state_->now, use.vm.grantedMips());
    }
    void on(const change::VmLost& lost);
    void on(const change::WorkLost& lost);
    void on(const change::Ended& ended);

    void sample(Sample& sample) const { sample.hosts_down = whole_.hosts_down.value(); }
    void measure(Results& results) const;

private:
    struct Account {
        double hosts = 0, host_failures = 0, vms_lost = 0, interruptions = 0, lost_mi = 0;
        Integral hosts_down;
    };

    void post(CloudletId cloudlet, std::uint32_t datacenter, double interruptions, double lost_mi);
    void write(const Account& account, Metrics& metrics, MetricScope scope) const;

    bool is_on_;
    bool keeps_downtimes_;
    Account whole_;
    std::vector<Account> datacenters_, groups_, sources_, categories_;
    std::unordered_map<std::uint32_t, std::size_t> open_downtimes_; ///< By host.
    /// Of the cloudlets with saved progress: the datacenter of their latest loss.
    std::unordered_map<CloudletId, std::uint32_t> saved_in_;
};

} // namespace lotka
