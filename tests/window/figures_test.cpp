#include "app/pages/figures/proof.hpp"
#include "engine/figures/draw.hpp"
#include "engine/io/yaml/yaml.hpp"
#include "tests/window/driver.hpp"
#include "widgets/figure/annotations.hpp"

#include <QClipboard>
#include <QDir>
#include <QMimeData>
#include <QSettings>

#include <fmt/format.h>

using namespace lotka;
using namespace lotka::test;
using namespace std::string_literals;

/// Declared figures: on their page, from the command line, and on paper.
class FiguresTest : public QObject {
    Q_OBJECT

    const std::string pair = "replications: 3\nvms: [{name: v, mips: 1}]\nworkload: [{count: 9, "
                             "length_mi: {kind: exponential, mean: 1}}]\n"
                             "variants: [{name: a}, {name: b, set: {vms.v.count: 3}}]\n";

    static QStringList picturesIn(const Folder& folder, const char* name) {
        return QDir(QString::fromStdString(folder / name)).entryList({"*.pdf", "*.svg"});
    }

    /// Where the letters of a text lie.
    static QRectF inkOf(const Typesetter::Text& text, const Look& look) {
        const QRectF box = text.upright ? text.box : QRectF({}, text.box.size().transposed());
        QRectF ink({},
                   Typesetter(look).measure(text.text, box.width() + 1, text.bold) - QSizeF(2, 6));
        const auto share = [&](int last, int middle) {
            return (text.alignment & last) != 0 ? 1 : (text.alignment & middle) != 0 ? 0.5 : 0;
        };
        const QPointF offset((box.width() - ink.width()) * share(Qt::AlignRight, Qt::AlignHCenter),
                             (box.height() - ink.height()) *
                                 share(Qt::AlignBottom, Qt::AlignVCenter));
        return text.upright ? ink.translated(box.topLeft() + offset)
                            : QRectF(text.box.left() + offset.y(),
                                     text.box.bottom() - offset.x() - ink.width(), ink.height(),
                                     ink.width());
    }

private slots:
    void aPlotIsKeptWithItsZoomAndHiddenSeries() {
        Driver driver;
        auto& plot = driver.find<FigureView>("fleet");
        plot.setTimeRange(Range{1000, 5000});
        emit plot.findChild<QMenu*>()->aboutToShow();
        for (QAction* action : plot.findChild<QMenu*>()->actions())
            if (action->text() == "cloudlets")
                action->trigger();
        driver.trigger("Keep as a figure");
        QCOMPARE(
            writeYamlInline(driver.tree()["figures"].children.back()),
            "{name: fleet-figure, kind: fleet, where: {variant: ALVEC}, x_axis: {from: 1000, to: 5000}, hide: [cloudlets], split_by: [variant]}"s);
        driver.trigger("Run"); // A slow machine does not run the tour unasked.
        QVERIFY2(driver.find<Proof>("proof").print(), driver.textIn("proof").c_str());
        const Figure& printed = driver.find<Proof>("proof").print()->figure();
        QCOMPARE(printed.lines.size(), 1U);
        QCOMPARE(*printed.x.range, (Range{1000, 5000}));
    }

    void editingAFigureRerunsNothing() {
        const Folder folder;
        Driver driver(folder.write("s.yaml", pair));
        driver.trigger("Figures");
        const auto data = driver.window.runner().data();
        const auto run = driver.window.session().run();
        driver.trigger("Bars");
        driver.pick("figures.0.y", "Mean wait");
        driver.pick("figures.0.y", "Makespan");
        driver.choose("figures.0.width", "Two columns");
        auto& proof = driver.find<Proof>("proof");
        QVERIFY2(proof.print(), driver.textIn("proof").c_str());
        QCOMPARE(proof.print()->points().width(), 515);
        QCOMPARE(proof.print()->figure().y.title, "Mean wait (s)"s);
        driver.window.document().edit({"figures", "0", "y"}, Node::scalar("mkespan_s"));
        driver.settle();
        VERIFY_CONTAINS(driver.textIn("figure form"), "did you mean 'makespan_s'");
        driver.undo();
        QVERIFY(proof.print() != nullptr);
        QVERIFY(data && driver.window.runner().data() == data &&
                driver.window.session().run() == run);
        QVERIFY(driver.window.runner().isCurrent(driver.window.document()));

        driver.trigger("Table");
        driver.click("copy");
        VERIFY_CONTAINS(QGuiApplication::clipboard()->mimeData()->html().toStdString(),
                        "Makespan (s)</td>");
    }

