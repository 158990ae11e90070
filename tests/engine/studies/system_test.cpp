#include "engine/figures/draw.hpp"
#include "engine/figures/system/system_diagram.hpp"
#include "engine/io/yaml/yaml.hpp"
#include "tests/support/harness.hpp"
#include "tests/support/random_scenario.hpp"

#include <fmt/format.h>

using namespace lotka;
using namespace lotka::test;
using namespace std::string_literals;

/// The picture of the system: what it says of each part, and where it puts them.
class SystemTest : public QObject {
    Q_OBJECT

    static Diagram pictureOf(const std::string& yaml, const Folder& folder = {}) {
        const Study study = folder.load(yaml);
        const auto run = liveRun(std::make_shared<const Scenario>(study.cases[0]));
        return systemDiagram(study.tree, systemFacts(*run->scenario, run.get(), "$", {}),
                             study.tree["canvas"]);
    }

    static std::string bottleneckOf(const Diagram& diagram) {
        std::vector<std::string> keys;
        for (const Diagram::Card& card : diagram.cards)
            if (!card.facts.bottleneck.empty())
                keys.push_back(card.key);
        return joined(keys);
    }

    static bool holds(const Diagram::Box& outer, const Diagram::Box& inner) {
        return inner.x >= outer.x && inner.y >= outer.y && inner.right() <= outer.right() + 1e-9 &&
               inner.bottom() <= outer.bottom() + 1e-9;
    }

    /// Each card lies within its parent, and clear of its siblings.
    static bool isTidy(const Diagram& diagram) {
        for (const Diagram::Card& card : diagram.cards) {
            if (!holds(card.parent ? diagram.cards[*card.parent].box : diagram.bounds, card.box))
                return false;
            for (const Diagram::Card& other : diagram.cards)
                if (&other != &card && other.parent == card.parent &&
                    card.box.x < other.box.right() && other.box.x < card.box.right() &&
                    card.box.y < other.box.bottom() && other.box.y < card.box.bottom())
                    return false;
        }
        return true;
    }

    static std::string manyParts(int sources, int groups, int datacenters) {
        std::string yaml = "datacenters:\n";
        for (int i = 0; i < datacenters; ++i)
            yaml += fmt::format("- {{name: d{}, hosts: [{{count: 999, mips: 1}}]}}\n", i);
        yaml += "vms:\n";
        for (int i = 0; i < groups; ++i)
            yaml += fmt::format("- {{name: v{}, mips: 1, datacenter: d{}}}\n", i, i % datacenters);
        yaml += "workload:\n";
        for (int i = 0; i < sources; ++i)
            yaml += fmt::format("- {{name: w{}, count: 2, length_mi: 1}}\n", i);
        return yaml;
    }

private slots:
    /// Ten cloudlets of 4 MI arrive 10 s apart, and go to the VMs in turn. In 100 s the slow VM
    /// works for 20 s and the fast one for 5.
    void eachPartHasItsLoadAndCost() {
        const Diagram diagram = pictureOf(R"(
duration_s: 100
vms: [{name: slow, mips: 1, price_per_hour: 36}, {name: fast, mips: 4, price_per_hour: 72}]
workload: [{name: w, count: 10, length_mi: 4, arrival: {kind: periodic, every_s: 10}}]
policies: {scheduler: round-robin})");
        COMPARE_NEAR(diagram.find({"vms", "0"})->facts.load, 0.2, 1e-12);
        // The run has 25 windows of 4 s, and the fast VM is busy for at most 1 s of one.
        QCOMPARE(diagram.find({"vms", "1"})->facts.result, "5% busy, peak 25% · $2.00"s);
        QCOMPARE(diagram.find({"workload", "0"})->facts.result, "2.5 s mean response"s);
        std::vector<std::string> labels;
        for (const Diagram::Arrow& arrow : diagram.arrows)
            labels.push_back(diagram.cards[arrow.to].key + " " + arrow.label);
        QCOMPARE(joined(labels), "policies 0.11/s, vms.slow 0.056/s, vms.fast 0.056/s"s);
        // The slow VM is full for a whole window, but nothing waits for it.
        QCOMPARE(bottleneckOf(diagram), ""s);
    }

