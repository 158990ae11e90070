#include "engine/core/random.hpp"
#include "engine/io/yaml/yaml.hpp"
#include "engine/study/notes.hpp"
#include "engine/tune/report.hpp"
#include "engine/tune/tuning_folder.hpp"
#include "tests/support/harness.hpp"

#include <fmt/format.h>

#include <atomic>
#include <numbers>
#include <set>

using namespace lotka;
using namespace lotka::test;

class TuneTest : public QObject {
    Q_OBJECT

    using Numbers = std::vector<double>;
    using Function = std::function<tune::Measures(const Numbers&, Random&)>;

    static Numbers numbersOf(const tune::Setting& setting) {
        Numbers numbers;
        for (const Node& value : setting)
            numbers.push_back(parseNumber(value.value).value_or(absent));
        return numbers;
    }

    /// Each setting has noise of its own in every replication, which is the hardest kind.
    static tune::SearchSpace landscapeOf(std::vector<tune::Knob> knobs, tune::Aim aim,
                                         const Function& function) {
        return {std::move(knobs), std::move(aim), [function](const tune::Setting& setting) {
                    return tune::Prepared{setting, [=](std::size_t replication) {
                                              Random random(1, replication,
                                                            writeYamlInline(Node::list(setting)));
                                              return function(numbersOf(setting), random);
                                          }};
                }};
    }

    /// A queue of Poisson arrivals at 8 a second on VMs that each serve 1 a second.
    static std::string queueWith(const std::string& tune) {
        return "vms: [{name: web, count: 30, mips: 1, sharing: space, price_per_hour: 1}]\n"
               "workload: [{count: 2000, arrival: {kind: poisson, rate_per_s: 8}, length_mi: "
               "{kind: "
               "exponential, mean: 1}}]\npolicies: {scheduler: fcfs}\ntune: " +
               tune + "\n";
    }

    static std::string waveWith(const std::string& rest) {
        return "vms: [{name: web, count: 4, pool: 40, mips: 1, boot_s: 10, price_per_hour: 1}]\n"
               "workload: [{arrival: {kind: wave, min_rate_per_s: 0.1, max_rate_per_s: 0.6, "
               "period_s: 600, to_s: 600}, length_mi: 20, deadline_s: 40}]\n" +
               rest + "\n";
    }

    static tune::Plan planIn(const Folder& folder, const std::string& yaml) {
        const Study study = folder.load(yaml);
        Problems problems;
        tune::Plan plan = tune::planOf(study.tree, study.origin, problems);
        if (hasErrors(problems))
            throw InputError(problems);
        return plan;
    }

    static Outcome tuneIn(const Folder& folder, const std::string& yaml,
                          const std::string& out = "out", const std::string& jobs = "1") {
        return runProgram("lotka-cli", {"tune", folder.write("study.yaml", yaml).string(), "--out",
                                        (folder / out).string(), "--jobs", jobs});
    }

    /// The cost is x, and `share` gives what is served.
    static tune::SearchSpace servingLandscape(const std::function<double(double, Random&)>& share) {
        return landscapeOf({{"x", 0, 10}},
                           {.goal = "cost", .share_columns = {1}, .avoids_short = true},
                           [share](const Numbers& at, Random& random) {
                               return tune::Measures{at[0], share(at[0], random)};
                           });
    }

    /// Two cloudlets of 5 s arrive each second, which is a load of 10 VMs.
    static std::string overloadWith(const std::string& rest) {
        return "duration_s: 1000\npolicies: {scheduler: sjf}\n"
               "vms: [{name: v, mips: 1000, count: 10, price_per_hour: 1}]\n"
               "workload: [{length_mi: {kind: exponential, mean: 5000}, arrival: {kind: poisson, "
               "rate_per_s: 2}}]\n" +
               rest + "\n";
    }

    static double tunedCount(const std::string& limits, std::size_t runs) {
        const std::string settings = fmt::format(
            "tune: {{minimize: cost, {}, runs: {}, vary: {{vms.v.count: {{min: 1, max: 20}}}}}}",
            limits, runs);
        return tune::tunedTree(
                   tune::tuneAll(planIn(Folder(), overloadWith(settings)), {}))["vms"]["0"]
            .number("count");
    }

private slots:
    // The least x + y + z with x y z >= 8 is 6, at 2, 2, 2, by the inequality of the means. The
    // product is measured with 10% noise, so the search's luckiest settings break the limit.
    void aNoisyLimitHoldsInTruthNearTheKnownOptimum() {
        for (std::uint64_t seed = 1; seed <= 5; ++seed) {
            const tune::SearchSpace space = landscapeOf(
                {{"x", 0.1, 20}, {"y", 0.1, 20}, {"z", 0.1, 20, true}},
                {"sum", false, {{"product", 8, false}}}, [](const Numbers& at, Random& random) {
                    return tune::Measures{(at[0] + at[1] + at[2]) * random.normal(1, 0.01),
                                          at[0] * at[1] * at[2] * random.normal(1, 0.1)};
                });
            const tune::Findings found = tune::search(space, {3000, seed});
            const Numbers at = numbersOf(found.best()->setting);
            QVERIFY(at[0] * at[1] * at[2] >= 8);
            COMPARE_NEAR(at[0] + at[1] + at[2], 6, 0.04);
            QVERIFY(found.runs <= 3000);
        }
    }

