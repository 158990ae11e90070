#include "app/document/examples.hpp"
#include "app/pages/figures/offers.hpp"
#include "app/panels/part_form.hpp"
#include "engine/figures/grammar.hpp"
#include "engine/figures/kinds/figure_kind.hpp"
#include "engine/figures/lab_figures.hpp"
#include "engine/io/yaml/yaml.hpp"
#include "engine/scenario/schema.hpp"
#include "engine/study/variant_edits.hpp"
#include "tests/window/driver.hpp"
#include "widgets/form/form.hpp"

#include <QAbstractSpinBox>
#include <QCompleter>
#include <QToolButton>

using namespace lotka;
using namespace lotka::test;
using namespace std::string_literals;

class FormTest : public QObject {
    Q_OBJECT

    const std::string small =
        "vms: [{name: v, mips: 1}]\nworkload: [{name: w, count: 2, length_mi: 10}]\n";

    /// What would put a reader off a form as it opens; empty if nothing would. With `must_fit`, a
    /// setting that is set or required must not wait behind Show more.
    static QString flawsOf(const QWidget& form, bool must_fit) {
        static const QRegularExpression raw_key(R"([a-z]_[a-z]|^[a-z]+\.[a-z])");
        QStringList flaws;
        int lines = 0;
        for (const QWidget* part : form.findChildren<QWidget*>()) {
            if (!part->isVisibleTo(&form))
                continue;
            lines += part->property("starts line").toBool() ? 1 : 0;
            const auto* box = qobject_cast<const QComboBox*>(part);
            const auto* edit = qobject_cast<const QLineEdit*>(part);
            if (box && (box->currentText().isEmpty() || box->currentText() == "not set"))
                flaws << "a blank list, " + box->accessibleName();
            if (edit && edit->text().isEmpty() &&
                (edit->placeholderText().isEmpty() || edit->placeholderText() == "not set"))
                flaws << "a blank field, " + edit->accessibleName();
            for (const QString& text :
                 {box ? box->currentText() : QString(),
                  qobject_cast<const Editor*>(part) ? part->accessibleName() : QString()})
                if (text.contains(raw_key))
                    flaws << "the raw key " + text;
            if (must_fit && part->objectName() == "more settings")
                flaws << "settings that do not fit";
        }
        if (lines > 12)
            flaws << QString("%1 rows").arg(lines);
        return flaws.join("; ");
    }

    static QString flawsOf(const Parameter& declaration, const Node& value, const Path& path,
                           const EditorContext& context = {}, bool must_fit = true) {
        Form form;
        form.show(declaration, value, path, {}, context);
        const QString flaws = flawsOf(form, must_fit);
        return flaws.isEmpty() ? flaws
                               : QString::fromStdString(joined(path, ".") + " " +
                                                        writeYamlInline(value) + ": ") +
                                     flaws + '\n';
    }

    static QString flawsOfParts(const Node& tree, const Origin& origin, bool must_fit) {
        std::vector<Path> parts{{}, {"policies"}, {"sweep"}};
        for (const Parameter& role : builtInSchema().policies().fields)
            parts.push_back({"policies", role.key});
        for (const char* list : {"vms", "workload", "datacenters"})
            for (std::size_t i = 0; i < tree[list].children.size(); ++i)
                parts.push_back(Path{list} + i);
        if (tree.has("datacenters"))
            parts.push_back({"datacenters", "0", "hosts", "0"});
        QString flaws;
        for (const Path& part : parts) {
            const PartForm form = partForm(tree, part, origin).value();
            flaws += flawsOf(
                form.declaration, form.value, part,
                {.paths = [&] { return settablePaths(tree, origin); },
                 .title_of_path =
                     [&](const std::string& dotted) { return titleOfPath(tree, dotted, origin); }},
                must_fit);
        }
        return flaws;
    }

