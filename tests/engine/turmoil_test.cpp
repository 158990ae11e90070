#include "engine/workload/workload.hpp"
#include "tests/support/any_policy.hpp"
#include "tests/support/harness.hpp"

#include <fmt/format.h>

#include <ranges>

using namespace lotka;
using namespace lotka::test;

namespace {

/// Moves one VM at random, where it fits.
constexpr const char* shuffle_script = R"(
function consolidate(hosts)
  local from, to = hosts[math.random(#hosts)], hosts[math.random(#hosts)]
  local vm = from.residents[1]
  if vm and not vm.moving and from ~= to and from.datacenter == to.datacenter and not to.down
      and to.free_mips >= 12 and to.free_ram_mb >= 1024 then
    return {{vm = vm, host = to}}
  end
end)";

/// Every VM has 3 PEs of 4 MIPS.
std::string turbulentScenario(std::size_t seed) {
    Random random(seed, 0, "turmoil");
    const auto maybe = [&](const std::string& text) { return random.below(2) == 0 ? text : ""; };
    const bool has_network = random.below(3) > 0;
    const auto region = [&] {
        return has_network ? "region: " + anyOf(random, {"europe", "asia", "africa"}) + ", " : "";
    };
    std::string yaml = fmt::format("seed: {}\n{}", seed, has_network ? "network: world\n" : "");
    yaml += anyOf(random, {"", "", "duration_s: 70\n", "warmup_s: 5\n"});
    yaml += "datacenters:\n";
    for (std::size_t i = 0, count = 1 + random.below(3); i < count; ++i) {
        yaml += "  - {carbon_g_per_kwh: 200, " + region();
        yaml += maybe("link_mbps: 16, ");
        yaml += maybe(fmt::format("outages: [{{from_s: {}, to_s: 45}}], ", 10 * random.below(4)));
        yaml += "hosts: [{count: 3, pes: 8, mips: 4, ram_mb: 4096, bandwidth_mbps: 8000, power: "
                "{idle_w: 50, max_w: 90}";
        yaml += maybe(", sleep_when_empty: true, wake_s: 2");
        yaml += maybe(", overcommit: {cpu: 2}");
        yaml += anyOf(random, {"", ", failures: {up_s: 40, repair_s: 0}",
                               ", failures: {up_s: {kind: exponential, mean: 50}, repair_s: 8}"});
        yaml += "}]}\n";
    }
    yaml += "vms:\n";
    const std::string sharing = anyOf(random, {"time", "space", "space-backfill"});
    for (int group = 0; group < 2; ++group) {
        yaml += "  - {count: 2, pool: 5, pes: 3, mips: 4, ram_mb: 1024, bandwidth_mbps: 100, "
                "sharing: " +
                sharing;
        yaml += maybe(", boot_s: 3");
        yaml +=
            anyOf(random, {"", ", lifetime_s: 30", ", lifetime_s: {kind: exponential, mean: 25}"});
        yaml += "}\n";
    }
    yaml += "workload:\n";
    for (const std::string& source :
         {"count: 40, length_mi: {kind: exponential, mean: 20}, deadline_s: 20, category: {kind: "
          "choice, values: [high, low]}, "
          "pes: {kind: choice, values: [1, 2, 3, 4], weights: [9, 3, 2, 1]}, arrival: " +
              anyOf(random,
                    {"at", "{kind: uniform, to_s: 90}", "{kind: periodic, every_s: 10, size: 9}"}),
          maybe("workflow: montage, tasks: 14, reference_mips: 1, count: 2, arrival: {kind: "
                "uniform, to_s: 20}")}) {
        if (source.empty())
            continue;
        yaml += "  - {" + region() + source;
        yaml += maybe(", input_mb: 1, output_mb: {kind: exponential, mean: 2}");
        yaml += source.starts_with("workflow") ? ", deadline_s: 60" : "";
        yaml += maybe(fmt::format(", retries: {}", random.below(2)));
        yaml += maybe(fmt::format(", checkpoint: {{every_mi: 6, takes_mi: {}}}", random.below(2)));
        yaml += "}\n";
    }
    if (seed % 10 == 0) // It takes the place of the scaler and the consolidator.
        return yaml + "policies: {scheduler: eres, " + anyPolicy(random, "router") + "}\n";
    yaml += "policies:\n";
    for (const auto& [role, choice] : policy_roles) {
        std::string policy = anyPolicy(random, role);
        if (role == std::string("consolidator") && random.below(2) == 0)
            policy = "consolidator: {kind: script, file: shuffle.lua, interval_s: 2}";
        if (policy.find("kind: step") != std::string::npos ||
            policy.find("kind: hpa") != std::string::npos ||
            policy.find("kind: alvec") != std::string::npos)
            policy.insert(policy.size() - 1, maybe(", scope: datacenter"));
        yaml += "  " + policy + "\n";
    }
    return yaml;
}

/// A turbulent scenario with a third group, of three tenants.
std::string withTenants(std::size_t seed) {
    std::string yaml = turbulentScenario(seed);
    return yaml.insert(
        yaml.find("workload:\n"),
        fmt::format("  - {{count: 3, mips: 4, pes: 2, start_s: {}, wait_for_host: true, "
                    "billed: used, load: {{kind: uniform, min: 0, max: 1, interval_s: 7}}{}}}\n",
                    5 * (seed % 3), seed % 2 == 0 ? "" : ", lifetime_s: 25"));
}

/// Edits that add prices, sleeping power and a scaler's limits to a turbulent scenario.
std::vector<std::string> economyOf(const Scenario& plain, std::size_t seed) {
    Random random(seed, 0, "economy");
    std::vector<std::string> edits;
    for (std::size_t i = 0; i < plain.datacenters.size(); ++i) {
        edits.push_back(
            fmt::format("datacenters.{}.prices={{vm_s: 0.{}, kwh: 900, transfer_gb: 7}}", i,
                        1 + random.below(9)));
        edits.push_back(fmt::format("datacenters.{}.pue=1.5", i));
        edits.push_back(fmt::format("datacenters.{}.hosts.0.power.sleep_w=6", i));
    }
    if (!plain.vms[0].spot_lifetime_s.isEmpty())
        edits.emplace_back("vms.0.free_if_taken_s=20");
    if (plain.scaler.kind() != "none")
        edits.insert(edits.end(),
                     {"policies.scaler.max_vms=5",
                      "policies.scaler.grow=" + anyOf(random, {"in-order", "cheapest"})});
    return edits;
}

/// Its length and the saving of its checkpoints, by their definition.
double workOf(const Scenario& scenario, const Workload& workload, CloudletId cloudlet) {
    double work_mi = workload.length_mi[cloudlet];
    if (const std::optional<CheckpointRule>& rule =
            scenario.workload[workload.source[cloudlet]].checkpoint)
        for (int i = 1; i * rule->every_mi < workload.length_mi[cloudlet]; ++i)
            work_mi += rule->takes_mi;
    return work_mi * workload.pes[cloudlet];
}

} // namespace

/// Seeded random scenarios in which regions, links, failures and spot VMs meet every policy.
class TurmoilTest : public QObject {
    Q_OBJECT

