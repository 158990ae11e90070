#include "engine/core/random.hpp"
#include "tests/support/harness.hpp"

#include <fmt/format.h>

using namespace lotka;
using namespace lotka::test;
using namespace std::string_literals;

namespace {

/// From a to b takes 2 s and back 3 s. Each datacenter has one VM of 1 MIPS.
const std::string two_regions = R"(
network: {regions: [a, b], latency_ms: [[500, 2000], [3000, 250]]}
datacenters:
  - {name: da, region: a, hosts: [{pes: 8, mips: 1, power: {idle_w: 100, max_w: 200}}]}
  - {name: db, region: b, hosts: [{pes: 8, mips: 1, power: {idle_w: 100, max_w: 200}}]}
vms: [{name: va, mips: 1, datacenter: da}, {name: vb, mips: 1, datacenter: db}]
workload: [{name: w, region: a, count: 1, length_mi: 10}]
policies: {router: nearest}
)";

std::string answersOf(const Results& results) {
    std::vector<std::string> times;
    for (const CloudletRecord& record : results.cloudlets)
        times.push_back(std::isnan(record.answered_s) ? "-"
                                                      : fmt::format("{:.9g}", record.answered_s));
    return joined(times, " ");
}

/// Processor sharing by its definition: when each of the `sizes` that begin at `from_s` ends.
std::vector<double> shareEqually(const std::vector<double>& from_s, std::vector<double> sizes,
                                 double rate) {
    std::vector<double> to_s(sizes.size(), -1);
    for (double now = 0; now < infinity;) {
        const auto isOn = [&](std::size_t i) { return from_s[i] <= now && to_s[i] < 0; };
        double sharing = 0;
        for (std::size_t i = 0; i < sizes.size(); ++i)
            sharing += isOn(i) ? 1 : 0;
        double next = infinity;
        for (std::size_t i = 0; i < sizes.size(); ++i)
            if (to_s[i] < 0)
                next = std::min(next, isOn(i) ? now + sizes[i] * sharing / rate : from_s[i]);
        for (std::size_t i = 0; i < sizes.size(); ++i) {
            if (!isOn(i))
                continue;
            sizes[i] -= (next - now) * rate / sharing;
            if (sizes[i] < 1e-9)
                to_s[i] = next;
        }
        now = next;
    }
    return to_s;
}

} // namespace

/// Regions, links, routers and carbon. Expected values are worked by hand unless it says otherwise.
class RegionTest : public QObject {
    Q_OBJECT

private slots:
    void aCloudletTravelsOutAndBack_data() {
        QTest::addColumn<QString>("edits");
        QTest::addColumn<QString>("started");
        QTest::addColumn<QString>("answered");
        QTest::newRow("at home") << ""
                                 << "0.5"
                                 << "11";
        QTest::newRow("row to column, and back") << "vms.va.count=0"
                                                 << "2"
                                                 << "15";
        QTest::newRow("1 MB in and 3 out, at 8 Mbit/s")
            << "datacenters.da.link_mbps=8; workload.w.input_mb=1; workload.w.output_mb=3"
            << "1.5"
            << "15";
        QTest::newRow("no link takes no time") << "workload.w.input_mb=1000"
                                               << "0.5"
                                               << "11";
        QTest::newRow("without a router, to its VM") << "policies.router=none; workload.w.count=2"
                                                     << "0.5 2"
                                                     << "11 15";
        QTest::newRow("a queue is met on landing") << "policies.scheduler=fcfs; workload.w.count=2"
                                                   << "0.5 10.5"
                                                   << "11 21";
        QTest::newRow("so is a planner") << "policies.scheduler=heft"
                                         << "0.5"
                                         << "11";
        QTest::newRow("an answer that is cut off") << "duration_s=10.75"
                                                   << "-"
                                                   << "-";
        QTest::newRow("the world, asia to africa")
            << "network=world; workload.w.region=asia; datacenters.da.region=Africa; "
               "datacenters.db.region=oceania"
            << "0.5"
            << "11";
    }
    void aCloudletTravelsOutAndBack() {
        QFETCH(QString, edits);
        QFETCH(QString, started);
        QFETCH(QString, answered);
        const Results results = Folder().run(two_regions, editsOf(edits));
        QCOMPARE(starts(results), started.toStdString());
        QCOMPARE(answersOf(results), answered.toStdString());
        QCOMPARE(results.metrics.arrived, static_cast<double>(results.cloudlets.size()));
    }

