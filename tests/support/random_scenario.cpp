#include "tests/support/random_scenario.hpp"

#include "engine/scenario/schema.hpp"

#include <fmt/format.h>

namespace lotka::test {
namespace {

/// Draws the parts of one scenario.
class Dice {
public:
    explicit Dice(std::size_t seed)
        : is_plain(seed % 5 == 4), has_requests(!is_plain && seed % 3 == 1),
          has_services(has_requests && seed % 9 != 1), has_users(has_requests && seed % 2 == 0),
          has_functions(!is_plain && seed % 7 < 2), random_(seed, 0, "scenario"),
          has_network(!is_plain && toss()), has_prices(toss()), has_power(!is_plain && toss()),
          has_failures(!is_plain && toss()), has_wide_vm(!is_plain && toss()),
          has_nodes(!is_plain && seed % 11 < 3), has_resizer(!is_plain && seed % 13 < 3) {}

    const bool is_plain, has_requests, has_services, has_users;
    const bool has_functions; ///< Its scalers may start VMs on demand.

private:
    Random random_;

public:
    const bool has_network, has_prices, has_power, has_failures;
    /// A spare VM that some cloudlets need. It fits few hosts or none, so they may wait in vain.
    const bool has_wide_vm;
    const bool has_nodes, has_resizer;

    bool toss() { return random_.below(2) == 0; }
    std::size_t below(std::size_t end) { return random_.below(end); }
    std::string any(std::initializer_list<const char*> choices) { return anyOf(random_, choices); }
    /// Half the time `text`, and otherwise nothing.
    std::string maybe(const std::string& text) { return toss() ? text : ""; }
    /// As `maybe`, but never in a plain scenario.
    std::string feature(const std::string& text) { return is_plain ? "" : maybe(text); }

    std::string datacenter(std::size_t number) {
        std::string text = fmt::format("name: d{}{}", number, region());
        text += feature(", link_mbps: 16");
        if (has_prices)
            text += fmt::format(", prices: {{vm_s: 0.{}, ram_mb: 0.001, transfer_gb: {}{}}}",
                                1 + below(9), is_plain ? 0 : 7, has_power ? ", kwh: 900" : "");
        if (has_power)
            text += fmt::format(", pue: 1.5, carbon_g_per_kwh: {}00", 1 + below(3));
        if (has_failures)
            text += maybe(fmt::format(
                ", outages: [{{from_s: {}, to_s: 45}}, {{from_s: 61, to_s: 63}}]", 10 * below(4)));
        text += ", hosts: [" + hosts(has_nodes ? "name: rack, pes: 8, mips: 4, pool: 4, count: " +
                                                     any({"0", "1", "3"})
                                               : "name: rack, count: 3, pes: 8, mips: 4");
        return text + maybe(", " + hosts("name: big, pes: 4, mips: 6")) + "]";
    }

    std::string vmGroup(std::size_t number, std::size_t datacenters) {
        std::string text = fmt::format("name: v{}, count: 2, pool: 5, ram_mb: 1024", number);
        text += ", bandwidth_mbps: 100, pes: " + any({"1", "3", "3"});
        text += ", mips: " + any({"4", "4", "3"});
        text +=
            ", sharing: " +
            (is_plain ? any({"time", "space"})
                      : any({"time", "time, slots: 2, swap_s: 0.01", "space", "space-backfill"}));
        text += any({"", "", ", boot_s: 3", ", boot_s: {kind: uniform, min: 1, max: 6}"});
        text += number > 0 ? maybe(", start_s: 7") : "";
        text += has_nodes || has_resizer ? maybe(", request_mips: 2") : "";
        text += has_requests ? any({"", ", concurrency: 1", ", concurrency: 3"}) : "";
        if (datacenters > 0 && below(4) == 0)
            text += fmt::format(", datacenter: d{}", below(datacenters));
        if (has_prices) {
            text += datacenters == 0 || toss() ? ", price_per_hour: " + any({"900", "360"}) : "";
            text += any({"", ", billing_s: 10", ", billing_min_s: 30"});
            text += feature(", billed: " +
                            (has_functions ? any({"busy", "busy, price_per_call: 0.5"}) : "used"));
        }
        if (has_failures)
            text += any({"", ", lifetime_s: 30, free_if_taken_s: 20",
                         ", lifetime_s: {kind: exponential, mean: 25}"});
        return text + (datacenters > 0 ? ", wait_for_host: true" : "");
    }

