#include "engine/policies/lv_choice.hpp"
#include "engine/scenario/schema.hpp"
#include "engine/tune/offers.hpp"
#include "engine/tune/tuner.hpp"
#include "tests/engine/services/support.hpp"

using namespace lotka;
using namespace lotka::test;

/// Each service's own policies, which see only that service.
class ServicePolicyTest : public QObject {
    Q_OBJECT

    /// Four requests a second ask 0.4 VMs of the front, 4 of the cart and 0.4 of db.
    static constexpr const char* chain = R"(
duration_s: 1200
warmup_s: 600
vms:
  - {name: front, pool: 9, mips: 10}
  - {name: cart, pool: 9, mips: 1, boot_s: 10}
  - {name: db, pool: 9, mips: 10}
services:
  - {name: front, length_mi: 1, calls: [{to: cart}]}
  - {name: cart, length_mi: 1, calls: [{to: db}]}
  - {name: db, length_mi: 1}
workload: [{name: w, service: front, deadline_s: 20, arrival: {kind: periodic, every_s: 0.25}}]
policies: {scheduler: fcfs, scaler: {kind: hpa}})";

private slots:
    void everyScalerGrowsTheSaturatedServiceAlone_data() {
        QTest::addColumn<QString>("scaler");
        for (const Kind& kind : *findParameter(builtInSchema().policies().fields, "scaler")->kinds)
            if (findParameter(kind.parameters, "interval_s") && kind.name != "knative" &&
                kind.name != "scheduled" && !isUsersCode(kind.name))
                QTest::newRow(kind.name.c_str()) << QString::fromStdString(
                    "{kind: " + kind.name + ", interval_s: 15" +
                    (kind.name == "bands" ? ", warmup_s: 0, up_cooldown_s: 0}" : "}"));
        QTest::newRow("the response signal")
            << "{kind: step, signal: response, upper_s: 1.5, lower_s: 0, interval_s: 15}";
    }
    void everyScalerGrowsTheSaturatedServiceAlone() {
        QFETCH(QString, scaler);
        const Results results = Folder().run(chain, {"policies.scaler=" + scaler.toStdString()});
        QVERIFY(ofService(results, "cart").peak_vms >= 4);
        QCOMPARE(ofService(results, "front").peak_vms, 1);
        QVERIFY(results.metrics.sla_violation_rate < 0.01);
        QVERIFY(std::ranges::count(results.decisions, 1U, &Decision::service) > 0);
        QCOMPARE(std::ranges::count(results.decisions, 0U, &Decision::service), 0);
    }

    void alvecTakesItsOrbitFromOneService() {
        const Results results =
            Folder().run(chain, {"services.cart.policies.scaler={kind: alvec, interval_s: 10}",
                                 "policies.scaler=none", "vms.cart.boot_s=0"});
        // By 10 s, 40 calls have reached the cart, whose one VM has finished 9.
        const Decision& first = results.decisions.at(0);
        QCOMPARE(first.time_s, 10);
        QCOMPARE(first.service, 1U);
        QCOMPARE(lvOf(first)->p, 1);
        QCOMPARE(lvOf(first)->q, 31);
    }

    void aPolicyWithoutAKindAdjustsTheScenarios() {
        const Study study = Folder().load(
            chain, {"policies.scaler.tolerance=0.2", "services.cart.policies.scaler.target=0.5"});
        const Node& own = study.cases[0].services[1].policies.scaler.settings;
        QCOMPARE(own.text("kind"), "hpa");
        QCOMPARE(own.number("target"), 0.5);
        QCOMPARE(own.number("tolerance"), 0.2);
        QCOMPARE(study.cases[0].services[0].policies.scaler.settings.number("target"), 0.8);
        // Another kind starts from its own defaults, and drops the settings that it lacks.
        const Study other = Folder().load(chain, {"services.cart.policies.scaler.up_vms=1",
                                                  "services.cart.policies.scaler.kind=step"});
        QCOMPARE(other.cases[0].services[1].policies.scaler.kind(), "step");
    }

    void aSweepReachesOneServicesSetting() {
        const Study study = Folder().load(std::string(chain) + R"(
variants: [{name: hpa}, {name: step, set: {policies.scaler: step}}]
sweep: {services.cart.policies.scaler.target: [0.4, 0.6]})");
        QCOMPARE(study.cases[study.design.caseOf(0, 1)].services[1].policies.scaler.settings.number(
                     "target"),
                 0.6);
        QCOMPARE(study.cases[study.design.caseOf(1, 1)].services[1].policies.scaler.kind(), "step");
    }

    /// The cart's demand is 4 VMs although its one VM passes on only a quarter of the calls, and so
    /// is db's 0.4 of one, though it is asked for a tenth.
    void demandIsThatOfFirstTriesThatNeverWait() {
        const Results results =
            Folder().run(chain, {"policies.scaler=none", "elasticity={window_s: 100}",
                                 "workload.w.client={timeout_s: 2, retries: 3}"});
        QCOMPARE(results.service_histories[1].last_sample.supply_vms, 1);
        const Sample& midway =
            results.service_histories[1].timeline.at(results.timeline.size() / 2);
        QCOMPARE(midway.demand_vms, 4);
        QCOMPARE(midway.arrivals_per_s, 4);
        COMPARE_NEAR(ofService(results, "cart").under_accuracy, 0.75, 1e-9);
        QCOMPARE(ofService(results, "db").under_accuracy, 0);
        COMPARE_NEAR(results.metrics.under_accuracy, 0.25, 1e-9);
        QCOMPARE(results.timeline.at(results.timeline.size() / 2).demand_vms, 6);
    }

    /// The front is told to shrink at 2 s, while a call waits on each of its VMs until 5 s.
    void aVmDrainsUntilItsCallsAreAnswered() {
        const Results results = Folder().run(R"(
duration_s: 10
vms: [{name: a, count: 2, mips: 1}, {name: b, mips: 1, pes: 2}]
services:
  - {name: a, length_mi: 1, calls: [{to: b}], policies: {scaler: {kind: scheduled, sizes: [{at_s: 2, vms: 1}]}}}
  - {name: b, length_mi: 4}
workload: [{service: a, count: 2}])");
        QCOMPARE(responses(results), "5 5");
        QCOMPARE(ofService(results, "a").vm_seconds, 15);
    }

    void aScriptSeesItsServiceAlone() {
        const Folder folder;
        folder.write("scale.lua", R"(
function scale(cloud)
  local groups = 0
  for _ in pairs(cloud.groups) do groups = groups + 1 end
  record(cloud.service .. "_groups", groups)
  return {[cloud.service] = math.ceil(cloud.demand - 1e-9)}
end)");
        folder.write("admit.lua", "function admit(call) return call.tries > 1 or call.operation ~= "
                                  "'db' or call.request % 2 == 0 end");
        const Results results =
            folder.run(chain, {"policies.scaler={kind: script, file: scale.lua, interval_s: 50}"});
        QCOMPARE(results.service_histories[1].last_sample.vms, 4);
        QCOMPARE(results.metrics.recorded.valueOf("cart_groups"), 1);
        const Results screened =
            folder.run(chain, {"services.db.policies.admission={kind: script, file: admit.lua}",
                               "vms.cart.count=8", "workload.w.count=100", "warmup_s=0",
                               "services.cart.calls.0.client={retries: 1}"});
        QCOMPARE(ofService(screened, "db").rejected, 50);
        QCOMPARE(screened.metrics.completed, 100);
    }

    void theTunerSetsEachServiceByItself() {
        const Study study = Folder().load(std::string(chain) + R"(
tune:
  minimize: vm_seconds
  at_most: {sla_violation_rate: 0.01}
  runs: 150
  vary:
    services.cart.policies.scaler.target: {min: 0.3, max: 0.9}
    services.db.policies.scaler.target: {min: 0.1, max: 0.9})");
        Problems problems;
        const tune::Plan plan = tune::planOf(study.tree, study.origin, problems);
        QVERIFY(!hasErrors(problems));
        const tune::Tuning tuning = tune::tuneAll(plan, {});
        const tune::Setting& best = tuning.variants.at(0).best()->setting;
        QVERIFY(*parseNumber(best.at(0).value) > 0.6);  // 5 or 6 VMs for the cart.
        QVERIFY(*parseNumber(best.at(1).value) > 0.36); // One for db.
        const std::vector<tune::Offer> offers =
            tune::offersFor(study.tree, study.tree["tune"]["vary"], study.origin);
        QVERIFY(std::ranges::any_of(offers, [](const tune::Offer& offer) {
            return offer.knob.path == "services.front.policies.scaler.tolerance";
        }));
    }
};

LOTKA_TEST(ServicePolicyTest)
#include "service_policy_test.moc"
