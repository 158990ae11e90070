#include "tests/support/harness.hpp"

using namespace lotka;
using namespace lotka::test;
using namespace std::string_literals;

/// A setting that can have no effect gets a warning, and one that has an effect gets none.
class WarningTest : public QObject {
    Q_OBJECT

    /// Five cloudlets arrive at 0 on two space-shared VMs.
    static std::string plain() {
        return "vms: [{name: v, count: 2, mips: 1, sharing: space}]\nworkload: [{name: w, count: "
               "5, length_mi: 1}]\n";
    }

private slots:
    void aSettingWithoutEffectIsNamed_data() {
        QTest::addColumn<QStringList>("edits");
        QTest::addColumn<QString>("named");
        const auto row = [](const char* name, const QStringList& edits, const char* named) {
            QTest::newRow(name) << edits << named;
        };
        const QString poisson =
            "workload.w.arrival={kind: poisson, rate_per_s: 0.1}"; // ends at about 50 s
        const QString periodic = "workload.w.arrival={kind: periodic, every_s: 10}"; // ends at 40 s
        const QString bees = "policies.balancer=honeybee";
        const QString hosts = "datacenters=[{name: d, hosts: [{name: h, pes: 2, mips: 1}]}]";
        row("nothing amiss", {}, "");
        row("a warm-up past all arrivals", {"warmup_s=100"}, "warmup_s");
        row("a warm-up past drawn arrivals", {poisson, "warmup_s=100"}, "warmup_s");
        row("a warm-up within them", {poisson, "warmup_s=10"}, "");
        row("a warm-up until the last arrival", {periodic, "warmup_s=40"}, "");
        row("a warm-up just past it", {periodic, "warmup_s=41"}, "warmup_s");
        row("a warm-up past the duration", {"warmup_s=9", "duration_s=8"}, "warmup_s");
        row("arrivals past the duration", {periodic, "duration_s=30"}, "workload.w");
        row("an interval past the duration", {bees, "duration_s=8"},
            "policies.balancer.interval_s");
        row("a balancer with queues to balance", {bees}, "");
        row("a balancer beside heft", {bees, "policies.scheduler=heft"}, "policies.balancer");
        row("a balancer beside a Lua plan",
            {bees, "policies.scheduler={kind: script, file: plan.lua}"}, "policies.balancer");
        row("a balancer beside a Lua schedule",
            {bees, "policies.scheduler={kind: script, file: arrival.lua}"}, "");
        row("a balancer beside a central queue", {bees, "policies.scheduler=fcfs"},
            "policies.balancer");
        row("a balancer on time-shared VMs", {bees, "vms.v.sharing=time"}, "policies.balancer");
        row("a window for a Lua schedule",
            {"policies.scheduler={kind: script, file: arrival.lua, window_s: 5}"},
            "policies.scheduler.window_s");
        row("a pool that nothing draws on", {"vms.v.pool=2"}, "vms.v.pool");
        row("a pool of a stated baseline", {"vms.v.pool=2", "policies.scaler=none"}, "");
        row("a router with one datacenter", {hosts, "policies.router=round-robin"},
            "policies.router");
        row("a placement without hosts", {"policies.placement=best-fit"}, "policies.placement");
        row("least power without power", {hosts, "policies.placement=least-power"},
            "policies.placement");
        row("an energy weight without power", {"policies.scheduler={kind: ga, energy_weight: 1}"},
            "policies.scheduler.energy_weight");
        row("sleep without power", {hosts, "datacenters.d.hosts.h.sleep_when_empty=true"},
            "datacenters.d.hosts.h.sleep_when_empty");
        row("transfers without a workflow", {"transfers=none"}, "transfers");
    }

    void aSettingWithoutEffectIsNamed() {
        QFETCH(QStringList, edits);
        QFETCH(QString, named);
        const Folder folder;
        folder.write("plan.lua", "function plan(cloudlets, vms) return {} end");
        folder.write("arrival.lua", "function schedule(cloudlet, vms) return vms[1] end");
        std::vector<std::string> changes;
        for (const QString& edit : edits)
            changes.push_back(edit.toStdString());
        std::vector<std::string> settings;
        for (const Problem& warning : folder.load(plain(), changes).warnings)
            settings.push_back(warning.message.substr(0, warning.message.find(':')));
        QCOMPARE(joined(settings), named.toStdString());
    }

    void anAxisThatOneVariantTurnsOffIsNamed() {
        const std::string yaml =
            plain() + "policies: {scaler: alvec}\nvariants: [{name: first}, "
                      "{name: other, set: {}}]\nsweep: {policies.scaler.alpha: [10, 100]}";
        const auto warningsWith = [&](const std::string& set) {
            std::string text;
            for (const Problem& warning :
                 Folder().load(yaml, {"vms.v.pool=5", "variants.other.set=" + set}).warnings)
                text += warning.message;
            return text;
        };
        VERIFY_CONTAINS(warningsWith("{policies.scaler.pick: authors}"),
                        "changes nothing in 'other'");
        QCOMPARE(warningsWith("{policies.scaler.pick: mean}"), ""s);
        QCOMPARE(warningsWith("{policies.scaler: step}"), ""s);
    }

    void aRunThatCountsNothingSaysSo() {
        VERIFY_CONTAINS(joined(Folder().run(plain(), {"warmup_s=100"}).warnings), "warmup_s");
        QVERIFY(Folder().run(plain()).warnings.empty());
    }

    void leavingABrokenScriptLeavesNoKeyBehind() {
        const Folder folder;
        folder.write("broken.lua", "function schedule(");
        const std::string yaml =
            plain() + "policies: {scheduler: {kind: script, file: broken.lua, own: 2}}\n";
        QCOMPARE(folder.errorOf(yaml, {"policies.scheduler.kind=mct"}), ""s);
        const std::string error =
            folder.errorOf(yaml + "sweep: {policies.scheduler.kind: [script, mct]}");
        VERIFY_CONTAINS(error, "broken.lua");
        QVERIFY2(error.find("unknown key") == std::string::npos, error.c_str());
    }
};

LOTKA_TEST(WarningTest)
#include "warning_test.moc"