    std::string tenants() {
        std::string text = "name: tenants, mips: 4, pes: 2, ram_mb: 512, wait_for_host: true, "
                           "load: {kind: uniform, min: 0, max: 1, interval_s: 7}";
        text += ", count: " + any({"3", "14"});
        text += ", start_s: " + any({"0", "0.5", "5.5"});
        text += maybe(", boot_s: 2");
        text += maybe(", lifetime_s: 25");
        return text + (has_prices ? maybe(", billed: used") : "");
    }

    std::string arrivingTenants() {
        std::string text = "name: guests, mips: 4, ";
        text +=
            any({"file: vms.csv", "count: 25, arrival: {kind: poisson, rate_per_s: 0.5}, ram_mb: "
                                  "512, pes: {kind: choice, "
                                  "values: [1, 2, 6]}, lifetime_s: {kind: exponential, mean: 15}"});
        text += maybe(", load: {kind: uniform, min: 0, max: 1}");
        text += maybe(", boot_s: 2");
        return text + maybe(", wait_for_host: true");
    }

    std::string stream() {
        std::string text = "name: stream, count: 40, length_mi: ";
        text += any({"{kind: exponential, mean: 20}", "{kind: exponential, mean: 20}", "12"});
        const char* const daily =
            "{kind: daily, peak_users: 400, off_peak_users: 100, per_user_per_hour: 12, "
            "peak_from_h: 0.005, peak_to_h: 0.01}";
        text += ", arrival: " +
                any({"at", "{kind: uniform, to_s: 90}", "{kind: poisson, rate_per_s: 0.7}",
                     "{kind: periodic, every_s: 10, size: 9}", daily});
        text += maybe(", deadline_s: 20");
        text += maybe(", category: {kind: choice, values: [high, low]}");
        const std::string pes =
            ", pes: {kind: choice, values: [1, 2, 3, 4], weights: [9, 3, 2, 1]}";
        text += has_wide_vm ? pes : feature(pes);
        text += has_services ? ", service: front" + client() : has_requests ? client() : "";
        return text + extrasOfSource();
    }

    std::string users() {
        std::string text = "name: users, count: 30, deadline_s: 15, users: ";
        text += any({"4", "{file: users.csv}"});
        text += ", think_s: " + any({"1", "{kind: exponential, mean: 4}"});
        text += has_services ? ", service: " + any({"mid", "db/read"})
                             : ", length_mi: {kind: exponential, mean: 8}";
        text += maybe(", category: {kind: choice, values: [high, shopper]}");
        return text + client() + extrasOfSource();
    }

    /// Front has the length of its requests. It calls mid and db, and mid calls db.
    std::vector<std::string> services(bool has_wide_group) {
        std::string front = fmt::format("name: front, vms: [v0{}]", has_wide_group ? ", wide" : "");
        front += ", calls: [{to: mid, share: 0.7" + client() + "}";
        front += ", {to: [db/read, db/write]" + client() + "}]";
        std::string mid =
            "name: mid, vms: v1, length_mi: " + any({"2", "{kind: exponential, mean: 5}"});
        mid += maybe(", calls: [{to: db/write, times: 2" + client() + "}]");
        std::vector<std::string> all{
            front, mid,
            "name: db, vms: v2, operations: [{name: read, length_mi: 1}, {name: "
            "write, length_mi: {kind: uniform, min: 1, max: 9}}]"};
        for (std::string& service : all) {
            service += any({"", "", ", latency_ms: 250"});
            std::vector<std::string> own;
            for (const char* role : {"admission", "scheduler", "balancer", "scaler", "resizer"})
                if ((has_resizer || role != std::string_view("resizer")) && below(4) == 0)
                    own.push_back(policy(role));
            service += own.empty() ? "" : ", policies: {" + joined(own) + "}";
        }
        return all;
    }