    // Branin's function has three minima of 0.397887.
    void withoutNoiseTheOptimumIsFoundClosely() {
        const auto branin = [](const Numbers& at, Random&) {
            constexpr double pi = std::numbers::pi;
            const double inner = at[1] - 5.1 * at[0] * at[0] / (4 * pi * pi) + 5 * at[0] / pi - 6;
            return tune::Measures{
                -(inner * inner + 10 * (1 - 1 / (8 * pi)) * std::cos(at[0]) + 10)};
        };
        const tune::Findings found = tune::search(
            landscapeOf({{"x", -5, 10}, {"y", 0, 15}}, {"height", true}, branin), {600});
        COMPARE_NEAR(found.result.value_or(tune::Checked()).estimates.at(0).mean, -0.397887, 2e-3);
    }

    void theBudgetCountsEveryRun() {
        for (const std::size_t budget : {20, 37, 100, 555}) {
            std::atomic<std::size_t> calls = 0;
            const tune::Findings found = tune::search(
                landscapeOf({{"x", 0, 1}, {"n", 1, 9, false, true}}, {"x", false, {{"y", 0.5}}},
                            [&](const Numbers& at, Random& random) {
                                ++calls;
                                return tune::Measures{at[0] + at[1], random.normal(1 - at[0], 0.1)};
                            }),
                {budget, 1, 2});
            QVERIFY(found.result);
            QCOMPARE(found.runs, calls.load());
            QVERIFY(calls <= budget);
        }
    }

    // Erlang's C formula gives M/M/c at a load of 8 a mean wait of 0.205 s with 10 servers, 0.082 s
    // with 11, and 0.035 s with 12.
    void vmCountsMakeItACapacityPlanner() {
        const tune::Tuning tuning = tune::tuneAll(
            planIn(Folder(), queueWith("{minimize: cost, at_most: {wait_mean_s: 0.13}, runs: 400,"
                                       " vary: {vms.web.count: {min: 1, max: 60}}}")),
            {});
        QCOMPARE(tune::tunedTree(tuning).at({"vms", "0", "count"}).value, "11");
    }

    // n VMs serve the shortest jobs, up to a length t with 1 - (1 + t) exp(-t) = n / 10, and leave
    // a share exp(-t): 25% for 4 VMs, 19% for 5 and 2% for 9. With 12, hardly any waits.
    void leavingWorkUndoneIsNotCheap() {
        for (const std::size_t runs : {20, 100, 1000}) {
            const double count = tunedCount("at_most: {response_mean_s: 20}", runs);
            QVERIFY2(count >= 9 && (count <= 12 || runs == 20), qPrintable(QString::number(count)));
        }
        QVERIFY(tunedCount("at_most: {response_mean_s: 1}", 200) >= 9);
        QCOMPARE(tunedCount("at_least: {served_share: 0.78}", 200), 5.0);
    }

    // The share is 0.9 from x = 5 on, so the cheapest setting within 0.01 of that is x = 4.9.
    void theResultIsTheCheapestThatIsNotShort() {
        for (const double noise : {0.0, 0.003}) {
            const tune::SearchSpace space = servingLandscape([=](double x, Random& random) {
                return 0.4 + std::min(x, 5.0) / 10 + noise * random.normal(0, 1);
            });
            const tune::Findings found = tune::search(space, {3000});
            const double x = numbersOf(found.best()->setting)[0];
            QVERIFY2(x > 4.89 && x < 4.95, qPrintable(QString::number(x)));
            QVERIFY(found.runs <= 3000);
            for (const tune::TrialId id : tune::frontOf(found.trials, space.aim))
                QVERIFY(numbersOf(found.trials[id].setting)[0] > 4.7);
        }
    }

