#pragma once

#include "engine/core/settings/node.hpp"
#include "engine/core/text.hpp"
#include "engine/model/machines.hpp"
#include "engine/model/network.hpp"
#include "engine/model/services.hpp"
#include "engine/model/trace.hpp"

#include <algorithm>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace lotka {

struct MigrationModel {
    double bandwidth_share = 0.5;
    double speed = 0.9; ///< The share of its grant that a VM keeps while it is copied.
};

struct CheckpointRule {
    double every_mi, takes_mi;
};

struct Source {
    std::string name;
    Node settings; ///< Validated; `workloadParameter` declares them.
    std::shared_ptr<const Trace> trace;
    std::shared_ptr<const Trace> rates;    ///< The file of a `rates` arrival.
    std::shared_ptr<const Trace> runtimes; ///< A matrix for the tasks of a workflow file.
    std::size_t region = 0;
    double retries = infinity;
    std::optional<CheckpointRule> checkpoint;
    double delay_s = 0; ///< Added to its file's times, to put it on one clock with other sources.
    std::optional<std::uint32_t> operation; ///< What it calls, in `Scenario::operations`.
    Client client;
    std::optional<Series> users; ///< How many there are over time, if it is a closed loop.

    bool isClosedLoop() const { return settings.has("users"); }
    /// True if each of its arrivals is a request, whose tries are cloudlets of their own.
    bool makesRequests() const {
        return isClosedLoop() || settings.has("service") || settings.has("client");
    }
};

/// Where the tenants of one group come from.
struct VmStream {
    Source arrivals;                   ///< Its settings have only `arrival` and `count`.
    std::shared_ptr<const Trace> file; ///< In order of arrival. Its `runtime_s` are lifetimes.
    std::string file_name;
    Node pes, ram_mb, lifetime_s; ///< Each a number or a distribution, for what the file lacks.
};

enum class Transfers { BetweenVms, BetweenDatacenters, None };

/// How the demand is reckoned that a fleet is measured against.
struct Elasticity {
    double window_s = 60;
    double utilization = 1;
};

/// The VM groups, services and sources that were made from a trace of functions: one of each for a
/// function, at the ends of their lists. The scenario's tree has none of them.
struct Functions {
    std::size_t count = 0;
    std::uint32_t like = 0; ///< The group that theirs are copies of. It is left empty.
    std::vector<std::pair<std::string, std::uint64_t>>
        files; ///< As they are named, with their hashes.
};

/// Everything that a run depends on, checked and with its files read.
struct Scenario : PolicySet {
    std::string name;
    std::string file;
    std::uint64_t seed = 1;
    double warmup_s = 0;
    std::optional<double> sample_s;
    bool accounts = false;
    Transfers transfers = Transfers::BetweenVms;
    bool stages_in = false; ///< A task first fetches the inputs that no task writes.
    std::vector<Datacenter> datacenters;
    std::vector<VmGroup> vms;
    std::vector<Source> workload;
    std::vector<Service> services;
    std::vector<Operation> operations;
    std::optional<Functions> functions;
    std::optional<double> duration_s; ///< The run ends exactly then.
    std::optional<Elasticity> elasticity;
    Network network;
    MigrationModel migration;
    Prices unstated_prices; ///< Where there is no datacenter, or it states none.

    bool hasRequests() const {
        return functions || std::ranges::any_of(workload, &Source::makesRequests);
    }
    // These leave out what was made from a trace of functions, and so match the scenario's tree.
    std::span<const Source> statedSources() const { return stated(workload); }
    std::span<const VmGroup> statedVms() const { return stated(vms); }
    std::span<const Service> statedServices() const { return stated(services); }

    bool hasClosedLoops() const { return std::ranges::any_of(workload, &Source::isClosedLoop); }
    /// The policies of a service or, without services, the scenario's own.
    const PolicySet& policiesOf(std::uint32_t service) const {
        return service < services.size() ? services[service].policies : *this;
    }