    /// From the files of `writeFiles`.
    std::string imported() {
        return "name: imported, " +
               any({"file: requests.log, length_mi: 12, where: {status: 200}",
                    "length_mi: 12, arrival: {kind: rates, file: hits.json, key_column: pod}",
                    "file: tasks.json, reference_mips: 1, count: 2, arrival: {kind: uniform, to_s: "
                    "20}"}) +
               extrasOfSource();
    }

    std::string workflows() {
        std::string text = "name: workflows, tasks: 14, count: 2, arrival: "
                           "{kind: uniform, to_s: 20}, workflow: ";
        // CyberShake's data may take longer than a VM lasts, and such a run is slow to give up.
        text += has_failures ? "montage" : any({"montage", "cybershake"});
        text += maybe(", deadline_s: 60");
        text += extrasOfSource();
        // Long tasks with endless retries are seldom done between two failures, which is slow.
        const bool retries_for_ever = has_failures && text.find("retries") == std::string::npos;
        return text + ", reference_mips: " + (retries_for_ever ? "0.1" : "1");
    }

    /// Any policy of the role that needs no table of its own.
    std::string policy(const std::string& role) {
        const Kind& kind =
            random_.pick(*findParameter(builtInSchema().policies().fields, role)->kinds);
        const bool is_on_demand = role == "scaler" && findParameter(kind.parameters, "max_vms") &&
                                  !findParameter(kind.parameters, "interval_s");
        if (kind.name == "bound" || kind.name == "python" || refusesRequests(kind) ||
            (is_on_demand && !has_functions) ||
            (kind.name == "none" && (role == "host_scaler" || role == "resizer")) ||
            (role == "scaler" && has_functions && !is_on_demand && below(5) > 0))
            return policy(role);
        std::string text = "kind: " + kind.name;
        if (isUsersCode(kind.name))
            text += ", file: " + (role == "scaler" && has_functions ? "keep_alive" : role) + ".lua";
        else if (findParameter(kind.parameters, "evaluations"))
            text += ", evaluations: 30";
        if (findParameter(kind.parameters, "interval_s"))
            text += ", interval_s: 3";
        for (const auto& [key, value] : {std::pair{"capacity", "12"},
                                         {"window_s", role == "scaler" ? "9" : "4"},
                                         {"grace_s", "2"},
                                         {"keep_alive_s", "4"},
                                         {"max_life_s", "15"},
                                         {"reuse", toss() ? "recent" : "random"},
                                         {"residency_s", "1.5"},
                                         {"signal", "backlog"},
                                         {"lower", "0.6"},
                                         {"max_vms", "5"},
                                         {"grow", "cheapest"},
                                         {"max_pes", "5"},
                                         {"half_life_s", "10"}})
            if (findParameter(kind.parameters, key) && !isUsersCode(kind.name) && toss())
                text += fmt::format(", {}: {}", key, value);
        if (kind.name == "pack")
            text += any({"", ", headroom: 1", ", slatah: 0.05"});
        if (kind.name == "histogram")
            text += ", bin_s: 1, range_s: 20, least_calls: 1, head: 60";
        if (kind.name == "cluster-autoscaler")
            text += ", unneeded_s: 3, delay_after_add_s: 6, threshold: " + any({"0.5", "1"});
        if (is_on_demand)
            text += any({"", "", ", min_vms: 2"});
        else if (kind.name == "step" || kind.name == "hpa" || kind.name == "alvec")
            text +=
                any({"", has_nodes ? "" : ", scope: datacenter", is_plain ? "" : ", min_vms: 0"});
        return fmt::format("{}: {{{}}}", role, text);
    }

private:
    bool refusesRequests(const Kind& kind) const {
        const auto isAny = [&](std::initializer_list<const char*> names) {
            return std::ranges::count(names, kind.name) > 0;
        };
        const bool plans = isAny({"heft"}) || (findParameter(kind.parameters, "evaluations") &&
                                               !isUsersCode(kind.name));
        return ((has_requests || has_functions || has_nodes || has_resizer) && isAny({"eres"})) ||
               ((has_services || has_functions || has_nodes || has_resizer) && plans) ||
               (is_plain && isAny({"knative"})) ||
               ((has_services || has_users) && isAny({"acs3o", "rb2b"})) ||
               (has_users && isAny({"ideal", "static"}));
    }

