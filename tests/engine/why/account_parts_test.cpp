#include "engine/io/results/results_folder.hpp"
#include "engine/io/results/run_to_folder.hpp"
#include "tests/engine/services/support.hpp"

using namespace lotka;
using namespace lotka::test;
using namespace std::string_literals;

/// Each part of each account, worked by hand.
class AccountPartsTest : public QObject {
    Q_OBJECT

    /// "work_s 5, slowed_s 5": the parts that are not 0.
    static std::string textOf(AccountOf of, std::span<const double> parts) {
        std::vector<std::string> texts;
        for (std::size_t i = 0; i < parts.size(); ++i)
            if (parts[i] != 0)
                texts.push_back(fmt::format("{} {:.9g}", kindOf(of).parts[i].name, parts[i]));
        return joined(texts);
    }
    static std::string textOf(const Results& results, AccountOf of, const char* service = "") {
        const Account* account = findAccount(results.accounts, of, service);
        return account ? textOf(of, account->parts) : "none";
    }

    /// The front works for 1 s, and then calls a for 2 s and b for 5 s at once.
    static constexpr const char* fan = R"(
accounts: true
vms: [{name: front, mips: 1, price_per_hour: 3600}, {name: a, mips: 1, price_per_hour: 3600}, {name: b, mips: 1, price_per_hour: 3600}]
services:
  - {name: front, length_mi: 1, calls: [{to: [a, b]}]}
  - {name: a, length_mi: 2}
  - {name: b, length_mi: 5, latency_ms: 500}
workload: [{count: 1, service: front, deadline_s: 6}])";

