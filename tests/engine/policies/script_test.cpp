#include "engine/core/cancel.hpp"
#include "engine/core/files/files.hpp"
#include "engine/io/summary/summary.hpp"
#include "tests/support/harness.hpp"

#include <thread>

using namespace lotka;
using namespace lotka::test;
using namespace std::string_literals;

class ScriptTest : public QObject {
    Q_OBJECT

    const std::string cloud =
        "datacenters: [{hosts: [{count: 3, pes: 9, mips: 9}]}]\nvms: [{count: 2, pool: 6, mips: 2, "
        "boot_s: 4}, {count: 2, mips: 3, pes: 2, sharing: space}]\n"
        "workload: [{count: 300, arrival: {kind: wave, min_rate_per_s: 0, max_rate_per_s: 2, "
        "period_s: 150, from_s: 2}, length_mi: {kind: exponential, mean: 9}}]\n";

    Results run(const std::string& role, const std::string& script,
                const std::string& settings = {}) const {
        const Folder folder;
        folder.write("p.lua", script);
        return folder.run(cloud,
                          {"policies." + role + "={kind: script, file: p.lua" + settings + "}"});
    }

    std::string errorOf(const std::string& role, const std::string& script) const {
        try {
            run(role, script);
        } catch (const InputError& error) {
            return error.what();
        }
        return {};
    }

    std::string errorInHook(const std::string& body) const {
        return errorOf("scheduler", "function schedule(cloudlet, vms)\n" + body + "\nend");
    }

    static std::string templateOf(const std::string& name) {
        return readText(sourcePath("resources/templates/" + name + ".lua"), 1 << 20);
    }

private slots:
    void luaVersionsEqualTheBuiltIns() {
        const Results mct =
            run("scheduler", readText(sourcePath("scenarios/script-mct.lua"), 1 << 20));
        QCOMPARE(finishes(mct), finishes(Folder().run(cloud, {"policies.scheduler=mct"})));
        const Results step = run("scaler", templateOf("scaler"), ", interval_s: 5, upper: 0.6");
        const Results built_in =
            Folder().run(cloud, {"policies.scaler={kind: step, interval_s: 5, upper: 0.6}"});
        QVERIFY(step.metrics.scaling_actions > 10);
        QCOMPARE(finishes(step), finishes(built_in));
        QCOMPARE(step.metrics.vm_seconds, built_in.metrics.vm_seconds);
    }

    void theTemplatesWork() {
        QCOMPARE(run("scheduler", templateOf("scheduler")).metrics.completed, 300.0);
        QCOMPARE(run("placement", templateOf("placement")).metrics.completed, 300.0);
        QCOMPARE(run("admission", templateOf("admission"), ", per_vm: 1").reasons.back(),
                 "too many cloudlets for the VMs"s);
        const Results planned =
            run("scheduler", templateOf("planner"), ", evaluations: 40, window_s: 100");
        QCOMPARE(planned.metrics.completed, 300.0);
        QCOMPARE(planned.search.convergence.back().evaluations, 40.0);
    }

    void parametersAreCheckedAndSwept() {
        const Folder folder;
        folder.write("p.lua", "parameters = {pick = {default = 1, min = 1, max = 2, integer = "
                              "true}}\nfunction schedule(c, vms) return vms[params.pick] end");
        const std::string yaml = cloud + "policies: {scheduler: {kind: script, file: p.lua}}\n";
        const Study study = folder.load(yaml + "sweep: {policies.scheduler.pick: [1, 2]}");
        QCOMPARE(simulate(study.cases[1], {.recording = {0, SIZE_MAX}}).cloudlets.back().vm, 1U);
        VERIFY_CONTAINS(folder.errorOf(yaml, {"policies.scheduler.pick=3"}), "give at most 2");
        VERIFY_CONTAINS(folder.errorOf(yaml, {"policies.scheduler.pik=1"}), "did you mean 'pick'?");
    }

    void theLibrary() {
        const Results results = run(
            "scheduler",
            "local keys = '' for key in pairs{b = 1, a = 1, c = 1, [2] = 1} do keys = keys .. key "
            "end\n"
            "local model = {alpha = 30, gamma = 50, p = 30, q = 50}\n"
            "log(keys, ('%.3f %.3f'):format(lv.orbit(model).p_max, lv.trajectory(model)[2].p))\n"
            "function schedule(c, vms) return vms[1] end");
        QCOMPARE(results.decisions[0].reason, "2abc 89.108 73.824"s);
    }

