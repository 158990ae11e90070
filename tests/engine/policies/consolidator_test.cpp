#include "engine/core/random.hpp"
#include "engine/io/scenario_file.hpp"
#include "engine/policies/consolidators/detector.hpp"
#include "engine/policies/consolidators/power_index.hpp"
#include "tests/engine/policies/consolidation_cases.hpp"

#include <fmt/format.h>

using namespace lotka;
using namespace lotka::test;
using lotka::policies::Detector;
using lotka::policies::PowerIndex;
using lotka::policies::PowerSearch;

/// The classic consolidators and ERES, on cases worked by hand.
class ConsolidatorTest : public QObject {
    Q_OBJECT

private slots:
    /// On a host of 1,000 MIPS. The history 100, 200, ..., 600 twice has quartiles of 200 and 500
    /// by rank, and a median deviation of 150; a last reading above 600 changes neither.
    void aDetectorTripsAtItsThreshold_data() {
        QTest::addColumn<int>("rule");
        QTest::addColumn<double>("safety");
        QTest::addColumn<std::vector<double>>("history");
        QTest::addColumn<double>("threshold");
        const std::vector<double> spread{100, 200, 300, 400, 500, 600, 100, 200, 300, 400, 500};
        const auto row = [](const char* name, Detector::Rule rule) -> QTestData& {
            return QTest::newRow(name) << static_cast<int>(rule);
        };
        row("threshold", Detector::Rule::Threshold) << 0.0 << spread << 700.0;
        row("mad", Detector::Rule::Mad) << 2.5 << spread << 625.0;
        row("iqr", Detector::Rule::Iqr) << 1.0 / 3 << spread << 900.0;
        row("mad with a short history", Detector::Rule::Mad)
            << 2.5 << std::vector<double>{100, 600} << 700.0;
        // The newest of ten readings weighs 0.4 in the forecast: 1.25 * (700 + 0.4 * 250) = 1,000.
        row("lr", Detector::Rule::Lr) << 1.25 << std::vector<double>(9, 700) << 950.0;
    }

    void aDetectorTripsAtItsThreshold() {
        QFETCH(int, rule);
        QFETCH(double, safety);
        QFETCH(std::vector<double>, history);
        QFETCH(double, threshold);
        const Detector detector{static_cast<Detector::Rule>(rule), 0.7, safety};
        for (const double offset : {-0.01, 0.01}) {
            std::vector<double> readings = history;
            readings.push_back(threshold + offset);
            policies::LoadSeries series;
            series.add(readings);
            QCOMPARE(detector.isOverloaded(series, 1000), offset > 0);
        }
    }

    /// The load is 40% and 2 more at each reading, and a forecast of 1 / 1.2 overloads the host.
    /// A move of 16 s looks one reading ahead, and begins at the 21st. One of 1,333 s looks five
    /// ahead, and begins at the 17th.
    void lrLooksAsFarAheadAsAMigrationLasts() {
        const Folder folder;
        std::string loads = "percent\n";
        for (int percent = 40; percent < 100; percent += 2)
            loads += fmt::format("{}\n", percent);
        folder.write("t.csv", loads);
        for (const auto& [mbps, reading] : {std::pair{1000, 21}, {12, 17}}) {
            const Results results =
                folder.run(linearHosts(2) +
                               "duration_s: 8000\nvms: [{mips: 1000, ram_mb: 1000, bandwidth_mbps: "
                               "1, load: {file: t.csv}}]\npolicies: {consolidator: lr}",
                           {fmt::format("datacenters.0.hosts.0.bandwidth_mbps={}", mbps)});
            QCOMPARE(results.vm_migrations.at(0).start_s, 300.0 * reading);
        }
    }

