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

    bool isBusy() const { return unpacking_.isBusy() || reading_.isBusy(); }
    /// A scenario, a folder of results, or a packed study, which is unpacked beside its zip.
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
    void openPack(const std::filesystem::path& zip);
    /// `results` is a folder, or empty.
    void take(const std::filesystem::path& scenario, const std::filesystem::path& results,
              bool as_own);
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
    LatestJob unpacking_, reading_;
};

} // namespace lotka