    /// Whether `test` holds for the policies of any service or, without services, the scenario's.
    template <class Test>
    bool anyPolicies(const Test& test) const {
        return services.empty() ? test(*this)
                                : std::ranges::any_of(services, test, &Service::policies);
    }
    /// Whether cold starts and idle memory are measured.
    bool hasColdStarts() const {
        return anyPolicies([](const PolicySet& set) { return set.scaling.may_empty; }) ||
               functions.has_value() || std::ranges::any_of(vms, [](const VmGroup& group) {
                   return group.billing.billed == Billed::Busy;
               });
    }

    // No service has a scheduler with either of these traits.
    bool keepsPlans() const { return services.empty() && traits && traits->keeps_plan; }
    bool bindsVms() const { return services.empty() && traits && traits->binds_vms; }

    /// Whether cloudlets travel to their datacenters, and count until their answers are back.
    bool hasTrips() const {
        return !datacenters.empty() && (!network.regions.empty() ||
                                        std::ranges::any_of(datacenters, &Datacenter::metersData));
    }
    double latencyOut(std::size_t source, std::size_t datacenter) const {
        return network.latencySeconds(workload[source].region, datacenters[datacenter].region);
    }
    double latencyBack(std::size_t source, std::size_t datacenter) const {
        return network.latencySeconds(datacenters[datacenter].region, workload[source].region);
    }

    /// Whether a VM can be lost.
    bool hasFailures() const {
        return anyHosts([](const HostGroup& group) { return !group.failures.isEmpty(); }) ||
               std::ranges::any_of(datacenters,
                                   [](const Datacenter& site) { return !site.outages.empty(); }) ||
               std::ranges::any_of(
                   vms, [](const VmGroup& group) { return !group.spot_lifetime_s.isEmpty(); });
    }

    /// Whether results are also given for each datacenter.
    bool splitsByDatacenter() const {
        return datacenters.size() > 1 || hasTrips() ||
               (!datacenters.empty() &&
                (datacenters[0].carbon_g_per_kwh || datacenters[0].price_per_kwh));
    }

    Prices pricesAt(std::size_t datacenter) const {
        return datacenters.empty() ? unstated_prices
                                   : datacenters[datacenter].prices.value_or(unstated_prices);
    }
    /// Whether any datacenter has this rate for its electricity.
    bool statesRate(std::optional<Series> Datacenter::*rate) const {
        return std::ranges::any_of(
            datacenters, [&](const Datacenter& site) { return (site.*rate).has_value(); });
    }

    std::uint32_t indexOf(const VmGroup& group) const {
        return static_cast<std::uint32_t>(&group - vms.data());
    }

    /// What one VM of `group` costs for each second.
    double pricePerSecond(const VmGroup& group, std::size_t datacenter) const {
        return group.billing.price_per_hour ? *group.billing.price_per_hour / 3600
                                            : pricesAt(datacenter).vm_s;
    }

    double pricePerSecond(const VmGroup& group, const VmSpec& size, std::size_t datacenter) const {
        return pricePerSecond(group, datacenter) * group.priceFactor(size);
    }

    /// Over the datacenters in which it may be placed.
    double lowestPricePerSecond(const VmGroup& group) const {
        double lowest = pricePerSecond(group, group.datacenter.value_or(0));
        for (std::size_t i = 1; i < datacenters.size() && !group.datacenter; ++i)
            lowest = std::min(lowest, pricePerSecond(group, i));
        return lowest;
    }

    template <class Test>
    bool anyHosts(const Test& test) const {
        return std::ranges::any_of(datacenters, [&](const Datacenter& datacenter) {
            return std::ranges::any_of(datacenter.hosts, test);
        });
    }

