#include "engine/core/limits.hpp"
#include "engine/scenario/layout.hpp"
#include "engine/scenario/sections.hpp"
#include "engine/workload/distribution.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace lotka {
namespace {

Resources resourcesOf(const Node& item) {
    // A size that is drawn stands as 1 PE and no RAM.
    return {item.number("mips") * item.numberOr("pes", 1),
            item["ram_mb"].isMap() ? 0 : item.numberOr("ram_mb", infinity),
            item.numberOr("bandwidth_mbps", infinity), item.numberOr("storage_mb", infinity)};
}

HostGroup readHosts(const Node& item, std::size_t index, const Path& path, Reporter& reporter) {
    HostGroup group{nameOfItem(item, "hosts", index),
                    item.count("count"),
                    static_cast<int>(item.number("pes")),
                    item.number("mips"),
                    resourcesOf(item),
                    {},
                    item.flag("sleep_when_empty")};
    readHostSharing(item, group);
    readHostLease(item, group);
    const Node& power = item["power"];
    if (power.isEmpty())
        return group;
    const std::vector<double> table_w =
        power.has("table_w") ? power.numbers("table_w")
                             : std::vector{power.number("idle_w"), power.number("max_w")};
    if (table_w.size() < 2)
        reporter.error(path + "power" + "table_w",
                       "it needs the watts at no load and at full load, at least; add them");
    else
        group.power = {table_w, power.number("cpu_weight"), power.number("ram_weight"),
                       power.numberOr("sleep_w", 0)};
    return group;
}

Datacenter readDatacenter(const Node& item, std::size_t index, Reporter& reporter) {
    Datacenter datacenter{nameOfItem(item, "datacenter", index)};
    for (const Node& hosts : item["hosts"].children) {
        const std::size_t i = datacenter.hosts.size();
        datacenter.hosts.push_back(
            readHosts(hosts, i, Path{"datacenters"} + index + "hosts" + i, reporter));
    }
    return datacenter;
}

/// Reads a boot time that is drawn. Policies that plan ahead get the mean of a fixed sample.
void readDrawnBoot(const Node& setting, VmGroup& group, const Path& path, Reporter& reporter) {
    constexpr int draws = 4096;
    group.drawn_boot_s = setting;
    Distribution::check(setting, path, reporter);
    try {
        const Distribution distribution(setting);
        Random random(0, 0, "boot_s");
        for (int i = 0; i < draws; ++i)
            group.boot_s += distribution.draw(random) / draws;
    } catch (const InputError& error) {
        reporter.adopt(path, error.problems());
    }
}

VmGroup readVms(const Node& item, std::size_t index, const std::vector<std::string>& datacenters,
                Reporter& reporter) {
    const std::string& sharing = item.text("sharing");
    const std::string& billed = item.text("billed");
    VmGroup group{
        {resourcesOf(item), item.number("mips"), static_cast<int>(item.numberOr("pes", 1))},
        nameOfItem(item, "vms", index),
        isStream(item) ? 0 : item.count("count"),
        item.count("pool")};
    group.has_request = item.has("request_mips");
    group.needs.mips = item.numberOr("request_mips", group.needs.mips);
    if (group.needs.mips > group.capacityMips() * (1 + 1e-9))
        reporter.error(Path{"vms"} + index + "request_mips",
                       fmt::format("it is above the {} MIPS of the VM's PEs; lower it, or add PEs",
                                   roundedText(group.capacityMips())));
    group.sharing = sharing == "time"    ? Sharing::Time
                    : sharing == "space" ? Sharing::Space
                                         : Sharing::SpaceBackfill;
    group.start_s = item.number("start_s");
    group.boot_s = item.numberOr("boot_s", 0);
    group.slot_count = static_cast<int>(item.numberOr("slots", 0));
    group.quantum_s = item.numberOr("quantum_s", 0);
    group.swap_s = item.numberOr("swap_s", 0);
    group.billing = {parseNumber(item.text("price_per_hour")),
                     item.number("billing_s"),
                     item.number("billing_min_s"),
                     billed == "used"   ? Billed::Used
                     : billed == "busy" ? Billed::Busy
                                        : Billed::Leased,
                     item.numberOr("free_if_taken_s", 0),
                     parseNumber(item.text("price_per_call"))};
    if (item["boot_s"].isMap())
        readDrawnBoot(item["boot_s"], group, Path{"vms"} + index + "boot_s", reporter);

    readTenancy(item, group);
    group.concurrency = static_cast<int>(item.numberOr("concurrency", INT_MAX));
    group.service = group.isTenant() ? no_service : 0;
    if (item.has("datacenter")) {
        const std::string& name = item.text("datacenter");
        group.datacenter = std::ranges::find(datacenters, name) - datacenters.begin();
        if (group.datacenter == datacenters.size())
            reporter.error(Path{"vms"} + index + "datacenter",
                           fmt::format("there is no datacenter {}; {}", inQuotes(name),
                                       suggestion(name, datacenters)));
    }
    return group;
}

void checkTotals(const Scenario& scenario, bool has_streams, Reporter& reporter) {
    std::size_t hosts = 0;
    for (const Datacenter& datacenter : scenario.datacenters)
        for (const HostGroup& group : datacenter.hosts)
            hosts += group.possible();
    if (hosts > limits::hosts)
        reporter.error({"datacenters"}, "they are past the limit of " +
                                            counted(limits::hosts, "host") + "; use fewer");

    if (scenario.possibleVms() == 0 && !has_streams)
        reporter.error({"vms"}, "there is no VM to start with; give a group a count of at least 1");
    if (scenario.possibleVms() > limits::vms)
        reporter.error({"vms"},
                       "they are past the limit of " + counted(limits::vms, "VM") + "; use fewer");
}

} // namespace

