#include "app/document/examples.hpp"
#include "app/panels/hint_strip.hpp"
#include "app/window/main_window.hpp"
#include "app/window/manual.hpp"
#include "app/window/theme.hpp"
#include "widgets/controls.hpp"
#include "widgets/icons.hpp"
#include "widgets/qt_text.hpp"

#include <QActionGroup>
#include <QApplication>
#include <QMenuBar>
#include <QMessageBox>
#include <QSettings>
#include <QToolBar>
#include <QToolButton>

namespace lotka {
namespace {

/// Named by its text, without the mnemonic and the ellipsis.
QAction* command(QMenu* menu, const QString& text, const QKeySequence& keys,
                 const std::function<void()>& action, const QString& icon = {}) {
    QAction* made = menu->addAction(text, keys, menu, action);
    made->setObjectName(QString(text).remove('&').remove("…"));
    made->setToolTip(made->objectName() +
                     (keys.isEmpty() ? "" : " (" + keys.toString(QKeySequence::NativeText) + ")"));
    if (!icon.isEmpty())
        made->setIcon(iconNamed(icon));
    return made;
}

} // namespace

void MainWindow::addFileMenu() {
    QMenu* menu = menuBar()->addMenu(tr("&File"));
    const auto save = [this](bool under_new_name) {
        if (QWidget* typing = focusWidget()) { // so that a name being typed is saved too
            typing->clearFocus();
            typing->setFocus();
        }
        return under_new_name ? files_->saveAs() : files_->save();
    };
    command(
        menu, tr("&New"), QKeySequence::New,
        [this] {
            if (!files_->mayDiscard())
                return;
            bench_.document.clear();
            showPage(tr("Design"));
        },
        "add");
    command(
        menu, tr("&Open…"), QKeySequence::Open, [this] { files_->chooseAndOpen(); }, "open");
    QMenu* recent = menu->addMenu(tr("Open &recent"));
    connect(menu, &QMenu::aboutToShow, this, [this, recent] {
        recent->clear();
        for (const QString& file : recentFiles())
            recent->addAction(asMenuText(file), this,
                              [this, file] { files_->open(file.toStdString()); });
        recent->setEnabled(!recent->isEmpty());
    });
    command(menu, tr("Open res&ults…"), {}, [this] { files_->chooseResults(); });
    command(
        menu, tr("E&xamples and templates"), Qt::CTRL | Qt::Key_G,
        [this] { showPage(tr("Start")); }, "home");
    menu->addSeparator();
    command(
        menu, tr("&Save"), QKeySequence::Save, [save] { save(false); }, "save");
    command(menu, tr("Save &as…"), Qt::CTRL | Qt::SHIFT | Qt::Key_S, [save] { save(true); });
    menu->addSeparator();
    command(
        menu, tr("&Import a trace…"), Qt::CTRL | Qt::Key_I, [this] { chooseAndImport(); },
        "import");
    command(menu, tr("Import VM &loads…"), {}, [this] { chooseAndImportLoads(false); });
    command(menu, tr("Import a &folder of VM loads…"), {}, [this] { chooseAndImportLoads(true); });
    QMenu* figures = menu->addMenu(iconNamed("export"), tr("&Export"));
    figures->menuAction()->setObjectName("Export");
    connect(figures, &QMenu::aboutToShow, this, [this, figures] { listFigures(figures); });
    command(menu, tr("Repor&t…"), {}, [this] { handover_->chooseReport(); });
    command(menu, tr("&Pack…"), {}, [this] { handover_->choosePack(); });
    menu->addSeparator();
    command(menu, tr("&Quit"), Qt::CTRL | Qt::Key_Q, [this] { close(); });
}

void MainWindow::listFigures(QMenu* menu) {
    menu->clear();
    for (QWidget* widget : page().findChildren<QWidget*>())
        if (auto* picture = dynamic_cast<Exportable*>(widget);
            picture && widget->isVisible() && !picture->exportTitle().isEmpty())
            menu->addAction(asMenuText(picture->exportTitle()) + "…", widget,
                            [picture] { picture->openExportDialog(); });
    menu->addSeparator();
    menu->addAction(tr("The results, with every figure and table…"), this,
                    [this] { bench_.chooseExport(findChild<QToolButton*>("Export button")); })
        ->setEnabled(bench_.runner.data() && !bench_.runner.isBusy());
}

void MainWindow::addEditMenu() {
    QMenu* menu = menuBar()->addMenu(tr("&Edit"));
    QAction* undo = bench_.document.undoStack().createUndoAction(this);
    QAction* redo = bench_.document.undoStack().createRedoAction(this);
    for (const auto& [action, name] : {std::pair(undo, "Undo"), {redo, "Redo"}}) {
        action->setObjectName(name);
        action->setIcon(iconNamed(QString(name).toLower()));
        menu->addAction(action);
    }
    undo->setShortcuts(QKeySequence::Undo);
    redo->setShortcuts(
        {QKeySequence(Qt::CTRL | Qt::SHIFT | Qt::Key_Z), QKeySequence(Qt::CTRL | Qt::Key_Y)});
}

void MainWindow::addRunMenu() {
    QMenu* menu = menuBar()->addMenu(tr("&Run"));
    command(
        menu, tr("&Run"), Qt::Key_F5,
        [this] {
            if (page().run())
                return;
            saveTyping();
            showPage(tr("Live"));
            bench_.session.rerun();
        },
        "play");
    command(menu, tr("Run &all"), Qt::SHIFT | Qt::Key_F5, [this] {
        bench_.runAll();
        showPage(tr("Compare"));
    });
    stop_ = command(
        menu, tr("&Stop"), Qt::Key_Escape,
        [this] {
            bench_.session.stop();
            handover_->stop();
            bench_.runner.stop();
            std::ranges::for_each(pages_, &Page::stop);
        },
        "stop");
}

void MainWindow::addViewMenu() {
    QMenu* menu = menuBar()->addMenu(tr("&View"));
    page_actions_ = new QActionGroup(this);
    for (int number = 0; const Page* each : pages_)
        page_actions_
            ->addAction(command(
                menu, each->traits().title, QKeySequence(QString("Ctrl+%1").arg(number++)),
                [this, each] { showPage(each->traits().title); }, each->traits().icon))
            ->setCheckable(true);
    menu->addSeparator();
    auto* themes = new QActionGroup(this);
    const QString chosen = QSettings().value("theme", "desktop").toString();
    applyTheme(chosen);
    for (const auto& [name, title] : {std::pair{"desktop", tr("Light or dark, as the desktop")},
                                      {"light", tr("Light")},
                                      {"dark", tr("Dark")}}) {
        QAction* theme = themes->addAction(command(menu, title, {}, [name = QString(name)] {
            QSettings().setValue("theme", name);
            applyTheme(name);
        }));
        theme->setCheckable(true);
        theme->setChecked(chosen == name);
    }
}

void MainWindow::addHelpMenu() {
    QMenu* menu = menuBar()->addMenu(tr("&Help"));
    command(
        menu, tr("&Manual"), Qt::Key_F1, [this] { showHelp(); }, "help");
    command(
        menu, tr("Take the &tour"), {},
        [this] {
            files_->open(exampleFile(tour_example), false);
            showPage(tr("Live"));
            hints_->restart();
        },
        "hint");
    command(menu, tr("&About Lotka"), {}, [this] {
        QMessageBox::about(this, tr("About Lotka"),
                           tr("<p><b>Lotka %1</b>, a workbench for cloud simulation.</p>")
                               .arg(QApplication::applicationVersion()));
    });
}

/// On the setting that has the focus or the pointer, or else on the page.
void MainWindow::showHelp() {
    QWidget* editor = nullptr;
    for (QWidget* start : {QApplication::focusWidget(), QApplication::widgetAt(QCursor::pos())})
        for (QWidget* widget = start; widget && !editor; widget = widget->parentWidget())
            editor = widget->property("setting").isValid() ? widget : nullptr;
    manual_ = manual_ ? manual_ : new Manual(this);
    if (editor)
        manual_->showSetting(editor->property("setting").toString(),
                             editor->property("kind").toString());
    else
        manual_->showPage(page().traits().manual);
}

void MainWindow::addToolBar() {
    QToolBar* bar = QMainWindow::addToolBar(tr("Tools"));
    bar->setMovable(false);
    bar->setIconSize({17, 17});
    bar->toggleViewAction()->setVisible(false);
    const auto add = [&](QAction* action, bool has_text) {
        bar->addAction(action);
        auto* made = static_cast<QToolButton*>(bar->widgetForAction(action));
        made->setObjectName(action->objectName() + " button");
        made->setAccessibleName(action->objectName());
        made->setFocusPolicy(Qt::TabFocus);
        made->setPopupMode(QToolButton::InstantPopup);
        made->setToolButtonStyle(has_text ? Qt::ToolButtonTextBesideIcon : Qt::ToolButtonIconOnly);
    };
    const auto addSpace = [&] {
        auto* space = new QWidget;
        space->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Preferred);
        bar->addWidget(space);
    };
    for (const char* name : {"Open", "Save", "Undo", "Redo"})
        add(findChild<QAction*>(name), false);
    addSpace();
    for (QAction* action : page_actions_->actions())
        add(action, true);
    addSpace();
    for (const char* name : {"Run", "Stop", "Export"})
        add(findChild<QAction*>(name), true);
    add(findChild<QAction*>("Manual"), false);
    // Qt shows this one where the window is too narrow for the rest.
    if (auto* more = bar->findChild<QToolButton*>("qt_toolbar_ext_button")) {
        more->setAccessibleName(tr("More tools"));
        more->setFocusPolicy(Qt::TabFocus);
    }
}

} // namespace lotka