    std::string client() {
        std::string text = "timeout_s: " + any({"2", "5", "12", "1000"});
        if (toss()) {
            text += ", retries: " + any({"1", "3"});
            text += any({"", ", backoff_s: 1", ", backoff_s: 0.5, backoff_factor: 2"});
            text += maybe(", retry_budget: 0.5");
        }
        text += maybe(", cancels: true");
        return below(4) == 0 ? "" : ", client: {" + text + "}";
    }

    std::string region() {
        return has_network ? ", region: " + any({"europe", "asia", "africa"}) : "";
    }

    std::string hosts(const std::string& size) {
        std::string text = "{" + size + ", ram_mb: 4096, bandwidth_mbps: 8000";
        text += has_power ? ", power: {idle_w: 50, max_w: 90, sleep_w: 6}" : "";
        text += maybe(", sleep_when_empty: true, wake_s: 2");
        text += feature(", overcommit: {cpu: 2, ram: 2}");
        text += has_nodes ? any({"", ", boot_s: 5"}) : "";
        text += has_nodes && has_prices ? ", price_per_hour: 720, billing_s: 4" : "";
        if (has_failures)
            text += any({"", ", failures: {up_s: 40, repair_s: 0}",
                         ", failures: {up_s: {kind: exponential, mean: 50}, repair_s: 8}"});
        return text + "}";
    }