    /// Two groups, one with a bent curve and one with a straight one, on which many hosts tie.
    void aSearchListsTheHostsInTheOrderOfAScan() {
        const Resources capacity{1000, infinity, infinity, infinity};
        const std::array groups{
            HostGroup{.capacity = capacity,
                      .power = PowerModel{{86, 89, 93, 96, 99, 102, 102, 108, 112, 117}}},
            HostGroup{.capacity = capacity, .power = PowerModel{{90, 120}}}};
        Random random(1, 0, "index");
        for (int round = 0; round < 300; ++round) {
            const PowerSearch::Load load{random.uniform(1, 300), 2, 1};
            std::vector<std::tuple<std::int64_t, double, std::uint32_t>> scanned;
            std::array indexes{PowerIndex(groups[0]), PowerIndex(groups[1])};
            PowerSearch search;
            search.begin(load);
            std::uint32_t number = 0;
            for (std::size_t group = 0; group < groups.size(); ++group) {
                const Host host{&groups.at(group), 0, capacity};
                std::vector<PowerIndex::Entry> entries(random.below(90));
                for (PowerIndex::Entry& entry : entries) {
                    const double mips = random.uniform(0, 1000);
                    const double added = random.below(2) == 0 ? 0 : random.uniform(0, 99);
                    entry = {mips,
                             mips,
                             added,
                             1000 - mips - added,
                             random.uniform(0, 9),
                             static_cast<double>(random.below(2)) / 2,
                             number++,
                             1000,
                             random.uniform(0, 9)};
                    const double cost_w =
                        entry.surcharge_w + host.power(mips + added + load.mips) - host.power(mips);
                    if (entry.room_mips >= load.mips && entry.free_ram_mb >= load.ram_mb &&
                        entry.forecast_room_mips >= load.forecast_mips)
                        scanned.emplace_back(std::llround(cost_w * 1e8), added, entry.host);
                }
                std::ranges::sort(entries, {}, &PowerIndex::Entry::low_mips);
                indexes.at(group).build(entries);
                search.include(indexes.at(group));
            }
            std::ranges::sort(scanned);
            for (const auto& [cost, added, host] : scanned)
                QCOMPARE(search.next(), host);
            QCOMPARE(search.next(), no_host);
        }
    }

    /// Host 0 passes 0.8 with its last readings, 300, 330, 120 and 100 MIPS. VM 1 has the least
    /// RAM, and VM 2 uses least of its own. VM 3 is the sum of two others but for a little noise,
    /// and varies most of the three, so it is explained best.
    void aSelectorPicksTheVmThatLeaves_data() {
        QTest::addColumn<QString>("select");
        QTest::addColumn<QString>("moves");
        QTest::newRow("mmt") << "mmt"
                             << "1>1";
        QTest::newRow("mu") << "mu"
                            << "2>1";
        QTest::newRow("mc") << "mc"
                            << "3>1";
    }

    void aSelectorPicksTheVmThatLeaves() {
        QFETCH(QString, select);
        QFETCH(QString, moves);
        const Folder folder;
        folder.write("t.csv", "a,b,c,d\n1,1,1,2\n10,1,1,2\n3,5,1,6.1\n7,1,5,6\n1,5,5,10\n"
                              "9,3,1,3.9\n2,1,3,4\n30,17,5,22\n");
        const Results results = folder.run(
            linearHosts(2) +
            "duration_s: 2200\nvms: [{mips: 1000, ram_mb: 9, load: &t {file: t.csv}}, {mips: 1000, "
            "ram_mb: 1, load: *t}, {mips: 1000, ram_mb: 9, load: *t}, {mips: 1000, ram_mb: 9, "
            "load: "
            "*t}]\npolicies: {placement: first-fit, consolidator: {kind: threshold, upper: 0.7, "
            "select: " +
            select.toStdString() + "}}");
        QCOMPARE(movesOf(results), moves.toStdString());
    }

    /// Hosts at 10, 30 and 60%: the lightest joins the lowest-numbered of two that cost the same,
    /// which then cannot be emptied in this round, and 60 + 40 is too much for any later one.
    void theLeastLoadedHostIsEmptiedFirst() {
        const Results results = Folder().run(
            linearHosts(3) +
            "duration_s: 900\nvms: [{mips: 1000, load: 0.1}, {mips: 1000, load: 0.3}, {mips: 1000, "
            "load: 0.6}]\npolicies: {consolidator: threshold}");
        QCOMPARE(movesOf(results), "0>1");
        // 400 W for 300 s, and then 300 W for 600 s.
        COMPARE_NEAR(results.metrics.energy_kwh * 3.6e6, 400 * 300 + 300 * 600, 1e-12);
    }

    /// Two VMs overload host 0, host 1 is asleep and host 2 has room. All would draw 45 W more.
    void wakingAHostLooksFreeUnlessItIsCounted() {
        const std::string yaml =
            "duration_s: 400\ndatacenters: [{hosts: [{count: 2, mips: 1000, bandwidth_mbps: 2000, "
            "sleep_when_empty: true, power: &p {idle_w: 100, max_w: 200}}, {pes: 2, mips: 500, "
            "power: *p, overcommit: {cpu: 2}}]}]\nvms: [{count: 2, mips: 450, load: 1}, {pes: 2, "
            "mips: 100, load: 1}]\npolicies: {placement: first-fit, consolidator: threshold}";
        QCOMPARE(movesOf(Folder().run(yaml)).substr(0, 3), "0>1");
        QCOMPARE(movesOf(Folder().run(yaml, {"policies.consolidator.count_waking=true"})), "0>2");
    }

