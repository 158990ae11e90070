#include "tests/engine/services/support.hpp"

using namespace lotka;
using namespace lotka::test;

/// What `check`, or the start of a run, says of services and clients that cannot work.
class ServiceCheckTest : public QObject {
    Q_OBJECT

    static constexpr const char* shop = R"(
vms: [{name: front, mips: 1}, {name: cart, mips: 1}, {name: db, mips: 1}]
services:
  - {name: front, length_mi: 1, calls: [{to: cart}]}
  - {name: cart, length_mi: 1, calls: [{to: db/write}]}
  - {name: db, operations: [{name: read, length_mi: 1}, {name: write, length_mi: 1}]}
workload: [{name: w, service: front, count: 5}])";

private slots:
    void aSoundScenarioHasNoWarning() { QCOMPARE(warningsOf(shop), ""); }

    void faultsAreNamed_data() {
        QTest::addColumn<QString>("edits");
        QTest::addColumn<QString>("message");
        const auto row = [](const char* edits, const char* message) {
            QTest::newRow(edits) << edits << message;
        };
        row("services.front.calls.0.to=crat",
            "services.front.calls.0.to: there is no service 'crat'; did you mean 'cart'?");
        row("services.front.calls.0.to=db",
            "'db' has no work of its own, only operations; name one of db/read, db/write");
        row("services.front.calls.0.to=db/raed",
            "there is no operation 'db/raed'; did you mean 'db/read'?");
        row("workload.w.service=fornt", "workload.w.service: there is no service 'fornt'");
        row("workload.w.service=null", "workload.w.service: it is missing; name the service");
        row("services=null", "there are no services; add some");
        row("services.db.operations.write.calls=[{to: cart}]",
            "cycle, and would never end: 'cart' calls 'db/write' calls 'cart'");
        row("services.cart.calls=[{to: cart, share: 0.1}]", "'cart' calls 'cart'; remove one");
        row("services.cart.vms=front", "the VMs of 'front' already run 'front'");
        row("vms.cart.name=basket", "there is no VM group 'cart' for it to run on");
        row("vms.cart.count=0", "services.cart: it has no VM to start with");
        row("services.cart.name=a/b", "cannot be empty or hold a slash");
        row("services.cart.length_mi=null",
            "services.cart.length_mi: it is missing, and 'front' calls this");
        row("services.front.length_mi=null",
            "workload.w.length_mi: it is missing, and 'front' has none");
        row("services.front.calls.0.times=1000; services.cart.calls.0.times=1000",
            "can fan out to 1,001,001, past the limit of 100,000 calls");
        row("services.front.calls.0.times=1000; workload.w.count=1e6",
            "calls, past the limit of 1,000,000,000");
        row("workload.w={name: w, service: front, users: 3}", "this closed loop never ends");
        row("duration_s=9; services.db.operations.read.length_mi=0; workload.w={name: w, service: "
            "db/read, users: 3}",
            "this closed loop takes no time");
        row("workload.w.users=3; elasticity={}", "a closed loop has none");
        row("workload.w.users=3; vms.cart.pool=1; services.cart.policies.scaler=ideal",
            "services.cart.policies.scaler: ideal goes by the demand, and a closed loop has none");
        row("workload.w.workflow=montage", "a workflow's tasks depend on each other");
        row("policies.scheduler=heft", "heft plans whole batches");
        row("services.db.policies.scheduler=acs3o",
            "services.db.policies.scheduler: acs3o needs every length before the run");
        row("services.db.policies.placement=first-fit", "unknown key 'placement'");
        row("services.db.policies.scaler={upper: 1}", "unknown key 'upper'");
        // These show only in the run.
        row("duration_s=9; workload.w={name: w, service: front, users: 3}; "
            "policies.admission={kind: bounded, capacity: 1}",
            "its users send again and again while no time passes");
        row("duration_s=1e9; workload.w={name: w, service: db/read, users: 1}; vms.db.mips=1e6",
            "pass the limit of 100000000; lengthen think_s");
        row("workload.w.count=3; vms.db.mips=1e-6; services.db.policies.admission={kind: bounded, "
            "capacity: 1}; "
            "workload.w.client={retries: 1000}; services.front.calls.0.client={retries: 1000}; "
            "services.cart.calls.0.client={retries: 1000}",
            "retries have taken the requests past the limit of 100,000 calls each");
        row("workload.w.count=4000; vms.front.mips=1e-3; workload.w.client={timeout_s: 1, retries: "
            "1000}",
            "the calls under way are past the limit");
    }
    void faultsAreNamed() {
        QFETCH(QString, edits);
        QFETCH(QString, message);
        const Folder folder;
        std::string error;
        try {
            simulate(folder.load(shop, editsOf(edits)).cases[0]);
        } catch (const InputError& refusal) {
            error = refusal.what();
        }
        VERIFY_CONTAINS(error, message.toStdString());
        QCOMPARE(std::ranges::count(error, '\n'), 0); // No false errors follow from it.
    }

    void settingsWithoutEffectAreNamed_data() {
        QTest::addColumn<QString>("edits");
        QTest::addColumn<QString>("message");
        const auto row = [](const char* edits, const char* message) {
            QTest::newRow(edits) << edits << message;
        };
        row("services.front.calls=null", "services.cart: no request reaches it");
        row("vms=[{name: front, mips: 1}, {name: cart, mips: 1}, {name: db, mips: 1}, {name: idle, "
            "mips: 1}]",
            "vms.idle: no service runs on these VMs");
        row("workload.w.length_mi=3", "'front' has a length_mi of its own");
        row("workload.w.client={cancels: true}", "no try is ever abandoned");
        row("workload.w.client={backoff_s: 1}", "it applies only with retries");
        row("workload.w.think_s=1", "it applies only with users");
        row("vms.db.pool=2", "vms.db.pool: no policy leases from it");
        row("services.db.policies.scaler=hpa",
            "services.db.policies.scaler: no VM group has a pool");
        row("policies.scaler=hpa", "policies.scaler: no VM group has a pool");
        row("policies.scheduler=mct; services.front.policies.scheduler=olb; "
            "services.cart.policies.scheduler=olb; services.db.policies.scheduler=olb",
            "every service has its own, so this has no effect");
    }
    void settingsWithoutEffectAreNamed() {
        QFETCH(QString, edits);
        QFETCH(QString, message);
        VERIFY_CONTAINS(warningsOf(shop, editsOf(edits)), message.toStdString());
    }

    void aSharedScalerMayHaveNothingToAddInSomeServices() {
        QCOMPARE(warningsOf(shop, {"policies.scaler=hpa", "vms.cart.pool=3"}), "");
    }
};

LOTKA_TEST(ServiceCheckTest)
#include "service_check_test.moc"