    void theBottleneckIsWhereTimeIsLost_data() {
        QTest::addColumn<QString>("yaml");
        QTest::addColumn<QString>("part");
        const QString stream =
            "workload: [{count: 20, length_mi: 4, arrival: {kind: periodic, every_s: 1}";
        QTest::newRow("VMs that fall behind")
            << "vms: [{name: fast, mips: 40}, {name: slow, mips: 1}]\n" + stream + "}]"
            << "vms.slow";
        QTest::newRow("a link that takes 8 s for each")
            << "datacenters: [{name: d, link_mbps: 1, hosts: [{mips: 40}]}]\nvms: [{mips: 40}]\n" +
                   stream + ", input_mb: 1}]"
            << "datacenters.d";
        QTest::newRow("a host that is asked for twice its speed")
            << "datacenters: [{name: d, hosts: [{name: h, mips: 2, overcommit: {cpu: 2}}]}]\nvms: "
               "[{count: 2, mips: 2}]\n" +
                   stream + "}]"
            << "datacenters.d.hosts.h";
        QTest::newRow("distance alone")
            << "network: {regions: [a], latency_ms: [[900]]}\ndatacenters: [{link_mbps: 1e6, "
               "hosts: [{mips: 40}]}]\nvms: [{mips: 40}]\n" +
                   stream + ", input_mb: 1}]"
            << "";
    }

    void theBottleneckIsWhereTimeIsLost() {
        QFETCH(QString, yaml);
        QFETCH(QString, part);
        QCOMPARE(bottleneckOf(pictureOf(yaml.toStdString())), part.toStdString());
    }

    void movedPartsStayAndOthersMakeWay() {
        const std::string yaml = manyParts(3, 2, 2);
        const Diagram::Box taken = pictureOf(yaml).find({"workload", "1"})->box;
        const Diagram moved =
            pictureOf(yaml + fmt::format("canvas: {{workload.w0: [{}, {}]}}", taken.x, taken.y));
        QCOMPARE(moved.find({"workload", "0"})->box.y, taken.y);
        QVERIFY(isTidy(moved));
        const std::string garbled =
            yaml + "canvas: {workload.w0: [a, b], policies: 3, gone: [1, 2]}";
        QVERIFY(isTidy(pictureOf(garbled)));
        QCOMPARE(checkPresentation(Folder().load(garbled)).size(), 2U);
    }

    void manyPartsKeepTheShapeOfAScreen() {
        const Diagram fifty = pictureOf(manyParts(12, 15, 10));
        QVERIFY(isTidy(fifty));
        QVERIFY(fifty.bounds.width < 110 && fifty.bounds.height < 80);
        const Diagram thousands = pictureOf(manyParts(1000, 900, 1));
        QVERIFY(isTidy(thousands) && thousands.cards.size() < 140);
        QCOMPARE(std::ranges::count(thousands.cards, "and 940 more", &Diagram::Card::title), 1);
        for (const Diagram::Arrow& arrow : thousands.arrows)
            QCOMPARE(arrow.label, "2,000"s);
    }

    void anyScenarioGivesATidyPictureWhoseArrowsAddUp() {
        for (std::size_t seed = 0; seed < 60; ++seed) {
            const Folder folder;
            const RandomScenario drawn(seed);
            RandomScenario::writeFiles(folder);
            const Diagram diagram = pictureOf(drawn.yaml(), folder);
            QVERIFY2(isTidy(diagram), drawn.yaml().c_str());
            double offered = 0, finished = 0;
            for (const Diagram::Arrow& arrow : diagram.arrows)
                if (const bool from_source = diagram.cards[arrow.from].path[0] == "workload";
                    from_source || !arrow.is_call)
                    (from_source ? offered : finished) += std::fmax(arrow.cloudlets, 0);
            const bool may_retry = drawn.yaml().find("client:") != std::string::npos;
            QVERIFY2((may_retry || finished <= offered) && offered > 0, drawn.yaml().c_str());
        }
    }
};

LOTKA_TEST(SystemTest)
#include "system_test.moc"
