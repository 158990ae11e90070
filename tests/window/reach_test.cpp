#include "engine/core/random.hpp"
#include "engine/io/yaml/yaml.hpp"
#include "engine/study/variant_edits.hpp"
#include "tests/window/driver.hpp"
#include "widgets/form/editor.hpp"

#include <QCheckBox>
#include <QComboBox>
#include <QListWidget>
#include <QSlider>

using namespace lotka;
using namespace lotka::test;
using namespace std::string_literals;

/// Which variants an edit in the window reaches.
class ReachTest : public QObject {
    Q_OBJECT

    const std::string world = "vms: [{name: v, count: 2, mips: 1}]\n"
                              "workload: [{name: w, count: 8, length_mi: 1}]\n";
    /// Each variant writes the scenario's world in another way, except that `big` and `same big`
    /// have 8 VMs.
    const std::string six_ways = world + R"(policies: {scheduler: fcfs}
variants:
  - {name: plain}
  - {name: off, enabled: false, set: {policies.scheduler: mct, vms.v.mips: 1}}
  - {name: own item, set: {policies.scheduler: olb, vms.v: {name: v, count: 2, mips: 1}}}
  - {name: own list, set: {workload: [{name: w, count: 8, length_mi: 1}]}}
  - {name: big, set: {vms.v.count: 8}}
  - {name: same big, set: {vms: [{name: v, count: 8, mips: 1}]}}
)";

    static std::vector<Node> variantsIn(Driver& driver) {
        return treesOfVariants(driver.tree(), driver.window.document().origin());
    }

    /// The setting in each variant, with ~ where it is not set.
    static std::string valuesOf(Driver& driver, const std::string& setting) {
        std::vector<std::string> values;
        for (const Node& variant : variantsIn(driver)) {
            const std::optional<Path> path = tryPath(variant, setting);
            values.push_back(path ? writeYamlInline(variant.at(*path)) : "~");
        }
        return joined(values, " ");
    }

    static Node sorted(Node node) {
        std::ranges::stable_sort(node.children, {}, &Node::key);
        for (Node& child : node.children)
            child = sorted(child);
        return node;
    }

    static std::string worldOf(Node variant) {
        variant.set({"policies"}, {});
        return writeYamlInline(sorted(std::move(variant)));
    }

    static void editAtRandom(Driver& driver, Random& random) {
        std::vector<Editor*> editors;
        for (Editor* editor : driver.find("form").findChildren<Editor*>())
            if (editor->isVisible() && editor->objectName() != "replications" &&
                !editor->objectName().endsWith(".is"))
                editors.push_back(editor);
        Editor* editor = random.pick(editors);
        const QString name = editor->objectName();
        const QString digit = QString::number(1 + random.below(9));
        if (auto* tick = editor->findChild<QCheckBox*>())
            tick->click();
        else if (const auto* box = editor->findChild<QComboBox*>())
            driver.choose(name, box->itemText(static_cast<int>(random.below(box->count()))));
        else if (editor->findChild<QLineEdit*>())
            driver.type(name, name.endsWith("name") ? "n" + digit : digit);
    }

