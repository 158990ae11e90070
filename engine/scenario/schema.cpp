#include "engine/scenario/schema.hpp"

#include "engine/scenario/sections.hpp"
#include "engine/workload/distribution.hpp"
#include "engine/workload/source.hpp"

namespace lotka {
namespace {

using namespace declare;

Parameter name() {
    return text("name", "Paths and results refer to it by this.").ifUnset("none");
}

Parameter pes() {
    return integer("pes", "Processing elements, or cores.")
        .labelled("PEs")
        .atLeast(1)
        .atMost(limits::pes)
        .byDefault(1);
}

Parameter mips() {
    return number("mips", "The speed of each PE.")
        .labelled("Speed per PE")
        .in("MIPS")
        .atLeast(1e-6)
        .required();
}

Parameter ram(const char* help) {
    return number("ram_mb", help).labelled("RAM").in("MB").atLeast(0);
}

Parameter storage(const char* help) {
    return number("storage_mb", help).in("MB").atLeast(0).rare();
}

Parameter bandwidth(const char* help) {
    return number("bandwidth_mbps", help).in("Mbit/s").atLeast(1e-6).rare();
}

Parameter power() {
    const auto linear = [](Parameter parameter) {
        return std::move(parameter).in("W").atLeast(0).required().when(
            "without table_w", [](const Node& power) { return !power.has("table_w"); });
    };
    const auto weight = [](const char* key, const char* label, const char* help, double fallback) {
        return number(key, help).labelled(label).atLeast(0).atMost(1).byDefault(fallback).rare();
    };
    return group("power", "What the host draws. Without it, energy is not measured.",
                 {list("table_w",
                       "Watts at evenly spaced loads from 0 to 100%, as SPECpower gives them.",
                       number("", "").atLeast(0))
                      .labelled("By load")
                      .in("W"),
                  linear(number("idle_w", "At no load.").notAbove("max_w")),
                  linear(number("max_w", "At full load.")),
                  number("sleep_w", "While it sleeps, with sleep_when_empty; 0 if left out.")
                      .in("W")
                      .atLeast(0)
                      .rare(),
                  weight("cpu_weight", "CPU weight",
                         "The weight of the used MIPS share in the load.", 1),
                  weight("ram_weight", "RAM weight",
                         "The weight of the reserved RAM share in the load.", 0)})
        .ifUnset("not measured");
}

Parameter datacenters() {
    const auto price = [](const char* key, const char* label, const char* help) {
        return number(key, help).labelled(label).atLeast(0);
    };
    const Parameter prices =
        group("prices",
              "What things cost here. Without any price, cost is not measured. A price that one "
              "datacenter states, the others need too, even if it is 0.",
              Parameters{
                  price("vm_s", "Per VM second", "For each second of a lease.").ifUnset("none"),
                  price("ram_mb", "Per MB of RAM", "Once for each VM."),
                  price("storage_mb", "Per MB of storage", "Once for each VM."),
                  price("bandwidth_mbps", "Per Mbit/s", "Once for each VM.")} +
                  sitePriceParameters())
            .ifUnset("none");
    Parameter host =
        group("host", "A group of equal hosts.",
              {name(), integer("count", "Hosts in the group.").atMost(limits::hosts).byDefault(1),
               pes(), mips(), ram("Unlimited if left out.").ifUnset("unlimited"),
               bandwidth("Unlimited if left out."), storage("Unlimited if left out."),
               flag("sleep_when_empty", false, "A host with no VM draws only its sleep_w."),
               power(), hostFailuresParameter()});
    host.fields = std::move(host.fields) + hostSharingParameters() + hostLeaseParameters();
    return list(
        "datacenters",
        "Where VMs are placed. A scenario without any has room for every VM, and no energy.",
        group("datacenter", "A datacenter, which is also a partition.",
              Parameters{name(), prices, list("hosts", "Its hosts.", host).required(),
                         outagesParameter()} +
                  siteParameters()));
}

Parameter vms() {
    const auto swaps = [](Parameter parameter) {
        return std::move(parameter).when("with slots",
                                         [](const Node& vm) { return vm.has("slots"); });
    };
    Parameter vm = group(
        "vm", "A group of equal VMs.",
        {name(),
         integer("count", "VMs at the start.").atMost(limits::vms).byDefault(1).slider(1, 100),
         integer("pool", "How many more a scaler may add.")
             .labelled("Spare VMs")
             .atMost(limits::vms)
             .byDefault(0)
             .slider(0, 500),
         mips(),
         Distribution::parameter(pes()).byDefault(1),
         Distribution::parameter(ram("Reserved on its host.").byDefault(0)).byDefault(0),
         number("request_mips",
                "The MIPS that it reserves, if less than those of its PEs, which it may still use. "
                "They are also its weight on a crowded host, and what hpa divides by.")
             .labelled("Request")
             .in("MIPS")
             .atLeast(1e-6)
             .rare(),
         bandwidth("Reserved on its host, and the speed of its transfers.").byDefault(1000),
         storage("Reserved on its host.").byDefault(0),
         text("datacenter", "Places these VMs in this datacenter only.").rare(),
         choice("sharing", {"time", "space", "space-backfill"},
                "time: all its cloudlets run, sharing the PEs. space: first in, first out, "
                "on free PEs. space-backfill: any waiting cloudlet that fits starts."),
         seconds("start_s", "When the starting VMs are leased.").byDefault(0).rare(),
         Distribution::parameter(
             seconds("boot_s", "From its lease until it takes work.").byDefault(0).slider(0, 300))
             .byDefault(0),
         number("price_per_hour", "Of one VM. It replaces the datacenter's vm_s.")
             .atLeast(0)
             .ifUnset("the datacenter's"),
         seconds("billing_s", "Billed time is rounded up to whole units of this.")
             .labelled("Billing unit")
             .byDefault(0)
             .rare(),
         seconds("billing_min_s", "A lease is billed for at least this long.")
             .labelled("Least billed")
             .byDefault(0)
             .rare(),
         number("price_per_call",
                "For each cloudlet that starts on it, beside the price of its time.")
             .atLeast(0)
             .rare(),
         choice("billed", {"leased", "used", "busy"},
                "used: only from its first cloudlet's start to its last one's finish, "
                "as workflow papers do. busy: only while it has work, as a function is, with each "
                "stretch rounded by itself.")
             .rare(),
         integer("concurrency",
                 "The most cloudlets on one VM at once, with the calls that wait there for others. "
                 "Work that finds no place waits for one. If left out it is 1 for VMs that are "
                 "started on demand or run a trace of functions, and otherwise unlimited.")
             .atLeast(1)
             .atMost(limits::cloudlets)
             .slider(1, 200)
             .rare(),
         integer("slots", "Cloudlets that fit in its memory. More slow it down by swapping.")
             .rare()
             .atLeast(1)
             .atMost(limits::pes)
             .when("with sharing: time",
                   [](const Node& vm) { return vm.text("sharing") == "time"; }),
         swaps(seconds("quantum_s", "A cloudlet's turn on the PEs.").atLeast(1e-9).byDefault(0.1)),
         swaps(seconds("swap_s", "The time of one swap.").byDefault(0)),
         lifetimeParameter(),
         seconds("free_if_taken_s",
                 "A spot VM that is taken back sooner than this costs nothing. At AWS it is 3600.")
             .labelled("Free if taken within")
             .rare()
             .when("with lifetime_s", [](const Node& vm) { return vm.has("lifetime_s"); })});
    vm.fields = std::move(vm.fields) + tenantParameters() + streamParameters();
    return list("vms", "Groups of VMs, numbered from 0 in this order.", vm).required();
}

Parameter scenarioWith(const Parameter& policies) {
    return group(
        "scenario", "",
        {integer("version", "The version of the format.").atLeast(1).byDefault(format_version),
         text("name", "A title.").ifUnset("none"),
         text("description", "Free text, such as the question that the study asks.")
             .ifUnset("What the study asks"),
         integer("seed", "With the replication, it decides every random draw.").byDefault(1),
         integer("replications", "Runs of each variant, each with other draws.")
             .atLeast(1)
             .atMost(limits::runs)
             .byDefault(1),
         seconds("warmup_s", "Earlier arrivals run, but stay out of the per-cloudlet metrics.")
             .labelled("Warm-up")
             .byDefault(0),
         seconds("duration_s", "The run ends exactly then, and what is not done is unfinished. If "
                               "left out, it ends with its last cloudlet.")
             .ifUnset("until all is done")
             .above(0),
         seconds("sample_s",
                 "The timeline's resolution; automatic if left out. It never changes a result.")
             .above(0)
             .rare(),
         flag("accounts", false,
              "Splits each response, the cost and the energy into their parts. It never changes a "
              "result.")
             .rare(),
         choice("transfers", {"between-vms", "between-datacenters", "none"},
                "Where a workflow's data takes time to move.")
             .rare(),
         flag("stage_in", false,
              "A workflow's task first fetches the input files that no task writes, at its VM's "
              "bandwidth. Otherwise they are taken to be on every VM.")
             .labelled("Fetch input files")
             .rare(),
         group("elasticity",
               "Turns on the SPEC measures of supply against a demand that no policy changes.",
               {seconds("window_s", "Demand is the mean over each window of this length.")
                    .atLeast(1e-6)
                    .byDefault(Elasticity().window_s),
                number("utilization", "How full the demanded VMs are.")
                    .atLeast(1e-6)
                    .atMost(1)
                    .byDefault(Elasticity().utilization)})
             .ifUnset("off"),
         networkParameter(), datacenters(), vms(), migrationParameter(),
         servicesParameter(policies), workloadParameter(), functionsParameter(), policies,
         list("variants", "Versions of the scenario to compare. The first is the baseline.",
              group("variant", "A version of the scenario.",
                    {name(),
                     flag("enabled", true, "With false it is kept in the file, but does not run."),
                     edits("set", "Paths, and the values that they take in this variant.")
                         .labelled("It changes")
                         .ifUnset("nothing")})),
         edits("sweep",
               "Paths, and for each a list of values, {from, to, step} or {from, to, count, log}. "
               "Every combination runs, for every variant."),
         // These are declared, and checked, by the parts that use them.
         list("figures", "The figures to draw from the results.", edits("figure", "")),
         list("tables", "The tables to make from the results.", edits("table", "")),
         edits("style", "The page, font and labels of all figures and tables."),
         edits("canvas", "The parts that were moved on the Design page: for each path, [x, y]."),
         edits("tune", "What to search the settings for."),
         edits("sensitivity", "The worlds in which to try whether a verdict holds."),
         edits("manifest", "What Lotka records about a study, in manifest.yaml.")});
}

} // namespace

Schema::Schema(Catalogue of_policies)
    : catalogue(std::move(of_policies)), scenario(scenarioWith(catalogue.parameter())) {}

bool adjustsPolicy(const Node& tree, const Path& path) {
    const Node& own = tree.at(path);
    return !path.empty() && path[0] == "services" && isServiceRole(path.back()) &&
           (own.isEmpty() || (own.isMap() && !own.has("kind")));
}

Node policyAt(const Node& tree, const Path& path, const Schema& schema) {
    if (!adjustsPolicy(tree, path))
        return tree.at(path);
    const Node& shared = tree["policies"][path.back()];
    Node policy = shared.isMap() ? shared : Node::map();
    policy.set({"kind"},
               Node::scalar(findParameter(schema.policies().fields, path.back())->kindOf(shared)));
    for (const Node& setting : tree.at(path).children)
        policy.set({setting.key}, setting);
    return policy;
}

bool usesScheduler(const Node& tree) {
    const Parameter& role = *findParameter(builtInSchema().policies().fields, "scaler");
    const Kind* kind = role.findKind(lowercase(role.kindOf(tree["policies"]["scaler"])));
    const bool is_on_demand = kind && findParameter(kind->parameters, "reuse") &&
                              !findParameter(kind->parameters, "interval_s");
    return (tree.has("services") || !is_on_demand) &&
           (tree.has("workload") || tree.has("functions") || !tree.has("duration_s"));
}

Node settingAt(const Node& tree, const Path& path, const Schema& schema) {
    const Path policy = policyPathIn(path);
    return policy.empty()
               ? tree.at(path)
               : policyAt(tree, policy, schema).at({path.begin() + std::ssize(policy), path.end()});
}

const Schema& builtInSchema() {
    static const Schema schema((Catalogue()));
    return schema;
}

} // namespace lotka
