#include "engine/workload/source.hpp"
#include "tests/support/harness.hpp"

using namespace lotka;
using namespace lotka::test;

/// User bases. 1,000 users who each send 18 requests an hour make 5 a second, and 100 make 0.5.
class DailyTest : public QObject {
    Q_OBJECT

    const std::string base =
        "vms: [{mips: 1e6}]\nworkload: [{name: u, length_mi: 1, arrival: {kind: daily, "
        "peak_users: 1000, off_peak_users: 100, per_user_per_hour: 18, "
        "peak_from_h: 3, peak_to_h: 5}}]\n";

    /// Within four standard deviations of a Poisson count.
    static bool arrivedAbout(const Results& results, double from_h, double to_h, double mean) {
        const auto count =
            std::ranges::count_if(results.cloudlets, [&](const CloudletRecord& record) {
                return record.arrival_s >= 3600 * from_h && record.arrival_s < 3600 * to_h;
            });
        return std::abs(static_cast<double>(count) - mean) <= 4 * std::sqrt(mean);
    }

private slots:
    void itLastsADayWithItsPeak() {
        const Results results = Folder().run(base);
        QVERIFY(arrivedAbout(results, 0, 3, 5400));
        QVERIFY(arrivedAbout(results, 3, 5, 36000));
        QVERIFY(arrivedAbout(results, 5, 24, 34200));
        QVERIFY(arrivedAbout(results, 24, 99, 0));
    }

    void aPeakMaySpanMidnightAndRepeats() {
        const Results results = Folder().run(
            base, {"workload.u.arrival.peak_from_h=23", "workload.u.arrival.peak_to_h=1",
                   "workload.u.arrival.off_peak_users=0", "duration_s=172800"});
        QVERIFY(arrivedAbout(results, 0, 1, 18000));
        QVERIFY(arrivedAbout(results, 1, 23, 0));
        QVERIFY(arrivedAbout(results, 23, 25, 36000));
        QVERIFY(arrivedAbout(results, 47, 48, 18000));
    }

    void itsSizeIsKnownBeforeTheRun() {
        const auto sourceWith = [&](const std::vector<std::string>& edits) {
            return Folder().load(base, edits).cases[0].workload[0];
        };
        COMPARE_NEAR(expectedCloudlets(sourceWith({})), 75600, 1e-12);
        COMPARE_NEAR(expectedCloudlets(sourceWith(
                         {"workload.u.arrival.from_s=14400", "workload.u.arrival.to_s=21600"})),
                     18000 + 1800, 1e-12);
        // A day's 75,600, three hours' 5,400, and 500 at 5 a second.
        COMPARE_NEAR(lastArrivalOf(sourceWith({"workload.u.count=81500"})), 86400 + 10800 + 100,
                     1e-12);
    }

    void badUserBasesAreExplained() {
        const Folder folder;
        VERIFY_CONTAINS(folder.errorOf(base, {"workload.u.arrival.peak_to_h=25"}),
                        "give at most 24");
        VERIFY_CONTAINS(folder.errorOf(base, {"workload.u.arrival.peak_users=1e9"}),
                        "past the limit");
        const std::vector<std::string> nobody{"workload.u.arrival.peak_users=0",
                                              "workload.u.arrival.off_peak_users=0",
                                              "workload.u.count=5"};
        VERIFY_CONTAINS(folder.load(base, nobody).warnings.at(0).message, "nothing arrives");
        QCOMPARE(folder.run(base, nobody).cloudlets.size(), 0U);
    }
};

LOTKA_TEST(DailyTest)
#include "daily_test.moc"
