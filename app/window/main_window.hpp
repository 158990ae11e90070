#pragma once

#include "app/pages/compare_page.hpp"
#include "app/pages/design_page.hpp"
#include "app/pages/lab_page.hpp"
#include "app/pages/live_page.hpp"
#include "app/panels/inspector.hpp"
#include "app/panels/log_panel.hpp"
#include "app/panels/outline.hpp"
#include "app/window/file_commands.hpp"

#include <QMainWindow>
#include <QProgressBar>
#include <QSplitter>
#include <QVBoxLayout>

namespace lotka {

/// Lays out the pages and the panels, and connects them.
class MainWindow : public QMainWindow {
    Q_OBJECT

public:
    MainWindow();
    ~MainWindow() override;

    Document& document() { return document_; }
    Session& session() { return session_; }
    StudyRunner& runner() { return runner_; }
    FileCommands& files() { return *files_; }

    /// Opens `path`, or if that is empty the latest file, or on a first launch the tour.
    void start(const std::filesystem::path& path);
    void import(const std::filesystem::path& file);

protected:
    void closeEvent(QCloseEvent* event) override;
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;

private:
    void layOut();
    void connectParts();
    // In main_window_menus.cpp.
    void addFileMenu();
    void addRunMenu();
    void addViewMenu();
    void addExamplesMenu();
    void addHelpMenu();
    void listFigures(QMenu* menu);

    void chooseAndImport();
    /// A run reads scripts from disk, so it saves the one being edited first.
    void saveScript();
    void showTitle();
    void showPage();
    void showActivity();
    void goTo(const Problem& problem);
    void notify(const QString& message);

    Document document_;
    Session session_{document_};
    StudyRunner runner_;

    Outline* outline_ = new Outline(document_);
    Inspector* inspector_ = new Inspector(session_);
    LogPanel* log_ = new LogPanel(session_);
    DesignPage* design_ = new DesignPage(document_);
    LivePage* live_ = new LivePage(session_);
    LabPage* lab_ = new LabPage;
    ComparePage* compare_ = new ComparePage(document_, runner_);
    ScriptPage* scripts_ = new ScriptPage(session_);
    YamlPage* yaml_ = new YamlPage(document_);
    FileCommands* files_ = new FileCommands(this, document_, runner_, *yaml_, *scripts_);

    QTabWidget* pages_ = new QTabWidget;
    QStackedWidget* side_ = new QStackedWidget;
    QSplitter* across_ = new QSplitter;
    QSplitter* down_ = new QSplitter(Qt::Vertical);
    QVBoxLayout* banners_ = new QVBoxLayout;
    QProgressBar* progress_ = new QProgressBar;
    QToolBar* tools_ = nullptr;
    QAction* stop_ = nullptr;
};

} // namespace lotka
