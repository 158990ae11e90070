#include "engine/core/files/files.hpp"
#include "engine/io/pack/pack.hpp"
#include "engine/io/results/results_folder.hpp"
#include "engine/scenario/edits.hpp"
#include "engine/tune/report.hpp"
#include "engine/tune/tuning_folder.hpp"
#include "tests/support/packing.hpp"
#include "tests/support/random_scenario.hpp"

using namespace lotka;
using namespace lotka::test;
using namespace std::string_literals;
namespace fs = std::filesystem;

/// Studies that are handed over, and tunings that are opened again.
class PackTest : public QObject {
    Q_OBJECT

    /// It sweeps two traces of one name, has a script beside another's folder, and fails on one.
    static fs::path writeStudy(const Folder& folder) {
        folder.write("private-data/may/jobs.csv", "length_mi\n4\n6\n");
        folder.write("private-data/june/jobs.csv", "length_mi\n8\n2\n9\n");
        folder.write("private-code/last.lua",
                     "function schedule(cloudlet, vms)\nassert(cloudlet.length_mi ~= 9)\nreturn "
                     "vms[#vms] end");
        return folder.write("private-work/study.yaml",
                            "# A comment that stays\nvms: [{name: v, count: 2, mips: 2}]\n"
                            "workload: [{name: w, file: ../private-data/may/jobs.csv}]\n"
                            "variants: [{name: plain}, {name: own, set: {policies.scheduler: "
                            "{kind: script, file: " +
                                (folder / "private-code/last.lua").string() +
                                "}}}]\nsweep: {workload.w.file: [../private-data/may/jobs.csv, "
                                "../private-data/june/jobs.csv]}\n"
                                "style: {labels: {../private-data/may/jobs.csv: May}}\n");
    }

    static std::string refusalOf(const fs::path& zip, const Folder& folder) {
        try {
            unpackStudy(zip, folder / "in/study");
        } catch (const InputError& error) {
            return fs::is_empty(folder / "in") ? error.what() : "it left files";
        }
        return "it was unpacked";
    }

    static std::vector<double> makespansIn(const fs::path& results) {
        std::vector<double> all;
        for (const Run& run : readResults(results).results.runs)
            all.push_back(run.failure.empty() ? run.results.metrics.makespan_s : -1);
        return all;
    }

private slots:
    void aPackedStudyGivesItsNumbersWithoutItsOriginals() {
        const Folder there;
        const std::string zip = there / "study.zip";
        {
            const Folder here;
            const std::string scenario = writeStudy(here);
            runProgram("lotka-cli", {"run", scenario, "--out", here / "private-out"});
            const Outcome packed = runProgram(
                "lotka-cli", {"pack", scenario, "--results", here / "private-out", "--out", zip});
            QVERIFY2(packed.status == 0 && packed.error.empty(), packed.error.c_str());
        }
        const UnpackedStudy study = unpackStudy(zip, there / "study");
        for (const fs::path& file : fs::recursive_directory_iterator(there / "study"))
            if (fs::is_regular_file(file))
                QVERIFY2(readText(file, SIZE_MAX).find("private") == std::string::npos,
                         file.c_str());
        VERIFY_CONTAINS(readText(study.scenario, SIZE_MAX), "# A comment that stays");
        VERIFY_CONTAINS(readText(study.scenario, SIZE_MAX), "inputs/may/jobs.csv: May");
        const std::vector<double> by_hand{3, 8.5, 5, -1};
        QCOMPARE(makespansIn(study.results), by_hand);

        // Its new results keep their inputs.
        runProgram("lotka-cli", {"run", zip, "--out", there / "again"});
        QCOMPARE(there.read("again/runs.csv"), there.read("study/results/runs.csv"));
        fs::remove(zip);
        fs::remove_all(there / "study");
        runProgram("lotka-cli", {"run", there / "again/manifest.yaml", "--out", there / "third"});
        QCOMPARE(makespansIn(there / "third"), by_hand);
    }

