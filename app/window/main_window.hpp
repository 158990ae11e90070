#pragma once

#include "app/window/file_commands.hpp"
#include "app/window/handover.hpp"
#include "widgets/figure/figure_view.hpp"

#include <QMainWindow>
#include <QMenu>

class QProgressBar;
class QSplitter;
class QStackedWidget;
class QVBoxLayout;

namespace lotka {

/// Lays out the pages and the panels. It knows no page but by its interface.
class MainWindow : public QMainWindow, public FigureKeeper {
    Q_OBJECT

public:
    MainWindow();
    ~MainWindow() override;

    Workbench& bench() { return bench_; }
    Document& document() { return bench_.document; }
    Session& session() { return bench_.session; }
    StudyRunner& runner() { return bench_.runner; }
    FileCommands& files() { return *files_; }
    /// Whether anything is still being worked out.
    bool isBusy() const;

    /// Opens `path`, or if that is empty the latest file, or on a first launch the tour.
    void start(const std::filesystem::path& path);
    void import(const std::filesystem::path& file, const std::string& format = {},
                const Path& replaced = {});
    void keepFigure(const Node& declaration) override { bench_.keepFigure(declaration); }

protected:
    void closeEvent(QCloseEvent* event) override;
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;

private:
    void layOut();
    void layOutStatusBar();
    void connectParts();
    void restoreLayout();

    // In main_window_menus.cpp.
    void addFileMenu();
    void addEditMenu();
    void addRunMenu();
    void addViewMenu();
    void addHelpMenu();
    void addToolBar();
    void listFigures(QMenu* menu);
    void showHelp();

    Page& page() const;
    void showPage(const QString& title);

    void chooseAndImport(const std::string& format = {}, const Path& replaced = {});
    void chooseAndImportLoads(bool from_folder);
    void saveTyping();
    void closeStory();
    void showTitle();
    void showActivity();
    void showProgress(const QString& text, double share);
    void goTo(const Problem& problem);

    Workbench bench_;
    std::vector<Page*> pages_ = makePages(bench_);
    class Outline* outline_;
    class HistoryPanel* history_;
    class Inspector* inspector_;
    class LogPanel* log_;
    class StoryPanel* story_;
    class HintStrip* hints_;
    class Manual* manual_ = nullptr;
    FileCommands* files_;
    Handover* handover_;
    QStackedWidget* stack_;
    QStackedWidget* left_;
    QStackedWidget* right_;
    QSplitter* across_;
    QVBoxLayout* banners_;
    QLabel* progress_text_;
    QProgressBar* progress_;
    QActionGroup* page_actions_ = nullptr;
    QAction* stop_ = nullptr;
};

} // namespace lotka