    void savingElsewhereKeepsTheResultsCurrent() {
        const Folder folder, other;
        folder.write("jobs.csv", "length_mi\n1\n2\n");
        Driver driver(folder.write("s.yaml", "{vms: [{mips: 1}], workload: [{file: jobs.csv}]}"));
        driver.trigger("Figures");
        QVERIFY(driver.window.runner().isCurrent(driver.window.document()));
        driver.window.document().saveAs(other / "s.yaml");
        QVERIFY(driver.tree()["workload"]["0"].text("file") != "jobs.csv");
        QVERIFY(driver.window.runner().isCurrent(driver.window.document()));
    }

    void theExportDialogRemembers() {
        Driver driver;
        const Folder folder;
        driver.find<FigureView>("fleet").openExportDialog();
        driver.click("two columns");
        driver.find<QLineEdit>("file").setText(QString::fromStdString(folder / "a.svg"));
        driver.click("export");
        Driver::waitFor([&] { return !driver.window.findChild<QDialog*>(); });
        driver.find<FigureView>("response").openExportDialog();
        QCOMPARE(driver.find<QDoubleSpinBox>("width").value(), 7.16);
        QCOMPARE(driver.find<QLineEdit>("file").text().toStdString(),
                 (folder / "response.svg").string());
        QSettings().remove("export");
    }

    void theCommandWritesWhatIsDeclaredAndRemovesWhatIsStale() {
        const Folder folder;
        const std::string file = folder.write(
            "s.yaml", pair + "figures: [{name: one, kind: bars, y: makespan_s}, {name: run, kind: "
                             "gantt}]\ntables: [{name: t, metrics: makespan_s}]");
        folder.write("out/mine.pdf", "mine");
        QCOMPARE(runProgram("lotka", {"figures", file, "--out", folder / "out"}).status, 0);
        QCOMPARE(picturesIn(folder, "out"), (QStringList{"mine.pdf", "one.pdf", "run.pdf"}));
        VERIFY_CONTAINS(folder.read("out/figures.tex"), "Means of 3 replications");
        VERIFY_CONTAINS(folder.read("out/t.tex") + folder.read("out/setup.tex"), "tab:setup");

        const std::string timing = folder.read("out/timing.csv");
        const std::string other =
            folder.write("other.yaml", pair + "seed: 5\nfigures: [{name: two, kind: boxes, y: "
                                              "makespan_s}, {name: none, kind: bars, y: cost}]");
        const Outcome redrawn = runProgram("lotka", {"figures", folder / "out", "--from", other});
        VERIFY_CONTAINS(redrawn.error, "seed was '1'");
        VERIFY_CONTAINS(redrawn.error, "No run has a value for Cost");
        QCOMPARE(picturesIn(folder, "out"), (QStringList{"mine.pdf", "two.pdf"}));
        QCOMPARE(folder.read("out/timing.csv"), timing);

        QCOMPARE(runProgram("lotka", {"figures", folder / "out", "--all"}).status, 0);
        QVERIFY(picturesIn(folder, "out").contains("compare-bars-makespan_s.pdf") &&
                picturesIn(folder, "out").contains("run.pdf"));
        QCOMPARE(runProgram("lotka-cli", {"run", other, "--out", folder / "out"}).status, 0);
        QCOMPARE(picturesIn(folder, "out"), QStringList{"mine.pdf"});
    }

