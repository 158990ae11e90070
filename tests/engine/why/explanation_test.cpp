#include "engine/figures/draw.hpp"
#include "engine/figures/why/gap.hpp"
#include "engine/figures/why/story.hpp"
#include "engine/io/paper/figure_csv.hpp"
#include "tests/support/harness.hpp"

using namespace lotka;
using namespace lotka::test;
using namespace std::string_literals;

/// Stories, gaps and the figure of accounts.
class ExplanationTest : public QObject {
    Q_OBJECT

    /// Two cloudlets of 100 s. With a second VM from 20 s, ready at 50, the second ends at 150 s.
    /// Without, it ends at 200.
    static constexpr const char* growing = R"(
vms: [{name: v, mips: 1, price_per_hour: 3600}, {name: more, count: 0, pool: 1, mips: 1, boot_s: 30, price_per_hour: 3600}]
workload: [{name: w, count: 2, length_mi: 100, deadline_s: 120}]
policies: {scheduler: fcfs, scaler: {kind: scheduled, sizes: [{at_s: 20, vms: 2}]}}
variants: [{name: grows}, {name: stays, set: {policies.scaler.sizes: [{at_s: 20, vms: 1}]}}]
)";

    static Story storyIn(const Study& study, std::size_t number, std::size_t case_index = 0) {
        return storyOf(*liveRun(std::make_shared<Scenario>(study.cases[case_index]), 0, {}, {},
                                Detail::Accounts),
                       number);
    }
    static StudyData dataOf(const std::string& yaml) {
        Study study = Folder().load(yaml);
        StudyResults results = runStudy(study, {});
        return {std::move(study), std::move(results)};
    }

private slots:
    void aStoryNamesTheBootThatWasAwaited() {
        const Study study = Folder().load(growing);
        const Story story = storyIn(study, 1);
        QCOMPARE(story.text,
                 "Cloudlet 1 arrived at 0 s and took 150 s, which is 30 s past its deadline of 120 "
                 "s. It worked "
                 "for 100 s, waited 30 s for a VM and waited 20 s behind other work. The VM that "
                 "it got, "
                 "number 1, was leased "
                 "at 20 s, when scheduled went from 1 to 2 VMs, and took 30 s to boot."s);
        QCOMPARE(story.waterfall.bars.back().base, 50);
        VERIFY_CONTAINS(storyIn(study, 1, 1).text, "While it waited, its scaler added no VM.");
        const Study early = Folder().load(
            growing, {"vms.more.boot_s=300", "workload.w.arrival={kind: at, time_s: 25}"});
        VERIFY_CONTAINS(storyIn(early, 1).text, "its scaler already had 1 VM booting");
        const Study twice = Folder().load(
            growing, {"vms.more.boot_s=300", "vms.more.pool=2",
                      "policies.scaler.sizes=[{at_s: 20, vms: 2}, {at_s: 30, vms: 3}]"});
        VERIFY_CONTAINS(storyIn(twice, 1).text, "went from 1 to 3 VMs in 2 steps from 20 s");
    }

    /// Two requests meet at b, which serves one at a time.
    void aRequestsStoryNamesTheServiceThatHeldItUp() {
        const Study study = Folder().load(R"(
vms: [{name: front, count: 2, mips: 1}, {name: a, count: 2, mips: 1}, {name: b, mips: 1, sharing: space}]
services: [{name: front, length_mi: 1, calls: [{to: [a, b]}]}, {name: a, length_mi: 2}, {name: b, length_mi: 5}]
workload: [{count: 2, service: front}])");
        const Story story = storyIn(study, 1);
        VERIFY_CONTAINS(story.text,
                        "took 11 s. It worked for 6 s and waited 5 s behind other work.");
        VERIFY_CONTAINS(story.text, "a call to 'b', which waited 5 s behind other work");
        QCOMPARE(story.waterfall.y.categories, (std::vector{"front"s, "a"s, "b"s}));
        QCOMPARE(std::ranges::count_if(story.waterfall.bars,
                                       [](const Figure::Bar& bar) { return bar.slot.is_masked; }),
                 1);
    }

    void aTryThatTimedOutIsDrawnAsLost() {
        const Story story = storyIn(Folder().load(R"(
vms: [{mips: 1, start_s: 2.5}]
workload: [{count: 1, length_mi: 1, client: {timeout_s: 2, retries: 1, cancels: true}}])"),
                                    0);
        VERIFY_CONTAINS(story.text, "It was answered at try 2");
        QCOMPARE(story.waterfall.bars.at(0).slot.series, "lost"s);
        QCOMPARE(story.waterfall.bars.at(0).value, 2);
    }

    void aRequestThatFailedSaysHow() {
        const Story story = storyIn(Folder().load(R"(
vms: [{mips: 1, start_s: 9}]
workload: [{count: 1, length_mi: 1, client: {timeout_s: 2, retries: 1, cancels: true}}])"),
                                    0);
        VERIFY_CONTAINS(story.text, "was unfinished after 4 s: it timed out after 2 s.");
        VERIFY_CONTAINS(story.text, "waited 2 s for a VM");
        QCOMPARE(story.waterfall.y.categories, (std::vector{"try 1"s, "try 2"s}));
    }

    /// `grows` pays for 150 + 130 s: 200 busy, 50 idle and 30 booting. `stays` pays for 200 busy.
    void aGapIsSplitAndTracedToItsFirstDecision() {
        const StudyData data = dataOf(growing);
        const CasePair cases{0, 1};
        const Explanation gap = gapByPart(data, cases, AccountOf::Cost, {});
        VERIFY_CONTAINS(gap.text, "stays has $200, and grows has $280");
        VERIFY_CONTAINS(gap.text,
                        "stays spends $50.00 less on idle VMs and $30.00 less on booting VMs.");
        const Explanation growth = gapOverTime(data, cases, AccountOf::Cost, {});
        QCOMPARE(growth.text,
                 "They first part at 20 s: stays does nothing, while grows goes from 1 to 2 VMs."s);
        const std::vector<Point>& so_far = growth.figure.lines.at(1).points;
        QCOMPARE(so_far.at(23), (Point{100, -80}));
        QCOMPARE(so_far.back().y, -80);
        QCOMPARE(accountsToCompare(data, cases, {}),
                 (std::vector{AccountOf::Cost, AccountOf::Time, AccountOf::Late}));
    }

    void aGapFromDoingLessIsNoWin() {
        const StudyData data = dataOf(R"(
vms: [{mips: 1, sharing: space, price_per_hour: 3600}]
workload: [{count: 4, length_mi: 1}]
variants: [{name: all}, {name: half, set: {policies.admission: {kind: bounded, capacity: 2}}}])");
        VERIFY_CONTAINS(gapByPart(data, {0, 1}, AccountOf::Cost, {}).text, "but no win");
    }

    void theFigureStacksThePartsByVariant() {
        const StudyData data = dataOf(growing);
        const auto drawn = [&](const std::string& more) {
            return drawFigure(parseScenario("{name: f, kind: account" + more + "}", ""),
                              data.tree(), &data);
        };
        const Figure late = drawn(", of: late");
        QCOMPARE(late.x.categories, (std::vector{"grows"s, "stays"s}));
        QCOMPARE(late.bars.back().base + late.bars.back().value, 200);
        VERIFY_CONTAINS(figureCsv(late), "no_vm_s,grows,30");
        VERIFY_CONTAINS(figureCsv(drawn("")), "queued_s,stays,50");
        VERIFY_CONTAINS(drawn(", of: energy").note, "needs hosts with a power model");
    }
};

LOTKA_TEST(ExplanationTest)
#include "explanation_test.moc"
