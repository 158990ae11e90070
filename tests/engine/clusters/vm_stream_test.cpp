#include "engine/sim/simulation.hpp"
#include "tests/support/reading.hpp"

using namespace lotka;
using namespace lotka::test;

/// Tenants that arrive and leave.
class VmStreamTest : public QObject {
    Q_OBJECT

    /// One-PE VMs offer a load of 8 to a host of 10 PEs.
    static constexpr const char* erlang = R"(
duration_s: 25000
datacenters: [{hosts: [{pes: 10, mips: 1}]}]
vms: [{name: v, mips: 1, arrival: {kind: poisson, rate_per_s: 8}, lifetime_s: {kind: exponential, mean: 1}}])";

    static constexpr const char* from_file = R"(
duration_s: 100
datacenters: [{hosts: [{count: 2, pes: 4, mips: 1}]}]
vms: [{name: v, mips: 1, file: vms.csv, price_per_hour: 3600}]
policies: {placement: first-fit})";

    static Metrics metricsOf(const char* yaml, const std::vector<std::string>& edits = {}) {
        return simulate(Folder().load(yaml, edits).cases[0]).metrics;
    }

private slots:
    void rejectionsFollowErlangB() {
        const Metrics metrics = metricsOf(erlang);
        COMPARE_NEAR(metrics.vm_rejection_rate, 0.1217, 0.005);
        COMPARE_NEAR(metrics.tenant_share, 1 - 0.1217, 0.005);
        COMPARE_NEAR(metrics.packing_density, 0.8 * (1 - 0.1217), 0.005);
    }

    /// Erlang C is 0.4092, and the mean wait that over 10 - 8.
    void waitsFollowErlangC() {
        const Metrics metrics = metricsOf(erlang, {"vms.v.wait_for_host=true"});
        QCOMPARE(metrics.vm_rejection_rate, 0);
        COMPARE_NEAR(metrics.vm_wait_mean_s, 0.2046, 0.025);
    }

    /// The third VM finds 1 PE free on each host. The fourth takes the room that the first leaves
    /// at that very time, and stays.
    void aFileGivesEachVm() {
        const Folder folder;
        folder.write("vms.csv", "arrival_s,end_s,pes\n0,20,3\n5,45,3\n10,40,2\n20,,4\n");
        const Metrics metrics = folder.run(from_file).metrics;
        QCOMPARE(metrics.vm_rejection_rate, 0.25);
        QCOMPARE(metrics.cost, 60 + 120 + 320);
        QCOMPARE(metrics.tenant_share, 500.0 / 560);
        QCOMPARE(metrics.packing_density, 500.0 / (4 * 140));
        // In order of arrival: the third gets that room, and the fourth waits for the second host.
        QCOMPARE(folder.run(from_file, {"vms.v.wait_for_host=true"}).metrics.vm_wait_mean_s,
                 (10 + 25) / 4.0);
        QCOMPARE(folder.run(from_file, {"vms.v.count=2"}).metrics.peak_vms, 2);
        QCOMPARE(folder.run(from_file, {"warmup_s=10"}).metrics.vm_rejection_rate, 0.5);
    }

    void aVmThatNoHostCouldHoldBlocksNoOther() {
        const Folder folder;
        folder.write("vms.csv", "arrival_s,pes\n0,5\n1,1\n");
        const Results results = folder.run(from_file, {"vms.v.wait_for_host=true"});
        QCOMPARE(results.metrics.vm_seconds, 99);
        VERIFY_CONTAINS(results.warnings.at(0), "no host could hold");
    }

    void aFileWithoutEndsSaysSo() {
        const Trace trace = readWith("vms", "arrival_s,gone,pes,ram_mb\n0,5,1,1\n", Node::map());
        VERIFY_CONTAINS(trace.notes.at(0).message, "no column says when the VMs leave");
    }

    void layoutsGiveTheSameVms_data() {
        QTest::addColumn<QString>("text");
        QTest::newRow("own") << "arrival_s,lifetime_s,pes,ram_mb\n300,,30,71680\n0,600,2,4096\n";
        QTest::newRow("units") << "Start;Lifetime (min);Cores;Memory (GiB)\n0;10;2;4\n300;;30;70\n";
        QTest::newRow("Azure") << "aB/"
                                  "c,d+e,fg,0,600,9.5,1.5,8.5,Interactive,2,4\nhi,jk,lm,300,,9.5,1."
                                  "5,8.5,Unknown,>24,>64\n";
        QTest::newRow("Azure, largest first") << "hi,jk,lm,300,,9.5,1.5,8.5,Unknown,>24,>64\naB/"
                                                 "c,d+e,fg,0,600,9.5,1.5,8.5,Interactive,2,4\n";
        QTest::newRow("Huawei")
            << "vmid,cpu,memory,time,type\n0,2,4,0,0\n1,30,70,300,0\n0,2,4,600,1\n";
    }
    void layoutsGiveTheSameVms() {
        QFETCH(QString, text);
        const Trace trace = readWith("vms", text.toStdString(), Node::map());
        QCOMPARE(contentOf(trace), "0/600x2 300/infx30");
        COMPARE_NEAR(trace.ram_mb.at(1), 71680,
                     QTest::currentDataTag() == std::string("units") ? 0.05 : 0);
    }

    void badInputIsRefused_data() {
        QTest::addColumn<QString>("text");
        QTest::addColumn<QString>("edits");
        QTest::addColumn<QString>("message");
        const QString sound = "arrival_s,pes\n0,1\n";
        QTest::newRow("no PEs") << "arrival_s,pes\n0,0\n"
                                << ""
                                << "at least 1";
        QTest::newRow("ends first") << "arrival_s,end_s\n5,4\n"
                                    << ""
                                    << "before the VM arrives";
        QTest::newRow("no unit") << "arrival_s,memory\n5,4\n"
                                 << ""
                                 << "is not known";
        QTest::newRow("no times") << "pes,ram_mb\n5,4\n"
                                  << ""
                                  << "no column says when";
        QTest::newRow("both") << sound << "vms.v.arrival=at"
                              << "remove one";
        QTest::newRow("endless") << sound << "vms=[{mips: 1, arrival: at}]"
                                 << "give a count";
        QTest::newRow("rows overlap")
            << "time_s,requests\n0,1\n60,1\n"
            << "vms=[{mips: 1, arrival: {kind: rates, file: vms.csv, interval_s: 90}}]"
            << "would overlap";
        QTest::newRow("too many") << sound
                                  << "vms=[{mips: 1, arrival: {kind: poisson, rate_per_s: 1e6}}]"
                                  << "past the limit";
        QTest::newRow("drawn size")
            << sound << "vms=[{mips: 1, load: 1, pes: {kind: uniform, min: 1, max: 2}}]"
            << "with an arrival";
    }
    void badInputIsRefused() {
        QFETCH(QString, text);
        QFETCH(QString, edits);
        QFETCH(QString, message);
        const Folder folder;
        folder.write("vms.csv", text.toStdString());
        VERIFY_CONTAINS(folder.errorOf(from_file, editsOf(edits)), message.toStdString());
    }
};

LOTKA_TEST(VmStreamTest)
#include "vm_stream_test.moc"
