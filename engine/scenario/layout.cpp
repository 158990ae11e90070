#include "engine/scenario/layout.hpp"

#include "engine/sim/machines/machines.hpp"

namespace lotka {

Layout layOut(const Scenario& scenario, const std::stop_token& stop) {
    RunContext run(scenario, Workload(), {.stop = stop, .is_rehearsal = true});
    Machines machines(run);
    Fleet& fleet = machines.fleet;
    for (const VmGroup& group : scenario.vms) {
        while (fleet.nextEvent() <= group.start_s * same_instant) {
            run.state.now = fleet.nextEvent();
            fleet.advance(run.state.now * same_instant);
        }
    }

    Layout layout{{run.state.hosts.all().begin(), run.state.hosts.all().end()},
                  std::vector<Layout::Group>(scenario.vms.size())};
    for (const Vm& vm : run.state.vms)
        if (vm.host != no_host && vm.leased_s <= vm.group->start_s * same_instant)
            layout.groups[scenario.indexOf(*vm.group)].hosts.push_back(vm.host);
    for (std::uint32_t host = 0; scenario.scalesHosts() && host < layout.hosts.size(); ++host)
        if (!layout.hosts[host].isLeased())
            machines.placer.setState(host, HostState::Ready);
    fleet.advance(run.state.now * same_instant);
    auto spare = static_cast<VmId>(run.state.vms.size());
    for (const VmGroup& group : scenario.vms) {
        Layout::Group& placed = layout.groups[scenario.indexOf(group)];
        if (placed.hosts.size() < group.count)
            placed.misfit = fleet.firstMisfitOf(group);
        while (placed.pool_placed < group.pool && machines.placer.place(spare++, group) != no_host)
            ++placed.pool_placed;
        if (placed.pool_placed < group.pool)
            placed.pool_misfit = run.state.hosts.whyNoFit(group);
    }
    return layout;
}

} // namespace lotka