    bool hasPowerModel() const {
        return anyHosts([](const HostGroup& group) { return group.power.has_value(); });
    }
    bool hasTenants() const { return std::ranges::any_of(vms, &VmGroup::isTenant); }
    bool hasStreams() const {
        return std::ranges::any_of(vms, [](const VmGroup& group) { return bool(group.stream); });
    }
    bool hasCpuRequests() const { return std::ranges::any_of(vms, &VmGroup::has_request); }
    bool resizesVms() const {
        return anyPolicies([](const PolicySet& set) { return bool(set.resizer.make); });
    }
    /// Whether the work of each VM is kept apart, for policies that cannot go by the totals.
    bool tracksUseByVm() const { return hasFailures() || resizesVms() || scalesHosts(); }
    bool scalesHosts() const { return bool(host_scaler.make); }
    bool hasHostPrices() const {
        return anyHosts(
            [](const HostGroup& group) { return group.billing.price_per_hour.has_value(); });
    }
    /// Whether the hosts' leased time is measured.
    bool leasesHosts() const {
        return scalesHosts() || hasHostPrices() ||
               anyHosts([](const HostGroup& group) { return group.pool > 0; });
    }
    /// The first group of a service, or the first that takes cloudlets. Demand and supply are
    /// counted in its VMs.
    const VmGroup& unitGroup(std::uint32_t service = no_service) const {
        if (service < services.size())
            return vms[services[service].groups.front()];
        const auto found = std::ranges::find(vms, false, &VmGroup::isTenant);
        return found == vms.end() ? vms.front() : *found;
    }
    bool movesVms() const {
        return consolidator.make || (services.empty() && traits && traits->runs_fleet);
    }
    /// Whether a VM may get less than it asks for, so that its host has to be shared out.
    bool sharesHosts() const {
        return !datacenters.empty() &&
               (hasTenants() || movesVms() || hasCpuRequests() ||
                anyHosts([](const HostGroup& group) { return group.overcommit.mips > 1; }));
    }

    /// These have the lowest numbers.
    std::size_t startingVms() const {
        std::size_t total = 0;
        for (const VmGroup& group : vms)
            total += group.count;
        return total;
    }

    /// The starting VMs and the pools together.
    std::size_t possibleVms() const {
        std::size_t total = 0;
        for (const VmGroup& group : vms)
            total += group.count + group.pool;
        return total;
    }

    /// The most VMs that can take cloudlets at once: of one service, or of all.
    std::size_t possibleWorkers(std::uint32_t service = no_service) const {
        std::size_t total = 0;
        for (const VmGroup& group : vms)
            total += service == no_service || group.service == service ? group.workers() : 0;
        return total;
    }

    /// The PEs of the widest VM that can be leased: of one service, or of any.
    int widestPossible(std::uint32_t service = no_service) const {
        int widest = 0;
        const auto widen = [&](const VmGroup& group) {
            if (group.service != no_service &&
                (group.count > 0 ||
                 (group.pool > 0 && policiesOf(group.service).scaler.kind() != "none")))
                widest = std::max(widest, group.pes);
        };
        if (service < services.size())
            std::ranges::for_each(services[service].groups,
                                  [&](std::uint32_t i) { widen(vms[i]); });
        else
            std::ranges::for_each(vms, widen);
        return widest;
    }

private:
    template <class Item>
    std::span<const Item> stated(const std::vector<Item>& all) const {
        return std::span(all).first(all.size() - (functions ? functions->count : 0));
    }
};

/// Calls `visit(path, choice)` for each top-level policy, and then for those that services state
/// for themselves.
template <class Visit>
void forEachPolicy(const Scenario& scenario, const Visit& visit) {
    for (const auto& [role, choice] : policy_roles)
        visit(Path{"policies", role}, scenario.*choice);
    for (std::size_t i = 0; i < scenario.services.size(); ++i)
        for (const auto& [role, choice] : policy_roles)
            if (scenario.services[i].own_roles.contains(role))
                visit(Path{"services"} + i + "policies" + role,
                      scenario.services[i].policies.*choice);
}

/// Whether any policy of the scenario passes `test`.
inline bool anyPolicy(const Scenario& scenario, bool (PolicyChoice::*test)() const) {
    bool passes = false;
    forEachPolicy(scenario, [&](const Path& /*path*/, const PolicyChoice& choice) {
        passes = passes || (choice.*test)();
    });
    return passes;
}

/// The scenario as one service sees it: with its policies and its VM groups, and without sources.
/// It serves checks and figures, and cannot be run.
Scenario seenByService(const Scenario& scenario, std::size_t service);

} // namespace lotka
