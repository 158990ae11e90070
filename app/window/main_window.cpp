#include "app/window/main_window.hpp"

#include "app/dialogs/import_dialog.hpp"
#include "app/document/examples.hpp"
#include "widgets/controls.hpp"
#include "widgets/qt_text.hpp"

#include <QFileDialog>
#include <QMenuBar>
#include <QMimeData>
#include <QSettings>
#include <QToolBar>

namespace lotka {

MainWindow::MainWindow() {
    setAcceptDrops(true);
    layOut();
    addFileMenu();
    QMenu* edit = menuBar()->addMenu(tr("&Edit"));
    edit->addActions({document_.undoStack().createUndoAction(this),
                      document_.undoStack().createRedoAction(this)});
    edit->actions()[0]->setShortcuts(QKeySequence::Undo);
    edit->actions()[1]->setShortcuts(
        {QKeySequence(Qt::CTRL | Qt::SHIFT | Qt::Key_Z), QKeySequence(Qt::CTRL | Qt::Key_Y)});
    addRunMenu();
    addViewMenu();
    addExamplesMenu();
    addHelpMenu();
    connectParts();

    const QSettings settings;
    resize(1280, 720);
    restoreGeometry(settings.value("window/geometry").toByteArray());
    across_->restoreState(settings.value("window/across").toByteArray());
    down_->restoreState(settings.value("window/down").toByteArray());
    document_.clear();
    showPage();
}

/// The widgets refer to the document and the session, which would otherwise go first.
MainWindow::~MainWindow() {
    for (QObject* source : std::initializer_list<QObject*>{
             pages_, &document_, &document_.undoStack(), &session_, &runner_, scripts_, yaml_})
        source->disconnect();
    delete files_;
    delete takeCentralWidget();
}

void MainWindow::layOut() {
    pages_->setObjectName("pages");
    pages_->setDocumentMode(true);
    pages_->addTab(design_, tr("Design"));
    pages_->addTab(live_, tr("Live"));
    pages_->addTab(lab_, tr("LV lab"));
    pages_->addTab(compare_, tr("Compare"));
    pages_->addTab(scripts_, tr("Script"));
    pages_->addTab(yaml_, tr("YAML"));
    pages_->setCurrentWidget(live_);
    tools_ = new QToolBar;
    tools_->layout()->setContentsMargins(0, 0, 0, 0);
    pages_->setCornerWidget(tools_);
    progress_->setObjectName("progress");
    progress_->setFixedWidth(280);
    progress_->hide();
    log_->setCornerWidget(progress_);
    side_->addWidget(inspector_);
    side_->addWidget(lab_->form());

    down_->addWidget(pages_);
    down_->addWidget(log_);
    down_->setStretchFactor(0, 1);
    down_->setSizes({570, 125});
    for (QWidget* part : std::initializer_list<QWidget*>{outline_, down_, side_})
        across_->addWidget(part);
    across_->setStretchFactor(1, 1);
    across_->setSizes({170, 800, 305});
    setCentralWidget(new QWidget);
    QBoxLayout* layout = column({}, centralWidget());
    layout->setSpacing(0);
    layout->addLayout(banners_);
    layout->addWidget(across_, 1);
}

void MainWindow::connectParts() {
    connect(&document_, &Document::changed, this, &MainWindow::showTitle);
    connect(&document_.undoStack(), &QUndoStack::cleanChanged, this, &MainWindow::showTitle);
    connect(scripts_, &ScriptPage::typed, this, &MainWindow::showTitle);
    connect(yaml_, &YamlPage::typed, this, &MainWindow::showTitle);
    connect(compare_, &ComparePage::aboutToRun, this, &MainWindow::saveScript);
    connect(outline_, &Outline::importWanted, this, &MainWindow::chooseAndImport);
    connect(files_, &FileCommands::recovered, this, [this] {
        if (scripts_->hasUnsavedText())
            pages_->setCurrentWidget(scripts_);
        else if (yaml_->hasUnappliedText())
            pages_->setCurrentWidget(yaml_);
    });
    connect(&document_, &Document::replaced, &runner_, &StudyRunner::clear);
    connect(&session_, &Session::problemsChanged, this,
            [this] { outline_->markProblems(session_.problems()); });
    connect(&session_, &Session::busyChanged, this, &MainWindow::showActivity);
    connect(&runner_, &StudyRunner::busyChanged, this, &MainWindow::showActivity);
    connect(&runner_, &StudyRunner::progressed, this, [this](const Progress& progress) {
        progress_->setRange(0, static_cast<int>(progress.total));
        progress_->setValue(static_cast<int>(progress.done));
        progress_->setFormat(qs(progress.text()));
    });
    connect(&runner_, &StudyRunner::failed, this,
            [this](const QString& message) { notify(message.section('\n', 0, 2)); });
    connect(&runner_, &StudyRunner::exported, this, [this](const QString& folder) {
        notify(tr("Every figure and table is in %1.").arg(folder));
    });

    connect(pages_, &QTabWidget::currentChanged, this, &MainWindow::showPage);
    connect(outline_, &Outline::selectionChanged, this,
            [this] { inspector_->inspect(outline_->selection()); });
    connect(outline_, &Outline::noticed, this, &MainWindow::notify);
    connect(compare_, &ComparePage::noticed, this, &MainWindow::notify);
    connect(inspector_, &Inspector::noticed, this, &MainWindow::notify);
    connect(design_, &DesignPage::chosen, outline_, &Outline::select);
    connect(log_, &LogPanel::problemChosen, this, &MainWindow::goTo);
    connect(log_, &LogPanel::decisionChosen, this, [this](std::size_t decision) {
        pages_->setCurrentWidget(live_);
        live_->showDecision(decision);
    });
    connect(compare_, &ComparePage::caseOpened, this, [this](std::size_t case_index) {
        session_.choose(case_index, 0);
        pages_->setCurrentWidget(live_);
    });
    connect(files_, &FileCommands::announced, this,
            [this](Banner* banner) { banners_->addWidget(banner); });
    connect(files_, &FileCommands::resultsOpened, this,
            [this] { pages_->setCurrentWidget(compare_); });
}

void MainWindow::start(const std::filesystem::path& path) {
    if (const QString latest = FileCommands::recentFiles().value(0);
        !path.empty() || QFileInfo::exists(latest))
        files_->open(path.empty() ? latest.toStdString() : path.string());
    else
        files_->open(exampleFile(tour_example), false);
    files_->offerRecovery();
}

void MainWindow::import(const std::filesystem::path& file) {
    auto* dialog = new ImportDialog(document_, file, centralWidget());
    connect(dialog, &ImportDialog::imported, outline_, &Outline::select);
    dialog->open();
}

void MainWindow::chooseAndImport() {
    if (const QString file = QFileDialog::getOpenFileName(this, tr("Import a trace"));
        !file.isEmpty())
        import(file.toStdString());
}

void MainWindow::saveScript() {
    if (!scripts_->save())
        notify(tr("The script was not saved, so its version on disk runs. See the Script page."));
}

void MainWindow::showTitle() {
    const std::string& name = document_.tree().text("name");
    setWindowTitle(qs(document_.hasOwnFile() || name.empty()
                          ? document_.origin().file.filename().string()
                          : name) +
                   "[*]");
    setWindowModified(files_->hasUnsavedWork());
}

void MainWindow::showPage() {
    const QWidget* page = pages_->currentWidget();
    side_->setCurrentIndex(page == lab_ ? 1 : 0);
    outline_->setEnabled(page != lab_);
    inspector_->followCase(page == live_ || page == scripts_);
    if (page != live_)
        live_->transport().setPlaying(false);
}

void MainWindow::showActivity() {
    stop_->setEnabled(session_.isBusy() || runner_.isBusy());
    if (progress_->isHidden() == runner_.isBusy()) {
        progress_->setRange(0, 0);
        progress_->setVisible(runner_.isBusy());
    }
}

void MainWindow::goTo(const Problem& problem) {
    if (scripts_->reveal(problem.place))
        return pages_->setCurrentWidget(scripts_);
    if (pages_->currentWidget() == lab_)
        pages_->setCurrentWidget(design_);
    outline_->select(problem.path);
    inspector_->focus(problem.path);
}

/// A notice replaces the one before.
void MainWindow::notify(const QString& message) {
    for (QFrame* banner : findChildren<QFrame*>("banner"))
        if (banner->property("notice").toBool())
            banner->deleteLater();
    auto* banner = new Banner(message);
    banner->setProperty("notice", true);
    banners_->addWidget(banner);
}

void MainWindow::closeEvent(QCloseEvent* event) {
    if (QWidget* typing = focusWidget()) // A name that is half typed counts as an edit.
        typing->clearFocus();
    if (!files_->mayDiscard())
        return event->ignore();
    session_.stop();
    runner_.stop();
    QSettings settings;
    settings.setValue("window/geometry", saveGeometry());
    settings.setValue("window/across", across_->saveState());
    settings.setValue("window/down", down_->saveState());
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
    if (event->mimeData()->hasUrls())
        event->acceptProposedAction();
}

void MainWindow::dropEvent(QDropEvent* event) {
    for (const QUrl& url : event->mimeData()->urls()) {
        const QFileInfo file(url.toLocalFile());
        if (file.isDir() || file.suffix().toLower() == "yaml" || file.suffix().toLower() == "yml")
            files_->open(file.filePath().toStdString());
        else if (url.isLocalFile())
            import(file.filePath().toStdString());
    }
}

} // namespace lotka