std::string nameOfItem(const Node& item, std::string_view stem, std::size_t index) {
    return item.text("name").empty() ? fmt::format("{}{}", stem, index) : item.text("name");
}

std::string stemOfList(const std::string& list) {
    return list == "workload"      ? "source"
           : list == "datacenters" ? "datacenter"
           : list == "variants"    ? "variant"
           : list == "services"    ? "service"
           : list == "operations"  ? "operation"
                                   : list;
}

void readInfrastructure(const Node& settings, Scenario& scenario, Reporter& reporter) {
    std::vector<std::string> names;
    for (const Node& item : settings["datacenters"].children) {
        scenario.datacenters.push_back(readDatacenter(item, names.size(), reporter));
        names.push_back(scenario.datacenters.back().name);
    }
    for (const Node& item : settings["vms"].children)
        scenario.vms.push_back(readVms(item, scenario.vms.size(), names, reporter));
    readPrices(settings, scenario);
    scenario.migration = readMigration(settings["migration"]);
    checkTotals(scenario, std::ranges::any_of(settings["vms"].children, isStream), reporter);
}

void checkPlacement(const Scenario& scenario, Reporter& reporter, const std::stop_token& stop) {
    if (scenario.datacenters.empty())
        return;
    const Layout layout = layOut(scenario, stop);
    double waits_from_s = infinity;
    for (std::size_t i = 0; i < scenario.vms.size(); ++i) {
        const VmGroup& group = scenario.vms[i];
        const bool leaves_by_chance = group.lifetime_s < infinity && !group.drawn_boot_s.isEmpty();
        if (leaves_by_chance || (group.waits_for_host && !layout.groups[i].misfit.empty()))
            waits_from_s =
                std::min(waits_from_s, group.start_s + (leaves_by_chance ? group.lifetime_s : 0));
    }
    for (std::size_t i = 0; i < scenario.vms.size(); ++i) {
        const VmGroup& group = scenario.vms[i];
        const Layout::Group& placed = layout.groups[i];
        const bool is_leased_freely =
            group.service != no_service && scenario.policiesOf(group.service).scaling.may_empty;
        const auto warnOfPool = [&] {
            reporter.warn(Path{"vms"} + i + "pool",
                          fmt::format("only {} of the {} in the pool can be placed, as the next "
                                      "fits no host: {}; add {}hosts or shrink the pool",
                                      placed.pool_placed, group.pool, placed.pool_misfit,
                                      scenario.scalesHosts() ? "spare " : ""));
        };
        if (group.stream || scenario.scalesHosts()) {
            if (!group.isEmpty() && !fitsAnEmptyHost(scenario, group))
                reporter.error(Path{"vms"} + i,
                               "no host could hold one of these VMs, even if it were empty: " +
                                   whyNoEmptyHostFits(scenario, group) +
                                   "; use larger hosts, or smaller VMs");
            else if (!placed.pool_misfit.empty() && !is_leased_freely)
                warnOfPool();
            continue;
        }
        // A misfit need not be an error: the VM's room may be taken by earlier VMs that wait for a
        // host, or by a tenant that boots slowly. And for a placement in Python, the layout comes
        // from a stand-in policy.
        const bool may_wait =
            group.waits_for_host || waits_from_s < group.start_s || scenario.placement.isPython();
        if (!placed.misfit.empty() && !(may_wait && fitsAnEmptyHost(scenario, group)))
            reporter.error(
                Path{"vms"} + i,
                fmt::format("VM {} of {} fits no host: {}; add hosts, or use fewer or smaller VMs",
                            placed.hosts.size() + 1, group.count, placed.misfit));
        else if (!placed.misfit.empty() && !group.waits_for_host)
            reporter.warn(Path{"vms"} + i, "it will wait for a host: " + placed.misfit +
                                               "; add hosts, or set wait_for_host: true");
        else if (is_leased_freely && group.pool > 0 &&
                 std::ranges::none_of(scenario.vms, [&](const VmGroup& other) {
                     return other.service == group.service && fitsAnEmptyHost(scenario, other);
                 }))
            reporter.error(Path{"vms"} + i, "no host could hold one of these VMs, even if it were "
                                            "empty: " +
                                                placed.pool_misfit +
                                                "; use larger hosts, or smaller VMs");
        else if (!placed.pool_misfit.empty() &&
                 !(is_leased_freely && fitsAnEmptyHost(scenario, group)))
            warnOfPool();
    }
}

} // namespace lotka
