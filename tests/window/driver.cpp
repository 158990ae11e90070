#include "tests/window/driver.hpp"

#include "app/document/examples.hpp"
#include "app/pages/design/palette.hpp"
#include "engine/core/files/files.hpp"

#include <QApplication>
#include <QComboBox>
#include <QDir>
#include <QFileDialog>
#include <QMessageBox>
#include <QMimeData>
#include <QPointer>
#include <QStyleOptionSlider>
#include <QTreeWidgetItemIterator>

namespace lotka::test {

Driver::Driver(const std::filesystem::path& file) {
    window.runner().quick_s = infinity; // Or the machine's speed would decide what runs unasked.
    window.files().open(file.empty() ? exampleFile(tour_example) : file, !file.empty());
    window.show();
    window.activateWindow();
    waitFor([&] { return window.isActiveWindow(); });
    settle();
}

void Driver::waitFor(const std::function<bool()>& condition) {
    // QTest's own limit on a test function, which is raised for the sanitizers.
    const int limit_ms = std::max(300'000, qEnvironmentVariableIntValue("QTEST_FUNCTION_TIMEOUT"));
    if (!QTest::qWaitFor(condition, limit_ms / 2))
        throw std::runtime_error("the wait never ended");
}

void Driver::settle() {
    do {
        QCoreApplication::processEvents();
        waitFor([&] { return !window.isBusy(); });
        QCoreApplication::processEvents();
    } while (window.isBusy());
}

std::string Driver::textIn(const QString& name) {
    QStringList texts;
    for (const QLabel* label : find(name).findChildren<QLabel*>())
        if (label->isVisible())
            texts << label->text();
    return texts.join('\n').toStdString();
}

void Driver::addVariantWith(const QString& policy) {
    emit find<QPushButton>("add a variant").menu()->aboutToShow();
    trigger(policy);
}

void Driver::trigger(const QString& action) {
    find<QAction>(action).trigger();
    settle();
}

Canvas& Driver::canvas() {
    trigger("Design");
    auto& found = find<Canvas>("canvas");
    found.setFocus();
    return found;
}

QPoint Driver::headOf(const Canvas& canvas, const Path& part) {
    return canvas.boxOf(part).topLeft() + QPoint(14, 8);
}

void Driver::click(const QString& name) {
    QTest::mouseClick(&find(name), Qt::LeftButton);
    settle();
}

void Driver::type(const QString& name, const QString& text) {
    QWidget& holder = find(name);
    auto* edit = holder.inherits("QLineEdit") ? static_cast<QLineEdit*>(&holder)
                                              : holder.findChild<QLineEdit*>();
    edit->setFocus();
    edit->selectAll();
    QTest::keyClicks(edit, text);
    QTest::keyClick(edit, Qt::Key_Return);
    settle();
}

void Driver::choose(const QString& name, const QString& item) {
    QWidget& holder = find(name);
    auto* box = holder.inherits("QComboBox") ? static_cast<QComboBox*>(&holder)
                                             : holder.findChild<QComboBox*>();
    const int index = box->findText(item) < 0 ? box->findData(item) : box->findText(item);
    if (index < 0)
        throw std::runtime_error("there is no choice " + item.toStdString());
    box->setCurrentIndex(index);
    emit box->activated(box->currentIndex());
    settle();
}

void Driver::pick(const QString& name, const QString& search) {
    QWidget& holder = find(name);
    auto* box = holder.findChild<QComboBox*>();
    QTest::mouseClick(box ? box : &holder, Qt::LeftButton);
    const QPointer<QLineEdit> field = &find<QLineEdit>("picker search");
    field->setText(search);
    QTest::keyClick(field, Qt::Key_Return);
    if (field)
        field->window()->close();
    window.activateWindow();
    settle();
}

void Driver::dropPart(const char* list, QWidget& target, QPoint at, const QString& entry) {
    QMimeData data;
    data.setData(Palette::mime_type, list);
    QDragEnterEvent enter(at, Qt::CopyAction, &data, Qt::LeftButton, {});
    QDropEvent drop(at, Qt::CopyAction, &data, Qt::LeftButton, {});
    QCoreApplication::sendEvent(&target, &enter);
    QCoreApplication::sendEvent(&target, &drop);
    chooseInMenu("additions", entry);
}

void Driver::chooseInMenu(const QString& menu, const QString& entry) {
    auto& open = find<QMenu>(menu);
    auto* action = open.findChild<QAction*>(entry);
    if (!action)
        throw std::runtime_error("the menu has no " + entry.toStdString());
    action->trigger();
    open.close();
    window.activateWindow();
    settle();
}

void Driver::selectInOutline(const QString& text) {
    auto& outline = find<QTreeWidget>("outline");
    QTreeWidgetItem* item = outline.findItems(text, Qt::MatchRecursive).at(0);
    outline.scrollToItem(item);
    QTest::mouseClick(outline.viewport(), Qt::LeftButton, {},
                      outline.visualItemRect(item).center());
    settle();
}

void Driver::drag(QWidget& widget, QPoint from, QPoint to) {
    QTest::mousePress(&widget, Qt::LeftButton, {}, from);
    for (int step = 1; step <= 4; ++step) {
        const QPoint at = from + (to - from) * step / 4;
        QMouseEvent move(QEvent::MouseMove, at, widget.mapToGlobal(at), Qt::NoButton,
                         Qt::LeftButton, {});
        QCoreApplication::sendEvent(&widget, &move);
        QCoreApplication::processEvents();
    }
    QTest::mouseRelease(&widget, Qt::LeftButton, {}, to);
}

void Driver::dragSlider(const QString& name, int pixels) {
    auto* slider = find(name).findChild<QSlider*>();
    QStyleOptionSlider option;
    option.initFrom(slider);
    option.maximum = slider->maximum();
    option.sliderPosition = slider->value();
    const QPoint handle =
        slider->style()
            ->subControlRect(QStyle::CC_Slider, &option, QStyle::SC_SliderHandle, slider)
            .center();
    drag(*slider, handle, handle + QPoint(pixels, 0));
    settle();
}

void Driver::undo() {
    window.activateWindow();
    waitFor([&] { return window.isActiveWindow(); });
    QTest::keySequence(&window, QKeySequence::Undo);
    settle();
}

void Driver::leaveRecoveryCopy(const std::string& text) {
    const QDir copies(QStandardPaths::writableLocation(QStandardPaths::AppDataLocation) +
                      "/recovery");
    const auto copy = [&] { return copies.filePath(copies.entryList({"*.yaml"}).value(0)); };
    waitFor([&] {
        return QFileInfo(copy()).isFile() &&
               readText(copy().toStdString(), 1 << 20).find(text) != std::string::npos;
    });
    if (!Recovery::orphans().empty() || !QFile::copy(copy(), copies.filePath("left.yaml")))
        throw std::runtime_error("the copy of a running window is not locked, or cannot be copied");
}

void Driver::whenModal(std::function<bool(QWidget*)> respond) {
    auto* timer = new QTimer(&window);
    QObject::connect(timer, &QTimer::timeout, timer, [timer, respond = std::move(respond)] {
        if (QWidget* modal = QApplication::activeModalWidget(); modal && respond(modal))
            timer->stop();
    });
    timer->start(5);
}

void Driver::answerNext(const QString& part) {
    whenModal([part](QWidget* modal) {
        const auto* box = qobject_cast<QMessageBox*>(modal);
        for (QAbstractButton* button : box ? box->buttons() : QList<QAbstractButton*>()) {
            if (button->text().contains(part)) {
                button->click();
                return true;
            }
        }
        return false;
    });
}

void Driver::pickNext(const std::filesystem::path& path) {
    whenModal([path](QWidget* modal) {
        auto* dialog = qobject_cast<QFileDialog*>(modal);
        if (!dialog)
            return false;
        dialog->findChild<QAbstractItemView*>("listView")->clearSelection();
        dialog->findChild<QLineEdit*>("fileNameEdit")->setText(QString::fromStdString(path));
        static_cast<QDialog*>(dialog)->accept();
        return true;
    });
}

} // namespace lotka::test