private slots:
    void eachSecondHasItsPart_data() {
        QTest::addColumn<QString>("yaml");
        QTest::addColumn<int>("number");
        QTest::addColumn<QString>("parts");
        const QString outage = "datacenters: [{outages: [{from_s: 5, to_s: 7}], hosts: [{mips: "
                               "1}]}], vms: [{mips: 1}], ";
        QTest::newRow("a late VM that is shared")
            << "vms: [{mips: 1, start_s: 10}], workload: [{count: 2, length_mi: 5}]" << 1
            << "no_vm_s 10, work_s 5, slowed_s 5";
        QTest::newRow("behind another on its VM")
            << "vms: [{mips: 1, sharing: space}], workload: [{count: 2, length_mi: 5}]" << 1
            << "queued_s 5, work_s 5";
        QTest::newRow("behind another at the scheduler")
            << "vms: [{mips: 1}], workload: [{count: 2, length_mi: 5}], policies: {scheduler: fcfs}"
            << 1 << "queued_s 5, work_s 5";
        QTest::newRow("a VM that is leased at 20 s, and boots for 30")
            << "vms: [{mips: 1}, {count: 0, pool: 1, mips: 1, boot_s: 30}], workload: [{count: 2, "
               "length_mi: 100}], "
               "policies: {scheduler: fcfs, scaler: {kind: scheduled, sizes: [{at_s: 20, vms: 2}]}}"
            << 1 << "no_vm_s 30, queued_s 20, work_s 100";
        QTest::newRow("a cold start")
            << "vms: [{count: 0, pool: 2, mips: 1, boot_s: 3}], workload: [{count: 2, length_mi: "
               "9, "
               "arrival: {kind: periodic, every_s: 4}}], policies: {scaler: on-demand}"
            << 1 << "no_vm_s 3, work_s 9";
        QTest::newRow("a batch at 4 s") << "vms: [{mips: 1}], workload: [{count: 1, length_mi: 2, "
                                           "arrival: {kind: at, time_s: 1}}], "
                                           "policies: {scheduler: {kind: min-min, window_s: 4}}"
                                        << 0 << "held_s 3, work_s 2";
        QTest::newRow("2 MB in and 1 out, at 1 MB/s")
            << "datacenters: [{link_mbps: 8, hosts: [{mips: 1}]}], vms: [{mips: 1}], workload: "
               "[{count: 1, "
               "length_mi: 4, input_mb: 2, output_mb: 1}]"
            << 0 << "network_s 3, work_s 4";
        QTest::newRow("two VMs on one core") << "datacenters: [{hosts: [{mips: 1, overcommit: "
                                                "{cpu: 2}}]}], vms: [{count: 2, mips: 1}], "
                                                "workload: [{count: 2, length_mi: 4}]"
                                             << 0 << "work_s 4, slowed_s 4";
        QTest::newRow("an outage") << outage + "workload: [{count: 1, length_mi: 10}]" << 0
                                   << "no_vm_s 2, work_s 10, lost_s 5";
        QTest::newRow("three checkpoints, and 1 s unsaved")
            << outage +
                   "workload: [{count: 1, length_mi: 10, checkpoint: {every_mi: 3, takes_mi: 1}}]"
            << 0 << "no_vm_s 2, work_s 10, lost_s 4";
        QTest::newRow("a timeout, a pause and a retry")
            << "vms: [{mips: 1, start_s: 3.5}], workload: [{count: 1, length_mi: 1, client: "
               "{timeout_s: 2, "
               "retries: 1, backoff_s: 1, cancels: true}}]"
            << 0 << "held_s 1, no_vm_s 0.5, work_s 1, lost_s 2";
    }
    void eachSecondHasItsPart() {
        QFETCH(QString, yaml);
        QFETCH(int, number);
        QFETCH(QString, parts);
        const Results results = Folder().run("{accounts: true, " + yaml.toStdString() + "}");
        QCOMPARE(textOf(AccountOf::Time, results.times.at(number).all), parts.toStdString());
    }

    /// The front's VM works for 1 s, and then waits for its calls.
    void aRequestFollowsItsSlowestCall() {
        const Results results = Folder().run(fan);
        QCOMPARE(textOf(results, AccountOf::Time), "network_s 1, work_s 6"s);
        QCOMPARE(textOf(results, AccountOf::Late), "network_s 1, work_s 6"s);
        QCOMPARE(textOf(results, AccountOf::Time, "front"), "work_s 1"s);
        QCOMPARE(textOf(results, AccountOf::Time, "a"), ""s);
        QCOMPARE(textOf(results, AccountOf::Time, "b"), "network_s 1, work_s 5"s);
        QCOMPARE(textOf(results, AccountOf::Cost, "front"), "busy 1, idle 6"s);
        QCOMPARE(textOf(results, AccountOf::Cost, "a"), "busy 2, idle 5"s);
    }

    /// On one VM, tasks of 2 and 3 s run in turn, and then their child of 4 s.
    void aWorkflowFollowsItsLastParent() {
        const Folder folder;
        folder.write("w.dax", daxOf({2, 3, 4}, {{0, 2, 0}, {1, 2, 0}}));
        const Results results = folder.run(R"(
accounts: true
vms: [{mips: 1000, sharing: space}]
workload: [{file: w.dax, deadline_s: 9}])");
        QCOMPARE(textOf(results, AccountOf::Workflows), "queued_s 2, work_s 7"s);
        QCOMPARE(textOf(results, AccountOf::Time), "queued_s 0.666666667, work_s 3"s);
        QCOMPARE(textOf(results, AccountOf::Late), "none"s);
    }

    /// The VM boots for 10 s, works for 30 and idles for 30, and is billed for 120. The host draws
    /// 7,000 J idle and 3,000 J more for the work, at 1 for 100 J.
    void eachUnitOfCostAndEnergyHasItsPart() {
        const Results results = Folder().run(R"(
accounts: true
duration_s: 70
datacenters:
  - prices: {vm_s: 1, ram_mb: 0.01, transfer_gb: 2, kwh: 36000}
    hosts: [{mips: 1, price_per_hour: 7200, power: {idle_w: 100, max_w: 200}}]
vms: [{mips: 1, ram_mb: 100, boot_s: 10, billing_s: 60}]
workload: [{count: 1, length_mi: 30, input_mb: 1000}])");
        QCOMPARE(
            textOf(results, AccountOf::Cost),
            "busy 30, idle 30, booting 10, rounding 50, hosts 140, resources 1, transfer 2, electricity 100"s);
        QCOMPARE(textOf(results, AccountOf::Energy), "idle 0.00194444444, working 0.000833333333"s);
    }

    /// Two cloudlets of 20 s share one PE, which becomes two at 10 s. They end at 25 s.
    void aResizedVmIsBusyAndIdleAtItsSizeThen() {
        const Folder folder;
        folder.write("grow.lua", "function resize(vm) return {pes = 2} end");
        const Results results = folder.run(R"(
accounts: true
duration_s: 30
vms: [{mips: 1, price_per_hour: 3600}]
workload: [{count: 2, length_mi: 20}]
policies: {resizer: {kind: script, file: grow.lua, interval_s: 10}})");
        QCOMPARE(textOf(results, AccountOf::Cost), "busy 40, idle 10"s);
    }

    void onlyThoseWhoAskGetTheFiles() {
        const Folder folder;
        runToFolder(folder.load(fan), {.cloudlets = true}, folder / "with");
        VERIFY_CONTAINS(folder.read("with/accounts.csv"),
                        "variant,replication,account,part,value\r\n");
        VERIFY_CONTAINS(folder.read("with/accounts.csv"), "default,0,time,work_s,6\r\n");
        VERIFY_CONTAINS(folder.read("with/service_accounts.csv"), "default,0,a,cost,idle,5\r\n");
        VERIFY_CONTAINS(folder.read("with/requests.csv"), ",6,0,1,0,0,6,0,0\r\n");
        const Results read = readResults(folder / "with").results.runs.at(0).results;
        QCOMPARE(textOf(read, AccountOf::Late), "network_s 1, work_s 6"s);
        QCOMPARE(textOf(read, AccountOf::Cost, "a"), "busy 2, idle 5"s);

        runToFolder(folder.load(fan, {"accounts=false"}), {}, folder / "without");
        QVERIFY(!std::filesystem::exists(folder / "without/accounts.csv"));
        runToFolder(folder.load(fan, {"accounts=false", "figures=[{name: f, kind: account}]"}), {},
                    folder / "drawn");
        QCOMPARE(folder.read("drawn/accounts.csv"), folder.read("with/accounts.csv"));
    }
};

LOTKA_TEST(AccountPartsTest)
#include "account_parts_test.moc"
