#pragma once

#include "engine/sim/meters/census.hpp"

namespace lotka {

/// Keeps the Totals of each datacenter. A cloudlet is a datacenter's once it is routed or assigned
/// there.
class DatacenterCensus : public Meter {
public:
    explicit DatacenterCensus(const MeterContext& context);

    bool isOn() const { return is_on_; }

    void on(const change::Transition& passed);
    void on(const change::Ended& ended) { countOf(ended.datacenter).on(ended); }
    void on(const change::Routed& routed) {
        moveTo(routed.cloudlet, routed.datacenter.value_or(nowhere));
    }
    void on(const change::Queued& queued) { claim(queued.datacenter, queued.more_pes); }
    void on(const change::Assigned& assigned);
    void on(const change::Unassigned& unassigned);
    void on(const change::UseChanged& use) { countOf(use.vm.datacenter).on(use); }
    void on(const change::DrainChanged& use) { countOf(use.vm.datacenter).on(use); }
    void on(const change::VmChanged& changed) { countOf(changed.vm.datacenter).on(changed); }
    void on(const change::SparesChanged& spares);
    void on(const change::HostShared& shared) {
        countOf(state_->hosts.all()[shared.host].datacenter).on(shared);
    }

    void measure(Results& results) const;

private:
    static constexpr std::uint32_t nowhere = UINT32_MAX;

    Count countOf(std::size_t datacenter) const {
        return {*state_, state_->datacenter_totals[datacenter]};
    }
    void claim(std::uint32_t datacenter, int more_pes) {
        state_->datacenter_totals[datacenter].claimed_pes += more_pes;
    }
    void moveTo(CloudletId cloudlet, std::uint32_t datacenter);

    bool is_on_;
    ById<std::uint32_t> datacenter_of_; ///< By cloudlet. A planned task has one before it arrives.
};

} // namespace lotka
