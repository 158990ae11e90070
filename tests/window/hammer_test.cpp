#include "app/document/examples.hpp"
#include "app/document/parts.hpp"
#include "engine/core/random.hpp"
#include "tests/window/driver.hpp"

#include <QApplication>
#include <QComboBox>

using namespace lotka;
using namespace lotka::test;

/// Seeded edits, runs, stops, opens and closes, with no waiting between them.
class HammerTest : public QObject {
    Q_OBJECT

    template <class Widget>
    static Widget* anyVisible(QWidget& parent, Random& random) {
        QList<Widget*> all = parent.findChildren<Widget*>();
        all.removeIf([](const Widget* widget) { return !widget->isVisible(); });
        return all.empty() ? nullptr
                           : all[static_cast<qsizetype>(
                                 random.below(static_cast<std::size_t>(all.size())))];
    }

    static void act(Driver& driver, Random& random) {
        const auto below = [&](int count) {
            return static_cast<int>(random.below(static_cast<std::size_t>(count)));
        };
        auto& outline = *driver.window.findChild<QTreeWidget*>("outline");
        const int action = below(12);
        if (action >= 10) {
            driver.find<QAction>("Design").trigger();
            QWidget& canvas = *driver.window.findChild<QWidget*>("canvas");
            const auto anywhere = [&] {
                return QPoint(below(canvas.width()), below(canvas.height()));
            };
            const QPoint from = anywhere();
            Driver::drag(canvas, from, action == 10 ? from : anywhere());
            QTest::keyClick(&canvas, random.pick(std::vector{Qt::Key_Left, Qt::Key_Down}),
                            Qt::ShiftModifier);
            driver
                .find<QAction>(random.pick(std::vector{"canvas: Copy", "canvas: Paste",
                                                       "canvas: Delete", "canvas: Rename",
                                                       "canvas: Duplicate", "canvas: Zoom in"}))
                .trigger();
        } else if (action < 2) {
            outline.setCurrentItem(outline.itemAt(9, below(outline.height())));
        } else if (action < 4) {
            driver
                .find<QAction>(random.pick(
                    std::vector{"Design", "Live", "Live", "LV lab", "Compare", "Figures", "Start",
                                "Script", "YAML", "Tune", "Run", "Run all", "Stop", "Play or pause",
                                "Duplicate", "Delete", "Move up", "Move down"}))
                .trigger();
        } else if (action == 4) {
            driver.find<QAction>(random.pick(presets()).title).trigger();
        } else if (action == 5) {
            driver.window.document().undoStack().setIndex(
                below(driver.window.document().undoStack().count() + 1));
        } else if (auto* box = anyVisible<QComboBox>(driver.window, random);
                   action == 6 && box && box->count() > 0) {
            box->setCurrentIndex(below(box->count()));
            emit box->activated(box->currentIndex());
        } else if (auto* slider = anyVisible<QSlider>(driver.window, random);
                   action == 7 && slider) {
            slider->setValue(below(slider->maximum() + 1));
        } else if (auto* edit = anyVisible<QLineEdit>(driver.window, random)) {
            edit->selectAll();
            QTest::keyClicks(
                edit, random.pick(std::vector{"0", "3", "-1", "1e300", "x", "0.5", " ", "[a"}));
            QTest::keyClick(edit, Qt::Key_Return);
        }
    }

private slots:
    void theWindowSurvivesAndEndsInStep() {
        const std::vector<Example> all = examples();
        for (std::size_t seed = 0; seed < 6; ++seed) {
            Random random(seed, 0, "hammer");
            Driver driver;
            driver.window.runner().patience_s = infinity;
            driver.window.runner().quick_s = 3; // Random edits can make a study long.
            QTimer cancel;                      // A source that becomes a table asks for its file.
            connect(&cancel, &QTimer::timeout, [] {
                if (QWidget* dialog = QApplication::activeModalWidget())
                    dialog->close();
            });
            cancel.start(20);
            Document& document = driver.window.document();
            Node opened = document.tree();
            for (int step = 0; step < 200; ++step) {
                if (step % 50 == 10) {
                    document.open(random.pick(all).file, false);
                    opened = document.tree();
                }
                act(driver, random);
                QTest::qWait(static_cast<int>(random.below(4)));
            }
            driver.find<QAction>("Stop").trigger();
            document.undoStack().setIndex(0);
            driver.window.session().choose(0, 0);
            driver.settle();
            QVERIFY(document.tree() == opened);
            QCOMPARE(
                driver.window.session().run()->results.metrics.response_mean_s,
                simulate(prepareStudy(opened, document.origin()).cases[0]).metrics.response_mean_s);

            // The window then goes with work in flight: a study, or a tuning.
            document.open(sourcePath("scenarios/alvec-tour.yaml"), false);
            driver.trigger("Tune");
            driver.settle();
            if (seed % 2 == 0)
                driver.find<QAction>("Run all").trigger();
            else
                driver.find<QAbstractButton>("start tuning").click();
            QVERIFY(driver.find<QAction>("Stop").isEnabled());
        }
    }
};

LOTKA_TEST(HammerTest)
#include "hammer_test.moc"