    std::string extrasOfSource() {
        std::string text = region();
        text += feature(", input_mb: 1, output_mb: {kind: exponential, mean: 2}");
        text += has_failures ? maybe(fmt::format(", retries: {}", below(2))) : "";
        return text + feature(fmt::format(", checkpoint: {{every_mi: 6, takes_mi: {}}}", below(2)));
    }
};

std::string listOf(const char* key, const std::vector<std::string>& items) {
    return items.empty() ? "" : fmt::format("{}:\n  - {{{}}}\n", key, joined(items, "}\n  - {"));
}

} // namespace

std::string anyOf(Random& random, std::initializer_list<const char*> choices) {
    return random.pick(std::vector(choices));
}

RandomScenario::RandomScenario(std::size_t seed) {
    Dice dice(seed);
    general.push_back(fmt::format("seed: {}", seed));
    general.push_back(dice.any({"", "", "duration_s: 70"}));
    general.push_back(dice.maybe("warmup_s: 5"));
    general.push_back(dice.has_users ? "" : dice.maybe("elasticity: {window_s: 10}"));
    general.push_back(dice.maybe("sample_s: 7"));
    general.push_back(dice.feature("transfers: between-datacenters"));
    general.emplace_back(seed % 3 > 0 && !dice.is_plain ? "stage_in: true" : "");
    general.emplace_back(dice.has_network ? "network: world" : "");

    const std::size_t sites = dice.is_plain                        ? dice.below(2)
                              : dice.has_network || dice.has_nodes ? 1 + dice.below(3)
                                                                   : dice.below(4);
    for (std::size_t i = 0; i < sites; ++i)
        datacenters.push_back(dice.datacenter(i));
    for (std::size_t i = 0; i < (dice.has_services ? 3 : 2); ++i)
        vms.push_back(dice.vmGroup(i, sites));
    if (sites > 0 && dice.has_wide_vm)
        vms.push_back("name: wide, count: 0, pool: 1, pes: 4, mips: 4, ram_mb: " +
                      dice.any({"4096", dice.has_nodes ? "4096" : "8192"}));
    if (sites > 0 && !dice.is_plain && seed % 17 < 5)
        vms.push_back(dice.arrivingTenants());
    if (sites > 0 && !dice.is_plain && dice.toss())
        vms.push_back(dice.tenants());
    workload.push_back(dice.stream());
    if (!dice.is_plain && !dice.has_services && dice.toss())
        workload.push_back(dice.workflows());
    if (!dice.is_plain && !dice.has_services && dice.below(3) == 0)
        workload.push_back(dice.imported());
    if (dice.has_users)
        workload.push_back(dice.users());
    if (dice.has_services)
        services = dice.services(sites > 0 && dice.has_wide_vm);

    policies.push_back(!dice.is_plain && !dice.has_requests && !dice.has_functions &&
                               !dice.has_nodes && !dice.has_resizer && dice.below(12) == 0
                           ? "scheduler: {kind: eres}"
                           : dice.policy("scheduler"));
    const bool runs_fleet = policies[0].find("eres") != std::string::npos;
    for (const char* role : {"admission", "router", "balancer", "scaler", "placement"})
        if (const std::string_view name = role;
            !(runs_fleet && name == "scaler") && !(dice.has_functions && name == "router") &&
            dice.below(4) > 0 && !(dice.is_plain && (name == "admission" || name == "router")))
            policies.push_back(dice.policy(role));
    if (sites > 0 && !runs_fleet && !dice.is_plain && dice.toss())
        policies.push_back(dice.policy("consolidator"));
    if (dice.has_nodes)
        policies.push_back(dice.policy("host_scaler"));
    if (dice.has_resizer)
        policies.push_back(dice.policy("resizer"));
    if (runs_fleet && sites == 0)
        datacenters.push_back(dice.datacenter(0));
}

void RandomScenario::writeFiles(const Folder& folder) {
    std::string log;
    for (int request = 0; request < 12; ++request)
        log += fmt::format("h - - [01/May/2024:08:00:{}0 +0000] \"GET / HTTP/1.1\" {} 5\n",
                           request / 4, request % 3 == 0 ? 404 : 200);
    folder.write("requests.log", log);
    folder.write("users.csv", "time_s,users\n0,2\n10,6\n30,1\n50,3\n");
    folder.write("hits.json", R"([{"metric": {"pod": "a"}, "values": [[0, "3"], [20, "2"]]},)"
                              R"({"metric": {"pod": "b"}, "values": [[5, "1"], [25, "4"]]}])");
    folder.write("tasks.json", R"({"workflow": {"tasks": [{"name": "a", "runtime": 8, "cores": 48,)"
                               R"("files": [{"link": "input", "name": "raw", "size": 3e8}]},)"
                               R"({"name": "b", "runtime": 6, "cores": 2, "parents": ["a"]}]}})");
    const auto writeScript = [&](const std::string& role, const std::string& hook) {
        folder.write(role + ".lua",
                     hook +
                         "\nfunction finished(cloudlet) record('told_s', cloudlet.response_s) end");
    };
    writeScript("admission", "function admit(cloudlet, cloud) return cloud.waiting < 15 end");
    writeScript("router", "function route(_, sites) return sites[math.random(#sites)] end");
    folder.write("scheduler.lua", "function schedule(_, vms) return vms[math.random(#vms)] end");
    writeScript("scaler", "function scale(cloud) return cloud.service and math.random(4) or "
                          "{v0 = math.random(4), v1 = math.random(0, 3)} end");
    writeScript(
        "keep_alive",
        "function keep_alive(_, _, idle_s) return math.random(0, 9), idle_s and idle_s // 2 end");
    folder.write(
        "vms.csv",
        "arrival_s,end_s,pes,ram_mb\n0,9,4,512\n4,,1,256\n9,30,8,1024\n9,9,2,0\n20,50,3,4096\n");
    writeScript("resizer", R"(
function resize(vm)
  local has_request = vm.request_mips < vm.mips * vm.pes
  return {pes = math.random(4), ram_mb = 512 * math.random(3), request_mips = has_request and math.random(3) or nil}
end)");
    writeScript("host_scaler", R"(
function scale_hosts(hosts, waiting)
  local host = hosts[math.random(#hosts)]
  if host.state == 'spare' then return {lease = {host}} end
  if host.state ~= 'draining' and #waiting == 0 and math.random(3) == 1 then return {release = {host}} end
end)");
    writeScript("placement", "function place(_, hosts) return hosts[#hosts] end");
    writeScript("consolidator", R"(
function consolidate(hosts)
  local from, to = hosts[math.random(#hosts)], hosts[math.random(#hosts)]
  local vm = from.residents[1]
  if vm and from ~= to and to.fits(vm) then return {{vm = vm, host = to}} end
end)");
}

std::string RandomScenario::yaml() const {
    return joined(general, "\n") + "\n" + listOf("datacenters", datacenters) + listOf("vms", vms) +
           listOf("services", services) + listOf("workload", workload) + "policies:\n  " +
           joined(policies, "\n  ") + "\n";
}

} // namespace lotka::test
