#include "engine/io/results/manifest.hpp"
#include "engine/io/results/results_folder.hpp"
#include "engine/io/results/run_to_folder.hpp"
#include "engine/io/yaml/yaml.hpp"
#include "engine/study/analysis.hpp"
#include "tests/support/harness.hpp"

using namespace lotka;
using namespace lotka::test;
using namespace std::string_literals;
namespace fs = std::filesystem;

/// What the released programs wrote: tests/data/v1 is from Lotka 0.1, and v2 from 0.2.
class StoredTest : public QObject {
    Q_OBJECT

    static void copyRelease(const std::string& name, const Folder& folder) {
        fs::copy(sourcePath("tests/data/" + name), folder / "", fs::copy_options::recursive);
    }

    static Outcome merge(const Folder& folder) {
        return runProgram("lotka-cli",
                          {"merge", folder / "shard0", folder / "shard1", "--out", folder / "all"});
    }

private slots:
    void theFirstVersionsResultsOpenAndCountAsLotkasOwn() {
        const Folder folder;
        copyRelease("v1", folder);
        const StudyResults saved = readResults(folder / "results").results;
        QCOMPARE(saved.runs.size(), 4U);
        // Two cloudlets of 2 MI share a PE of 1 MIPS, or of 2.
        QCOMPARE(saved.runs[0].results.metrics.makespan_s, 4.0);
        QCOMPARE(saved.runs[1].results.sources.at(0).metrics.makespan_s, 2.0);
        QCOMPARE(saved.runs[0].results.metrics.served_share, 1.0);
        QCOMPARE(loadStudy(folder / "results/manifest.yaml").design.runs(), 4U);

        mergeShards({folder / "shard0", folder / "shard1"}, folder / "merged");
        QCOMPARE(folder.read("merged/runs.csv"), folder.read("results/runs.csv"));

        folder.write("results/run-notes.csv", "mine");
        QVERIFY(fs::exists(folder / "results/compare-bars-makespan_s.svg"));
        runToFolder(loadStudy(folder / "study.yaml", {"seed=2"}), {}, folder / "results");
        QVERIFY(!fs::exists(folder / "results/compare-bars-makespan_s.svg"));
        QVERIFY(!fs::exists(folder / "results/compare-bars-makespan_s.csv"));
        QCOMPARE(folder.read("results/run-notes.csv"), "mine"s);
    }

    void aShardWithoutChecksumsIsStillSeenToBeCutShort() {
        const Folder folder;
        copyRelease("v1", folder);
        fs::resize_file(folder / "shard0/timeline.csv", 190);
        VERIFY_CONTAINS(merge(folder).error, "timeline.csv: it was cut short");
    }

    /// In 2.5 s, two VMs finish all four cloudlets of 1 s, and one VM finishes two.
    void laterMetricsAreDerived() {
        const std::vector<Run> runs = readResults(sourcePath("tests/data/v2/results")).results.runs;
        QCOMPARE(runs.size(), 4U);
        QCOMPARE(runs[0].results.metrics.served_share, 1.0);
        QCOMPARE(runs[1].results.metrics.served_share, 0.5);
        QCOMPARE(runs[1].results.sources.at(0).metrics.served_share, 0.5);

        const Metrics packed =
            readResults(sourcePath("tests/data/v2/packed")).results.runs.at(0).results.metrics;
        QVERIFY(packed.pdm > 0 && packed.slatah_cloudsim > 0);
        QCOMPARE(packed.slav_cloudsim, packed.slatah_cloudsim * packed.pdm);
        QVERIFY(std::isnan(packed.served_share)); // Its tenants have no cloudlets.
    }

    /// Two requests do 1 s of work at the front, one after the other, and then 2 s each at the
    /// back.
    void resultsOfServicesOpen() {
        const Results results =
            readResults(sourcePath("tests/data/services")).results.runs.at(0).results;
        QCOMPARE(results.metrics.response_mean_s, 4.0);
        QCOMPARE(results.services.at(1).name, "back"s);
        QCOMPARE(results.services.at(1).metrics.response_mean_s, 2.5);
        QCOMPARE(results.service_histories.size(), 2U);
    }

    void noShareIsDerivedWhereArrivalsMayBeCutOff() {
        const Folder folder;
        copyRelease("v2", folder);
        Node manifest = manifestIn(folder / "results");
        manifest.set({"workload", "0", "arrival"}, parseYaml("{kind: periodic, every_s: 1}", ""));
        folder.write("results/manifest.yaml", writeYaml(manifest));
        const StudyResults results = readResults(folder / "results").results;
        QVERIFY(std::isnan(results.runs[1].results.metrics.served_share));
        const Served served = Analysis(results).servedBy(1);
        QVERIFY(served.isShort());
        QCOMPARE(served.share, 0.5);
    }

