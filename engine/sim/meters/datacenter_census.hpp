#pragma once

#include "engine/sim/meters/census.hpp"

namespace lotka {

/// Keeps the Totals of each datacenter, by passing each change to the Census of its own.
class DatacenterCensus {
public:
    explicit DatacenterCensus(const MeterContext& context);

    bool isOn() const { return !parts_.empty(); }

    void on(const change::Entered& entered);
    void on(const change::Left& left);
    void on(const change::Routed& routed) {
        moveTo(routed.cloudlet, routed.datacenter.value_or(nowhere));
    }
    void on(const change::Queued& queued) { claim(queued.datacenter, queued.more_pes); }
    void on(const change::Assigned& assigned);
    void on(const change::Unassigned& unassigned);
    void on(const change::Started& started) { partOf(started.vm).on(started); }
    void on(const change::Interrupted& interrupted) { partOf(interrupted.vm).on(interrupted); }
    void on(const change::Completed& completed);
    void on(const change::Answered& answer) { parts_[answer.datacenter].on(answer); }
    void on(const change::UseChanged& use) { partOf(use.vm).on(use); }
    void on(const change::DrainChanged& use) { partOf(use.vm).on(use); }
    void on(const change::VmChanged& changed) { partOf(changed.vm).on(changed); }
    void on(const change::SparesChanged& pool);
    void on(const change::HostShared& shared) {
        parts_[state_.hosts.all()[shared.host].datacenter].on(shared);
    }

    void measure(Results& results) const;

private:
    static constexpr std::uint32_t nowhere = UINT32_MAX;

    Census& partOf(const Vm& vm) { return parts_[vm.datacenter]; }
    void claim(std::uint32_t datacenter, int more_pes) {
        state_.datacenter_totals[datacenter].claimed_pes += more_pes;
    }
    void moveTo(CloudletId cloudlet, std::uint32_t datacenter);

    RunState& state_;
    std::vector<Census> parts_;
    std::vector<std::uint32_t> datacenter_of_; ///< By cloudlet. A task may have one early.
};

} // namespace lotka