private slots:
    void anEditToTheWorldReachesAllVariantsInOneStep() {
        const Folder folder;
        Driver driver(folder.write("s.yaml", six_ways));
        const Node before = driver.tree();
        driver.choose("variant", "own item");
        driver.selectInOutline("v");
        QCOMPARE(driver.find<QComboBox>("reach").currentText(), "All 5 variants");
        driver.type("vms.0.price_per_hour", "3");
        QCOMPARE(valuesOf(driver, "vms.v.price_per_hour"), "3 3 3 3 3 3"s);
        QCOMPARE(driver.tree()["vms"]["0"].text("price_per_hour"), "3"s);
        driver.undo();
        QVERIFY(driver.tree() == before);

        driver.selectInOutline("Scenario");
        driver.find("elasticity").findChild<QCheckBox*>()->click();
        QCOMPARE(valuesOf(driver, "elasticity"), "{} {} {} {} {} {}"s);
    }

    void aRelinkedTraceReachesAllVariants() {
        const Folder folder;
        folder.write("here.csv", "length_mi\n1\n");
        Driver driver(folder.write("s.yaml", "vms: [{mips: 1}]\nworkload: [{name: w, file: "
                                             "gone.csv}]\nvariants: [{name: a}, {name: b}]"));
        driver.selectInOutline("w");
        driver.type("workload.0.file", "here.csv");
        QCOMPARE(valuesOf(driver, "workload.w.file"), "here.csv here.csv"s);
        QVERIFY(driver.window.session().problems().empty());
    }

    void variantsThatDifferInASettingKeepTheirValues() {
        const Folder folder;
        Driver driver(folder.write("s.yaml", six_ways));
        driver.selectInOutline("v");
        VERIFY_CONTAINS(driver.textIn("form"), "Edits skip big, same big, which differ here.");
        auto* slider = driver.find("vms.0.count").findChild<QSlider*>();
        slider->setSliderDown(true);
        for (const int steps : {7, 8}) // It passes 8 VMs on its way to 9.
            slider->setValue(steps);
        slider->setSliderDown(false);
        QCOMPARE(valuesOf(driver, "vms.v.count"), "9 9 9 9 8 8"s);

        driver.choose("variant", "big");
        VERIFY_CONTAINS(driver.textIn("form"), "Edits reach only big, same big");
        driver.type("vms.0.count", "5");
        QCOMPARE(valuesOf(driver, "vms.v.count"), "9 9 9 9 5 5"s);
        driver.click("reset vms.0.count");
        QCOMPARE(valuesOf(driver, "vms.v.count"), "9 9 9 9 9 9"s);
    }

    void oneVariantIsChosenUntilSomethingElseIsSelected() {
        const Folder folder;
        Driver driver(folder.write("s.yaml", six_ways));
        driver.selectInOutline("v");
        driver.choose("reach", "Only big");
        driver.type("vms.0.mips", "4");
        QCOMPARE(valuesOf(driver, "vms.v.mips"), "1 1 1 1 4 1"s);
        driver.trigger("Duplicate");
        QCOMPARE(valuesOf(driver, "vms.v2.mips"), "~ ~ ~ ~ 4 ~"s);
        QCOMPARE(driver.find<QComboBox>("reach").currentText(), "1 of 5: big");

        const std::vector<std::function<void()>> moves_on{
            [&] { driver.selectInOutline("w"); }, [&] { driver.choose("variant", "plain"); },
            [&] { driver.trigger("Design"); }};
        for (const auto& move_on : moves_on) {
            driver.choose("reach", "Only big");
            move_on();
            QCOMPARE(driver.find<QComboBox>("reach").currentText(), "All 5 variants");
        }
    }

    void withoutVariantsNothingIsSaidOfThem() {
        const Folder folder;
        Driver driver(folder.write("s.yaml", world));
        driver.selectInOutline("v");
        QVERIFY_THROWS_EXCEPTION(std::runtime_error, driver.find("reach"));
        QVERIFY(driver.textIn("form").find("Edits") == std::string::npos);
    }

    void anEditToAPolicyReachesThoseThatShareIt() {
        Driver driver(sourcePath("scenarios/alvec-reactive.yaml"));
        const std::vector<Node> before = variantsIn(driver);
        driver.choose("variant", "LV");
        QCOMPARE(driver.find<QComboBox>("reach").currentText(), "2 of 4: LV, LV as coded");
        driver.type("policies.scaler.interval_s", "33");
        driver.choose("policies.scaler.kind", "hpa");
        QCOMPARE(valuesOf(driver, "policies.scaler.kind"), "step hpa hpa target"s);
        const std::vector<Node> after = variantsIn(driver);
        QVERIFY(after[0] == before[0] && after[3] == before[3]);
        QVERIFY(after[1] == after[2] && after[1]["policies"]["scaler"].text("interval_s") == "33");
    }

    void searchesKeepOneBudget() {
        const Folder folder;
        Driver driver(folder.write(
            "s.yaml", world + "policies: {scheduler: ga}\nvariants: [{name: ga}, {name: pso, set: "
                              "{policies.scheduler: pso}}, {set: {policies.scheduler: heft}}]"));
        VERIFY_CONTAINS(driver.textIn("form"), "Edits also reach pso.");
        driver.type("policies.scheduler.evaluations", "70");
        driver.type("policies.scheduler.population", "7");
        QCOMPARE(valuesOf(driver, "policies.scheduler.evaluations"), "70 70 ~"s);
        QCOMPARE(valuesOf(driver, "policies.scheduler.population"), "7 ~ ~"s);
    }

    void addedSettingsSayWhomTheyReach() {
        const Folder folder;
        Driver driver(folder.write("s.yaml", world +
                                                 "policies: {scaler: step}\nvariants: [{name: "
                                                 "a}, {name: b, set: {policies.scaler: hpa}}]"));
        driver.selectInOutline("Scaler");
        driver.addSetting("policies.scaler.max_vms");
        VERIFY_CONTAINS(driver.textIn("form"), "Edits also reach b.");
    }

    void itemsComeAndGoInEveryVariant() {
        const Folder folder;
        Driver driver(folder.write("s.yaml", six_ways));
        driver.trigger("Workload: a batch");
        QCOMPARE(valuesOf(driver, "workload.1.name"), "batch batch batch batch batch batch"s);
        driver.selectInOutline("v");
        driver.type("vms.0.name", "web");
        driver.trigger("Duplicate");
        QCOMPARE(valuesOf(driver, "vms.web2.count"), "2 2 2 2 8 8"s);
        driver.trigger("Delete");
        QCOMPARE(valuesOf(driver, "vms.1.name"), "~ ~ ~ ~ ~ ~"s);

        auto& history = driver.find<QListWidget>("history");
        history.setCurrentRow(history.count() - 1);
        driver.settle();
        QCOMPARE(valuesOf(driver, "vms.v.count"), "2 2 2 2 8 8"s);
        QCOMPARE(valuesOf(driver, "workload.1.name"), "~ ~ ~ ~ ~ ~"s);
    }

    void importsAndRegionsReachEveryVariant() {
        const Folder folder;
        Driver driver(folder.write("s.yaml", six_ways));
        driver.window.import(folder.write("jobs.csv", "length_mi\n1\n"));
        Driver::waitFor([&] { return driver.find("import").isEnabled(); });
        driver.click("import");
        QCOMPARE(valuesOf(driver, "workload.1.name"), "jobs jobs jobs jobs jobs jobs"s);
        driver.trigger("Design");
        driver.click("add network");
        driver.chooseInMenu("additions", "add the world");
        QCOMPARE(variantsIn(driver)[3]["workload"]["1"].text("region"), "north-america"s);
        QVERIFY(!hasErrors(driver.window.session().problems()));
    }

    void aSweptSettingIsChangedInTheSweep() {
        const Folder folder;
        Driver driver(folder.write("s.yaml", six_ways + "sweep: {vms.v.count: [3, 4], "
                                                        "policies.scheduler: [throttled, mct]}"));
        driver.type("policies.scheduler.limit", "2");
        driver.selectInOutline("v");
        driver.type("vms.0.count", "5");
        QCOMPARE(writeYamlInline(driver.tree()["sweep"]["vms.v.count"]), "[5, 4]"s);
        QCOMPARE(writeYamlInline(driver.tree()["sweep"]["policies.scheduler"]["0"]),
                 "{kind: throttled, limit: 2}"s);
    }

    void aPolicyKeptAsAVariantStaysAsItWas() {
        Driver driver;
        driver.type("policies.scaler.gamma", "120");
        driver.click("keep as a variant");
        driver.type("policies.scaler.gamma", "140");
        QCOMPARE(valuesOf(driver, "policies.scaler.gamma"), "140 ~ ~ ~ 120"s);
    }

    void variantsThatAgreedOnTheWorldStillAgree_data() {
        QTest::addColumn<int>("seed");
        for (int seed = 1; seed <= 4; ++seed)
            QTest::addRow("seed %d", seed) << seed;
    }

    void variantsThatAgreedOnTheWorldStillAgree() {
        QFETCH(int, seed);
        const Folder folder;
        Driver driver(folder.write("s.yaml", six_ways));
        Random random(seed, 0, "reach");
        QUndoStack& undo = driver.window.document().undoStack();
        const std::array commands{"Duplicate",  "Delete",
                                  "Move up",    "Datacenter with five VMs",
                                  "VMs: small", "Hosts: 16-core server"};
        auto& outline = driver.find<QTreeWidget>("outline");
        for (int step = 0; step < 50; ++step) {
            driver.window.session().chooseVariant(random.below(5));
            std::vector<QTreeWidgetItem*> parts{outline.topLevelItem(0)};
            for (QTreeWidgetItem* item :
                 outline.findItems("", Qt::MatchContains | Qt::MatchRecursive))
                if (item->parent() && item->parent()->text(0) != "Policies" &&
                    item->parent()->text(0) != "Study")
                    parts.push_back(item);
            outline.setCurrentItem(random.pick(parts));
            driver.settle();
            const int steps_before = undo.index();
            if (random.below(5) == 0)
                driver.trigger(random.pick(commands));
            else
                editAtRandom(driver, random);
            QVERIFY(undo.index() <= steps_before + 1);
            const std::vector<Node> variants = variantsIn(driver);
            for (const auto& [one, other] : {std::pair{0, 1}, {0, 2}, {0, 3}, {4, 5}})
                QCOMPARE(worldOf(variants[one]), worldOf(variants[other]));
        }
        QVERIFY(undo.index() > 25);
    }
};

LOTKA_TEST(ReachTest)
#include "reach_test.moc"