    /// Both fit one host, so they are joined at the first decision. In doubles, their mean load of
    /// 1000 * 6.1 / 6.1 MIPS is above 1000.
    void vmsThatAreAlwaysBusyFitAHostOfTheirOwnSpeed() {
        for (const std::string kind : {"threshold", "mad", "iqr", "lr", "pack"}) {
            const Results results = Folder().run(
                linearHosts(2) +
                    "duration_s: 10\nvms: [{count: 2, mips: 1000}]\nworkload: [{count: 2, "
                    "length_mi: 1e6}]\npolicies: {consolidator: {interval_s: 6.1, kind: " +
                    kind + "}}",
                {"datacenters.0.hosts.0.pes=4"});
            QCOMPARE(results.metrics.vm_migrations, 1);
        }
    }

    /// 3,000 MI take 6, 3 and 1.5 s on the three types.
    void eresGivesAnEntryTaskTheTypeThatJustMeetsItsDeadline_data() {
        QTest::addColumn<double>("deadline_s");
        QTest::addColumn<QString>("finish");
        QTest::newRow("loose") << 7.0 << "6";
        QTest::newRow("exact") << 3.0 << "3";
        QTest::newRow("impossible") << 1.0 << "1.5";
    }

    void eresGivesAnEntryTaskTheTypeThatJustMeetsItsDeadline() {
        QFETCH(double, deadline_s);
        QFETCH(QString, finish);
        const Results results = Folder().run(fmt::format(
            "datacenters: [{{hosts: [{{pes: 8, mips: 2000}}]}}]\nvms: [{{mips: 2000}}, {{count: 0, "
            "pool: 1, mips: 500}}, {{count: 0, pool: 1, mips: 1000}}]\nworkload: [{{count: 1, "
            "length_mi: 3000, deadline_s: {}}}]\npolicies: {{scheduler: eres}}",
            deadline_s));
        QCOMPARE(finishes(results), finish.toStdString());
    }

    /// The first child follows its parent. The second would be late there, so it gets a new VM on
    /// the same host; the third one on another, as three VMs would pass 0.8.
    void eresKeepsAChildWithItsParentOrDeploysAVm() {
        const Folder folder;
        folder.write("w.dax", daxOf({10, 10, 10, 10}, {{0, 1, 0}, {0, 2, 0}, {0, 3, 0}}));
        const Results results =
            folder.run("datacenters: [{hosts: [{count: 2, pes: 3, mips: 1000}]}]\nvms: [{pool: 5, "
                       "mips: 1000, sharing: space}]\nworkload: [{file: w.dax}]\npolicies: "
                       "{scheduler: eres}");
        QCOMPARE(vmsOf(results), "0 0 1 2");
        QCOMPARE(finishes(results), "10 20 20 20");
        QCOMPARE(results.leases.at(1).host, 0U);
        QCOMPARE(results.leases.at(2).host, 1U);
    }

    /// Eight VMs fill host 0 to 0.8, so the ninth is alone on host 1, at 0.1. It moves when the
    /// short task's VM is released, at 10 s.
    void eresEmptiesAHostBelowTheLowerThreshold() {
        const Results results = Folder().run(
            "datacenters: [{hosts: [{count: 2, pes: 10, mips: 1000}]}]\nvms: [{pool: 8, mips: "
            "1000}]\nworkload: [{count: 7, length_mi: 100000}, {count: 1, length_mi: 10000}, "
            "{count: 1, length_mi: 100000}]\npolicies: {scheduler: {kind: eres, slack: 1}}");
        QCOMPARE(movesOf(results), "8>0");
        QCOMPARE(results.vm_migrations[0].start_s, 10.0);
    }

    void checkSaysWhatCannotCombine_data() {
        QTest::addColumn<QString>("policies");
        QTest::addColumn<QString>("message");
        QTest::newRow("eres and a scaler") << "scheduler: eres, scaler: step"
                                           << "scaler to none";
        QTest::newRow("eres and a consolidator") << "scheduler: eres, consolidator: pack"
                                                 << "consolidator to none";
    }

    void checkSaysWhatCannotCombine() {
        QFETCH(QString, policies);
        QFETCH(QString, message);
        const std::string rest = "vms: [{mips: 1}]\nworkload: [{count: 1, length_mi: 1}]\n";
        VERIFY_CONTAINS(
            Folder().errorOf(linearHosts(2) + rest + "policies: {" + policies.toStdString() + "}"),
            message.toStdString());
        VERIFY_CONTAINS(Folder().errorOf(rest + "policies: {" + policies.toStdString() + "}"),
                        "it moves VMs between hosts, and there are none");
    }
};

LOTKA_TEST(ConsolidatorTest)
#include "consolidator_test.moc"