    /// On one VM of 1 MIPS, 4 MI from 0 s and 2 MI from 1 s complete at 4 and 6 s.
    void finishedAndRecordByHand() {
        const Folder folder;
        folder.write("two.csv", "arrival_s,length_mi\n0,4\n1,2\n");
        folder.write("p.lua",
                     "function admit() return true end\nfunction finished(c, cloud)\n"
                     "log(c.number, c.vm, c.start_s, c.finish_s, c.late, cloud.cloudlets)\n"
                     "record('took_s', c.response_s) end");
        const std::string yaml = "sample_s: 2\nvms: [{mips: 1, sharing: space}]\nworkload: [{file: "
                                 "two.csv, deadline_s: 4}]\npolicies: {admission: {kind: script, "
                                 "file: p.lua}}\nfigures: [{name: f, kind: bars, y: took_s}]";
        const Results results = folder.run(yaml);
        QCOMPARE(results.decisions.at(0).reason, "0 0 0.0 4.0 false 1"s);
        QCOMPARE(results.decisions.at(1).reason, "1 0 4.0 6.0 true 0"s);
        QCOMPARE(results.metrics.recorded.valueOf("took_s"), 4.5);
        QVERIFY(std::isnan(results.timeline.at(1).recorded.valueOf("took_s")));
        QCOMPARE(results.timeline.at(2).recorded.valueOf("took_s"), 4.0);
        QCOMPARE(folder.run(yaml, {"warmup_s=5"}).metrics.recorded.valueOf("took_s"), 5.0);
        // Without a policy that may record, an unknown metric is found before the run.
        VERIFY_CONTAINS(folder.errorOf(yaml, {"policies.admission=none", "figures.f.name=g"}),
                        "unknown metric 'took_s'");
    }

    void whatCannotBeRecorded() {
        VERIFY_CONTAINS(errorInHook("record('cost', 1)"),
                        "p.lua:2:1: 'cost' is one of Lotka's own");
        VERIFY_CONTAINS(errorInHook("record('x', 0/0)"), "record a finite number");
        VERIFY_CONTAINS(errorInHook("record('x')"), "record was given nil");
        VERIFY_CONTAINS(errorInHook("for i = 1, 51 do record('x' .. i, 1) end"),
                        "limit of 50 names");
    }

    void aCloudThatIsKeptIsNotReadWhereThereIsNone() {
        const Folder folder;
        folder.write("p.lua", "function finished(_, cloud) kept = cloud end\n"
                              "function place(_, hosts) return hosts[kept and kept.vms or 1] end");
        VERIFY_CONTAINS(folder.errorOf(cloud + "policies: {scaler: {kind: step, interval_s: 20}, "
                                               "placement: {kind: script, file: p.lua}}"),
                        "cannot read the cloud");
    }

    /// The answers are those of the Lua 5.4 manual.
    void replacedFunctionsBehaveAsLuasOwn() {
        const auto logOf = [&](const std::string& code) {
            return run("scheduler", code + "\nfunction schedule(c, vms) return vms[1] end")
                .decisions.at(0)
                .reason;
        };
        QCOMPARE(logOf("select, pairs, getmetatable = 1, 2, 3 local t = {} table.insert(t, 7) "
                       "log(next(t))"),
                 "1 7"s);
        QCOMPARE(logOf("log(type(next{}), next{b = 1, a = 2})"), "nil a 2"s);
        QCOMPARE(logOf("local t = {} for i = 1, 6000 do t[i] = i end while next(t) do "
                       "table.remove(t) end log(#t)"),
                 "0"s);
        QCOMPARE(logOf("local t, n = setmetatable({a = 1, b = 2}, {__index = function() return 0 "
                       "end}), 0 for _ in pairs(t) do t.b, n = nil, n + 1 end log(n)"),
                 "1"s);
        QCOMPARE(logOf("log(xpcall(error, function() return 1, 2 end))"), "false 1"s);
        QCOMPARE(logOf("log((xpcall(error, error)))"), "false"s);
        QCOMPARE(logOf("log(('é'):rep(249) .. 'aé')").size(), 499U);
        VERIFY_CONTAINS(errorInHook("error(42)"), "p.lua:2:1: 42");
    }

    void sortingKeepsTiesInOrder() {
        const Results results =
            run("scheduler",
                "local t = {} for i = 1, 500 do t[i] = i end table.sort(t, function(a, b) return a "
                "% 2 < b % 2 end)\n"
                "log(t[1], t[2], t[251], t[500]) function schedule(c, vms) return vms[1] end");
        QCOMPARE(results.decisions[0].reason, "2 4 1 499"s);
    }

