#pragma once

#include "engine/sim/meters/census.hpp"

namespace lotka {

/// Keeps the Totals of each datacenter. A cloudlet is a datacenter's once it is routed or assigned
/// there.
class DatacenterCensus : public Meter {
public:
    explicit DatacenterCensus(const MeterContext& context)
        : Meter(context), is_on_(!state_->scenario.datacenters.empty() &&
                                 (state_->scenario.splitsByDatacenter() ||
                                  state_->scenario.router.make || context.recording.loads)),
          datacenter_of_(is_on_ ? state_->workload.drawn : 0, nowhere) {
        for (Totals& totals : state_->datacenter_totals)
            totals.pools.resize(state_->scenario.vms.size());
    }

    bool isOn() const { return is_on_; }

    void on(const change::Transition& passed) {
        const std::uint32_t datacenter = datacenter_of_[passed.demand.cloudlet];
        if (passed.finishes())
            claim(datacenter, -passed.demand.pes);
        if (datacenter != nowhere)
            countOf(datacenter).on(passed);
    }

    void on(const change::Ended& ended) { countOf(ended.datacenter).on(ended); }
    void on(const change::Routed& routed) {
        moveTo(routed.cloudlet, routed.datacenter.value_or(nowhere));
    }
    void on(const change::Queued& queued) { claim(queued.datacenter, queued.more_pes); }

    void on(const change::Assigned& assigned) {
        moveTo(assigned.demand.cloudlet, assigned.vm.datacenter);
        claim(assigned.vm.datacenter, assigned.demand.pes);
        countOf(assigned.vm.datacenter).on(assigned);
    }

    void on(const change::Unassigned& unassigned) {
        claim(unassigned.vm.datacenter, -unassigned.demand.pes);
        countOf(unassigned.vm.datacenter).on(unassigned);
    }

    void on(const change::UseChanged& use) { countOf(use.vm.datacenter).on(use); }
    void on(const change::DrainChanged& use) { countOf(use.vm.datacenter).on(use); }
    void on(const change::VmChanged& changed) { countOf(changed.vm.datacenter).on(changed); }

    void on(const change::SparesChanged& spares) {
        for (std::size_t i = 0; i < state_->datacenter_totals.size(); ++i)
            if (state_->scenario.vms[spares.group].datacenter.value_or(i) == i)
                countOf(i).on(spares);
    }

    void on(const change::HostShared& shared) {
        countOf(state_->hosts.all()[shared.host].datacenter).on(shared);
    }

    void measure(Results& results) const {
        for (std::size_t i = 0; i < results.datacenters.size(); ++i)
            results.datacenters[i].metrics.utilization = countOf(i).utilization();
    }

private:
    static constexpr std::uint32_t nowhere = UINT32_MAX;

    Count countOf(std::size_t datacenter) const {
        return {*state_, state_->datacenter_totals[datacenter]};
    }
    void claim(std::uint32_t datacenter, int more_pes) {
        state_->datacenter_totals[datacenter].claimed_pes += more_pes;
    }

    void moveTo(CloudletId cloudlet, std::uint32_t datacenter) {
        const std::uint32_t before = std::exchange(datacenter_of_[cloudlet], datacenter);
        if (before == datacenter || !isPresent(state_->stateOf(cloudlet)))
            return;
        if (before != nowhere)
            countOf(before).leave(state_->demandOf(cloudlet), state_->workload.arrival_s[cloudlet]);
        if (datacenter != nowhere)
            countOf(datacenter)
                .enter(state_->demandOf(cloudlet), state_->workload.arrival_s[cloudlet]);
    }

    bool is_on_;
    ById<std::uint32_t> datacenter_of_; ///< By cloudlet. A planned task has one before it arrives.
};

} // namespace lotka