    void aManifestKeepsTheDefaultsThatItRanWith() {
        const Folder folder;
        copyRelease("v2", folder);
        const auto tiesOf = [](const Study& study) {
            return study.cases[0].scheduler.settings.text("ties");
        };
        const std::vector<std::string> edit{"policies.scheduler=least-connections"};
        QCOMPARE(tiesOf(loadStudy(folder / "study.yaml", edit)), "rotate"s);
        const Study old = loadStudy(folder / "results/manifest.yaml", edit);
        QCOMPARE(tiesOf(old), "first"s);
        runToFolder(old, {}, folder / "again");
        QCOMPARE(tiesOf(loadStudy(folder / "again/manifest.yaml")), "first"s);
    }

    void aManifestKeepsTheHeadroomThatPackRanWith() {
        const std::string day = "duration_s: 600\ndatacenters: [{hosts: [{mips: 1}]}]\n"
                                "vms: [{mips: 1, load: 1}]\npolicies: {consolidator: pack}\n";
        const auto settingsUnder = [&](const std::string& version) {
            const Study study = Folder().load(day + "manifest: {lotka: " + version + "}");
            return study.cases[0].consolidator.settings;
        };
        QCOMPARE(settingsUnder("0.2.1").number("headroom"), 2.5);
        QVERIFY(!settingsUnder("0.3.0").has("headroom"));
    }

    void aKilledShardIsNamedAsSuch() {
        const Folder folder;
        copyRelease("v2", folder);
        const Outcome outcome =
            runProgram("lotka-cli", {"merge", folder / "killed", "--out", folder / "all"});
        VERIFY_CONTAINS(outcome.error, "run it again with --resume");
    }

    void mergedShardsKeepTheirVersion() {
        const Folder folder;
        copyRelease("v2", folder);
        QCOMPARE(merge(folder).status, 0);
        QCOMPARE(folder.read("all/runs.csv"), folder.read("results/runs.csv"));
        QCOMPARE(std::ranges::count(folder.read("all/cloudlets.csv"), '\n'), 1 + 4 * 4);
        VERIFY_CONTAINS(folder.read("all/summary.csv"), "one,served_share,2,0.5,");
        QCOMPARE(manifestIn(folder / "all")["manifest"].text("lotka"), "0.2.0"s);
    }

    void shardsOfTwoVersionsAreNotMerged() {
        const Folder folder;
        copyRelease("v2", folder);
        runToFolder(loadStudy(folder / "study.yaml"), {.shard = {1, 2}, .cloudlets = true},
                    folder / "shard1");
        const Outcome outcome = merge(folder);
        QCOMPARE(outcome.status, 2);
        VERIFY_CONTAINS(outcome.error, "by 0.2.0, whose numbers may differ");
    }

    void anOldCheckpointIsNeitherResumedNorDropped() {
        const Folder folder;
        copyRelease("v2", folder);
        const std::string index = folder.read("killed/.lotka-unfinished/1/index");
        const auto run = [&](std::vector<std::string> arguments) {
            arguments.insert(arguments.begin(),
                             {"run", folder / "long.yaml", "--out", folder / "killed"});
            return runProgram("lotka-cli", arguments);
        };
        VERIFY_CONTAINS(run({"--resume"}).error, "it was started by Lotka 0.2.0");
        VERIFY_CONTAINS(run({}).error, "this would drop 2 finished runs");
        QCOMPARE(folder.read("killed/.lotka-unfinished/1/index"), index);
        QCOMPARE(run({"--replace", "--set", "replications=1"}).status, 0);
        QCOMPARE(readResults(folder / "killed").results.runs.size(), 1U);
    }

    /// Two VMs are the fewest that finish four cloudlets of 1 s in 2 s.
    void anOldTuningRunsAndIsNotResumed() {
        const Folder folder;
        copyRelease("v2", folder);
        QCOMPARE(simulate(loadStudy(folder / "tuning/tuned.yaml").cases[0]).metrics.makespan_s,
                 2.0);
        std::vector<std::string> arguments{"tune", folder / "tune.yaml", "--out", folder / "tuning",
                                           "--resume"};
        VERIFY_CONTAINS(runProgram("lotka-cli", arguments).error, "made by an earlier version");
        arguments.pop_back();
        const Outcome again = runProgram("lotka-cli", arguments);
        QCOMPARE(again.status, 0);
        VERIFY_CONTAINS(again.error, "This replaced the tuning");
    }
};

LOTKA_TEST(StoredTest)
#include "stored_test.moc"