    void aFigureThatChoosesAFileFollowsIt() {
        const Folder folder;
        const fs::path scenario = writeStudy(folder);
        const std::string text =
            folder.read("private-work/study.yaml") +
            "figures: [{name: a, kind: bars, y: makespan_s, where: {file: june/jobs}}, {name: b, "
            "kind: bars, y: makespan_s, where: {file: ../private-data/june/jobs.csv}}]";
        pack({scenario, text}, folder / "s.zip");
        Study study = loadStudy(unpackStudy(folder / "s.zip", folder / "s").scenario);
        StudyResults results = runStudy(study, {});
        const StudyData data(std::move(study), std::move(results));
        for (const Node& figure : data.tree()["figures"].children)
            QCOMPARE(drawFigure(figure, data.tree(), &data).bars.at(0).value, 8.5);
    }

    void everyFeatureSurvivesPacking() {
        const Folder folder;
        RandomScenario::writeFiles(folder);
        for (std::size_t seed = 0; seed < 40; ++seed) {
            const std::string yaml = RandomScenario(seed).yaml();
            const Folder there;
            pack({folder.write("s.yaml", yaml), yaml}, there / "s.zip");
            const Study moved = loadStudy(unpackStudy(there / "s.zip", there / "s").scenario);
            QVERIFY2(tablesOf(simulate(moved.cases[0], {})).at("runs.csv") ==
                         tablesOf(simulate(folder.load(yaml).cases[0], {})).at("runs.csv"),
                     yaml.c_str());
        }
    }

    void resultsOfEveryVersionCanBePacked() {
        for (const char* stored : {"v1/results", "v2/results", "python"}) {
            const Folder folder;
            const fs::path results = sourcePath("tests/data/"s + stored);
            pack({.results = results}, folder / "s.zip");
            QCOMPARE(makespansIn(unpackStudy(folder / "s.zip", folder / "s").results),
                     makespansIn(results));
        }
    }

    void aZipThatPointsOutsideIsRefused_data() {
        QTest::addColumn<QString>("name");
        QTest::addColumn<QString>("text");
        QTest::addColumn<QString>("refusal");
        for (const char* name : {"../out.txt", "inputs/../../out.txt", "/out.txt", "..\\out.txt"})
            QTest::newRow(name) << name << "x"
                                << "points outside its folder";
        for (const char* file : {"../other.csv", "/other.csv", "inputs/../../other.csv"})
            QTest::addRow("naming %s", file)
                << "results/manifest.yaml"
                << QString("workload: [{file: %1}]")
                       .arg(file[0] == '/' ? file : "../" + QString(file))
                << "lies outside the zip";
        QTest::newRow("two scenarios") << "other.yaml"
                                       << "{}"
                                       << "several scenarios";
    }
    void aZipThatPointsOutsideIsRefused() {
        QFETCH(QString, name);
        QFETCH(QString, text);
        QFETCH(QString, refusal);
        const Folder folder;
        const fs::path zip =
            test::pack(folder, "s.zip",
                       {{"s.yaml", "vms: [{mips: 1}]"}, {name.toStdString(), text.toStdString()}});
        VERIFY_CONTAINS(refusalOf(zip, folder), refusal.toStdString());
    }

    void aZipPastALimitIsRefusedBeforeAnythingIsWritten() {
        const Folder folder;
        const fs::path zip =
            test::pack(folder, "s.zip", {{"a", "small"}, {"b", std::string(3 << 20, '0')}});
        fs::create_directory(folder / "in");
        QVERIFY_THROWS_EXCEPTION(InputError, extract(zip, folder / "in", 2 << 20, 9));
        QVERIFY_THROWS_EXCEPTION(InputError, extract(zip, folder / "in", 4 << 20, 1));
        QVERIFY(fs::is_empty(folder / "in"));
        extract(zip, folder / "in", 4 << 20, 2);
        QCOMPARE(fs::file_size(folder / "in/b"), 3U << 20);
    }

