#include "engine/core/files/output_folder.hpp"
#include "engine/io/results/manifest.hpp"
#include "engine/io/results/results_folder.hpp"
#include "engine/io/results/run_to_folder.hpp"
#include "tests/support/harness.hpp"

#include <QProcess>

#include <csignal>
#include <fstream>

using namespace lotka;
using namespace lotka::test;
using namespace std::string_literals;
namespace fs = std::filesystem;

/// Nothing in a folder of results is lost: not the user's files, and not finished runs.
class FolderTest : public QObject {
    Q_OBJECT

    const std::string study = R"(
replications: 20
vms: [{name: v, count: 2, mips: 1}]
workload: [{name: w, file: jobs.csv, arrival: {kind: poisson, rate_per_s: 0.5}}]
variants: [{name: a}, {name: b, set: {policies.scheduler: random}}]
)";

    Study prepare(const Folder& folder, const std::vector<std::string>& edits = {}) const {
        if (!fs::exists(folder / "jobs.csv"))
            folder.write("jobs.csv", "3\n9\n4\n7\n");
        return folder.load(study, edits);
    }

    static std::string refusalOf(const std::function<void()>& step) {
        try {
            step();
        } catch (const InputError& error) {
            return error.what();
        }
        return "no refusal";
    }

    /// Starts `lotka-cli`, and sends it `signal` once `runs` have reached the disk.
    static void interrupt(const std::vector<std::string>& arguments, const fs::path& index,
                          int runs, int signal) {
        QStringList list;
        for (const std::string& argument : arguments)
            list << QString::fromStdString(argument);
        QProcess process;
        process.start(QCoreApplication::applicationDirPath() + "/lotka-cli", list);
        const auto is_far_enough = [&] {
            std::ifstream in(index);
            return std::count(std::istreambuf_iterator<char>(in), {}, '\n') > runs;
        };
        while (!process.waitForFinished(1) && !is_far_enough()) {
        }
        if (process.state() == QProcess::Running)
            kill(static_cast<pid_t>(process.processId()), signal);
        process.waitForFinished(-1);
    }

    static std::map<std::string, std::string> contentOf(const fs::path& folder) {
        std::map<std::string, std::string> files;
        for (const fs::path& file : fs::directory_iterator(folder))
            if (file.filename() != "timing.csv")
                files[file.filename()] = fs::is_directory(file) ? "" : readText(file, 1 << 26);
        return files;
    }

    /// Long enough to be caught in the middle, and with few rows.
    static fs::path slowStudy(const Folder& folder) {
        return folder.write("slow.yaml", R"(
replications: 40
vms: [{count: 4, mips: 1}]
workload: [{count: 60000, arrival: {kind: poisson, rate_per_s: 3}, length_mi: {kind: exponential, mean: 1}}]
variants: [{name: a}, {name: b, set: {policies.scheduler: random}}]
)");
    }

    /// Leaves the runs of `study` in the folder as a kill does, once the first has ended.
    static void killEarly(const Study& study, const fs::path& folder) {
        const auto checkpoint =
            Checkpoint::begin(studyWork(folder, manifestOf(study, folder, {}, false), false));
        checkpoint->add(study.design, {.results = simulate(study.cases[0])});
    }

    void writeShards(const Folder& folder, const std::vector<std::string>& edits = {}) const {
        for (const std::size_t index : {0, 1})
            runToFolder(prepare(folder, edits), {.shard = {index, 2}, .cloudlets = true},
                        folder / ("s" + std::to_string(index)));
    }

    static std::string mergeRefusal(const Folder& folder, bool replace = false) {
        return refusalOf([&] {
            mergeShards({folder / "s0", folder / "s1"}, folder / "out", replace);
        });
    }

    static std::string failingScheduler(const Folder& folder) {
        folder.write("bad.lua", "function schedule() error('typo') end");
        return "{kind: script, file: bad.lua}";
    }