    static void check(const Scenario& scenario, const Results& results) {
        const Workload workload = drawWorkload(scenario, 0);
        const Metrics& metrics = results.metrics;
        double counted = 0, completed = 0, completed_mi = 0, attempts = 0, owed = 0;
        enum class Job { OnTime, Open, Late };
        std::map<CloudletId, Job> jobs; // A workflow is one, under its first task.
        for (CloudletId i = 0; i < workload.size(); ++i) {
            const CloudletRecord& record = results.cloudlets[workload.numberOf(i)];
            if (record.status == Status::Expected) {
                QVERIFY(workload.arrival_s[i] > results.horizon_s);
                continue;
            }
            const bool is_done = record.status == Status::Completed;
            QVERIFY(is_done ? record.answered_s >= record.finish_s &&
                                  record.answered_s <= results.horizon_s
                            : record.reason > 0);
            QVERIFY(record.attempts <= scenario.workload[workload.source[i]].retries + 1);
            // As it is drawn, a task has its workflow's arrival.
            const bool counts = workload.arrival_s[i] >= scenario.warmup_s;
            counted += counts ? 1 : 0;
            completed += is_done && counts ? 1 : 0;
            const double due_s = workload.arrival_s[i] + workload.deadline_s[i];
            const bool had_time = !is_done && due_s > results.horizon_s &&
                                  results.reasons[record.reason].ends_with("duration_s");
            owed += counts && !had_time ? 1 : 0;
            if (counts) {
                const CloudletId job = workload.isTask(i) ? workload.runOf(i).first : i;
                jobs[job] = std::max(
                    jobs[job], had_time                                              ? Job::Open
                               : !is_done || record.answered_s > due_s * (1 + 1e-13) ? Job::Late
                                                                                     : Job::OnTime);
            }
            completed_mi += is_done ? workOf(scenario, workload, i) : 0;
            attempts += is_done ? record.attempts - 1 : 0;
        }
        // Each ends exactly once.
        QCOMPARE(metrics.arrived, counted);
        QCOMPARE(metrics.completed, completed);
        QCOMPARE(metrics.served_share, completed / owed);
        const auto count = [&](Job job) {
            return static_cast<double>(std::ranges::count(jobs | std::views::values, job));
        };
        QCOMPARE(metrics.sla_violation_rate,
                 count(Job::Late) / (count(Job::Late) + count(Job::OnTime)));
        double in_datacenters = 0;
        for (const NamedMetrics& datacenter : results.datacenters)
            in_datacenters += datacenter.metrics.completed;
        QCOMPARE(in_datacenters, completed);
        QVERIFY(!(metrics.interruptions < attempts));

        // The MIPS-seconds that the meters saw are the work completed and the work lost.
        const double done_mi = metrics.utilization * metrics.vm_seconds * 12;
        const double accounted_mi =
            completed_mi + (scenario.hasFailures() ? metrics.lost_work_mi : 0);
        if (scenario.duration_s)
            QVERIFY(!(done_mi < accounted_mi * (1 - 1e-9)));
        else
            COMPARE_NEAR(done_mi, accounted_mi, 1e-8);

        // A VM that never moves has no lease while its host is down.
        for (const Downtime& down :
             scenario.movesVms() ? std::vector<Downtime>() : results.downtimes)
            for (const Lease& lease : results.leases)
                QVERIFY(lease.host != down.host || lease.released_s <= down.from_s ||
                        lease.leased_s >= down.to_s);
    }