    void unpackingNeverReplacesAnEdit() {
        const Folder folder;
        const fs::path zip = test::pack(
            folder, "s.zip", {{"top/s.yaml", "seed: 1"}, {"__MACOSX/top/._s.yaml", "x"}});
        QCOMPARE(unpackStudy(zip, folder / "s").scenario, folder / "s/s.yaml");
        QCOMPARE(unpackStudy(zip, folder / "s").scenario, folder / "s/s.yaml");
        folder.write("s/s.yaml", "seed: 2");
        QCOMPARE(unpackStudy(zip, folder / "s").scenario, folder / "s-2/s.yaml");
        QCOMPARE(folder.read("s/s.yaml"), "seed: 2"s);
    }

    void aTuningIsReadBackAsItWasReported_data() {
        QTest::addColumn<QString>("aim");
        QTest::newRow("a limit")
            << "minimize: cost, at_most: {sla_violation_rate: 0.1}, searches: 2";
        QTest::newRow("out of reach") << "minimize: cost, at_most: {response_mean_s: 0.1}";
        QTest::newRow("the share") << "maximize: utilization, at_least: {served_share: 0.9}";
        QTest::newRow("no limit") << "minimize: response_mean_s";
    }
    void aTuningIsReadBackAsItWasReported() {
        QFETCH(QString, aim);
        const Folder folder;
        const Study study = folder.load(
            "vms: [{name: v, mips: 1, sharing: space, price_per_hour: 1}]\nworkload: [{count: 40, "
            "deadline_s: 4, "
            "arrival: {kind: poisson, rate_per_s: 2}, length_mi: {kind: exponential, mean: 1}}]\n"
            "variants: [{name: '=a, b'}, {name: fast, set: {vms.v.mips: 2}}]\n"
            "tune: {runs: 120, vary: {vms.v.count: {min: 1, max: 9}, policies.scheduler: [mct, "
            "fcfs]}, " +
            aim.toStdString() + "}");
        Problems problems;
        const tune::Tuning tuning =
            tune::tuneAll(tune::planOf(study.tree, study.origin, problems), {});
        tune::writeTuning(folder / "out", tuning);
        const auto compare = [&] {
            const tune::Tuning read = tune::readTuning(folder / "out");
            QCOMPARE(read.plan.aim.columns(), tuning.plan.aim.columns());
            for (std::size_t variant = 0; variant < 2; ++variant) {
                const tune::Findings &was = tuning.variants[variant],
                                     &is = read.variants.at(variant);
                QCOMPARE(is.result->trial, was.result->trial);
                QCOMPARE(is.result->estimates[0].ci_high, was.result->estimates[0].ci_high);
                QCOMPARE(is.front.size(), was.front.size());
                QCOMPARE(is.endings.size(), tuning.plan.searches > 1 ? 2U : 0U);
                QVERIFY(is.best()->setting == was.best()->setting);
                QCOMPARE(verdictOf(read.plan.aim, is), verdictOf(tuning.plan.aim, was));
            }
        };
        compare();
        fs::remove(folder / "out/tuning-manifest.yaml"); // A stopped tuning has none.
        compare();
    }

    void aTuningOfVersion02Opens() {
        const tune::Tuning tuning = tune::readTuning(sourcePath("tests/data/v2/tuning"));
        const std::string text = tuningText(tuning);
        VERIFY_CONTAINS(text, "count = 2");
        VERIFY_CONTAINS(text, "makespan_s: 2 (within its limit)");
        VERIFY_CONTAINS(text, "The limits hold on 8 fresh replications.");
        QVERIFY(!tuning.variants[0].front.at(0).meets(tuning.plan.aim));
    }

    void aDamagedTuningIsRefusedWithItsLine() {
        const Folder folder;
        fs::copy(sourcePath("tests/data/v2/tuning"), folder / "t");
        const auto faultyLine = [&](const std::string& front) {
            folder.write("t/front.csv", front);
            try {
                tune::readTuning(folder / "t");
            } catch (const InputError& error) {
                return error.problems()[0].place.line;
            }
            return 0;
        };
        std::string front = folder.read("t/front.csv");
        QCOMPARE(faultyLine(front + "default,77,1,3,1,,,4,,,false\n"), 5);
        QCOMPARE(faultyLine(front.replace(front.find("makespan_s"), 10, "Makespan")), 1);
    }
};

LOTKA_TEST(PackTest)
#include "pack_test.moc"
