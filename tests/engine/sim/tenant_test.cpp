#include "engine/workload/readers/trace_file.hpp"
#include "tests/support/harness.hpp"

#include <fmt/format.h>

using namespace lotka;
using namespace lotka::test;

namespace {

constexpr const char* one_large_host =
    "duration_s: 600\ndatacenters: [{hosts: [{pes: 1000, mips: 1000}]}]\n";

/// "0:0.1 300:0.2; 0:0.5": each trace's times and shares.
std::string spelled(const Trace& file) {
    std::vector<std::string> traces;
    for (const LoadTrace& trace : file.loads) {
        std::vector<std::string> steps;
        for (std::size_t i = 0; i < trace.shares.size(); ++i)
            steps.push_back(fmt::format("{:g}:{:g}", trace.timeOf(i, 300), trace.shares[i]));
        traces.push_back(joined(steps, " "));
    }
    return joined(traces, "; ");
}

} // namespace

/// The loads of VMs, from files and from draws.
class TenantTest : public QObject {
    Q_OBJECT

private slots:
    void loadsAreReadAsPeopleSaveThem_data() {
        QTest::addColumn<QString>("text");
        QTest::addColumn<QString>("loads");
        QTest::addColumn<QString>("note");
        QTest::newRow("PlanetLab") << "10\r\n20\r\n\r\n"
                                   << "0:0.1 300:0.2"
                                   << "";
        QTest::newRow("a quiet PlanetLab VM") << "0\n1\n"
                                              << "0:0 300:0.01"
                                              << "";
        QTest::newRow("Bitbrains, with a gap")
            << "Timestamp [ms];\tCPU cores;\tCPU usage [MHZ];\tCPU usage [%]\n"
               "1376314846;\t1;\t19.0;\t0.5\n1376315746;\t1;\t19.0;\t0.75\n"
            << "0:0.005 900:0.0075"
            << "";
        QTest::newRow("a column for each VM") << "time_s,web,db\n60,10,50\n120,,70\n"
                                              << "60:0.1 120:0.1; 60:0.5 120:0.7"
                                              << "1 empty cell";
        QTest::newRow("dates, semicolons and decimal commas")
            << "Date;a\n2024-03-01 10:00;12,5\n2024-03-01 10:05;50\n"
            << "0:0.125 300:0.5"
            << "";
        QTest::newRow("percent signs") << "a,b\n5%,0.5%\n10%,1%\n"
                                       << "0:0.05 300:0.1; 0:0.005 300:0.01"
                                       << "";
        QTest::newRow("shares") << "0.25\n1\n"
                                << "0:0.25 300:1"
                                << "read as shares";
        QTest::newRow("over 100%") << "50\n140\n"
                                   << "0:0.5 300:1"
                                   << "the first being 140";
    }

    void loadsAreReadAsPeopleSaveThem() {
        QFETCH(QString, text);
        QFETCH(QString, loads);
        QFETCH(QString, note);
        const Folder folder;
        const Trace file =
            readOpened(openTraceFile(folder.write("t.csv", text.toStdString())), {"loads"});
        QCOMPARE(spelled(file), loads.toStdString());
        QCOMPARE(file.notes.size(), note.isEmpty() ? 0U : 1U);
        if (!note.isEmpty())
            VERIFY_CONTAINS(file.notes[0].message, note.toStdString());
    }

    /// The loads are 10, 20 and 40%, so each group's use tells which it has.
    void groupsTakeAFoldersTracesInOrderOfName() {
        const Folder folder;
        std::filesystem::create_directory(folder / "day");
        for (const auto& [name, text] : {std::pair{"c", "40\n"}, {"a", "10\n"}, {"b", "20\n"}})
            folder.write(std::string("day/") + name, text);
        const std::string yaml = std::string(one_large_host) +
                                 "vms: [{name: one, mips: 1000, load: {file: day}}, {name: two, "
                                 "count: 2, mips: 100, load: {file: day}}]";
        COMPARE_NEAR(folder.run(yaml).metrics.utilization, (100 + 20 + 40) / 1200.0, 1e-12);
        VERIFY_CONTAINS(folder.errorOf(yaml, {"vms.two.count=3"}),
                        "it has 3 traces, and this group and those before it have 4 VMs");
        COMPARE_NEAR(
            folder.run(yaml, {"vms.two.count=3", "vms.two.load.reuse=true"}).metrics.utilization,
            (100 + 20 + 40 + 10) / 1300.0, 1e-12);
    }

