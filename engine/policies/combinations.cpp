#include "engine/policies/combinations.hpp"

#include "engine/policies/planners/evaluator.hpp"
#include "engine/sim/loop/policy_factory.hpp"
#include "engine/workload/source.hpp"

namespace lotka::policies {
namespace {

void checkBalancer(const Scenario& scenario, const SchedulerTraits& traits, const Path& path,
                   Reporter& reporter) {
    const std::string& scheduler = scenario.scheduler.kind();
    if (traits.keeps_plan)
        reporter.warn(
            path, "VMs keep the plan that " + scheduler +
                      " makes, so nothing can be moved; choose another scheduler or no balancer");
    else if (!traits.queues_on_vms)
        reporter.warn(path, scheduler +
                                " sends a cloudlet only to a VM with room, so none waits where "
                                "it could be moved; choose another scheduler or no balancer");
    else if (std::ranges::all_of(
                 scenario.vms, [](const VmGroup& group) { return group.sharing == Sharing::Time; }))
        reporter.warn(path, "only cloudlets that have not started can be moved, and on time-shared "
                            "VMs all start at once; use sharing: space");
    else if (scenario.possibleVms() == 1)
        reporter.warn(path,
                      "there is no second VM to move cloudlets to, so it has no effect; add some");
}

void checkRouter(const Scenario& scenario, Reporter& reporter) {
    const Path path{"policies", "router"};
    if (scenario.datacenters.empty())
        reporter.warn(path,
                      "there are no datacenters to route between, so it has no effect; add some");
    else if (scenario.datacenters.size() == 1)
        reporter.warn(path, "there is only one datacenter, so it has no effect; add another");
}

/// A scenario that says `scaler: none` is taken to be a baseline, and to mean it.
void checkPools(const Scenario& scenario, Reporter& reporter) {
    for (std::size_t i = 0; i < scenario.vms.size(); ++i)
        if (const VmGroup& group = scenario.vms[i];
            group.pool > 0 && group.service != no_service &&
            scenario.policiesOf(group.service).scaler.kind() == "none" &&
            !reporter.isStated({"policies", "scaler"}) &&
            !reporter.isStated(Path{"services"} + group.service + "policies" + "scaler"))
            reporter.warn(Path{"vms"} + i + "pool", "no policy leases from it, so it has no "
                                                    "effect; choose a scaler, or say scaler: none");
}

/// Refuses a batch that is sure to be too large before its cloudlets are drawn.
void checkPlanSize(const Scenario& scenario, Reporter& reporter) {
    if (scenario.admission.kind() != "none" || scenario.router.kind() != "none" ||
        scenario.scaler.kind() != "none" || scenario.hasTrips() || scenario.hasFailures() ||
        scenario.hasRequests())
        return;
    std::size_t vms = 0;
    for (const VmGroup& group : scenario.vms)
        vms += group.isTenant() || group.waits_for_host ? 0 : group.count;
    for (const Source& source : scenario.workload) {
        const Node& arrival = source.settings["arrival"];
        if (source.trace || source.settings["pes"].isMap() || arrival.text("kind") != "at" ||
            arrival.number("time_s") + scenario.scheduler.settings.numberOr("window_s", 0) >=
                scenario.duration_s.value_or(infinity))
            continue;
        const auto cloudlets = static_cast<std::size_t>(expectedCloudlets(source));
        if (cloudlets * vms > limits::plan_cells)
            return reporter.error({"policies", "scheduler"}, tooLargeToPlan(cloudlets, vms));
    }
}

/// Whether the scheduler has the setting, at another value than its default.
bool departsFromDefault(const Scenario& scenario, const Parameter& setting) {
    const Node& value = scenario.scheduler.settings[setting.key];
    return !value.isEmpty() && parseNumber(value.value) != parseNumber(setting.fallback.value);
}

void checkSchedulerSettings(const Scenario& scenario, const Kind& kind, const Path& of_scheduler,
                            Reporter& reporter) {
    const PolicyChoice& choice = scenario.scheduler;
    const bool is_arrival_script = isUsersCode(choice.kind()) && !scenario.traits->keeps_plan;
    for (const Parameter& setting : kind.parameters) {
        if (!setting.isNumeric() || !departsFromDefault(scenario, setting))
            continue;
        const Path path = of_scheduler + setting.key;
        // A script may read any setting from `params`.
        if (is_arrival_script && choice.script_text.find(setting.key) == std::string::npos &&
            std::ranges::count(choice.own_keys, setting.key) == 0)
            reporter.warn(
                path, "it applies only to a policy with plan(), so it has no effect; remove it");
        else if (setting.key == "energy_weight" && choice.settings.number(setting.key) > 0 &&
                 !scenario.hasPowerModel())
            reporter.warn(path, "no host has a power model, so it has no effect; give them one");
    }
}

std::optional<SchedulerTraits> traitsOfScheduler(const Scenario& scenario, PoolKey pool,
                                                 const std::stop_token& stop) {
    Journal journal;
    const double now = 0;
    try {
        return PolicyFactory(scenario, journal, now, {.stop = stop, .is_rehearsal = true})
            .make<Scheduler>(pool)
            ->traits();
    } catch (const InputError&) {
        return std::nullopt;
    }
}

ScalerTraits traitsOfScaler(const Scenario& scenario, PoolKey pool, const std::stop_token& stop) {
    Journal journal;
    const double now = 0;
    try {
        const RunOptions options{.stop = stop, .is_rehearsal = true};
        PolicyFactory factory(scenario, journal, now, options);
        const std::unique_ptr<Scaler> scaler = factory.make<Scaler>(pool);
        return scaler ? scaler->traits() : ScalerTraits();
    } catch (const InputError&) {
        return {};
    }
}

/// Returns false if the scheduler has no say.
bool checkZero(const Scenario& seen, const std::function<Path(const char*)>& pathOf,
               Reporter& reporter) {
    const std::string& scaler = seen.scaler.kind();
    if (seen.scaling.may_empty && seen.scaler.isPerDatacenter())
        reporter.error(pathOf("scaler") + "scope",
                       "no cloudlet is routed to a datacenter without VMs, so none would wake it; "
                       "remove this, or give min_vms at least 1");
    if (seen.scaling.may_empty && seen.traits &&
        (seen.traits->binds_vms || seen.traits->runs_fleet))
        reporter.error(pathOf("scheduler"),
                       seen.scheduler.kind() + " decides itself which VMs there must be, and " +
                           scaler + " may leave none; choose another scheduler");
    if (!seen.scaling.is_on_demand)
        return true;
    if (seen.router.kind() != "none")
        reporter.error({"policies", "router"},
                       "it chooses among datacenters with ready VMs, and under " + scaler +
                           " there may be none; set it to none, and the placement picks the "
                           "datacenter of each VM");
    if (seen.traits && seen.traits->keeps_plan)
        reporter.error(pathOf("scheduler"),
                       seen.scheduler.kind() + " plans ahead, and under " + scaler +
                           " a cloudlet takes the VM that reuse picks; remove this");
    else if (reporter.isStated(pathOf("scheduler")))
        reporter.warn(pathOf("scheduler"), "under " + scaler +
                                               " a cloudlet takes the VM that reuse "
                                               "picks, so it has no effect; remove it");
    return false;
}

/// These schedulers count on the VMs staying as they are.
void checkChangingMachines(const Scenario& seen, const std::function<Path(const char*)>& pathOf,
                           Reporter& reporter) {
    const std::optional<SchedulerTraits>& traits = seen.traits;
    const bool plans = traits && (traits->keeps_plan || traits->runs_fleet);
    if (seen.resizer.make && plans)
        reporter.error(pathOf("resizer"),
                       seen.scheduler.kind() +
                           " plans for the sizes that VMs have, and "
                           "this would change them; choose another scheduler, or no resizer");
    if (!seen.scalesHosts())
        return;
    if (plans || (traits && traits->binds_vms))
        reporter.error({"policies", "host_scaler"},
                       seen.scheduler.kind() + " gives work to particular VMs ahead of "
                                               "time, and those may have to start again on another "
                                               "host; choose another scheduler");
    if (seen.scaler.isPerDatacenter())
        reporter.error(pathOf("scaler") + "scope",
                       "under a host scaler a VM may wait for a host, and is in no "
                       "datacenter until it has one; remove this");
}

/// A fleet that may be empty needs no VM to start with.
void checkStart(const Scenario& scenario, Reporter& reporter) {
    const std::string fix = " a count of at least 1, or the scaler min_vms: 0";
    if (scenario.services.empty() && scenario.startingVms() == 0 && !scenario.scaling.may_empty &&
        !(scenario.hasStreams() && scenario.workload.empty()))
        reporter.error({"vms"}, "there is no VM to start with; give a group" + fix);
    for (std::size_t i = 0; const Service& service : scenario.services) {
        if (!service.policies.scaling.may_empty &&
            std::ranges::all_of(service.groups, [&](std::uint32_t group) {
                return scenario.vms[group].count == 0;
            }))
            reporter.error(reporter.isStated(Path{"services"} + i)
                               ? Path{"services"} + i
                               : Path{"vms"} + service.groups[0],
                           "it has no VM to start with; give one of its groups" + fix);
        ++i;
    }
}

/// Why a scheduler cannot take this scenario's requests, after its name; null if it can.
const char* whyNoRequests(const Scenario& scenario, const SchedulerTraits& traits) {
    const bool has_services = !scenario.services.empty();
    if (!scenario.hasRequests())
        return nullptr;
    if (traits.binds_vms)
        return " follows a table's VM for each cloudlet, and a request's tries have none";
    if (traits.runs_fleet)
        return " leases a VM for each task by its deadline, and knows nothing of tries or calls";
    if (traits.keeps_plan && has_services)
        return " plans whole batches and workflows ahead, and a service's calls come one by one";
    if (traits.reads_ahead && (has_services || scenario.hasClosedLoops()))
        return " needs every length before the run, and calls and users draw theirs as they go";
    return nullptr;
}

/// Checks the policies that run the VMs of `seen`: the whole scenario, or what one service sees of
/// it. `pathOf` says where a role's policy is stated.
void checkPoliciesOfVms(const Scenario& scenario, const Scenario& seen, const Catalogue& catalogue,
                        const std::function<Path(const char*)>& pathOf, Reporter& reporter) {
    for (const auto& [role, choice] : policy_roles)
        if (const auto own_check = catalogue.find(role, seen.*choice).check;
            own_check && isServiceRole(role))
            own_check(seen, pathOf(role), reporter);
    if (scenario.hasClosedLoops() && catalogue.find("scaler", seen.scaler).needs_demand)
        reporter.error(pathOf("scaler"),
                       seen.scaler.kind() +
                           " goes by the demand, and a closed loop has none, as its "
                           "users wait for their answers; choose a scaler that reads "
                           "a signal, or give the source an arrival");
    checkChangingMachines(seen, pathOf, reporter);
    const std::optional<SchedulerTraits>& traits = seen.traits;
    if (!checkZero(seen, pathOf, reporter) || !traits)
        return;
    const std::string& scheduler = seen.scheduler.kind();
    if (const char* cause = whyNoRequests(scenario, *traits))
        return reporter.error(pathOf("scheduler"),
                              scheduler + cause + "; choose another, such as least-connections");
    if (seen.router.kind() != "none" && traits->binds_vms)
        reporter.error(pathOf("scheduler"),
                       scheduler + " fixes each cloudlet's VM, which leaves a router nothing to "
                                   "choose; set the router to none");
    if (seen.scaler.isPerDatacenter()) {
        const Path scope = pathOf("scaler") + "scope";
        if (traits->binds_vms)
            reporter.error(scope,
                           scheduler + " needs VMs in the order of their numbers; remove this");
        else if (seen.datacenters.size() < 2)
            reporter.warn(scope, "there are not two datacenters, so it has no effect; remove it");
    }
    if (seen.balancer.kind() != "none")
        checkBalancer(seen, *traits, pathOf("balancer"), reporter);
    if (traits->keeps_plan)
        checkPlanSize(seen, reporter);
    checkSchedulerSettings(seen, catalogue.find("scheduler", seen.scheduler).kind,
                           pathOf("scheduler"), reporter);
}

/// A service's own policy is reported where it stands. A shared one is warned of only where that
/// holds for every service that uses it, as a scaler may well be meant for some of them.
void checkServices(const Scenario& scenario, const Catalogue& catalogue, Reporter& reporter) {
    std::map<std::string, std::size_t> users; // By role: the services that use the shared policy.
    std::vector<std::pair<Problem, std::size_t>>
        shared; // Each with the services that it is true of.
    for (std::size_t i = 0; i < scenario.services.size(); ++i) {
        const Service& service = scenario.services[i];
        for (const auto& [role, choice] : policy_roles)
            users[role] += service.own_roles.contains(role) ? 0 : 1;
        const auto pathOf = [&](const char* role) {
            return service.own_roles.contains(role) ? Path{"services"} + i + "policies" + role
                                                    : Path{"policies", role};
        };
        Problems found;
        Reporter apart = reporter.into(found);
        checkPoliciesOfVms(scenario, seenByService(scenario, i), catalogue, pathOf, apart);
        for (const Problem& problem : found) {
            if (const auto same =
                    std::ranges::find(shared, problem, &decltype(shared)::value_type::first);
                same != shared.end())
                ++same->second;
            else if (shared.size() < Reporter::most_kept)
                shared.emplace_back(problem, 1);
        }
    }
    for (const auto& [problem, services] : shared)
        if (problem.path[0] == "services" || problem.severity == Severity::Error ||
            services == users[problem.path[1]])
            reporter.take(problem);
    for (const auto& [role, count] : users)
        if (count == 0 && reporter.isStated({"policies", role}) &&
            std::ranges::all_of(
                std::views::iota(0UL, scenario.services.size()), [&](std::size_t i) {
                    const Node& own = reporter.stated(Path{"services"} + i + "policies" + role);
                    return own.isScalar() || own.has("kind");
                }))
            reporter.warn({"policies", role},
                          "every service has its own, so this has no effect; remove it, or theirs");
}

} // namespace

void findTraits(Scenario& scenario, const std::stop_token& stop) {
    scenario.traits = traitsOfScheduler(scenario, {}, stop);
    scenario.scaling = traitsOfScaler(scenario, {}, stop);
    for (std::uint32_t i = 0; Service & service : scenario.services) {
        service.policies.traits = service.own_roles.contains("scheduler")
                                      ? traitsOfScheduler(scenario, {i}, stop)
                                      : scenario.traits;
        service.policies.scaling = service.own_roles.contains("scaler")
                                       ? traitsOfScaler(scenario, {i}, stop)
                                       : scenario.scaling;
        ++i;
    }
    for (VmGroup& group : scenario.vms)
        if (group.service != no_service && !group.limitsPlaces() &&
            (scenario.policiesOf(group.service).scaling.is_on_demand ||
             (scenario.functions && scenario.functions->like == scenario.indexOf(group))))
            group.concurrency = 1;
}

void checkPolicies(const Scenario& scenario, const Catalogue& catalogue, Reporter& reporter) {
    for (const auto& [role, choice] : policy_roles)
        if (const auto own_check = catalogue.find(role, scenario.*choice).check;
            own_check && !isServiceRole(role))
            own_check(scenario, {"policies", role}, reporter);
    if (scenario.router.kind() != "none")
        checkRouter(scenario, reporter);
    checkStart(scenario, reporter);
    if (scenario.services.empty())
        checkPoliciesOfVms(
            scenario, scenario, catalogue,
            [](const char* role) {
                return Path{"policies", role};
            },
            reporter);
    else
        checkServices(scenario, catalogue, reporter);
    if (scenario.traits && !scenario.traits->leases_vms)
        checkPools(scenario, reporter);
}

} // namespace lotka::policies
