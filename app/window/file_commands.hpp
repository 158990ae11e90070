#pragma once

#include "app/document/recovery.hpp"
#include "app/pages/page.hpp"
#include "widgets/banner.hpp"

#include <QPointer>

namespace lotka {

/// Opening, saving and recovering, with every question that keeps work from being lost.
class FileCommands : public QObject {
    Q_OBJECT

public:
    FileCommands(QWidget* window, Workbench& bench, const std::vector<Page*>& pages);

    bool hasUnsavedWork() const;
    /// Asks about unsaved work, a tuning that is not exported, and runs that would take long to
    /// redo. False if the user wants to stay.
    bool mayDiscard();

    /// A scenario, or a folder of results.
    void open(const std::filesystem::path& path, bool as_own = true);
    void chooseAndOpen();
    void chooseResults();
    bool save();
    bool saveAs();
    /// Offers any work that a crash left.
    void offerRecovery();

signals:
    /// Takes ownership.
    void announced(lotka::Banner* banner);
    void opened(bool is_results);

private:
    bool hasTyping() const;
    bool saveTyping();
    bool write(const std::filesystem::path& file);

    void noticeChangeOnDisk();
    void remember();

    QWidget* window_;
    Workbench& bench_;
    Document& document_;
    const std::vector<Page*>& pages_;
    Recovery recovery_;
    QPointer<Banner> disk_banner_;
};

} // namespace lotka
