#pragma once

#include "engine/core/min_tree.hpp"
#include "engine/sim/cloudlet_state.hpp"
#include "engine/sim/hosts.hpp"
#include "engine/sim/pace.hpp"
#include "engine/sim/totals.hpp"
#include "engine/sim/vm.hpp"

#include <map>

namespace lotka {

/// What one cloudlet asks of a VM, looked up once for all the steps that it passes through.
struct Demand {
    CloudletId cloudlet;
    int pes;
    double length_mi;
    const double* runtime_s;
    double share_left;

    /// PE-MI, while its VM is not known.
    double nominalMi() const { return length_mi * pes * share_left; }

    /// The MI that each PE of `vm` has to execute.
    double workMi(const Vm& vm) const {
        return (runtime_s ? runtime_s[vm.original] * vm.mips : length_mi) * share_left;
    }
};

/// From a VM's first start of a cloudlet to its last finish.
struct UseSpan {
    double from_s = absent, to_s = absent;
};

/// The state of a run. The simulator changes it, and policies read it through a Cloud.
struct RunState {
    RunState(const Scenario& of, Workload drawn)
        : scenario(of), workload(std::move(drawn)), hosts(of), cloudlets(workload.size()),
          datacenter_totals(of.datacenters.size()), shares_hosts(of.sharesHosts()) {}

    const Scenario& scenario;
    Workload workload;
    Hosts hosts;
    std::vector<Vm> vms;
    MinTree finishes; ///< By VM: when its next cloudlet ends.
    CloudletProgress cloudlets;
    std::vector<double> first_start_s; ///< By cloudlet; empty unless FirstStarts is on.
    std::vector<UseSpan> use_spans;    ///< By VM, as far as they have run; kept by UseSpans.
    std::map<VmId, VmId> successors;   ///< By `Vm::original`: the latest VM in its place.
    Totals totals;
    std::vector<Totals> datacenter_totals; ///< Kept if DatacenterCensus is on.
    double now = 0;
    bool shares_hosts;
    std::vector<Integral> asked_mips; ///< By VM, for its cloudlets. Kept if hosts are shared.
    std::vector<Integral> used_mips;  ///< By VM, as far as they have run. Kept if VMs can be lost.

    Demand demandOf(CloudletId cloudlet, Pace pace = Pace::Fast) const {
        if (pace == Pace::Plain)
            return {cloudlet, 1, workload.length_mi[cloudlet], nullptr, 1};
        return {cloudlet, workload.pes[cloudlet], workload.length_mi[cloudlet],
                workload.runtime_s[cloudlet], cloudlets.share_left[cloudlet]};
    }
    /// The VM itself, unless it was lost and replaced.
    VmId successorOf(VmId vm) const {
        const auto found = successors.find(vm);
        return found == successors.end() ? vm : found->second;
    }
    CloudletState stateOf(CloudletId cloudlet) const { return cloudlets.state[cloudlet]; }
    std::uint32_t groupOf(const Vm& vm) const { return scenario.indexOf(*vm.group); }
    bool allEnded() const {
        return totals.completed + totals.turned_away == std::ssize(workload) &&
               cloudlets.answers_due == 0;
    }
};

} // namespace lotka
