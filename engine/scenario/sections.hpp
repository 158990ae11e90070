#pragma once

#include "engine/model/scenario.hpp"
#include "engine/scenario/inputs.hpp"

/// How each section of a scenario is declared, read and checked. `Schema` gathers the declarations,
/// and `resolve` calls the rest on a validated tree.
namespace lotka {

// In infrastructure.cpp.

/// The name of item `index` of a list, or one made from `stem` if it has none.
std::string nameOfItem(const Node& item, std::string_view stem, std::size_t index);

/// The stem for the items of the list with this key: "source" for "workload".
std::string stemOfList(const std::string& list);

/// Reads the datacenters and VM groups of a validated tree.
void readInfrastructure(const Node& settings, Scenario& scenario, Reporter& reporter);
/// Reports starting VMs that fit no host, and warns of pools that do not.
void checkPlacement(const Scenario& scenario, Reporter& reporter, const std::stop_token& stop);

// In sharing_hosts.cpp.

/// The settings of overcommit, tenants and migration.
Parameters hostSharingParameters();
Parameters tenantParameters();
Parameter migrationParameter();

/// Whether the VMs of an item of `vms` are tenants.
bool areTenants(const Node& vms);
void readHostSharing(const Node& hosts, HostGroup& group);
void readTenancy(const Node& vms, VmGroup& group);
MigrationModel readMigration(const Node& settings);

/// Reads the tenants' files, gives each group its traces, and reports what does not add up.
void resolveTenants(Scenario& scenario, const Origin& origin, Reporter& reporter);
/// Reports what keeps VMs from moving, and the settings of migration that have no effect.
void checkMigration(const Scenario& scenario, Reporter& reporter);

// In leased_hosts.cpp.

Parameters hostLeaseParameters();
void readHostLease(const Node& hosts, HostGroup& group);
void checkLeasedHosts(const Scenario& scenario, Reporter& reporter);

// In vm_streams.cpp.

/// Whether the tenants of an item of `vms` arrive one by one.
bool isStream(const Node& vms);
Parameters streamParameters();
/// Gives each group that `isStream` its stream, and reads their files.
void readStreams(const Node& settings, const Origin& origin, Scenario& scenario,
                 Reporter& reporter);

// In prices.cpp.

/// Reads each datacenter's prices but `kwh`, and fills in those that are left out as `Prices` says.
/// The VM groups must have been read.
void readPrices(const Node& settings, Scenario& scenario);

/// Warns of each price, rate and power model whose lack may leave a metric empty.
void warnOfMissingRates(const Scenario& scenario, Reporter& reporter);

// In regions.cpp.

Parameter networkParameter();
/// The settings that a site adds to a datacenter, and to its prices.
Parameters siteParameters();
Parameters sitePriceParameters();

/// The number or the file at `path`, in the reader's `format`; nothing if it is unset or at fault.
std::optional<Series> readSeries(const Node& settings, const Path& path, const std::string& format,
                                 const Origin& origin, Reporter& reporter);
/// Reads a validated `network`. It has no regions if there is none, or if it is at fault.
Network readNetwork(const Node& settings, Reporter& reporter);
/// Gives the scenario's datacenters and sources their sites, from the validated tree.
void readSites(const Node& settings, const Origin& origin, Scenario& scenario, Reporter& reporter);

// In failures.cpp.

Parameter hostFailuresParameter();
Parameter outagesParameter();
Parameter lifetimeParameter();

/// Gives the scenario's hosts, datacenters, VMs and sources what the validated tree says of them.
void readFailures(const Node& settings, Scenario& scenario, Reporter& reporter);

// In functions.cpp.

Parameter functionsParameter();
/// Adds one service that stands for all the functions while the scenario is checked.
void addServiceOfFunctions(const Node& settings, Scenario& scenario, Reporter& reporter);
/// Reads the trace, and replaces that service with a VM group, a service and a source for each.
void addFunctions(const Node& settings, const Origin& origin, Scenario& scenario,
                  Reporter& reporter);

// In services.cpp.

/// `policies` is the scenario's own, of which a service may have some roles.
Parameter servicesParameter(const Parameter& policies);

/// Whether an item of `services` is an operation itself, beside any that it lists.
bool hasOwnWork(const Node& service);

/// Reads the validated `services`, but for their policies, and gives each VM group its service. The
/// scenario is left without services if they are at fault.
void readServices(const Node& settings, Scenario& scenario, Reporter& reporter);
/// The place in `Scenario::operations` of what the setting at `path` names.
std::optional<std::uint32_t> findOperation(const Scenario& scenario, const std::string& name,
                                           const Path& path, Reporter& reporter);

// In clients.cpp.

Client readClient(const Node& settings, const Path& path, Reporter& reporter);
/// Gives a source its service, its client and its users, and reports what does not go with those.
void readRequests(const Node& settings, const Path& path, const Origin& origin,
                  const Scenario& scenario, Source& source, Reporter& reporter);
/// Reports a workload that makes too many calls, and settings that need a demand which it lacks.
void checkRequests(const Scenario& scenario, Reporter& reporter);

// In clock.cpp.

/// Puts files that describe the same time on one clock; each is read with its own first row at 0.
///
/// Sources whose dates overlap keep their distance from the earliest. Series of carbon and prices
/// start at the first time that they all cover, or with the workload if that is dated within them.
/// Files with different `cut_from_s` are where the user put them, and stay there.
void alignClocks(const Node& settings, Scenario& scenario, Reporter& reporter);

// In no_effect.cpp.

/// Warns of settings that the rest of a sound scenario leaves without effect, or that would leave
/// it without results. What follows from a policy's traits is `checkPolicies`' to say.
void warnOfNoEffect(const Scenario& scenario, Reporter& reporter);

} // namespace lotka