    // Every setting serves 0.8, so x = 0 is best, although the luckiest single runs serve 0.88.
    void aLuckyShareMakesNoOtherSettingShort() {
        const tune::SearchSpace space =
            servingLandscape([](double, Random& random) { return random.normal(0.8, 0.03); });
        for (std::uint64_t seed = 1; seed <= 5; ++seed)
            QVERIFY(numbersOf(tune::search(space, {3000, seed}).best()->setting)[0] < 0.3);
    }

    // The load is 10 VMs, and no deadline passes before the end.
    void aBacklogWithLateDeadlinesIsNoResult() {
        const Folder folder;
        tuneIn(folder, "duration_s: 1000\nvms: [{name: v, mips: 1, price_per_hour: 1}]\n"
                       "workload: [{arrival: {kind: periodic, every_s: 1}, length_mi: 10, "
                       "deadline_s: 2000}]\npolicies: {scheduler: fcfs}\n"
                       "tune: {minimize: cost, runs: 100, vary: {vms.v.count: {min: 1, max: 20}}}");
        const int count = loadStudy(folder / "out/tuned.yaml").cases[0].vms[0].count;
        QVERIFY(count == 9 || count == 10);
        // One VM does 100 of 1,001 cloudlets, and a tenth are excused.
        VERIFY_CONTAINS(
            runProgram("lotka-cli", {"tune", folder / "study.yaml", "--set",
                                     "tune.at_least={served_share: 0.9}", "--out", folder / "own"})
                .out,
            "work_share: 0.111");
    }

    // The second variant's VMs are so slow that 20 of them carry a load of 2.
    void aVariantThatServesLessDoesNotWin() {
        const Folder folder;
        const Outcome outcome = tuneIn(
            folder, overloadWith("variants: [{name: fast}, {name: slow, set: {vms.v.mips: 100, "
                                 "vms.v.price_per_hour: 0.1}}]\ntune: {minimize: cost, runs: 60, "
                                 "vary: {vms.v.count: {min: 1, max: 20}}}"));
        VERIFY_CONTAINS(outcome.out, "% of the work and fast served");
        VERIFY_CONTAINS(outcome.out, tuned_caveat);
        const QStringList rows = QString::fromStdString(folder.read("out/tuned.csv")).split("\r\n");
        QCOMPARE(rows.filter("served_share").size(), 2);
        QCOMPARE(rows.filter(QRegularExpression("true$")), rows.filter("slow,"));
        VERIFY_CONTAINS(
            runProgram("lotka-cli", {"run", folder / "out/tuned.yaml", "--out", folder / "run"})
                .out,
            tuned_caveat);
        VERIFY_CONTAINS(folder.read("run/summary.tex"), tuned_caveat);
    }

    void severalSearchesShowTheirSpreadAndKeepTheMiddle() {
        const Folder folder;
        const auto tuningOf = [&](const std::string& searches) {
            return tune::tuneAll(
                planIn(folder,
                       waveWith("policies: {scaler: step}\nvariants: [{name: a}, {name: b}]\n"
                                "tune: {minimize: response_mean_s, runs: 40, searches: " +
                                searches + "}")),
                {});
        };
        const tune::Tuning tuning = tuningOf("3");
        const tune::Findings& found = tuning.variants[0];
        std::set<double> goals;
        for (const tune::Ending& ending : found.endings)
            goals.insert(ending.checked.estimates[0].mean);
        QCOMPARE(goals.size(), 3U);
        QCOMPARE(found.result->estimates[0].mean, *std::next(goals.begin()));
        QVERIFY(found.endings[0].setting == tuningOf("1").variants[0].best()->setting);
        VERIFY_CONTAINS(tune::tuningText(tuning),
                        "3 searches gave response_mean_s from " + roundedText(*goals.begin()));
        VERIFY_CONTAINS(tune::tuningText(tuning), "The searches of a and b overlap");
        tune::writeTuning(folder / "out", tuning);
        QCOMPARE(std::ranges::count(folder.read("out/tuned-searches.csv"), '\n'), 1 + 2 * 3);
    }

    void aFaultyTuningIsInTheWayOfNoOther() {
        const Folder folder;
        const std::string variants = "variants: [{name: a}, {name: b, set: {elasticity: {}}}]\n";
        const auto goal = [&](const std::string& metric) {
            return waveWith(variants +
                            "policies: {scaler: step}\ntune: {runs: 20, minimize: " + metric + "}");
        };
        QCOMPARE(tuneIn(folder, goal("under_time")).status, 2);
        QCOMPARE(tuneIn(folder, goal("cost")).status, 0);
    }

