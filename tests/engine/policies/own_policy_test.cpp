#include "engine/io/results/run_to_folder.hpp"
#include "engine/scenario/schema.hpp"
#include "tests/support/harness.hpp"

using namespace lotka;
using namespace lotka::test;
using namespace std::string_literals;

// The example of docs/cpp-policy.md.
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

Declared<Scheduler> fastestIdle() {
    return {{"fastest-idle",
             "The fastest VM with few cloudlets.",
             {declare::integer("few", "The most that count as few.").byDefault(0).slider(0, 9)}},
            make<Scheduler, FastestIdle>};
}

} // namespace
} // namespace lotka::policies

/// A policy that is added to a catalogue works like a built-in one, in that catalogue alone.
class OwnPolicyTest : public QObject {
    Q_OBJECT

private slots:
    void theManualsSchedulerIsCheckedSweptAndRun() {
        Catalogue catalogue;
        catalogue.add(policies::fastestIdle());
        const Schema schema(catalogue);
        const std::string yaml = "vms: [{mips: 1}, {mips: 2}]\nworkload: [{count: 2, length_mi: 4}]"
                                 "\npolicies: {scheduler: fastest-idle}\n"
                                 "sweep: {policies.scheduler.few: [0, 1]}";
        const Folder folder;
        const Study study = loadStudy(folder.write("own.yaml", yaml), {}, {}, schema);
        const RunOptions options{.recording = {.cloudlets = SIZE_MAX}};
        QCOMPARE(finishes(simulate(study.cases[0], options)), "2 4"s);
        QCOMPARE(finishes(simulate(study.cases[1], options)), "4 4"s);

        runToFolder(study, {}, folder / "out");
        VERIFY_CONTAINS(folder.read("out/manifest.yaml"), "fastest-idle");
        VERIFY_CONTAINS(folder.errorOf(yaml), "fastest-idle");
    }
};

LOTKA_TEST(OwnPolicyTest)
#include "own_policy_test.moc"