    static std::string labelsIn(Driver& driver, const QString& form = "form") {
        QStringList labels;
        for (const Editor* editor : driver.find(form).findChildren<Editor*>())
            if (editor->isVisible() && editor->property("starts line").toBool())
                labels << editor->accessibleName();
        labels.sort();
        return labels.join(", ").toStdString();
    }

private slots:
    void everyKindInTheSchemaOpensWithAShortPlainForm() {
        const Node base = parseYaml(
            small + "network: world\ndatacenters: [{hosts: [{mips: 1}]}, {hosts: [{mips: 1}]}]",
            "");
        QString flaws = flawsOfParts(base, {}, true);
        const auto tryEach = [&](const Parameter& setting, const Path& part, const Path& path) {
            for (const Kind& kind : *setting.kinds) {
                Node tree = base;
                tree.set(path, Node::map({{"kind", Node::scalar(kind.name)}}));
                const PartForm form = partForm(tree, part, {}).value();
                flaws += flawsOf(form.declaration, form.value, part);
            }
        };
        for (const Parameter& role : builtInSchema().policies().fields)
            tryEach(role, {"policies", role.key}, {"policies", role.key});
        for (const Parameter& list : builtInSchema().scenario.fields)
            for (const Parameter& field :
                 list.type == Parameter::Type::List ? list.fields[0].fields : Parameters())
                if (field.type == Parameter::Type::Kinded)
                    tryEach(field, {list.key, "0"}, {list.key, "0", field.key});
        Problems ignored;
        const Design design = designOf(base, "", ignored);
        for (const FigureKind& kind : figureKinds()) {
            const Node figure = Node::map({{"kind", Node::scalar(kind.name)}});
            flaws +=
                flawsOf(withOffers(figureParameter(), figure, {design}), figure, {"figures", "0"});
        }
        for (const Parameter& declaration : {tableParameter(), styleParameter(), labParameter()})
            flaws += flawsOf(withOffers(declaration, {}, {design}), {}, {declaration.key});
        QVERIFY2(flaws.isEmpty(), qPrintable(flaws));
    }

    void soDoesEveryPartOfEveryExample() {
        QString flaws;
        for (const Example& example : examples()) {
            const Study study = loadStudy(example.file);
            for (const Node& tree : treesOfVariants(study.tree, study.origin))
                flaws += flawsOfParts(tree, study.origin, false);
            for (const auto& [list, declaration] :
                 {std::pair("figures", figureParameter()), {"tables", tableParameter()}})
                for (const Node& item : study.tree[list].children)
                    flaws += flawsOf(withOffers(declaration, item, {study.design}), item,
                                     {list, "0"}, {}, false);
        }
        QVERIFY2(flaws.isEmpty(), qPrintable(flaws));
    }

    void aCrowdedFormKeepsTheRestOneClickAway() {
        const Folder folder;
        Driver driver(folder.write("s.yaml",
                                   "vms: [{name: v, count: 2, pool: 1, mips: 1, pes: 2, ram_mb: 1, "
                                   "bandwidth_mbps: 1, storage_mb: 1, sharing: space, "
                                   "start_s: 1, boot_s: 1, price_per_hour: 1, billing_s: 1, "
                                   "billing_min_s: 7}]\nworkload: [{count: 1, length_mi: 1}]"));
        driver.selectInOutline("v");
        QCOMPARE(flawsOf(driver.find("form"), false), "");
        QCOMPARE(driver.find<QToolButton>("more settings").text(), "Show 2 more");
        driver.click("more settings");
        QCOMPARE(driver.find("vms.0.billing_min_s").findChild<QLineEdit*>()->text(), "7");
    }

    void aSettingIsAddedBySearchingForIt() {
        const Folder folder;
        Driver driver(folder.write("s.yaml", small));
        driver.selectInOutline("v");
        driver.pick("add a setting", "starting leased"); // Words of its help.
        QVERIFY(!driver.window.isWindowModified());
        QTest::keyClicks(driver.window.focusWidget(), "3");
        driver.settle();
        QCOMPARE(driver.window.session().run()->results.metrics.makespan_s, 23.0);
        driver.selectInOutline("w");
        driver.pick("add a setting", "checkpoint");
        driver.type("workload.0.checkpoint.every_mi", "4");
        QCOMPARE(writeYamlInline(driver.tree()["workload"]["0"]["checkpoint"]), "{every_mi: 4}"s);
    }

    void aDrawnValueIsOneRowThatKeepsItsMean() {
        const Folder folder;
        Driver driver(folder.write("s.yaml", small));
        driver.trigger("VMs: small");
        QCOMPARE(driver.find("vms.1.boot_s.kind").findChild<QComboBox*>()->currentText(),
                 "fixed value");
        driver.selectInOutline("w");
        const std::string rows = labelsIn(driver);
        const auto length = [&] {
            return writeYamlInline(driver.tree()["workload"]["0"]["length_mi"]);
        };
        driver.choose("workload.0.length_mi.kind", "uniform");
        QCOMPARE(length(), "{kind: uniform, min: 5, max: 15}"s);
        QCOMPARE(labelsIn(driver), rows);
        QCOMPARE(driver.find("workload.0.length_mi.max").y(),
                 driver.find("workload.0.length_mi.kind").y());
        driver.type("workload.0.length_mi.max", "35");
        VERIFY_CONTAINS(driver.textIn("form"), "Uniform: min 5, max 35");
        driver.choose("workload.0.length_mi.kind", "choice");
        QCOMPARE(length(), "{kind: choice, values: [20]}"s);
        driver.choose("workload.0.length_mi.kind", "fixed value");
        QCOMPARE(length(), "20"s);
    }