    void theFiguresAreThoseOfAnOrdinaryRunOfTunedYaml() {
        const Folder folder;
        const tune::Tuning tuning = tune::tuneAll(
            planIn(folder,
                   waveWith(
                       "policies: {scheduler: fcfs, scaler: alvec}\n"
                       "variants: [{name: LV}, {name: off, enabled: false},"
                       " {name: either, set: {policies.scaler.kind: step, policies.scaler.by: 2}},"
                       " {name: hpa, set: {policies.scaler: hpa}}]\n"
                       "sweep: {policies.scaler.upper: [0.5, 0.6]}\n"
                       "tune: {minimize: cost, at_most: {sla_violation_rate: 0.2}, runs: 100,"
                       " vary: {policies.scaler.upper: {}, policies.scaler.lower: {},"
                       " policies.scaler.target: {min: 0.2}, policies.scheduler: [fcfs, mct],"
                       " policies.scaler.signal: [utilization, backlog]}}")),
            {});
        QCOMPARE(tuning.plan.variants[0].knobs.size(), 4U);
        QCOMPARE(tuning.plan.variants[2].knobs.size(), 2U);
        const StudyResults rerun =
            runStudy(folder.load(writeYaml(tune::tunedTree(tuning)), {"replications=20"}), {});
        QCOMPARE(rerun.design.cases(), 3U);
        for (std::size_t variant = 0; variant < 3; ++variant)
            QCOMPARE(tuning.variants[variant].result.value_or(tune::Checked()).estimates.at(0).mean,
                     Analysis(rerun).estimateOf(variant, metricNamed("cost")).mean);
        for (const tune::Trial& trial : tuning.variants[0].trials)
            QVERIFY(numbersOf(trial.setting)[1] <= numbersOf(trial.setting)[0]);
    }

    void aKindCanVaryWithTheNumbersOfEach() {
        const tune::Tuning tuning = tune::tuneAll(
            planIn(Folder(), waveWith("policies: {scaler: alvec}\n"
                                      "tune: {minimize: cost, runs: 60, vary: {policies.scaler.by: "
                                      "{}, policies.scaler.target: {}, policies.scaler.kind: "
                                      "[step, hpa]}}")),
            {});
        std::set<std::string> kinds;
        for (const tune::Trial& trial : tuning.variants[0].trials) {
            kinds.insert(trial.setting[2].value);
            QCOMPARE(trial.setting[0].isEmpty(), trial.setting[2].value == "hpa");
            QCOMPARE(trial.setting[1].isEmpty(), trial.setting[2].value == "step");
        }
        QCOMPARE(kinds.size(), 2U);
        QCOMPARE(Folder().errorOf(writeYaml(tune::tunedTree(tuning))), "");
    }

    void aScriptIsTunedToTheSameBytesOnAnyJobs() {
        const Folder folder;
        folder.write("rule.lua", "parameters = {size = {default = 30, min = 1, max = 40, integer = "
                                 "true}} function scale() assert(params.size ~= 20, 'unlucky') "
                                 "return params.size end");
        const std::string yaml =
            waveWith("policies: {scheduler: fcfs, scaler: {kind: script, file: rule.lua}}\n"
                     "tune: {minimize: cost, at_most: {sla_violation_rate: 0.1}, runs: 400}");
        const Outcome one = tuneIn(folder, yaml, "one");
        QCOMPARE(one.status, 0);
        VERIFY_CONTAINS(one.out, "gave no result, the first because");
        QCOMPARE(tuneIn(folder, yaml, "many", "3").status, 0);
        for (const std::string name : {"tuned.yaml", "tuned.csv", "trials.csv", "front.csv"})
            QCOMPARE(folder.read("many/" + name), folder.read("one/" + name));
        QVERIFY(folder.read("one/tuned.csv")
                    .starts_with("variant,metric,mean,ci_low,ci_high,met,short\r\ndefault,cost,"));
        QCOMPARE(runProgram("lotka-cli", {"run", (folder / "one/tuned.yaml").string()}).status, 0);
    }

    void aLimitThatNothingMeetsShowsTheNearest() {
        const Folder folder;
        const Outcome outcome =
            tuneIn(folder, queueWith("{minimize: cost, at_most: {wait_mean_s: 0.001}, runs: 60,"
                                     " vary: {vms.web.count: {min: 5, max: 10}}}"));
        VERIFY_CONTAINS(outcome.out, "No setting was found that meets wait_mean_s at most 0.001");
        VERIFY_CONTAINS(outcome.out, "web.count = 10");
        const std::string table = folder.read("out/tuned.csv");
        QVERIFY(table.find("true") > table.find("served_share"));
    }

