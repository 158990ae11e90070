#include "engine/scenario/schema.hpp"
#include "engine/scenario/sections.hpp"
#include "engine/workload/source.hpp"

#include <fmt/format.h>

namespace lotka {
namespace {

void checkWarmup(const Scenario& scenario, Reporter& reporter) {
    if (scenario.warmup_s == 0 || scenario.workload.empty())
        return;
    double last_s = scenario.hasClosedLoops() ? infinity : 0;
    for (const Source& source : scenario.workload)
        last_s = std::max(last_s, lastArrivalOf(source));
    if (scenario.warmup_s >= scenario.duration_s.value_or(infinity))
        reporter.warn({"warmup_s"}, "the run ends at duration_s before the warm-up does, so no "
                                    "completed cloudlet counts; lower it");
    else if (scenario.warmup_s > last_s)
        reporter.warn({"warmup_s"}, fmt::format("the arrivals end at about {} s, before it, so the "
                                                "metrics of cloudlets count nothing; lower it",
                                                roundedText(last_s)));
}

void checkDuration(const Scenario& scenario, double duration_s, Reporter& reporter) {
    for (std::size_t i = 0; i < scenario.workload.size(); ++i)
        if (const double last_s = lastArrivalOf(scenario.workload[i]); last_s > duration_s)
            reporter.warn(
                Path{"workload"} + i,
                fmt::format("its arrivals go on until about {} s, and those after duration_s are "
                            "left out; end them sooner, or lengthen duration_s",
                            roundedText(last_s)));
    for (std::size_t i = 0; i < scenario.vms.size(); ++i)
        if (const VmGroup& group = scenario.vms[i];
            group.count > 0 && group.start_s + group.boot_s >= duration_s)
            reporter.warn(Path{"vms"} + i, "the run ends at duration_s before these VMs are ready; "
                                           "start them sooner, or lengthen duration_s");
    forEachPolicy(scenario, [&](const Path& path, const PolicyChoice& choice) {
        if (choice.settings.numberOr("interval_s", 0) >= duration_s)
            reporter.warn(path + "interval_s",
                          "the run ends at duration_s before its first decision, so it has no "
                          "effect; shorten this");
    });
}

void checkHosts(const HostGroup& group, const Path& path, Reporter& reporter) {
    if (group.sleep_when_empty && !group.power)
        reporter.warn(path + "sleep_when_empty",
                      "these hosts have no power model, so it has no effect; give them one");
    if (group.power && group.power->sleep_w > 0 && !group.sleep_when_empty)
        reporter.warn(path + "power" + "sleep_w",
                      "these hosts never sleep, so it has no effect; set sleep_when_empty: true");
    if (group.power && group.power->ram_weight > 0 && group.capacity.ram_mb == infinity)
        reporter.warn(path + "power" + "ram_weight",
                      "these hosts have unlimited RAM, so it has no effect; give them ram_mb");
}

} // namespace

void warnOfNoEffect(const Scenario& scenario, Reporter& reporter) {
    checkWarmup(scenario, reporter);
    if (scenario.duration_s)
        checkDuration(scenario, *scenario.duration_s, reporter);
    for (std::size_t i = 0; i < scenario.datacenters.size(); ++i)
        for (std::size_t j = 0; j < scenario.datacenters[i].hosts.size(); ++j)
            checkHosts(scenario.datacenters[i].hosts[j], Path{"datacenters"} + i + "hosts" + j,
                       reporter);
    for (std::size_t i = 0; i < scenario.vms.size(); ++i)
        if (scenario.vms[i].count == 0 && !scenario.vms[i].stream && scenario.vms[i].start_s > 0)
            reporter.warn(Path{"vms"} + i + "start_s",
                          "it applies only to starting VMs and the group has none, so it has no "
                          "effect; remove it");
    for (std::size_t i = 0; i < scenario.vms.size(); ++i)
        if (scenario.vms[i].isTenant() && scenario.vms[i].limitsPlaces())
            reporter.warn(Path{"vms"} + i + "concurrency",
                          "VMs with a load take no cloudlets, so it has no effect; remove it");
    for (std::size_t i = 0; i < scenario.workload.size() && !scenario.hasFailures(); ++i)
        if (scenario.workload[i].retries < infinity)
            reporter.warn(Path{"workload"} + i + "retries",
                          "no VM can be lost, so it has no effect; add failures, outages or "
                          "lifetime_s, or for "
                          "retries after a timeout write client: {retries: ...}");
    if (scenario.transfers != Transfers::BetweenVms &&
        std::ranges::none_of(scenario.workload, isWorkflow))
        reporter.warn({"transfers"},
                      "only workflows move data and there is none, so it has no effect; remove it");
    if (scenario.stages_in && unwrittenBytesOf(scenario) == 0)
        reporter.warn({"stage_in"}, "no workflow here reads a file that no task writes, so it has "
                                    "no effect; remove it");
    if (scenario.datacenters.empty() &&
        scenario.placement.kind() !=
            findParameter(builtInSchema().policies().fields, "placement")->fallback.value)
        reporter.warn({"policies", "placement"},
                      "there are no hosts to choose from, so it has no effect; add a datacenter");
}

} // namespace lotka
