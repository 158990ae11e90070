#include "engine/core/files/files.hpp"
#include "engine/io/csv.hpp"
#include "engine/io/results/results_folder.hpp"
#include "engine/io/summary/summary.hpp"
#include "tests/support/harness.hpp"

#include <fmt/format.h>

using namespace lotka;
using namespace lotka::test;
using namespace std::string_literals;

/// Statistics, threads and the command line.
class StudyTest : public QObject {
    Q_OBJECT

    const std::string study = R"(
replications: 4
vms: [{name: v, count: 2, pool: 3, mips: 1}]
workload: [{name: w, file: in/jobs.csv, arrival: {kind: poisson, rate_per_s: 0.5}}]
policies: {scaler: {kind: step, interval_s: 5}}
variants: [{name: '=1+1'}, {name: 'a,"b"', set: {policies.scheduler: random}}, {name: '<b>50%_&', set: {policies.scaler.kind: target}}]
sweep: {vms.v.mips: [1, 2.5]}
)";

    std::string prepare(const Folder& folder) const {
        folder.write("in/jobs.csv", "3\n9\n4\n7\n8\n2\n6\n5\n");
        return folder.write("s.yaml", study);
    }

private slots:
    /// Student's sleep data, with the results of R's t.test, and SciPy's wilcoxon.
    void statisticsMatchOtherSoftware() {
        const std::vector<double> sleep{1.2, 2.4, 1.3, 1.3, 0, 1.0, 1.8, 0.8, 4.6, 1.4};
        COMPARE_NEAR(estimate(sleep).ci_low, 0.7001142, 1e-7);
        COMPARE_NEAR(estimate(sleep).ci_high, 2.4598858, 1e-7);
        COMPARE_NEAR(tTest(estimate(sleep)), 0.00283289, 1e-8);
        QCOMPARE(signedRankTest(sleep), 2.0 / 512);
        QCOMPARE(signedRankTest({6, 8, 14, 16, 23, 24, 28, 29, 41, -48, 49, 56, 60, -67, 75}),
                 0.041259765625);
        std::vector<double> tied(80);
        for (std::size_t i = 0; i < tied.size(); ++i)
            tied[i] = static_cast<double>(i * 37 % 23) - 9;
        COMPARE_NEAR(signedRankTest(tied), 0.02688835357211165, 1e-12);
        const std::vector<double> adjusted = holm(std::vector{0.01, 0.04, absent, 0.03});
        QCOMPARE(adjusted[0], 0.03);
        QCOMPARE(adjusted[1], 0.06);
        QCOMPARE(adjusted[3], 0.06);
    }

    /// The two groups of the sleep data, and two others, with the results of SciPy's ttest_ind.
    void welchsTestMatchesOtherSoftware() {
        const auto test = [](const std::vector<double>& first, const std::vector<double>& second) {
            return welchTest(estimate(first), estimate(second));
        };
        const WelchTest sleep = test({0.7, -1.6, -0.2, -1.2, -0.1, 3.4, 3.7, 0.8, 0, 2},
                                     {1.9, 0.8, 1.1, 0.1, -0.1, 4.4, 5.5, 1.6, 4.6, 3.4});
        COMPARE_NEAR(sleep.p_value, 0.07939414, 1e-8);
        COMPARE_NEAR(sleep.difference.ci_low, -0.2054832, 1e-7);
        COMPARE_NEAR(sleep.difference.ci_high, 3.3654832, 1e-7);
        COMPARE_NEAR(test({10, 12, 11}, {14, 30, 22, 9, 41, 18, 25}).p_value, 0.026733239153,
                     1e-11);
        COMPARE_NEAR(test({5, 5, 5}, {6, 8, 10}).p_value, 0.121689934346, 1e-11);
        QVERIFY(std::isnan(test({5, 5}, {6, 6}).p_value) && std::isnan(test({5}, {6, 7}).p_value));
    }

    void noRandomnessIsNoEvidence() {
        const StudyResults results = runStudy(
            loadStudy(sourcePath("scenarios/acs3o-example.yaml"), {"replications=3"}), {2});
        const Comparison comparison = Analysis(results).compare(0, metricNamed("makespan_s"))[1];
        QCOMPARE(comparison.difference.mean, 10.0);
        QVERIFY(std::isnan(comparison.p_value) && !comparison.difference.hasInterval());
        VERIFY_CONTAINS(summaryText(results), "All 3 replications gave the same values");
    }

    void aTinyDifferenceIsNotCalledZero() {
        const Comparison tiny{.difference = estimate(std::vector{1e-5}), .percent = 0.001};
        QCOMPARE(tiny.verdict(), "under 0.01% higher; one replication, so no test");
    }

    /// The values 1 and 1.02 have the interval 12.706 x 0.01.
    void aColumnHasEvenDigits() {
        StudyResults results{{.variants = {"varies", "fixed"}, .replications = 2}};
        for (const double makespan_s : {1.0, 1.7, 1.02, 1.7})
            results.runs.push_back({results.runs.size() % 2,
                                    results.runs.size() / 2,
                                    {.metrics = {.makespan_s = makespan_s}}});
        QCOMPARE(columnTexts(Analysis(results), metricNamed("makespan_s"), 2),
                 (std::vector{"1.01 ± 0.13"s, "1.70"s}));
    }

    void stoppingKeepsTheFinishedRuns() {
        const Study endless = Folder().load(
            "{vms: [{mips: 1}], workload: [{count: 2000, length_mi: 1}], replications: 100000}");
        std::stop_source source;
        const StudyResults results = runStudy(
            endless,
            {.jobs = 2, .stop = source.get_token(), .progress = [&](const Progress& progress) {
                 if (progress.done > 0)
                     source.request_stop();
             }});
        QVERIFY(results.stopped && !results.runs.empty());
        QCOMPARE(results.runs.back().results.metrics.completed, 2000.0);
    }

    // Tests that start threads go above: ThreadSanitizer allows none once QProcess has forked.

    void theSameBytesFromThreadsShardsAndTheManifest() {
        const Folder folder;
        const std::string file = prepare(folder);
        const auto run = [&](const std::string& scenario, const char* out, const char* flag,
                             const char* value) {
            return runProgram("lotka-cli",
                              {"run", scenario, "--cloudlets", "--out", folder / out, flag, value})
                .status;
        };
        QCOMPARE(run(file, "one", "--jobs", "1"), 0);
        QCOMPARE(run(file, "two", "--jobs", "2"), 0);
        QCOMPARE(run(folder / "one/manifest.yaml", "again", "--jobs", "2"), 0);
        QCOMPARE(run(file, "s0", "--shard", "0/3") + run(file, "s1", "--shard", "1/3") +
                     run(file, "deep/s2", "--shard", "2/3"),
                 0);
        const auto merge = [&](const char* a, const char* b, const char* c) {
            return runProgram("lotka-cli", {"merge", folder / a, folder / b, folder / c, "--out",
                                            folder / "merged"});
        };
        QCOMPARE(merge("deep/s2", "s0", "s1").status, 0);
        for (const std::string table :
             {"runs.csv", "sources.csv", "summary.csv", "comparison.csv", "timeline.csv",
              "decisions.csv", "cloudlets.csv", "responses.csv", "summary.tex", "manifest.yaml"})
            for (const std::string other : {"two/", "again/", "merged/"})
                QVERIFY2(folder.read("one/" + table) == folder.read(other + table),
                         (other + table).c_str());

        VERIFY_CONTAINS(merge("s0", "s1", "s1").error, "repeated");
        VERIFY_CONTAINS(
            runProgram("lotka-cli", {"merge", folder / "s0", folder / "s1", "--out", folder / "no"})
                .error,
            "shard 2/3 is missing");
        folder.write("in/jobs.csv", "1\n");
        QCOMPARE(run(file, "other", "--shard", "2/3"), 0);
        VERIFY_CONTAINS(merge("s0", "s1", "other").error, "does not match");
        VERIFY_CONTAINS(runProgram("lotka-cli", {"check", folder / "one/manifest.yaml"}).error,
                        "has changed since");
    }

    void namesStayText() {
        const Folder folder;
        QCOMPARE(runProgram("lotka-cli", {"run", prepare(folder), "--out", folder / "out"}).status,
                 0);
        VERIFY_CONTAINS(folder.read("out/runs.csv"), "\r\n'=1+1,1,0,8,");
        VERIFY_CONTAINS(folder.read("out/runs.csv"), "\r\n\"a,\"\"b\"\"\",2.5,3,");
        VERIFY_CONTAINS(folder.read("out/summary.tex"), R"(\textless{}b\textgreater{}50\%\_\& & )");
        QCOMPARE(guardedText("-1.5"), "-1.5"s);
        QCOMPARE(readResults(folder / "out").results.runs.size(), 24U);
    }

    void aFailedRunLosesNoOther() {
        const Folder folder;
        folder.write("bad.lua", "function schedule() error('no') end");
        const Outcome outcome = runProgram(
            "lotka-cli", {"run", prepare(folder), "--out", folder / "out", "--set",
                          "variants.1.set={policies.scheduler: {kind: script, file: bad.lua}}"});
        QCOMPARE(outcome.status, 2);
        VERIFY_CONTAINS(outcome.error, "8 of 24 runs failed");
        QCOMPARE(std::ranges::count(folder.read("out/runs.csv"), '\n'), 17);
        QCOMPARE(std::ranges::count(folder.read("out/failures.csv"), '\n'), 9);
    }

    /// A limit on file size fails a write as a full disk does.
    void aFailedWriteLeavesEarlierResultsWhole() {
        const Folder folder;
        const std::string file = prepare(folder);
        QCOMPARE(runProgram("lotka-cli", {"run", file, "--out", folder / "out"}).status, 0);
        const std::string before = folder.read("out/runs.csv");
        const std::string command = fmt::format(
            "ulimit -f 40; '{}/lotka-cli' run '{}' --set seed=2 --out '{}' >/dev/null 2>'{}'",
            QCoreApplication::applicationDirPath().toStdString(), file, (folder / "out").string(),
            (folder / "log").string());
        QCOMPARE(WEXITSTATUS(std::system(command.c_str())), 1);
        VERIFY_CONTAINS(folder.read("log"), "cannot write");
        QCOMPARE(folder.read("out/runs.csv"), before);
        QCOMPARE(QDir(QString::fromStdString(folder / "out"))
                     .entryList({"*.part"}, QDir::Files | QDir::Hidden),
                 QStringList());
        VERIFY_CONTAINS(
            runProgram("lotka-cli", {"run", file, "--out", folder / "log/inside"}).error,
            "cannot write to the folder");
    }

    void theOtherCommands() {
        const Folder folder;
        VERIFY_CONTAINS(runProgram("lotka-cli", {"lv", "--alpha", "30", "--gamma", "50", "--p0",
                                                 "30", "--q0", "50"})
                            .out,
                        "t,p,q\n0,30,50\n0.1,73.823638");
        QCOMPARE(runProgram("lotka-cli",
                            {"lv", "--alpha", "nan", "--gamma", "50", "--p0", "30", "--q0", "50"})
                     .status,
                 2);
        VERIFY_CONTAINS(runProgram("lotka-cli", {"policies", "alvec"}).out, "gamma = 50");
        QCOMPARE(
            runProgram("lotka-cli",
                       {"inspect", folder.write("w.dax", daxOf({2, 3, 1}, {{0, 1, 0}}))})
                .out,
            "summary: a workflow of 3 tasks, with 6 s of work and a critical path of 5 s\nformat: dax\ncloudlets: 3\nedges: 1\nlevels: 2\nruntime_total_s: 6\ncritical_path_s: 5\n"s);
        QCOMPARE(runProgram("lotka-cli", {"check", folder.write("bad.yaml", "vms: 1")}).status, 2);
        QCOMPARE(runProgram("lotka-cli", {"run"}).status, 2);
    }

    void theReferencePageIsCurrent() {
        QVERIFY(runProgram("lotka-cli", {"reference"}).out ==
                readText(sourcePath("docs/reference.md"), 1 << 20));
    }
};

LOTKA_TEST(StudyTest)
#include "study_test.moc"
