#include "engine/policies/catalogue.hpp"
#include "engine/policies/declared.hpp"
#include "engine/sim/cloud.hpp"
#include "engine/sim/hosts.hpp"
#include "engine/sim/simulation.hpp"
#include "engine/sim/vm.hpp"
#include "tests/support/harness.hpp"

using namespace lotka;
using namespace lotka::test;
using namespace std::string_literals;

// These are written as for version 0.1, and must keep compiling as they stand.
namespace lotka::policies {
namespace {

class FastestIdle : public ArrivalScheduler {
public:
    explicit FastestIdle(const PolicyContext& context) : few_(context.settings.number("few")) {}

    VmId schedule(const Cloud& cloud, CloudletId /*cloudlet*/, std::span<const VmId> vms) override {
        return leastBy(vms, [&](VmId id) {
            return std::pair(static_cast<double>(cloud.vm(id).cloudlets) > few_,
                             -cloud.vm(id).mips);
        });
    }

private:
    double few_;
};

class LastFirst : public BatchScheduler {
public:
    double window() const override { return 0; }
    bool isStrict() const override { return true; }

    Plan plan(const Cloud& cloud, std::span<const CloudletId> batch) override {
        Plan plan;
        for (std::size_t i = batch.size(); i-- > 0;)
            plan.push_back({batch[i], cloud.ready().front()});
        return plan;
    }
};

static_assert(requires(const World& world, const Cloud& cloud, const Host& host, const Vm& vm) {
    Cloud(world, std::nullopt).claimed_pes + cloud.readyPes() + cloud.fleetSize();
    cloud.pools()[0] + cloud.totals().spare + cloud.totals().used_mips.until(infinity);
    host.vms + host.used_mips + host.powerNow() + absent;
    vm.rate() + vm.processor.remaining(0);
    vm.host == no_host;
});

} // namespace
} // namespace lotka::policies

/// A C++ policy written against the release still compiles, and decides as it did.
class ReleaseTest : public QObject {
    Q_OBJECT

    /// Two cloudlets of 4 MI, on time-shared VMs of 1 and 2 MIPS.
    static Results runUnder(const policies::Declared<Scheduler>& policy) {
        Scenario scenario =
            Folder()
                .load("vms: [{mips: 1}, {mips: 2}]\nworkload: [{count: 2, length_mi: 4}]")
                .cases[0];
        scenario.scheduler.settings = withDefaults(policy.kind.parameters, Node::map());
        PolicyMakers makers = policyMakers();
        makers.scheduler = policy.make;
        return simulate(scenario, makers, {.recording = {.cloudlets = SIZE_MAX}});
    }

private slots:
    void theManualsSchedulerTakesTheFastestIdleVm() {
        QCOMPARE(finishes(runUnder(
                     {{"fastest-idle", "", {declare::integer("few", "").byDefault(0).slider(0, 9)}},
                      policies::make<Scheduler, policies::FastestIdle>})),
                 "2 4"s);
    }

    /// Were the plan not kept, they would share the VM and both end at 8.
    void aStrictSchedulerHasItsOrderKept() {
        QCOMPARE(finishes(runUnder(
                     {{"last-first", ""}, policies::make<Scheduler, policies::LastFirst>})),
                 "8 4"s);
    }
};

LOTKA_TEST(ReleaseTest)
#include "release_test.moc"
