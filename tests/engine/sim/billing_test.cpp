#include "engine/core/spread.hpp"
#include "tests/support/harness.hpp"

#include <fmt/format.h>

using namespace lotka;
using namespace lotka::test;

class BillingTest : public QObject {
    Q_OBJECT

private slots:
    // By hand. Two VMs are leased for 100 s at 1 a second. One runs from 30 s to 100 s, and the
    // other runs nothing.
    void aLeaseIsBilledByItsGroupsRule_data() {
        QTest::addColumn<QString>("rule");
        QTest::addColumn<double>("cost");
        QTest::newRow("by the second") << "billed: leased" << 200.0;
        QTest::newRow("whole units") << "billing_s: 60" << 240.0;
        QTest::newRow("an exact unit is not rounded up") << "billing_s: 50" << 200.0;
        QTest::newRow("a minimum") << "billing_min_s: 150" << 300.0;
        QTest::newRow("a minimum that is passed") << "billing_min_s: 60" << 200.0;
        QTest::newRow("the minimum in units") << "billing_min_s: 130, billing_s: 60" << 360.0;
        QTest::newRow("by use") << "billed: used" << 70.0;
        QTest::newRow("an unused VM has no minimum") << "billed: used, billing_min_s: 90" << 90.0;
        QTest::newRow("use in units") << "billed: used, billing_s: 3600" << 3600.0;
    }
    void aLeaseIsBilledByItsGroupsRule() {
        QFETCH(QString, rule);
        QFETCH(double, cost);
        const Results results =
            runTable("[{count: 2, mips: 1, price_per_hour: 3600, " + rule.toStdString() + "}]",
                     "arrival_s,length_mi\n30,70");
        QCOMPARE(results.metrics.cost, cost);
        QCOMPARE(results.metrics.vm_seconds, 200.0);
    }

    // 10 s at the group's 2 and at the datacenter's 5, and 100 MB at 0.01 for each.
    void aGroupsPriceReplacesOnlyTheDatacentersPriceOfTime() {
        const Results results = runTable(
            "[{mips: 1, ram_mb: 100, price_per_hour: 7200}, {mips: 1, ram_mb: 100}]",
            "length_mi\n10",
            "datacenters: [{prices: {vm_s: 5, ram_mb: 0.01}, hosts: [{pes: 2, mips: 1}]}]");
        QCOMPARE(results.groups[0].metrics.cost, 21.0);
        QCOMPARE(results.groups[1].metrics.cost, 51.0);
    }

    void aGroupWithoutAPriceBesideOneWithIsPointedOut() {
        const Study study = Folder().load("vms: [{mips: 1, price_per_hour: 1}, {mips: 1}]\n"
                                          "workload: [{count: 1, length_mi: 1}]");
        QCOMPARE(study.warnings.size(), 1U);
        VERIFY_CONTAINS(study.warnings[0].message,
                        "vms.1: cost is empty in a run that rents these");
    }

    // Uniform on [10, 30] has mean 20 and standard deviation 20 / sqrt(12).
    void eachVmDrawsItsOwnBootTime() {
        const Results results = runTable(
            "[{count: 2000, mips: 1, boot_s: {kind: uniform, min: 10, max: 30}}]", "length_mi\n99");
        std::vector<double> boots_s;
        for (const Lease& lease : results.leases)
            boots_s.push_back(lease.ready_s - lease.leased_s);
        COMPARE_NEAR(spreadOf(boots_s).mean, 20, 0.02);
        COMPARE_NEAR(spreadOf(boots_s).stddev, 5.77, 0.04);
        QCOMPARE(results.cloudlets[0].start_s, std::ranges::min(boots_s));
    }
};

LOTKA_TEST(BillingTest)
#include "billing_test.moc"