    static void checkAccounts(const Scenario& scenario, const Results& results) {
        const Metrics& metrics = results.metrics;
        double in_datacenters = 0, in_groups = 0, in_hosts_j = 0;
        for (const NamedMetrics& datacenter : results.datacenters)
            in_datacenters += datacenter.metrics.cost;
        for (const NamedMetrics& group : results.groups)
            in_groups += group.metrics.cost;
        for (const HostRecord& host : results.hosts)
            in_hosts_j += host.energy_j;
        COMPARE_NEAR(in_datacenters, metrics.cost, 1e-9);
        COMPARE_NEAR(in_groups + metrics.transfer_cost + metrics.energy_cost, metrics.cost, 1e-9);
        COMPARE_NEAR(metrics.energy_cost, 900 * metrics.energy_kwh, 1e-9);
        COMPARE_NEAR(1.5 * in_hosts_j, 3.6e6 * metrics.energy_kwh, 1e-9);
        for (const double share : {metrics.served_share, metrics.work_share, metrics.tenant_share})
            QVERIFY(!(share < 0 || share > 1));
        QVERIFY(!(metrics.tenant_share < metrics.served_share));
        QVERIFY(metrics.rejected == 0 || metrics.work_share < 1);
        QVERIFY(results.groups[2].metrics.vm_seconds <= 3 * (scenario.vms[2].lifetime_s + 10));
        if (scenario.scaler.settings.text("scope") == "cloud" &&
            scenario.scheduler.kind() != "queue-pso")
            for (const Sample& sample : results.timeline)
                QVERIFY(sample.vms - sample.draining <= 5 + 3); // The tenants do not count.
    }

private slots:
    void accountsAddUpAndAnOutageAfterTheEndChangesNothing() {
        const Folder folder;
        folder.write("shuffle.lua", shuffle_script);
        const std::size_t seeds = std::max(200, qEnvironmentVariableIntValue("LOTKA_SEEDS"));
        for (std::size_t seed = 0; seed < seeds; ++seed) {
            const std::string yaml = withTenants(seed);
            const Scenario plain = folder.load(yaml).cases[0];
            std::vector<std::string> edits = economyOf(plain, seed);
            const auto tell = qScopeGuard([&] {
                if (QTest::currentTestFailed() || std::uncaught_exceptions() > 0)
                    qWarning("%s%s", yaml.c_str(), joined(edits, "\n").c_str());
            });
            const Scenario scenario = folder.load(yaml, edits).cases[0];
            const Results results = simulate(scenario, {.recording = {100, SIZE_MAX, true}});
            checkAccounts(scenario, results);
            if (QTest::currentTestFailed())
                return;
            if (!plain.datacenters[0].outages.empty())
                continue;
            edits.emplace_back("datacenters.0.outages=[{from_s: 1e12, to_s: 2e12}]");
            const Metrics later = simulate(folder.load(yaml, edits).cases[0]).metrics;
            for (const Metric& metric : allMetrics())
                if (!std::isnan(metric.of(results.metrics)))
                    COMPARE_NEAR(metric.of(later), metric.of(results.metrics), 1e-9);
        }
    }

    void eachCloudletEndsOnceAndWorkIsConserved() {
        const Folder folder;
        folder.write("shuffle.lua", shuffle_script);
        const std::size_t seeds = std::max(300, qEnvironmentVariableIntValue("LOTKA_SEEDS"));
        double interruptions = 0, moves = 0;
        for (std::size_t seed = 0; seed < seeds; ++seed) {
            const std::string yaml = turbulentScenario(seed);
            const auto tell = qScopeGuard([&] {
                if (QTest::currentTestFailed() || std::uncaught_exceptions() > 0)
                    qWarning("%s", yaml.c_str());
            });
            const Scenario scenario = folder.load(yaml).cases[0];
            const Results results = simulate(scenario, {.recording = {100, SIZE_MAX, true}});
            check(scenario, results);
            if (QTest::currentTestFailed())
                return;
            const Metrics unrecorded = simulate(scenario).metrics;
            for (const Metric& metric : allMetrics())
                QCOMPARE(exactText(metric.of(unrecorded)), exactText(metric.of(results.metrics)));
            interruptions += std::fmax(results.metrics.interruptions, 0);
            moves +=
                results.metrics.host_failures > 0 ? std::fmax(results.metrics.vm_migrations, 0) : 0;
        }
        QVERIFY(interruptions > 1000 && moves > 100); // The scenarios do reach what they are for.
    }
};

LOTKA_TEST(TurmoilTest)
#include "turmoil_test.moc"