    void aStopKeepsTheTrialsAndReplacesNoFinishedTuning() {
        const Folder folder;
        const std::string yaml =
            waveWith("policies: {scaler: step}\ntune: {minimize: cost, runs: 90}");
        QCOMPARE(tuneIn(folder, yaml).status, 0);
        const std::string finished = folder.read("out/tuned.csv");
        std::stop_source source;
        const tune::Tuning tuning = tune::tuneAll(
            planIn(folder, yaml),
            {{.stop = source.get_token()}, [&](auto, const auto&) { source.request_stop(); }});
        QVERIFY(tuning.stopped && tuning.variants[0].favourite && !tuning.variants[0].result);
        tune::writeTuning(folder / "out", tuning);
        QCOMPARE(folder.read("out/tuned.csv"), finished);
        VERIFY_CONTAINS(folder.read("out/stopped-tuned.csv"), "default,cost,,,,false");
        VERIFY_CONTAINS(folder.read("out/stopped-trials.csv"), "\ndefault,0,");
    }

    void aFaultIsNamedWithItsFix_data() {
        QTest::addColumn<QString>("tune");
        QTest::addColumn<QString>("message");
        const auto row = [](const char* name, const char* tune, const char* message) {
            QTest::newRow(name) << tune << message;
        };
        const auto varying = [](const char* name, const QString& vary, const char* message) {
            QTest::newRow(name) << "{minimize: cost, vary: {" + vary + "}}" << message;
        };
        row("no goal", "{runs: 50}", "study.yaml:4:1: tune: it needs one goal");
        row("a misspelt metric", "{minimize: cots}", "did you mean 'cost'");
        row("a limit that is no number", "{minimize: cost, at_most: {rejected: few}}",
            "tune.at_most.rejected: 'few' is not a finite number");
        row("limits that clash", "{minimize: cost, at_most: {cost: 1}, at_least: {cost: 2}}",
            "nothing can meet both");
        row("an empty goal", "{minimize: energy_kwh}",
            "tune.minimize: energy_kwh is empty in every run; give the hosts a power model");
        row("an empty limit", "{minimize: cost, at_most: {under_time: 0.1}}",
            "turn it on with elasticity");
        varying("a misspelt path", "policies.scaler.uper: {}", "did you mean 'upper'");
        varying("no such group", "vms.wbe.count: {}", "'web'");
        varying("a backward range", "vms.web.count: {min: 9, max: 2}", "min (9) is above max (2)");
        varying("a fraction of a VM", "vms.web.count: {min: 1.5, max: 2}", "a whole number");
        varying("no range", "vms.web.mips: {}", "no range of its own");
        varying("a log from 0", "vms.web.boot_s: {min: 0, max: 9, log: true}", "start above 0");
        varying("a range of names", "policies.scaler.signal: {min: 0, max: 1}", "list the values");
        varying("an unknown choice", "policies.scaler.signal: [backlog, bakclog]", "'backlog'");
        varying("nothing allowed", "policies.scaler.lower: {min: 0.9, max: 1}",
                "no setting in these ranges is allowed");
    }
    void aFaultIsNamedWithItsFix() {
        QFETCH(QString, tune);
        QFETCH(QString, message);
        const Outcome outcome =
            tuneIn(Folder(), waveWith("policies: {scaler: step}\ntune: " + tune.toStdString()));
        QCOMPARE(outcome.status, 2);
        VERIFY_CONTAINS(outcome.error, message.toStdString());
    }

    void aScriptThatAlwaysFailsStopsItAtOnce() {
        const Folder folder;
        folder.write("rule.lua", "function scale()\n return nothing + 1 end");
        const Outcome outcome = tuneIn(
            folder, waveWith("policies: {scaler: step}\ntune: {minimize: cost, runs: 100000}\n"
                             "variants: [{name: a}, {name: b, set: {policies.scaler: {kind: script,"
                             " file: rule.lua}}}]"));
        QCOMPARE(outcome.status, 2);
        VERIFY_CONTAINS(outcome.error, "rule.lua:2");
        VERIFY_CONTAINS(outcome.error, "Every setting of 'b' that was tried failed");
    }

    void checkReportsTheProblemsOfTune() {
        const Folder folder;
        const Outcome outcome = runProgram(
            "lotka-cli", {"check", folder.write("s.yaml", queueWith("{minimise: cost}")).string()});
        QCOMPARE(outcome.status, 2);
        VERIFY_CONTAINS(outcome.error, "s.yaml:4:8: tune.minimise: unknown key");
    }
};

LOTKA_TEST(TuneTest)
#include "tune_test.moc"