    void aFigureThatCannotBeDrawnAgainStays() {
        const Folder folder;
        folder.write("jobs.csv", "length_mi\n5");
        const std::string file = folder.write(
            "s.yaml",
            "vms: [{mips: 1}]\nworkload: [{file: jobs.csv}]\nfigures: [{name: g, kind: gantt}]");
        QCOMPARE(runProgram("lotka", {"figures", file, "--out", folder / "out"}).status, 0);
        const std::string before = folder.read("out/g.csv") + folder.read("out/figures.tex");
        std::filesystem::remove(folder / "jobs.csv");
        VERIFY_CONTAINS(runProgram("lotka", {"figures", folder / "out"}).error, "Not drawn");
        QCOMPARE(picturesIn(folder, "out"), QStringList{"g.pdf"});
        QCOMPARE(folder.read("out/g.csv") + folder.read("out/figures.tex"), before);

        Driver driver(folder / "out");
        driver.window.runner().exportAll(folder / "out", "pdf", driver.window.document());
        driver.settle();
        QCOMPARE(picturesIn(folder, "out"), QStringList{"g.pdf"});
        QCOMPARE(folder.read("out/g.csv") + folder.read("out/figures.tex"), before);
    }

    void aNameIsNotPutWhereItSeemsAnotherDots() {
        const QRectF near(4, -5, 30, 10), far(20, -5, 30, 10);
        QVERIFY(!misleads(near, {0, 0}, {{0, 0}, {-10, 0}}, 1));
        QVERIFY(misleads(near, {0, 0}, {{0, 0}, {20, 9}}, 1));
        QVERIFY(!misleads(far, {0, 0}, {{0, 0}, {30, 9}}, 1)); // It has a leader.
        QVERIFY(misleads(far, {0, 0}, {{0, 0}, {10, 1}}, 1));
    }

    void noTextIsClippedOrOverlaps_data() {
        QTest::addColumn<QString>("figure");
        for (const char* figure :
             {"kind: bars, y: makespan_s, where: {count: 5}, values: true",
              "kind: bars, y: makespan_s, where: {count: 5}, lying: false",
              "kind: bars, x: count, y: makespan_s",
              "kind: boxes, y: [makespan_s, wait_mean_s], where: {count: 5}",
              "kind: lines, y: wait_mean_s, y_axis: {log: true}", "kind: heatmap, y: makespan_s",
              "kind: cdf, where: {count: 5}",
              "kind: timeline, y: running, y2: utilization, where: {count: 5}",
              "kind: scatter, x: vm_seconds, y: makespan_s, width: slide",
              "columns: 2, panels: [{kind: lines, y: makespan_s}, {kind: bars, y: cost}]"})
            QTest::newRow(figure) << figure;
    }

    /// With twelve variants of long names.
    void noTextIsClippedOrOverlaps() {
        QFETCH(QString, figure);
        std::string scenario = "replications: 3\nvms: [{name: v, mips: 1}]\nworkload: [{name: w, "
                               "length_mi: {kind: exponential, mean: 900}}]\n"
                               "sweep: {workload.w.count: [5, 50, 500]}\nvariants:\n";
        for (int i = 1; i <= 12; ++i)
            scenario += fmt::format(
                "  - {{name: a rather long name for variant {0}, set: {{vms.v.count: {0}}}}}\n", i);
        scenario +=
            "figures: [{name: f, " + figure.replace("count", "w.count").toStdString() + "}]";
        Study study = Folder().load(scenario);
        StudyResults results = runStudy(study, {});
        const StudyData data(std::move(study), std::move(results));
        const Print print(drawFigure(data.tree()["figures"]["0"], data.tree(), &data));
        QVERIFY(!print.figure().isEmpty());
        const std::vector<Typesetter::Text> texts = print.arrangement().texts();
        const Look& look = print.arrangement().look();
        for (const Typesetter::Text& text : texts) {
            QVERIFY2(QRectF({}, print.points() * Look::units_per_point).contains(inkOf(text, look)),
                     qPrintable(text.text));
            for (const Typesetter::Text& other : texts)
                QVERIFY2(&other == &text || !inkOf(text, look).intersects(inkOf(other, look)),
                         qPrintable(text.text + " and " + other.text));
        }
    }
};

LOTKA_TEST(FiguresTest)
#include "figures_test.moc"
