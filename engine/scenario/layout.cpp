#include "engine/scenario/layout.hpp"

#include "engine/core/cancel.hpp"
#include "engine/sim/machines/fleet.hpp"
#include "engine/sim/policy_factory.hpp"

#include <numeric>

namespace lotka {

Layout layOut(const Scenario& scenario, const std::stop_token& stop) {
    Journal journal;
    double now = 0;
    const RunOptions options{.stop = stop};
    PolicyFactory policies(scenario, journal, now, options);
    const std::unique_ptr<Placement> placement = policies.make<Placement>();
    Hosts hosts(scenario);
    StopPoll poll(stop);
    const auto placeMany = [&](const VmGroup& group, std::size_t count, VmId first,
                               std::string& misfit) {
        std::vector<std::uint32_t> placed;
        while (placed.size() < count && misfit.empty()) {
            poll();
            const auto id = static_cast<VmId>(first + placed.size());
            if (const std::uint32_t host = placeVm(hosts, *placement, scenario, id, group, now);
                host != no_host)
                placed.push_back(host);
            else
                misfit = hosts.whyNoFit(group);
        }
        return placed;
    };

    Layout layout{.groups = std::vector<Layout::Group>(scenario.vms.size())};
    std::vector<VmId> first_ids{0}; // Of each group's starting VMs, and then of the pools'.
    for (const VmGroup& group : scenario.vms)
        first_ids.push_back(static_cast<VmId>(first_ids.back() + group.count));
    std::vector<std::size_t> by_start(scenario.vms.size());
    std::iota(by_start.begin(), by_start.end(), 0);
    std::ranges::stable_sort(by_start, {}, [&](std::size_t i) { return scenario.vms[i].start_s; });
    struct Stay {
        std::uint32_t host;
        VmId vm;
        const VmGroup* group;
    };
    std::multimap<double, Stay> departures; // Of the tenants that leave.
    for (const std::size_t i : by_start) {
        const VmGroup& group = scenario.vms[i];
        now = group.start_s;
        for (; !departures.empty() && departures.begin()->first <= now * same_instant;
             departures.erase(departures.begin())) {
            const Stay& stay = departures.begin()->second;
            hosts.release(stay.host, stay.vm, *stay.group);
            placement->hostChanged(hosts.all(), stay.host);
        }
        layout.groups[i].hosts =
            placeMany(group, group.count, first_ids[i], layout.groups[i].misfit);
        for (VmId vm = first_ids[i]; const std::uint32_t host : layout.groups[i].hosts)
            if (group.lifetime_s < infinity)
                departures.emplace(std::max(now, hosts.all()[host].awake_s) + group.boot_s +
                                       group.lifetime_s,
                                   Stay{host, vm++, &group});
    }
    layout.hosts.assign(hosts.all().begin(), hosts.all().end());
    for (std::size_t i = 0; i < scenario.vms.size(); ++i) {
        Layout::Group& group = layout.groups[i];
        group.pool_placed =
            placeMany(scenario.vms[i], scenario.vms[i].pool, first_ids.back(), group.pool_misfit)
                .size();
        first_ids.back() += static_cast<VmId>(group.pool_placed);
    }
    return layout;
}

} // namespace lotka