    /// It finishes at 12, within its deadline, and is answered at 15, past it.
    void metricsCountUntilTheAnswer() {
        const Results results =
            Folder().run(two_regions, {"vms.va.count=0", "workload.w.deadline_s=13",
                                       "workload.w.input_mb=500", "workload.w.output_mb=1500",
                                       "datacenters.db.prices={vm_s: 1, transfer_gb: 0.25}"});
        QCOMPARE(results.horizon_s, 15.0);
        for (const Metrics& metrics :
             {results.metrics, results.sources[0].metrics, results.datacenters[1].metrics}) {
            QCOMPARE(metrics.response_mean_s, 15.0);
            QCOMPARE(metrics.network_mean_s, 5.0);
            QCOMPARE(metrics.execution_mean_s, 10.0);
            QCOMPARE(metrics.sla_violation_rate, 1.0);
        }
        QCOMPARE(results.metrics.transfer_cost, 0.5);
        QCOMPARE(results.metrics.cost, 15.5);
        QCOMPARE(results.flows[1].datacenter, "db"s);
        QCOMPARE(results.flows[1].cloudlets, 1.0);
    }

    /// Against `shareEqually`. Cloudlets have no length, so each output begins as its input ends.
    void aLinkIsProcessorSharingInEachDirection() {
        const Folder folder;
        for (std::size_t seed = 0; seed < 40; ++seed) {
            Random random(seed, 0, "link");
            std::vector<double> at_link_s, input_mb, output_mb;
            std::string table = "arrival_s,length_mi,input_mb,output_mb\n";
            for (double now = 0; at_link_s.size() < 30;
                 now += static_cast<double>(random.below(4))) {
                at_link_s.push_back(now + 0.5);
                table +=
                    fmt::format("{},0,{},{}\n", now, input_mb.emplace_back(1 + random.below(6)),
                                output_mb.emplace_back(1 + random.below(9)));
            }
            folder.write("table.csv", table);
            const Results results =
                folder.run(two_regions, {"workload.w={region: a, file: table.csv}",
                                         "datacenters.da.link_mbps=16"});
            const std::vector<double> landed_s = shareEqually(at_link_s, input_mb, 2);
            const std::vector<double> sent_s = shareEqually(landed_s, output_mb, 2);
            for (std::size_t i = 0; i < landed_s.size(); ++i) {
                COMPARE_NEAR(results.cloudlets[i].start_s, landed_s[i], 1e-9);
                COMPARE_NEAR(results.cloudlets[i].answered_s, sent_s[i] + 0.5, 1e-9);
            }
        }
    }

    /// M/G/1-PS: a mean of size / (1 - load) whatever the sizes, here 1 / 0.4, and 1 s of latency.
    void aLinkAgreesWithQueueingTheory() {
        const Results results = Folder().run(
            two_regions, {"datacenters.da.link_mbps=8",
                          "workload.w={region: a, count: 200000, length_mi: 0, input_mb: 1, "
                          "arrival: {kind: poisson, rate_per_s: 0.6}}"});
        COMPARE_NEAR(results.metrics.network_mean_s, 3.5, 0.015);
    }

    /// Out 0.5, run 4, 1 MB at 8 Mbit/s and 2 s of latency, run 6, and 3 s back.
    void aWorkflowsDataWaitsOutTheLatency() {
        const Folder folder;
        folder.write("pair.dax", daxOf({4, 6}, {{0, 1, 1e6}}));
        const Results results =
            folder.run(two_regions, {"workload.w={region: a, file: pair.dax, reference_mips: 1}",
                                     "policies.router=round-robin", "vms.va.bandwidth_mbps=8"});
        QCOMPARE(starts(results), "0.5 7.5"s);
        QCOMPARE(answersOf(results), "4.5 16.5"s);
    }