    /// 200,000 draws; each tolerance is several standard errors.
    void drawnLoadsHaveTheirMean_data() {
        QTest::addColumn<QString>("load");
        QTest::addColumn<double>("mean");
        QTest::newRow("uniform") << "kind: uniform, min: 0.2, max: 0.6" << 0.4;
        // Half of the draws are capped at 1, and the others average 0.5.
        QTest::newRow("above 1") << "kind: uniform, min: 0, max: 2" << 0.75;
        QTest::newRow("a whole wave")
            << "kind: wander, mean: 0.4, spread: 0.1, amplitude: 0.5, period_s: 600" << 0.4;
    }

    void drawnLoadsHaveTheirMean() {
        QFETCH(QString, load);
        QFETCH(double, mean);
        const Results results =
            Folder().run(std::string(one_large_host) + "vms: [{count: 1000, mips: 1000, load: {" +
                         load.toStdString() + ", interval_s: 3}}]");
        COMPARE_NEAR(results.metrics.utilization, mean, 0.004);
    }

    /// The idle worker alone is at 0%; with the tenants' use it would be above any threshold.
    void noScalerCountsATenant() {
        const Results results =
            Folder().run(std::string(one_large_host) +
                         "vms: [{count: 5, mips: 1000, load: 1}, {count: 2, pool: 5, mips: 1000}]\n"
                         "workload: [{count: 1, length_mi: 1}]\npolicies: {scaler: step}");
        QCOMPARE(vmsOf(results), "5");
        QCOMPARE(results.last_sample.vms, 6.0);
    }

    void whatCannotWorkIsRefused_data() {
        QTest::addColumn<QString>("edit");
        QTest::addColumn<QString>("message");
        QTest::newRow("over 100%") << "vms.v.load=1.5"
                                   << "give at most 1";
        QTest::newRow("no number") << "vms.v.load=high"
                                   << "is not a finite number";
        QTest::newRow("no number in a trace") << "vms.v.load={file: bad}"
                                              << "row 2, column 1";
        QTest::newRow("times that repeat") << "vms.v.load={file: late}"
                                           << "is there twice for one VM";
        QTest::newRow("no such file") << "vms.v.load={file: none}"
                                      << "none";
        QTest::newRow("a pool") << "vms.v.pool=2"
                                << "no scaler counts VMs with a load";
        QTest::newRow("no hosts") << "datacenters=[]"
                                  << "add a datacenter";
        QTest::newRow("cloudlets") << "workload=[{count: 1, length_mi: 1}]"
                                   << "take no cloudlets";
    }

    void whatCannotWorkIsRefused() {
        QFETCH(QString, edit);
        QFETCH(QString, message);
        const Folder folder;
        folder.write("bad", "10\nhigh\n30\n");
        folder.write("late", "time_s,a\n300,10\n300,20\n");
        VERIFY_CONTAINS(
            folder.errorOf(std::string(one_large_host) + "vms: [{name: v, mips: 1, load: 0.5}]",
                           {edit.toStdString()}),
            message.toStdString());
    }

    void tenantsAloneNeedADuration() {
        VERIFY_CONTAINS(
            Folder().errorOf("datacenters: [{hosts: [{mips: 1}]}]\nvms: [{mips: 1, load: 0.5}]"),
            "without a workload nothing ends the run");
    }
};

LOTKA_TEST(TenantTest)
#include "tenant_test.moc"
