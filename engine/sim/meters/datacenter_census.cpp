#include "engine/sim/meters/datacenter_census.hpp"

namespace lotka {

DatacenterCensus::DatacenterCensus(const MeterContext& context)
    : Meter(context), is_on_(!state_->scenario.datacenters.empty() &&
                             (state_->scenario.splitsByDatacenter() ||
                              state_->scenario.router.make || context.recording.loads)),
      datacenter_of_(is_on_ ? state_->workload.drawn : 0, nowhere) {
    for (Totals& totals : state_->datacenter_totals)
        totals.pools.resize(state_->scenario.vms.size());
}

void DatacenterCensus::on(const change::Transition& passed) {
    const std::uint32_t datacenter = datacenter_of_[passed.demand.cloudlet];
    if (passed.finishes())
        claim(datacenter, -passed.demand.pes);
    if (datacenter != nowhere)
        countOf(datacenter).on(passed);
}

void DatacenterCensus::moveTo(CloudletId cloudlet, std::uint32_t datacenter) {
    const std::uint32_t before = std::exchange(datacenter_of_[cloudlet], datacenter);
    if (before == datacenter || !isPresent(state_->stateOf(cloudlet)))
        return;
    if (before != nowhere)
        countOf(before).leave(state_->demandOf(cloudlet), state_->workload.arrival_s[cloudlet]);
    if (datacenter != nowhere)
        countOf(datacenter).enter(state_->demandOf(cloudlet), state_->workload.arrival_s[cloudlet]);
}

void DatacenterCensus::on(const change::Assigned& assigned) {
    moveTo(assigned.demand.cloudlet, assigned.vm.datacenter);
    claim(assigned.vm.datacenter, assigned.demand.pes);
    countOf(assigned.vm.datacenter).on(assigned);
}

void DatacenterCensus::on(const change::Unassigned& unassigned) {
    claim(unassigned.vm.datacenter, -unassigned.demand.pes);
    countOf(unassigned.vm.datacenter).on(unassigned);
}

void DatacenterCensus::on(const change::SparesChanged& spares) {
    for (std::size_t i = 0; i < state_->datacenter_totals.size(); ++i)
        if (state_->scenario.vms[spares.group].datacenter.value_or(i) == i)
            countOf(i).on(spares);
}

void DatacenterCensus::measure(Results& results) const {
    for (std::size_t i = 0; i < results.datacenters.size(); ++i)
        results.datacenters[i].metrics.utilization = countOf(i).utilization();
}

} // namespace lotka