    void routersPickByTheirRule_data() {
        QTest::addColumn<QString>("edits");
        QTest::addColumn<QString>("vms");
        const QString rents = "datacenters.da.prices={vm_s: 2}; datacenters.db.prices={vm_s: 1}; ";
        const QString grids =
            "datacenters.da.carbon_g_per_kwh=300; datacenters.db.carbon_g_per_kwh=200; ";
        QTest::newRow("nearest") << "workload.w.region=b"
                                 << "1";
        QTest::newRow("ties go to the less loaded") << "datacenters.db.region=a; workload.w.count=4"
                                                    << "0 1 0 1";
        QTest::newRow("cheapest") << rents + "policies.router=cheapest"
                                  << "1";
        QTest::newRow("cheapest within a latency")
            << rents + "policies.router={kind: cheapest, max_latency_ms: 1999}"
            << "0";
        QTest::newRow("none is within it")
            << rents + "policies.router={kind: cheapest, max_latency_ms: 1}"
            << "0";
        QTest::newRow("11 of transfer outweigh 10 of rent")
            << rents + "policies.router=cheapest; datacenters.db.prices.transfer_gb=11; "
                       "datacenters.da.prices.transfer_gb=0; workload.w.output_mb=1000"
            << "0";
        QTest::newRow("cheapest electricity")
            << "policies.router=cheapest; datacenters.da.prices={kwh: 0.3}; "
               "datacenters.db.prices={kwh: 0.2}"
            << "1";
        QTest::newRow("greenest") << grids + "policies.router=greenest"
                                  << "1";
        QTest::newRow("greenest counts PUE")
            << grids + "policies.router=greenest; datacenters.db.pue=1.6"
            << "0";
        const QString spaced =
            "workload.w.count=4; workload.w.arrival={kind: periodic, every_s: 20}; ";
        QTest::newRow("greenest follows a series")
            << spaced + grids +
                   "policies.router=greenest; datacenters.da.carbon_g_per_kwh={file: grid.csv}"
            << "1 1 0 0";
        // Home promises 1 s and takes 11; abroad promises 5 and takes 15.
        QTest::newRow("fastest learns")
            << spaced + "policies.router={kind: fastest, nearest_share: 0}"
            << "0 1 0 0";
        QTest::newRow("fastest forgets")
            << spaced + "policies.router={kind: fastest, nearest_share: 0, forget_s: 5}"
            << "0 0 0 0";
        QTest::newRow("a script") << "policies.router={kind: script, file: far.lua}"
                                  << "1";
    }
    void routersPickByTheirRule() {
        QFETCH(QString, edits);
        QFETCH(QString, vms);
        const Folder folder;
        folder.write("grid.csv", "time_s,g\n0,250\n40,150\n");
        folder.write("far.lua",
                     "function route(c, ds) assert(c.region == 'a' and c.input_mb == 0)\n"
                     "for _, d in ipairs(ds) do if d.latency_ms == 2000 and d.region == 'b' then "
                     "return d end end end");
        QCOMPARE(vmsOf(folder.run(two_regions, editsOf(edits))), vms.toStdString());
    }

    /// The host draws 200 W for 1.5 h and 100 W for 1.5 h, so the hours take 0.2, 0.15 and 0.1 kWh.
    void carbonAndPricesAreIntegratedExactly_data() {
        QTest::addColumn<QString>("file");
        QTest::addColumn<QString>("setting");
        QTest::addColumn<double>("sum");
        const QString hourly = "timestamp,other,v\n2022-01-01 00:00:00+00:00,1,100\n2022-01-01 "
                               "01:00:00+00:00,1,400\n2022-01-01 02:00:00+00:00,1,50\n";
        QTest::newRow("a number") << ""
                                  << "100" << 45.0;
        QTest::newRow("a series") << hourly << "{file: s.csv, column: v, units: {v: 1}}"
                                  << 20.0 + 60 + 5;
        QTest::newRow("cut, and the last for ever")
            << hourly << "{file: s.csv, column: v, units: {v: 1}, cut_from_s: 5400}" << 40.0 + 17.5;
        QTest::newRow("as a spreadsheet saves it")
            << "Grid\nTime_s;V\n7200;50,0\n0;100,0\n3600;400,0\n5000;\n"
            << "{file: s.csv}" << 85.0;
    }
    void carbonAndPricesAreIntegratedExactly() {
        QFETCH(QString, file);
        QFETCH(QString, setting);
        QFETCH(double, sum);
        const Folder folder;
        folder.write("s.csv", file.toStdString());
        const Results results = folder.run(fmt::format(
            "duration_s: 10800\nvms: [{{mips: 1}}]\nworkload: [{{count: 1, length_mi: 5400}}]\n"
            "datacenters: [{{pue: 2, carbon_g_per_kwh: {0}, prices: {{kwh: {0}}}, "
            "hosts: [{{mips: 1, power: {{idle_w: 50, max_w: 100}}}}]}}]",
            setting.toStdString()));
        COMPARE_NEAR(results.metrics.energy_kwh, 0.45, 1e-12);
        COMPARE_NEAR(results.metrics.carbon_kg, sum / 1000, 1e-12);
        COMPARE_NEAR(results.metrics.energy_cost, sum, 1e-12);
        QCOMPARE(results.datacenters.at(0).metrics.carbon_kg, results.metrics.carbon_kg);
    }

