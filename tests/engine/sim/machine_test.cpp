#include "engine/sim/cloudlets/deliveries.hpp"

#include "tests/support/harness.hpp"

#include <fmt/format.h>

using namespace lotka;
using namespace lotka::test;
using namespace std::string_literals;

namespace {

/// The simulator's lower parts, to be driven by hand.
struct Rig {
    explicit Rig(const std::string& yaml)
        : scenario(Folder().load(yaml).cases[0]), run(scenario, drawWorkload(scenario, 0), {}),
          machines(run), lifecycle(run), executor(run, machines),
          deliveries(run, machines.pools, executor) {
        machines.fleet.advance(0);
    }

    void arrive(CloudletId cloudlet, VmId vm) {
        lifecycle.arrive(state.demandOf(cloudlet));
        assign(cloudlet, vm);
    }
    void assign(CloudletId cloudlet, VmId vm) {
        deliveries.assign(state.demandOf(cloudlet), state.vms[vm]);
    }
    double finishNext() {
        state.now = executor.nextFinish();
        executor.finishUntil(state.now,
                             [&](CloudletId cloudlet) { deliveries.completed(cloudlet); });
        return state.now;
    }

    Scenario scenario;
    RunContext run;
    RunState& state = run.state;
    Machines machines;
    Lifecycle lifecycle;
    Executor executor;
    Deliveries deliveries;
};

} // namespace

/// Changes of speed and interruptions, worked by hand.
class MachineTest : public QObject {
    Q_OBJECT

private slots:
    /// 100 and 300 MI at 10 MIPS have 60 and 260 left at 4 s. At 2 MIPS those take 30 and 130 s.
    void aProcessorKeepsItsProgressWhenItsRateChanges() {
        Processor processor;
        processor.start(0, 0, 100, 1);
        processor.start(0, 1, 300, 1);
        processor.setRate(10);
        processor.changeRate(4, 2);
        QCOMPARE(processor.nextFinish(), 34.0);
        QCOMPARE(processor.remaining(9), 300.0);
        processor.finishFirst(34, 1);
        processor.setRate(2);
        QCOMPARE(processor.nextFinish(), 134.0);
    }

    /// Two VMs share 1,000 MIPS: 5,000 MI end at 10 s, and the last 5,000 of 10,000 take 5 s more.
    /// The host, half loaded throughout, draws 360 W.
    void aVmRunsAtWhatItIsGranted() {
        Rig rig("datacenters: [{hosts: [{pes: 2, mips: 1000, power: {idle_w: 0, max_w: "
                "720}}]}]\nvms: [{count: 2, mips: 1000}]\n"
                "workload: [{count: 1, length_mi: 5000}, {count: 1, length_mi: 10000}]");
        rig.arrive(0, 0);
        rig.arrive(1, 1);
        for (const VmId vm : rig.state.hosts.all()[0].residents)
            rig.machines.cpus.grant(rig.state.vms[vm], 500);
        QCOMPARE(rig.state.vms[1].askedMips(), 1000.0);
        QCOMPARE(rig.state.vms[1].grantedMips(), 500.0);
        QCOMPARE(rig.finishNext(), 10.0);
        rig.machines.cpus.grant(rig.state.vms[1], 1000);
        QCOMPARE(rig.finishNext(), 15.0);
        rig.run.meters.measure(rig.run.results);
        QCOMPARE(rig.run.results.metrics.energy_kwh, 360 * 15 / 3.6e6);
        QCOMPARE(rig.run.results.metrics.utilization, 0.5);
    }

    void aHostListsItsVms() {
        Rig rig("datacenters: [{hosts: [{pes: 4, mips: 1}]}]\nvms: [{count: 3, mips: "
                "1}]\nworkload: [{count: 1, length_mi: 1}]");
        rig.machines.fleet.retire(std::vector<VmId>{1});
        QVERIFY(rig.state.hosts.all()[0].residents == (std::vector<VmId>{0, 2}));
    }

    void anInterruptedCloudletGoesOnElsewhere_data() {
        QTest::addColumn<bool>("keeps_progress");
        QTest::addColumn<double>("finish_s");
        QTest::addColumn<unsigned>("attempt");
        QTest::newRow("with 70 of its 100 s left") << true << 100.0 << 1U;
        QTest::newRow("from the beginning") << false << 130.0 << 2U;
    }

    void anInterruptedCloudletGoesOnElsewhere() {
        QFETCH(bool, keeps_progress);
        QFETCH(double, finish_s);
        QFETCH(unsigned, attempt);
        Rig rig("vms: [{count: 2, mips: 1}]\nworkload: [{count: 1, length_mi: 100}]");
        rig.arrive(0, 0);
        rig.state.now = 30;
        QVERIFY(!rig.deliveries.interrupt(0, rig.state.vms[1]));
        QVERIFY(rig.deliveries.interrupt(0, rig.state.vms[0], {.is_loss = !keeps_progress}));
        QVERIFY(rig.state.stateOf(0) == CloudletState::AtBroker);
        rig.assign(0, 1);
        QCOMPARE(rig.finishNext(), finish_s);
        QCOMPARE(rig.state.cloudlets.attempt[0], attempt);
    }

    /// Task 1 is on its way to VM 1, where 2 runs and 3 waits.
    void aVmIsEmptiedOfCloudletsInEveryState() {
        const Folder folder;
        const std::string dax = folder.write("w.dax", daxOf({1, 1, 1, 1}, {{0, 1, 1e9}})).string();
        Rig rig("vms: [{count: 2, mips: 1000, sharing: space}]\nworkload: [{file: " + dax + "}]");
        rig.arrive(0, 0);
        rig.finishNext();
        for (CloudletId task = 1; task < 4; ++task)
            rig.arrive(task, 1);
        QCOMPARE(rig.deliveries.nextEvent(), 9.0); // 1 GB at 1,000 Mbit/s, from 1 s
        QVERIFY(rig.deliveries.interruptAll(rig.state.vms[1], {}) ==
                (std::vector<CloudletId>{3, 1, 2}));
        QVERIFY(std::isinf(rig.deliveries.nextEvent()) && std::isinf(rig.executor.nextFinish()));
        QCOMPARE(rig.state.totals.running + rig.state.totals.busy, 0);
        QCOMPARE(rig.state.totals.unassigned_mi, 3000.0);
    }
};

LOTKA_TEST(MachineTest)
#include "machine_test.moc"