    void aSourceShowsOnlyWhatItsNatureNeeds() {
        const Folder folder;
        Driver driver(folder.write("s.yaml", small));
        driver.selectInOutline("w");
        driver.type("workload.0.deadline_s", "60");
        QCOMPARE(labelsIn(driver),
                 "Arrival, Count, Deadline (s), It is, Length (MI), Name, Time (s)"s);
        driver.choose("workload.0.is", "a generated workflow");
        QCOMPARE(writeYamlInline(driver.tree()["workload"]["0"]),
                 "{name: w, workflow: montage, deadline_s: 60}"s);

        driver.pickNext(folder.write("jobs.csv", "time,length_mi\n0,5\n"));
        driver.choose("workload.0.is", "a table or log of jobs");
        Driver::waitFor([&] { return driver.find("import").isEnabled(); });
        driver.click("import");
        QCOMPARE(driver.tree()["workload"].children.size(), 1U);
        QCOMPARE(driver.window.session().run()->results.metrics.makespan_s, 5.0);
        QCOMPARE(
            labelsIn(driver).c_str(),
            "Arrival, Columns, Deadline (s), File, It is, Length, Name, Reference speed (MIPS)");
    }

    void aSourceThatBecomesASeriesKeepsItsLengths() {
        const Folder folder;
        Driver driver(folder.write("s.yaml", small));
        driver.selectInOutline("w");
        driver.pickNext(folder.write("rates.csv", "time_s,requests\n0,5\n60,5\n"));
        driver.choose("workload.0.is", "a series of request rates");
        Driver::waitFor([&] { return driver.find("import").isEnabled(); });
        driver.click("import");
        QCOMPARE(labelsIn(driver), "Deadline (s), File, It is, Length (MI), Name, Scale"s);
        QCOMPARE(driver.tree()["workload"]["0"].text("length_mi"), "10"s);
    }

    void aVariantsPolicyIsChosenFromAList() {
        const Folder folder;
        Driver driver(folder.write("s.yaml", small));
        driver.trigger("Variant");
        driver.pick("path 0", "load balancer");
        QCOMPARE(driver.find<QComboBox>("path 0").currentText(), "Scheduler");
        auto& value = driver.find<QLineEdit>("value 0");
        QTest::keyClicks(&value, "throt");
        const QCompleter& completer = *value.findChild<QCompleter*>();
        QCOMPARE(completer.currentCompletion(), "throttled");
        completer.popup()->hide();
    }

    void everyFormFitsItsPanel() {
        Driver driver(exampleFile("world-spot.yaml"));
        driver.window.resize(1280, 720);
        auto& outline = driver.find<QTreeWidget>("outline");
        for (int row = 0;
             row < outline.findItems("", Qt::MatchContains | Qt::MatchRecursive).size(); ++row) {
            outline.setCurrentItem(
                outline.findItems("", Qt::MatchContains | Qt::MatchRecursive)[row]);
            driver.settle();
            const auto& form = driver.find<Form>("form");
            QVERIFY2(form.widget()->width() <= form.viewport()->width(),
                     qPrintable(outline.currentItem()->text(0)));
        }
    }

    void eachRoleSaysWhatItDecides() {
        const Folder folder;
        Driver driver(folder.write("s.yaml", small));
        driver.selectInOutline("Policies");
        VERIFY_CONTAINS(driver.textIn("form"), "CloudAnalyst calls it the load balancer");
        driver.choose("policies.scaler.kind", "hpa");
        QCOMPARE(driver.window.session().run()->scenario->scaler.kind(), "hpa"s);
        driver.selectInOutline("Scaler");
        QVERIFY(driver.find("policies.scaler.target").isVisible());
    }

    void aFigureSaysWhatWasChosenForIt() {
        const Folder folder;
        Driver driver(folder.write("s.yaml", small + "variants: [{name: a}, {name: b}]\nfigures: "
                                                     "[{name: f, kind: bars, y: utilization}]"));
        driver.trigger("Figures");
        const auto shown = [&](const char* key) {
            return driver.find(QString("figures.0.") + key).findChild<QComboBox*>()->currentText();
        };
        QCOMPARE(shown("y"), "Utilization");
        QCOMPARE(shown("x"), "Automatic: Variant");
        QCOMPARE(shown("y_axis.unit"), "Automatic: %");
        driver.choose("figures.0.y_axis.unit", "fraction");
        driver.choose("figures.0.y_axis.unit", "Automatic");
        driver.pick("figures.0.y", "Makespan");
        QCOMPARE(writeYamlInline(driver.tree()["figures"]["0"]),
                 "{name: f, kind: bars, y: [utilization, makespan_s]}"s);
        const QWidget& sheet = driver.find("sheet");
        QVERIFY(sheet.width() > 0.9 * sheet.parentWidget()->width() ||
                sheet.height() > 0.9 * sheet.parentWidget()->height());
    }
};

LOTKA_TEST(FormTest)
#include "form_test.moc"