    /// The idle datacenter draws 100 W for an hour.
    void electricityMayHaveANegativePrice() {
        const Folder folder;
        folder.write("s.csv", "time_s,price\n0,-30\n1800,10\n");
        COMPARE_NEAR(folder
                         .run(two_regions, {"duration_s=3600", "datacenters.da.prices={kwh: 0}",
                                            "datacenters.db.prices={kwh: {file: s.csv}}"})
                         .metrics.energy_cost,
                     -1, 1e-12);
    }

    void faultsAreToldWithTheirPlace_data() {
        QTest::addColumn<QString>("from");
        QTest::addColumn<QString>("to");
        QTest::addColumn<QString>("place");
        QTest::addColumn<QString>("message");
        QTest::newRow("a datacenter's region") << "region: b"
                                               << "region: bb"
                                               << ":5:"
                                               << "there is no region 'bb'";
        QTest::newRow("a source's region") << "w, region: a"
                                           << "w, region: c"
                                           << ":7:"
                                           << "there is no region 'c'";
        QTest::newRow("rows") << ", [3000, 250]"
                              << ""
                              << ":2:"
                              << "1 row for 2 regions";
        QTest::newRow("columns") << "3000, 250"
                                 << "3000"
                                 << ":2:"
                                 << "the row of 'b' has 1 value for 2 regions";
        QTest::newRow("a latency") << "3000"
                                   << "-1"
                                   << ":2:"
                                   << "at least 0";
        QTest::newRow("a name twice") << "[a, b]"
                                      << "[a, A]"
                                      << ":2:"
                                      << "a name of its own";
        const QString carbon = "da, carbon_g_per_kwh: {file: %1},";
        QTest::newRow("no file") << "da," << carbon.arg("none.csv") << "none.csv"
                                 << "none.csv";
        QTest::newRow("a cell") << "da," << carbon.arg("word.csv") << "word.csv:3:"
                                << "is not a number";
        QTest::newRow("no times") << "da," << carbon.arg("bare.csv") << "bare.csv:1:"
                                  << "needs a column of times";
        QTest::newRow("a column") << "da," << carbon.arg("word.csv, column: gg") << "word.csv:1:"
                                  << "'gg'";
        QTest::newRow("a script") << "nearest"
                                  << "{kind: script, file: bad.lua}"
                                  << "bad.lua"
                                  << "return one of datacenters";
    }
    void faultsAreToldWithTheirPlace() {
        QFETCH(QString, from);
        QFETCH(QString, to);
        QFETCH(QString, place);
        QFETCH(QString, message);
        const Folder folder;
        folder.write("word.csv", "time_s,g\n0,1\n60,high\n");
        folder.write("bare.csv", "g\n1\n2\n");
        folder.write("bad.lua", "function route() return 7 end");
        QString yaml = QString::fromStdString(two_regions);
        const std::string error =
            folder.errorOf(yaml.replace(yaml.indexOf(from), from.size(), to).toStdString());
        VERIFY_CONTAINS(error, place.toStdString());
        VERIFY_CONTAINS(error, message.toStdString());
    }
};

LOTKA_TEST(RegionTest)
#include "region_test.moc"
