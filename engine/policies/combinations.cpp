#include "engine/policies/combinations.hpp"

#include "engine/policies/planners/evaluator.hpp"
#include "engine/sim/loop/policy_factory.hpp"
#include "engine/workload/source.hpp"

namespace lotka::policies {
namespace {

void checkBalancer(const Scenario& scenario, const SchedulerTraits& traits, Reporter& reporter) {
    const Path path{"policies", "balancer"};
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
        if (scenario.vms[i].pool > 0 && !reporter.isStated({"policies", "scaler"}))
            reporter.warn(Path{"vms"} + i + "pool", "no policy leases from it, so it has no "
                                                    "effect; choose a scaler, or say scaler: none");
}

/// Refuses a batch that is sure to be too large before its cloudlets are drawn.
void checkPlanSize(const Scenario& scenario, Reporter& reporter) {
    if (scenario.admission.kind() != "none" || scenario.router.kind() != "none" ||
        scenario.scaler.kind() != "none" || scenario.hasTrips() || scenario.hasFailures())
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

void checkSchedulerSettings(const Scenario& scenario, const Kind& kind, Reporter& reporter) {
    const PolicyChoice& choice = scenario.scheduler;
    const bool is_arrival_script = isUsersCode(choice.kind()) && !scenario.traits->keeps_plan;
    for (const Parameter& setting : kind.parameters) {
        if (!setting.isNumeric() || !departsFromDefault(scenario, setting))
            continue;
        const Path path{"policies", "scheduler", setting.key};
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

} // namespace

std::optional<SchedulerTraits> traitsOfScheduler(const Scenario& scenario,
                                                 const std::stop_token& stop) {
    Journal journal;
    const double now = 0;
    try {
        return PolicyFactory(scenario, journal, now, {.stop = stop, .is_rehearsal = true})
            .make<Scheduler>()
            ->traits();
    } catch (const InputError&) {
        return std::nullopt;
    }
}

void checkPolicies(const Scenario& scenario, const Catalogue& catalogue, Reporter& reporter) {
    for (const auto& [role, choice] : policy_roles)
        if (const auto own_check = catalogue.find(role, scenario.*choice).check)
            own_check(scenario, {"policies", role}, reporter);
    const bool routes = scenario.router.kind() != "none";
    if (routes)
        checkRouter(scenario, reporter);
    const std::optional<SchedulerTraits>& traits = scenario.traits;
    if (!traits)
        return;
    if (routes && traits->binds_vms)
        reporter.error({"policies", "scheduler"},
                       scenario.scheduler.kind() +
                           " fixes each cloudlet's VM, which leaves a router nothing to choose; "
                           "set the router to none");
    if (scenario.scaler.settings.text("scope") == "datacenter") {
        const Path scope{"policies", "scaler", "scope"};
        if (traits->binds_vms)
            reporter.error(scope, scenario.scheduler.kind() +
                                      " needs VMs in the order of their numbers; remove this");
        else if (scenario.datacenters.size() < 2)
            reporter.warn(scope, "there are not two datacenters, so it has no effect; remove it");
    }
    if (scenario.balancer.kind() != "none")
        checkBalancer(scenario, *traits, reporter);
    if (scenario.scaler.kind() == "none" && !traits->leases_vms)
        checkPools(scenario, reporter);
    if (traits->keeps_plan)
        checkPlanSize(scenario, reporter);
    checkSchedulerSettings(scenario, catalogue.find("scheduler", scenario.scheduler).kind,
                           reporter);
}

} // namespace lotka::policies
