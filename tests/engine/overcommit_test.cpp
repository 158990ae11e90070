#include "engine/scenario/schema.hpp"
#include "tests/support/harness.hpp"

#include <fmt/format.h>

using namespace lotka;
using namespace lotka::test;

namespace {

/// Throws unless each host has reserved exactly its VMs, and grants no more than it has.
void auditHosts(const Cloud& cloud) {
    const auto require = [](bool holds, const char* otherwise) {
        if (!holds)
            throw std::logic_error(otherwise);
    };
    for (std::uint32_t number = 0; number < cloud.hosts().size(); ++number) {
        const Host& host = cloud.hosts()[number];
        Resources free = host.group->reservable();
        double granted_mips = 0;
        int vms = 0;
        for (const Vm& vm : cloud.allVms()) {
            if (!vm.isLeased() || (vm.host != number && vm.target != number))
                continue;
            ++vms;
            free.mips -= vm.needs.mips;
            free.ram_mb -= vm.needs.ram_mb;
            granted_mips += vm.host == number ? vm.grantedMips() : 0;
            require(vm.grantedMips() <= vm.askedMips() + 1e-9, "a VM got more than it asked");
        }
        require(vms == host.vms && isNear(host.free.mips, free.mips, 1e-9) &&
                    isNear(host.free.ram_mb, free.ram_mb, 1e-9),
                "a reservation leaked");
        require(free.ram_mb > -1e-6 && free.mips > -1e-6, "a host reserved more than it may");
        require(granted_mips <= host.group->capacity.mips * (1 + 1e-9),
                "a host granted more than it has");
        require(isNear(host.used_mips, granted_mips, 1e-9), "a host lost count of its use");
    }
}

/// Audits the hosts twice a second, and lets the scenario's own consolidator act if it has one.
class Auditor : public Consolidator {
public:
    Auditor(const PolicyContext& timing, const PolicyContext& context)
        : Consolidator(timing),
          own_(builtInSchema().catalogue.find("consolidator", context.choice).make(context)) {}

    static std::unique_ptr<Consolidator> make(const PolicyContext& context) {
        const Node settings = Node::map({{"interval_s", Node::scalar(0.5)}});
        return std::make_unique<Auditor>(
            PolicyContext{context.choice, settings, context.scenario, context.journal, context.now},
            context);
    }

    Consolidation consolidate(const Cloud& cloud, const LoadHistory& history) override {
        auditHosts(cloud);
        return dynamic_cast<Consolidator&>(*own_).consolidate(cloud, history);
    }

private:
    std::unique_ptr<Policy> own_;
};

std::string overcommittedScenario(Random& random, bool has_tenants) {
    const auto any = [&](std::initializer_list<const char*> choices) {
        return std::string(random.pick(std::vector(choices)));
    };
    const std::string hosts = fmt::format(
        "{{hosts: [{{count: 3, pes: 2, mips: 800, ram_mb: 2000, bandwidth_mbps: 4000, "
        "sleep_when_empty: true, wake_s: {}, power: {{idle_w: 50, max_w: 90}}, overcommit: {{cpu: "
        "3, ram: 2}}}}, {{count: 2, pes: 4, mips: 1200, ram_mb: 2000, bandwidth_mbps: 9000, power: "
        "{{table_w: [70, 110, 120]}}, overcommit: {{cpu: 2}}}}]}}",
        any({"0", "1.5"}));
    const bool is_eres = random.below(4) == 0;
    const std::string policies =
        is_eres ? fmt::format("scheduler: {{kind: eres, lower: 0.5, slack: {}}}", any({"1", "3"}))
                : fmt::format(
                      "scheduler: {}, balancer: {}, scaler: {}, consolidator: {}",
                      any({"round-robin", "mct", "fcfs", "heft", "min-min"}),
                      any({"none", "{kind: honeybee, interval_s: 2}"}),
                      any({"none", "{kind: step, interval_s: 1}", "{kind: target, interval_s: 2}"}),
                      any({"pack", "threshold", "{kind: mad, select: mc}",
                           "{kind: iqr, select: mu}", "{kind: lr, select: random}"}));
    return fmt::format(
        "seed: {}\ndatacenters: [{}]\nvms: [{{count: 3, pool: 4, pes: 2, mips: 1000, ram_mb: 500, "
        "boot_s: {}, sharing: {}}}, {{count: 2, pool: 2, mips: 500, ram_mb: 300}}{}]\n"
        "workload: [{{count: 40, length_mi: {{kind: exponential, mean: 3000}}, arrival: {{kind: "
        "poisson, rate_per_s: 1}}}}{}]\npolicies: {{{}}}",
        random.below(1000), random.below(2) == 0 ? hosts : hosts + ", " + hosts, any({"0", "2"}),
        any({"time", "space"}),
        has_tenants ? ", {count: 12, mips: 900, ram_mb: 900, bandwidth_mbps: 10, lifetime_s: 15, "
                      "wait_for_host: true, load: {kind: uniform, min: 0, max: 1, interval_s: 3}}"
                    : "",
        any({"", ", {workflow: montage, tasks: 20}"}), policies);
}

} // namespace

/// Seeded random clouds with overcommit and migration, beside scalers, balancers and workflows.
class OvercommitTest : public QObject {
    Q_OBJECT

private slots:
    void noWorkIsLostOrMadeAndNoHostIsOverdrawn() {

        std::size_t arrived = 0;
        std::size_t cut_short = 0;
        for (std::size_t seed = 0; seed < 160; ++seed) {
            Random random(seed, 0, "overcommit");
            const bool has_tenants = seed % 2 == 0;
            const std::string yaml = overcommittedScenario(random, has_tenants);
            Scenario scenario = Folder().load(yaml).cases[0];
            if (scenario.consolidator.make)
                scenario.consolidator.make = Auditor::make;
            Results results;
            try {
                results = simulate(scenario, {.recording = {.samples = 10}});
            } catch (const std::exception& error) {
                QFAIL((error.what() + ("\n" + yaml)).c_str());
            }
            const Workload workload = drawWorkload(scenario, 0);
            QVERIFY2(results.metrics.completed == static_cast<double>(workload.size()),
                     yaml.c_str());
            double work_mi = 0;
            for (CloudletId cloudlet = 0; cloudlet < workload.size(); ++cloudlet)
                work_mi += workload.length_mi[cloudlet];
            double granted_mi = 0;
            double energy_j = 0;
            for (const HostRecord& host : results.hosts) {
                granted_mi += host.granted_mi;
                energy_j += host.energy_j;
            }
            if (!has_tenants)
                COMPARE_NEAR(granted_mi, work_mi, 1e-9);
            COMPARE_NEAR(energy_j, results.metrics.energy_kwh * 3.6e6, 1e-9);
            for (const VmMigration& move : results.vm_migrations)
                ++(move.has_arrived || std::isnan(move.end_s) ? arrived : cut_short);
        }
        QVERIFY2(arrived > 500 && cut_short > 20, "the cases must reach both ends of a move");
    }
};

LOTKA_TEST(OvercommitTest)
#include "overcommit_test.moc"
