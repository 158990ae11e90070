#include "app/window/main_window.hpp"

#include "app/dialogs/import_dialog.hpp"

#include "app/document/examples.hpp"
#include "app/panels/hint_strip.hpp"
#include "app/panels/history_panel.hpp"
#include "app/panels/inspector.hpp"
#include "app/panels/log_panel.hpp"
#include "app/panels/outline.hpp"
#include "app/panels/story_panel.hpp"
#include "engine/io/pack/pack.hpp"
#include "engine/io/scenario_file.hpp"
#include "widgets/controls.hpp"
#include "widgets/notice.hpp"
#include "widgets/qt_text.hpp"

#include <QActionGroup>
#include <QFileDialog>
#include <QMimeData>
#include <QProgressBar>
#include <QScreen>
#include <QSettings>
#include <QSplitter>
#include <QStackedWidget>
#include <QStatusBar>

namespace lotka {
namespace {

/// Side panels lie on the palette's base, and pages on its window colour.
QStackedWidget* sidePanel() {
    auto* panel = new QStackedWidget;
    panel->setBackgroundRole(QPalette::Base);
    panel->setAutoFillBackground(true);
    return panel;
}

} // namespace

MainWindow::MainWindow()
    : outline_(new Outline(bench_)), history_(new HistoryPanel(bench_)),
      inspector_(new Inspector(bench_)), log_(new LogPanel(bench_)),
      story_(new StoryPanel(bench_, [this] { closeStory(); })), hints_(new HintStrip(bench_)),
      files_(new FileCommands(this, bench_, pages_)), handover_(new Handover(this, bench_)),
      stack_(new QStackedWidget), left_(sidePanel()), right_(sidePanel()), across_(new QSplitter),
      banners_(new QVBoxLayout), progress_text_(hintLabel()), progress_(new QProgressBar) {
    setAcceptDrops(true);
    layOut();
    layOutStatusBar();
    addFileMenu();
    addEditMenu();
    addRunMenu();
    addViewMenu();
    addHelpMenu();
    addToolBar();
    connectParts();
    restoreLayout();
    bench_.document.clear();
    showPage(tr("Live"));
}

/// The widgets refer to the workbench, which would otherwise go first.
MainWindow::~MainWindow() {
    for (QObject* source : std::initializer_list<QObject*>{
             stack_, &bench_, &bench_.document, &bench_.document.undoStack(), &bench_.session,
             &bench_.history, &bench_.runner})
        source->disconnect();
    for (Page* each : pages_)
        each->disconnect();
    delete files_;
    delete handover_;
    delete takeCentralWidget();
}

void MainWindow::layOut() {
    auto* parts = new QSplitter(Qt::Vertical);
    parts->addWidget(outline_);
    parts->addWidget(history_);
    parts->setSizes({620, 330});
    left_->addWidget(parts);
    right_->addWidget(inspector_);
    right_->addWidget(story_);
    for (Page* each : pages_) {
        stack_->addWidget(each);
        for (const auto& [side, panel] :
             {std::pair(left_, each->leftPanel()), {right_, each->rightPanel()}})
            if (panel && *panel)
                side->addWidget(*panel);
    }
    auto* down = new QSplitter(Qt::Vertical);
    down->addWidget(stack_);
    down->addWidget(log_);
    down->setStretchFactor(0, 1);
    down->setSizes({520, 130});
    for (QWidget* part : std::initializer_list<QWidget*>{left_, down, right_})
        across_->addWidget(part);
    across_->setStretchFactor(1, 1);
    across_->setChildrenCollapsible(false);
    across_->setSizes({224, 748, 306});
    setCentralWidget(new QWidget);
    QBoxLayout* layout = column({hints_}, centralWidget());
    layout->setSpacing(0);
    layout->addLayout(banners_);
    layout->addWidget(across_, 1);
}

void MainWindow::layOutStatusBar() {
    progress_text_->setObjectName("progress text");
    progress_text_->setWordWrap(false);
    progress_->setObjectName("progress");
    progress_->setAccessibleName(tr("Progress"));
    progress_->setTextVisible(false);
    progress_->setRange(0, 1000);
    progress_->setFixedSize(140, 7);
    statusBar()->setSizeGripEnabled(false);
    statusBar()->addWidget(log_->switches());
    statusBar()->addPermanentWidget(progress_text_);
    statusBar()->addPermanentWidget(progress_);
    showProgress({}, 0);
}

void MainWindow::restoreLayout() {
    const QSettings settings;
    const QSize room = screen()->availableSize();
    resize((0.86 * room)
               .expandedTo({1280, 720})
               .boundedTo({1760, 1080})
               .boundedTo(room.width() < 1000 ? QSize(1280, 720) : room));
    restoreGeometry(settings.value("window/geometry").toByteArray());
    across_->restoreState(settings.value("window/panels").toByteArray());
}

void MainWindow::connectParts() {
    connect(&bench_.document, &Document::changed, this, &MainWindow::showTitle);
    connect(&bench_.document.undoStack(), &QUndoStack::cleanChanged, this, &MainWindow::showTitle);
    for (Page* each : pages_)
        connect(each, &Page::typed, this, &MainWindow::showTitle);
    connect(&bench_.session, &Session::busyChanged, this, &MainWindow::showActivity);
    connect(&bench_.history, &History::changed, this, &MainWindow::showActivity);
    connect(&bench_, &Workbench::progressed, this, &MainWindow::showProgress);
    auto* notice = new Notice(centralWidget());
    connect(&bench_, &Workbench::noticed, notice, &Notice::warn);
    connect(&bench_, &Workbench::succeeded, notice, &Notice::confirm);
    connect(&bench_.document, &Document::replaced, notice, &QWidget::hide);
    connect(findChild<QAction*>("Undo"), &QAction::triggered, notice, &QWidget::hide);
    connect(&bench_, &Workbench::pageWanted, this, &MainWindow::showPage);
    connect(&bench_, &Workbench::partWanted, this,
            [this](const Path& path) { goTo({.path = path}); });
    connect(&bench_, &Workbench::importWanted, this, &MainWindow::chooseAndImport);
    connect(&bench_, &Workbench::aboutToRun, this, &MainWindow::saveTyping);
    connect(&bench_, &Workbench::fileWanted, files_, &FileCommands::open);
    connect(&bench_, &Workbench::decisionChosen, this, [this] {
        if (!page().rightPanel() || page().leftPanel())
            showPage(tr("Live"));
    });
    connect(&bench_, &Workbench::cloudletChosen, this, [this](std::size_t number) {
        showPage(tr("Live"));
        right_->setCurrentWidget(story_);
        story_->tell(number);
    });
    connect(outline_, &Outline::selectionChanged, this, [this] {
        inspector_->inspect(outline_->selection());
        emit bench_.partSelected(outline_->selection());
    });
    connect(outline_, &Outline::chosen, this, [this] {
        closeStory();
        if (page().rightPanel())
            showPage(tr("Live"));
    });
    connect(log_, &LogPanel::problemChosen, this, &MainWindow::goTo);
    connect(files_, &FileCommands::announced, this,
            [this](Banner* banner) { banners_->addWidget(banner); });
    connect(files_, &FileCommands::opened, this, [this](bool is_results) {
        const Node& tree = bench_.document.tree();
        const bool awaits_trace = tree.has("vms") && !tree.has("workload") &&
                                  !tree.has("duration_s") && !bench_.document.hasOwnFile();
        if (is_results || page().leftPanel())
            showPage(is_results ? tr("Compare") : tree.has("vms") ? tr("Live") : tr("Design"));
        if (awaits_trace)
            QMetaObject::invokeMethod(
                this, [this] { chooseAndImport(); }, Qt::QueuedConnection);
    });
}

bool MainWindow::isBusy() const {
    return bench_.session.isBusy() || bench_.runner.isBusy() || log_->isBusy() ||
           story_->isBusy() || bench_.history.isBusy() || files_->isBusy() || handover_->isBusy() ||
           std::ranges::any_of(pages_, &Page::isBusy);
}

void MainWindow::start(const std::filesystem::path& path) {
    if (const QString latest = recentFiles().value(0); !path.empty() || QFileInfo::exists(latest))
        files_->open(path.empty() ? latest.toStdString() : path.string());
    else
        files_->open(exampleFile(tour_example), false);
    files_->offerRecovery();
}

void MainWindow::import(const std::filesystem::path& file, const std::string& format,
                        const Path& replaced) {
    auto* dialog = new ImportDialog(bench_.document, file, format, replaced, centralWidget());
    connect(dialog, &ImportDialog::imported, outline_, &Outline::select);
    dialog->open();
}

void MainWindow::chooseAndImportLoads(bool from_folder) {
    if (const QString source =
            from_folder
                ? QFileDialog::getExistingDirectory(this, tr("A folder with a file for each VM"))
                : QFileDialog::getOpenFileName(this, tr("A table or an archive of loads"));
        !source.isEmpty())
        import(source.toStdString(), "loads");
}

/// A table of jobs is "csv" only by its extension; in a log, the content tells the format.
void MainWindow::chooseAndImport(const std::string& format, const Path& replaced) {
    if (const QString file = QFileDialog::getOpenFileName(this, tr("Import a trace"));
        !file.isEmpty())
        import(file.toStdString(),
               format == "csv" && formatByExtension(file.toStdString()) != format ? "" : format,
               replaced);
}

/// Called before a run, which reads its scripts from disk.
void MainWindow::saveTyping() {
    for (Page* each : pages_)
        if (!each->saveTyping())
            emit bench_.noticed(
                tr("What is typed on the %1 page was not saved, so it is not part of this run.")
                    .arg(each->traits().title));
}

Page& MainWindow::page() const {
    return *static_cast<Page*>(stack_->currentWidget());
}

void MainWindow::showPage(const QString& title) {
    const auto wanted =
        std::ranges::find(pages_, title, [](const Page* each) { return each->traits().title; });
    if (wanted == pages_.end() || (*wanted == &page() && page_actions_->checkedAction()))
        return;
    page_actions_->actions()[wanted - pages_.begin()]->setChecked(true);
    bench_.session.setEditsOneVariant(false);
    for (const auto& [side, panel] :
         {std::pair(left_, (*wanted)->leftPanel()), {right_, (*wanted)->rightPanel()}}) {
        side->setVisible(!panel || *panel);
        side->setCurrentWidget(panel && *panel ? *panel : side->widget(0));
    }
    across_->refresh();
    stack_->setCurrentWidget(*wanted);
    showActivity();
}

void MainWindow::closeStory() {
    if (right_->currentWidget() == story_)
        right_->setCurrentWidget(inspector_);
}

void MainWindow::showTitle() {
    const Document& shown = bench_.document;
    const std::string& name = shown.tree().text("name");
    setWindowTitle(
        qs(shown.hasOwnFile() || name.empty() ? shown.origin().file.filename().string() : name) +
        "[*]");
    setWindowModified(files_->hasUnsavedWork());
}

void MainWindow::showActivity() {
    stop_->setEnabled(bench_.session.isBusy() || bench_.runner.isBusy() || progress_->isVisible());
    history_->setVisible(page().traits().shows_history && bench_.history.entries().size() > 1);
}

void MainWindow::showProgress(const QString& text, double share) {
    showText(progress_text_, text);
    progress_->setVisible(!text.isEmpty());
    progress_->setValue(qRound(share * progress_->maximum()));
    if (stop_)
        showActivity();
}

void MainWindow::goTo(const Problem& problem) {
    if (std::ranges::any_of(pages_, [&](Page* each) { return each->reveal(problem); }))
        return;
    if (page().rightPanel())
        showPage(tr("Live"));
    closeStory();
    outline_->select(problem.path);
    if (problem.path != outline_->selection() || problem.path == Path{"sweep"})
        inspector_->focus(problem.path);
}

void MainWindow::closeEvent(QCloseEvent* event) {
    if (QWidget* typing = focusWidget()) // A name that is half typed counts as an edit.
        typing->clearFocus();
    if (!files_->mayDiscard())
        return event->ignore();
    stop_->trigger();
    QSettings settings;
    settings.setValue("window/geometry", saveGeometry());
    settings.setValue("window/panels", across_->saveState());
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
    if (event->mimeData()->hasUrls())
        event->acceptProposedAction();
}

void MainWindow::dropEvent(QDropEvent* event) {
    for (const QUrl& url : event->mimeData()->urls()) {
        const QFileInfo file(url.toLocalFile());
        const std::filesystem::path path = file.filePath().toStdString();
        if (file.isDir() && scenarioOfFolder(path).empty())
            import(path, "loads");
        else if (file.isDir() || isYaml(path) || holdsStudy(path))
            files_->open(path);
        else if (url.isLocalFile())
            import(path);
    }
}

} // namespace lotka