    void errorsNameTheLineTheTimeAndTheCloudlet() {
        const std::string error = errorInHook(
            "if cloudlet.number == 3 then return cloudlet.nothing.more end return vms[1]");
        VERIFY_CONTAINS(error, "p.lua:2:1: attempt to index a nil value");
        VERIFY_CONTAINS(error, " s, for cloudlet 3)");
        VERIFY_CONTAINS(error, "at t = ");
        VERIFY_CONTAINS(errorOf("scheduler", "\n\nfunction ("), "p.lua:3:1");
        VERIFY_CONTAINS(errorOf("scheduler", ""), "define exactly one");
    }

    void wrongAnswersAreRefused() {
        VERIFY_CONTAINS(errorInHook("return vms[99]"), "returned nil");
        VERIFY_CONTAINS(errorInHook("return {number = 99}"), "not one of vms");
        VERIFY_CONTAINS(errorInHook("return 0/0"), "returned NaN");
        VERIFY_CONTAINS(errorInHook("return vms[1].fre_at_s"), "no field 'fre_at_s'");
        VERIFY_CONTAINS(errorOf("scaler", "function scale() return 0/0 end"), "returned NaN");
        VERIFY_CONTAINS(errorOf("scaler", "function scale() end"), "returned nil");
        VERIFY_CONTAINS(errorOf("admission", "function admit() return 1 end"),
                        "return true or false");
        VERIFY_CONTAINS(errorOf("placement", "function place() return {number = 7} end"),
                        "return one of hosts");
        VERIFY_CONTAINS(errorOf("scheduler", "function plan() return {} end"),
                        "gives cloudlet 0 nil");
        VERIFY_CONTAINS(
            errorOf("scheduler", "function plan(c, vms) while true do evaluate{vms[1]} end end"),
            "budget of evaluations is spent");
    }

    void nothingOutsideIsInReach() {
        for (const std::string name : {"io", "os", "package", "require", "dofile", "loadfile",
                                       "load", "debug", "coroutine", "string.dump", "('').dump"})
            VERIFY_CONTAINS(errorInHook("error(type(" + name + "))"), "p.lua:2:1: nil");
        VERIFY_CONTAINS(errorOf("scheduler", "\x1bLuaT"), "binary chunk");
    }

    void runawaysEnd() {
        for (const char* body : {"while true do pcall(function() while true do end end) end",
                                 "xpcall(error, function() while true do end end)",
                                 "string.rep('', 1e18)", "table.move({}, 1, 1e18, 2)"})
            VERIFY_CONTAINS(errorInHook(body), "instructions in one call");
        VERIFY_CONTAINS(errorOf("scheduler", "while true do end"), "instructions in one call");
        VERIFY_CONTAINS(errorInHook("local t, s = {}, ('x'):rep(1e5) while true do "
                                    "pcall(function() t[#t + 1] = s .. #t end) end"),
                        "memory limit");
        VERIFY_CONTAINS(errorInHook("local s = 'x' while true do s = s .. s end"), "memory limit");
        VERIFY_CONTAINS(errorInHook("setmetatable({}, {__gc = function() while true do end end})"),
                        "__gc is not available");
        VERIFY_CONTAINS(errorInHook("local function f() return 1 + f() end f()"), "stack overflow");
    }

    void stopEndsALoop() {
        const Folder folder;
        // Each evaluation renews the allowance of instructions, so only a stop can end this.
        folder.write("p.lua",
                     "function plan(c, vms) while true do pcall(evaluate, {vms[1]}) end end");
        const Study study = folder.load(
            cloud + "policies: {scheduler: {kind: script, file: p.lua, evaluations: 1e9}}");
        std::stop_source source;
        const std::jthread stopper([&] {
            std::this_thread::sleep_for(std::chrono::milliseconds(100));
            source.request_stop();
        });
        QVERIFY_THROWS_EXCEPTION(Cancelled, simulate(study.cases[0], {.stop = source.get_token()}));
    }

    void runsShareNothing() {
        const Folder folder;
        folder.write("p.lua", "calls = 0 function schedule(c, vms) calls = calls + math.random(3) "
                              "return vms[calls % #vms + 1] end");
        const Study study = folder.load(
            cloud + "replications: 8\npolicies: {scheduler: {kind: script, file: p.lua}}");
        QCOMPARE(summaryCsv(Analysis(runStudy(study, {1}))),
                 summaryCsv(Analysis(runStudy(study, {2}))));
    }
};

LOTKA_TEST(ScriptTest)
#include "script_test.moc"
