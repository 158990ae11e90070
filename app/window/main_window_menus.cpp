#include "app/dialogs/gallery.hpp"
#include "app/document/examples.hpp"
#include "app/window/main_window.hpp"
#include "app/window/theme.hpp"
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
                 const std::function<void()>& action) {
    QAction* made = menu->addAction(text, keys, menu, action);
    made->setObjectName(QString(text).remove('&').remove("…"));
    return made;
}

/// A user's text, in which & is no mnemonic.
QString asMenuText(QString text) {
    return text.replace('&', "&&");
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
    command(menu, tr("&New"), QKeySequence::New, [this] {
        if (!files_->mayDiscard())
            return;
        document_.clear();
        pages_->setCurrentWidget(design_);
    });
    command(menu, tr("&Open…"), QKeySequence::Open, [this] { files_->chooseAndOpen(); });
    QMenu* recent = menu->addMenu(tr("Open &recent"));
    connect(menu, &QMenu::aboutToShow, this, [this, recent] {
        recent->clear();
        for (const QString& file : FileCommands::recentFiles())
            recent->addAction(asMenuText(file), this,
                              [this, file] { files_->open(file.toStdString()); });
        recent->setEnabled(!recent->isEmpty());
    });
    command(menu, tr("Open res&ults…"), {}, [this] { files_->chooseResults(); });
    menu->addSeparator();
    command(menu, tr("&Save"), QKeySequence::Save, [save] { save(false); });
    command(menu, tr("Save &as…"), Qt::CTRL | Qt::SHIFT | Qt::Key_S, [save] { save(true); });
    menu->addSeparator();
    command(menu, tr("&Import a trace…"), Qt::CTRL | Qt::Key_I, [this] { chooseAndImport(); });
    QMenu* figures = menu->addMenu(tr("&Export"));
    figures->setObjectName("export menu");
    connect(figures, &QMenu::aboutToShow, this, [this, figures] { listFigures(figures); });
    menu->addSeparator();
    command(menu, tr("&Quit"), Qt::CTRL | Qt::Key_Q, [this] { close(); });
}

void MainWindow::listFigures(QMenu* menu) {
    menu->clear();
    for (FigureView* view : pages_->currentWidget()->findChildren<FigureView*>())
        if (view->isVisible() && !view->figure().isEmpty())
            menu->addAction(asMenuText(qs(view->figure().title)) + "…", view,
                            &FigureView::openExportDialog);
    menu->addSeparator();
    menu->addAction(tr("Every figure and table of the comparison…"), this,
                    [this] {
                        pages_->setCurrentWidget(compare_);
                        compare_->chooseExportFolder();
                    })
        ->setEnabled(runner_.outcome() && !runner_.isBusy());
}

void MainWindow::addRunMenu() {
    QMenu* menu = menuBar()->addMenu(tr("&Run"));
    QAction* run = command(menu, tr("&Run"), Qt::Key_F5, [this] {
        if (pages_->currentWidget() == compare_)
            return compare_->run();
        saveScript();
        if (pages_->currentWidget() != scripts_)
            pages_->setCurrentWidget(live_);
        session_.rerun();
    });
    command(menu, tr("Run &all"), Qt::SHIFT | Qt::Key_F5, [this] {
        pages_->setCurrentWidget(compare_);
        compare_->run();
    });
    command(menu, tr("&Play or pause"), Qt::Key_F6, [this] {
        pages_->setCurrentWidget(live_);
        live_->transport().setPlaying(!live_->transport().isPlaying());
    });
    stop_ = command(menu, tr("&Stop"), Qt::Key_Escape, [this] {
        session_.stop();
        runner_.stop();
    });
    auto* exports = findChild<QMenu*>("export menu");
    tools_->addActions({run, stop_, exports->menuAction()});
    static_cast<QToolButton*>(tools_->widgetForAction(exports->menuAction()))
        ->setPopupMode(QToolButton::InstantPopup);
}

void MainWindow::addViewMenu() {
    QMenu* menu = menuBar()->addMenu(tr("&View"));
    for (int page = 0; page < pages_->count(); ++page)
        command(menu, pages_->tabText(page), QKeySequence(QString("Ctrl+%1").arg(page + 1)),
                [this, page] { pages_->setCurrentIndex(page); });
    menu->addSeparator();
    auto* themes = new QActionGroup(this);
    const QString chosen = QSettings().value("theme", "desktop").toString();
    applyTheme(chosen);
    for (const auto& [name, title] : {std::pair{"desktop", tr("The desktop's colours")},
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

void MainWindow::addExamplesMenu() {
    QMenu* menu = menuBar()->addMenu(tr("E&xamples"));
    const auto open = [this](const std::filesystem::path& file) { files_->open(file, false); };
    command(menu, tr("&Gallery…"), Qt::CTRL | Qt::Key_G,
            [this, open] { makeGallery(this, open)->open(); });
    menu->addSeparator();
    menu->setToolTipsVisible(true);
    for (const Example& example : examples())
        menu->addAction(asMenuText(example.name), this, [open, file = example.file] { open(file); })
            ->setToolTip(plainAsRich(example.description));
}

void MainWindow::addHelpMenu() {
    command(
        menuBar()->addMenu(tr("&Help")), tr("&About Lotka"), QKeySequence::HelpContents, [this] {
            QMessageBox::about(
                this, tr("About Lotka"),
                tr("<p><b>Lotka %1</b>, a workbench for cloud simulation.</p>"
                   "<p>On a plot over time, scroll to zoom and double-click to see it all. "
                   "Right-click any figure to export or copy it.</p>"
                   "<p>The manual is in %2.</p>")
                    .arg(QApplication::applicationVersion(),
                         qs(exampleFile("").parent_path().parent_path().string()).toHtmlEscaped() +
                             "/docs"));
        });
}

} // namespace lotka
