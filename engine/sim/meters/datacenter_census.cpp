#include "engine/sim/meters/datacenter_census.hpp"

namespace lotka {

DatacenterCensus::DatacenterCensus(const MeterContext& context) : state_(context.state) {
    const Scenario& scenario = state_.scenario;
    const bool is_read = scenario.splitsByDatacenter() || scenario.router.kind() != "none" ||
                         context.recording.loads;
    if (!is_read || scenario.datacenters.empty())
        return;
    for (Totals& totals : state_.datacenter_totals)
        parts_.emplace_back(state_, totals);
    datacenter_of_.resize(state_.workload.size(), nowhere);
}

void DatacenterCensus::on(const change::Entered& entered) {
    if (const std::uint32_t datacenter = datacenter_of_[entered.demand.cloudlet];
        datacenter != nowhere)
        parts_[datacenter].on(entered);
}

void DatacenterCensus::on(const change::Left& left) {
    if (const std::uint32_t datacenter = datacenter_of_[left.demand.cloudlet];
        datacenter != nowhere)
        parts_[datacenter].on(left);
}

void DatacenterCensus::moveTo(CloudletId cloudlet, std::uint32_t datacenter) {
    if (datacenter_of_[cloudlet] == datacenter)
        return;
    const bool counts = isPresent(state_.stateOf(cloudlet));
    const Demand demand = state_.demandOf(cloudlet);
    if (counts)
        on(change::Left{demand});
    datacenter_of_[cloudlet] = datacenter;
    if (counts)
        on(change::Entered{demand, state_.workload.arrival_s[cloudlet]});
}

void DatacenterCensus::on(const change::Assigned& assigned) {
    moveTo(assigned.demand.cloudlet, assigned.vm.datacenter);
    claim(assigned.vm.datacenter, assigned.demand.pes);
    partOf(assigned.vm).on(assigned);
}

void DatacenterCensus::on(const change::Unassigned& unassigned) {
    claim(unassigned.vm.datacenter, -unassigned.demand.pes);
    partOf(unassigned.vm).on(unassigned);
}

void DatacenterCensus::on(const change::Completed& completed) {
    claim(completed.vm.datacenter, -completed.pes);
    partOf(completed.vm).on(completed);
}

void DatacenterCensus::on(const change::SparesChanged& pool) {
    if (const std::optional<std::size_t> only = state_.scenario.vms[pool.group].datacenter)
        return parts_[*only].on(pool);
    for (Census& part : parts_)
        part.on(pool);
}

void DatacenterCensus::measure(Results& results) const {
    for (std::size_t i = 0; i < results.datacenters.size(); ++i)
        results.datacenters[i].metrics.utilization = parts_[i].utilization();
}

} // namespace lotka