private slots:
    void anInputIsNeverReplaced() {
        const Folder folder;
        folder.write("cloudlets.csv", "length_mi\n5\n");
        const Study own = folder.load("{vms: [{mips: 1}], workload: [{file: cloudlets.csv}]}");
        VERIFY_CONTAINS(refusalOf([&] { runToFolder(own, {.cloudlets = true}, folder / ""); }),
                        "cloudlets.csv: this is an input");
        QVERIFY(!fs::exists(folder / "runs.csv"));
        for (int again = 0; again < 2; ++again)
            runToFolder(own, {}, folder / "");
        QCOMPARE(folder.read("cloudlets.csv"), "length_mi\n5\n"s);
    }

    void theUsersFilesStay() {
        const Folder folder;
        const Study plain = prepare(folder);
        const auto run = [&] { runToFolder(plain, {}, folder / "out"); };
        folder.write("out/summary.csv", "mine");
        folder.write("out/failures.csv", "mine too");
        VERIFY_CONTAINS(refusalOf(run), "summary.csv: Lotka has no record");
        QCOMPARE(folder.read("out/summary.csv"), "mine"s);

        fs::remove(folder / "out/summary.csv");
        run();
        run();
        QCOMPARE(folder.read("out/failures.csv"), "mine too"s);
        QCOMPARE(readResults(folder / "out").results.runs.size(), 40U);
        folder.write("out/summary.tex", "edited for the paper");
        VERIFY_CONTAINS(refusalOf(run), "summary.tex: this file has changed since");
    }

    void aStoppedRunReplacesNoMoreCompleteResults() {
        const Folder folder;
        runToFolder(prepare(folder), {}, folder / "out");
        const auto before = contentOf(folder / "out");
        std::stop_source stopped;
        stopped.request_stop();
        QVERIFY(
            !runToFolder(prepare(folder, {"seed=2"}), {.stop = stopped.get_token()}, folder / "out")
                 .written);
        QVERIFY(contentOf(folder / "out") == before);
    }

    void aFaultyPointOfASweepLosesNoOther() {
        const Folder folder;
        const std::string file = folder.write("s.yaml", R"(
datacenters: [{hosts: [{pes: 4, mips: 1000}]}]
vms: [{name: v, mips: 1000}]
workload: [{count: 8, length_mi: 1000}]
sweep: {vms.v.count: [2, 4, 8]})");
        VERIFY_CONTAINS(runProgram("lotka-cli", {"check", file}).error, "(in v.count = 8)");
        QCOMPARE(runProgram("lotka-cli", {"run", file, "--out", folder / "out"}).status, 2);
        const std::vector<Run> runs = readResults(folder / "out").results.runs;
        QCOMPARE(runs.at(0).results.metrics.makespan_s, 4.0); // eight seconds of work on 2 VMs
        QCOMPARE(runs.at(1).results.metrics.makespan_s, 2.0);
        VERIFY_CONTAINS(runs.at(2).failure, "fits no host");
    }

    void aResumedStudyGivesTheSameBytes_data() {
        QTest::addColumn<int>("signal");
        QTest::addColumn<QString>("shard");
        QTest::newRow("killed") << SIGKILL << "0/1";
        QTest::newRow("hung up") << SIGHUP << "0/1";
        QTest::newRow("a killed shard") << SIGKILL << "1/2";
    }

    void aResumedStudyGivesTheSameBytes() {
        QFETCH(int, signal);
        QFETCH(QString, shard);
        const Folder folder;
        const std::string file = slowStudy(folder);
        const std::string part = shard.toStdString();
        const fs::path kept = folder / "out/.lotka-unfinished/1";
        QCOMPARE(
            runProgram("lotka-cli", {"run", file, "--shard", part, "--out", folder / "ref"}).status,
            0);
        interrupt({"run", file, "--shard", part, "--jobs", "1", "--out", folder / "out"},
                  kept / "index", 3, signal);
        QVERIFY(fs::exists(kept));
        std::ofstream(kept / "index", std::ios::app) << "79 0 2 0 0 5"; // as a kill may leave it
        folder.write("out/.runs.csv.999999999.part", "abandoned");

        const Outcome resumed = runProgram(
            "lotka-cli", {"run", file, "--shard", part, "--resume", "--out", folder / "out"});
        QCOMPARE(resumed.status, 0);
        QVERIFY2(resumed.error.find("with 0 runs") == std::string::npos, resumed.error.c_str());
        QVERIFY(contentOf(folder / "out") == contentOf(folder / "ref"));
    }

    void aChangedStudyIsNotResumed() {
        const Folder folder;
        const auto resume = [&](const std::vector<std::string>& edits, StudyOptions options = {}) {
            return refusalOf([&] {
                runToFolder(prepare(folder, edits), options, folder / "out", {.resume = true});
            });
        };
        // A table that cannot be written leaves the checkpoint behind.
        folder.write("out/categories.csv", "mine");
        const std::string category = "workload.w.category=web";
        VERIFY_CONTAINS(resume({category}), "categories.csv: Lotka has no record");
        VERIFY_CONTAINS(resume({category, "vms.v.mips=2"}), "vms.v.mips was '1'");
        VERIFY_CONTAINS(resume({category}, {.cloudlets = true}), "without --cloudlets");
        VERIFY_CONTAINS(resume({category}, {.shard = {0, 2}}), "started as a whole study");
        folder.write("jobs.csv", "1\n");
        VERIFY_CONTAINS(resume({category}), "jobs.csv' has changed");

        fs::remove(folder / "jobs.csv");
        fs::remove(folder / "out/categories.csv");
        QCOMPARE(runToFolder(prepare(folder, {category, "style.font=serif"}), {}, folder / "out",
                             {.resume = true})
                     .resumed,
                 40U);
    }

    void failedRunsReplaceNoGoodOnes_data() {
        QTest::addColumn<QString>("variants");
        QTest::newRow("all fail") << "[{name: a, set: BAD}, {name: b, set: BAD}]";
        QTest::newRow("one variant fails") << "[{name: a}, {name: b, set: BAD}]";
        QTest::newRow("others are added") << "[{name: a, set: BAD}, {name: b}, {name: c}]";
        QTest::newRow("under another name") << "[{name: c, set: BAD}]";
    }

    void failedRunsReplaceNoGoodOnes() {
        QFETCH(QString, variants);
        const Folder folder;
        variants.replace("BAD", ("{policies.scheduler: " + failingScheduler(folder) + "}").c_str());
        const Study faulty = prepare(folder, {"variants=" + variants.toStdString()});
        runToFolder(prepare(folder), {.cloudlets = true}, folder / "out");
        auto before = contentOf(folder / "out");
        before[".lotka-unfinished"] = "";
        QVERIFY(!runToFolder(faulty, {}, folder / "out").written);
        QVERIFY(contentOf(folder / "out") == before);
        VERIFY_CONTAINS(refusalOf([&] {
                            writeResults(folder / "out", runStudy(faulty, {}),
                                         manifestOf(faulty, folder / "out", {}, false));
                        }),
                        "some of these runs failed");

        // Mending the scenario needs no option, and insisting needs no second run.
        fs::copy(folder / "out", folder / "mended", fs::copy_options::recursive);
        QVERIFY(runToFolder(prepare(folder, {"seed=2"}), {}, folder / "mended").written);
        QVERIFY(!fs::exists(folder / "mended/.lotka-unfinished"));
        QCOMPARE(runToFolder(faulty, {}, folder / "out", {true, true}).resumed,
                 faulty.design.runs());
        VERIFY_CONTAINS(folder.read("out/failures.csv"), "typo");
    }

    void aNewVariantThatFailsHoldsNothingBack() {
        const Folder folder;
        runToFolder(prepare(folder), {}, folder / "out");
        const std::string variants = "variants=[{name: a}, {name: b}, {name: c, set: "
                                     "{policies.scheduler: " +
                                     failingScheduler(folder) + "}}]";
        QVERIFY(runToFolder(prepare(folder, {variants}), {}, folder / "out").written);
    }

    void theCloudletsOfTheSameStudyStay() {
        const Folder folder;
        runToFolder(prepare(folder), {.cloudlets = true}, folder / "out");
        const auto before = contentOf(folder / "out");
        VERIFY_CONTAINS(
            refusalOf([&] { runToFolder(prepare(folder), {}, folder / "out", {.resume = true}); }),
            "it was started with --cloudlets");
        runToFolder(prepare(folder), {}, folder / "out");
        QVERIFY(contentOf(folder / "out") == before);
        QCOMPARE(runToFolder(prepare(folder, {"description=new"}), {}, folder / "out").replaced,
                 ""s);
        QCOMPARE(folder.read("out/cloudlets.csv"), before.at("cloudlets.csv"));

        const std::string said =
            runToFolder(prepare(folder, {"seed=2"}), {}, folder / "out").replaced;
        VERIFY_CONTAINS(said, "seed was '1'");
        VERIFY_CONTAINS(said, "removed its cloudlets.csv");
    }

    void otherWorkIsReplacedOnlyOnRequest() {
        const Folder folder;
        const auto run = [&](const std::vector<std::string>& edits, Shard shard, Reuse reuse = {}) {
            return refusalOf([&] {
                runToFolder(prepare(folder, edits), {.shard = shard}, folder / "out", reuse);
            });
        };
        const std::string done = "no refusal";
        QCOMPARE(run({"vms.v.count=3"}, {}), done);
        VERIFY_CONTAINS(run({"workload.w.deadline_s=2"}, {}), "another study, which has no name");
        QCOMPARE(run({}, {}), done);
        QCOMPARE(run({"name=first"}, {}), done);
        VERIFY_CONTAINS(run({"seed=2"}, {}), "holds another study, 'first'");
        QCOMPARE(run({"name=renamed"}, {}), done);
        VERIFY_CONTAINS(run({"name=other", "seed=2"}, {}), "holds another study, 'renamed'");
        VERIFY_CONTAINS(run({}, {0, 2}), "holds a whole study, which shard 0/2 would replace");
        QCOMPARE(run({}, {0, 2}, {.replace = true}), done);
        VERIFY_CONTAINS(run({}, {1, 2}), "holds shard 0/2, which shard 1/2 would replace");
        VERIFY_CONTAINS(run({"seed=2"}, {}), "holds shard 0/2, which another study");
        QCOMPARE(run({"seed=2"}, {0, 2}), done);
        QCOMPARE(run({"seed=2"}, {}), done);

        killEarly(prepare(folder, {"seed=3"}), folder / "out");
        VERIFY_CONTAINS(run({}, {}), "this would drop 1 finished run");
        writeShards(folder);
        VERIFY_CONTAINS(mergeRefusal(folder), "this would drop 1 finished run");
        QCOMPARE(run({}, {}, {.replace = true}), done);
        QVERIFY(!fs::exists(folder / "out/.lotka-unfinished"));
    }

    void everyFileOfAShardIsChecked() {
        const Folder folder;
        writeShards(folder);
        QCOMPARE(mergeRefusal(folder), "no refusal"s);
        auto files = contentOf(folder / "s0");
        files["timing.csv"] = folder.read("s0/timing.csv");
        QVERIFY(files.size() >= 10);
        for (const auto& [name, text] : files) {
            const std::size_t last_line = text.rfind('\n', text.size() - 2) + 1;
            std::vector<std::string> faults{text.substr(0, last_line),
                                            text.substr(0, text.size() / 2)};
            if (name == "timing.csv") // Its length varies, so every cut of its last row is tried.
                for (std::size_t end = last_line + 1; end < text.size(); ++end)
                    faults.push_back(text.substr(0, end));
            else if (name.ends_with(".csv"))
                faults.push_back("V" + text.substr(1));
            for (const std::string& faulty : faults) {
                folder.write("s0/" + name, faulty);
                VERIFY_CONTAINS(mergeRefusal(folder), name + ": it ");
            }
            fs::remove(folder / "s0" / name);
            if (name != OutputFolder::record_name)
                VERIFY_CONTAINS(mergeRefusal(folder), name);
            folder.write("s0/" + name, text);
        }
    }

    void shardsThatFailedReplaceNoResults() {
        const Folder folder;
        const std::vector<std::string> faulty{"policies.scheduler=" + failingScheduler(folder)};
        runToFolder(prepare(folder), {}, folder / "out");
        writeShards(folder, faulty);
        VERIFY_CONTAINS(mergeRefusal(folder), "the results here are more complete");
        QCOMPARE(mergeRefusal(folder, true), "no refusal"s);

        writeShards(folder);
        writeShards(folder, faulty);
        VERIFY_CONTAINS(mergeRefusal(folder), "these results are out of date");
    }

    void resultsThatLackRunsSaySo() {
        const Folder folder;
        runToFolder(prepare(folder), {}, folder / "out");
        const std::string runs = folder.read("out/runs.csv");
        folder.write("out/runs.csv", runs.substr(0, runs.rfind('\n', runs.size() / 2) + 1));
        QVERIFY(readResults(folder / "out").results.stopped);
    }

    void aFigureReplacesNoTable() {
        const Folder folder;
        runToFolder(prepare(folder), {}, folder / "out");
        VERIFY_CONTAINS(refusalOf([&] {
                            OutputFolder(folder / "out", {}).write("runs.csv", Output::Figures, "");
                        }),
                        "belongs to the results");
    }

    void aResumedTuningGivesTheSameBytes_data() {
        QTest::addColumn<int>("signal");
        QTest::newRow("killed") << SIGKILL;
        QTest::newRow("interrupted") << SIGINT;
    }

    void aResumedTuningGivesTheSameBytes() {
        QFETCH(int, signal);
        const Folder folder;
        const std::string script = "function schedule(cloudlet, vms) return vms[1] end";
        folder.write("rule.lua", script);
        const std::string file = folder.write("s.yaml", R"(
duration_s: 2000
vms: [{name: v, mips: 1, price_per_hour: 1}]
workload: [{arrival: {kind: poisson, rate_per_s: 3}, length_mi: {kind: exponential, mean: 1}}]
variants: [{name: a}, {name: b, set: {policies.scheduler: random}}]
tune:
  minimize: cost
  runs: 150
  searches: 2
  vary: {vms.v.mips: {min: 0.5, max: 2}, vms.v.count: {min: 1, max: 9}, policies.scheduler: [mct, {kind: script, file: rule.lua}]}
)");
        const auto tune = [&](const char* out, std::vector<std::string> arguments) {
            arguments.insert(arguments.begin(), {"tune", file, "--out", folder / out});
            return runProgram("lotka-cli", arguments);
        };
        QCOMPARE(tune("ref", {}).status, 0);
        const fs::path kept = folder / "out/.lotka-unfinished-tuning/1";
        interrupt({"tune", file, "--jobs", "1", "--out", folder / "out"}, kept / "index", 60,
                  signal);
        QVERIFY(fs::exists(kept));

        VERIFY_CONTAINS(tune("out", {"--set", "seed=2"}).error, "this would drop");
        VERIFY_CONTAINS(tune("out", {"--resume", "--set", "seed=2"}).error, "seed was '1'");
        VERIFY_CONTAINS(tune("out", {"--resume", "--set", "tune.runs=99"}).error,
                        "tune.runs was '150'");
        folder.write("rule.lua", script + " -- edited");
        VERIFY_CONTAINS(tune("out", {"--resume"}).error, "'rule.lua' has changed");
        folder.write("rule.lua", script);

        const Outcome resumed = tune("out", {"--resume"});
        QCOMPARE(resumed.status, 0);
        QVERIFY2(resumed.error.find("with 0 runs") == std::string::npos, resumed.error.c_str());
        QVERIFY(contentOf(folder / "out") == contentOf(folder / "ref"));
        VERIFY_CONTAINS(tune("out", {"--resume"}).error, "already finished");
        VERIFY_CONTAINS(tune("out", {"--resume", "--set", "seed=2"}).error, "seed was '1'");
    }

    void cloudletsStayOnDiskAlone() {
        const Folder folder;
        const FolderOutcome outcome =
            runToFolder(prepare(folder), {.cloudlets = true}, folder / "out");
        QCOMPARE(std::ranges::count(folder.read("out/cloudlets.csv"), '\n'), 1 + 40 * 4);
        QVERIFY(std::ranges::all_of(outcome.results.runs, [](const Run& run) {
            return run.results.cloudlets.capacity() == 0;
        }));
    }
};

LOTKA_TEST(FolderTest)
#include "folder_test.moc"
