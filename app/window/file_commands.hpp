#pragma once

#include "app/document/recovery.hpp"
#include "app/pages/script_page.hpp"
#include "app/pages/yaml_page.hpp"
#include "app/run/study_runner.hpp"
#include "widgets/banner.hpp"

#include <QPointer>

namespace lotka {

/// Opening, saving and recovering, with every question that keeps work from being lost.
class FileCommands : public QObject {
    Q_OBJECT

public:
    FileCommands(QWidget* window, Document& document, StudyRunner& runner, YamlPage& yaml,
                 ScriptPage& scripts);

    bool hasUnsavedWork() const;
    /// Asks about unsaved work. False if the user wants to stay.
    bool mayDiscard();

    /// A scenario, or a folder of results.
    void open(const std::filesystem::path& path, bool as_own = true);
    void chooseAndOpen();
    void chooseResults();
    bool save();
    bool saveAs();
    /// Offers any work that a crash left.
    void offerRecovery();

    static QStringList recentFiles();

signals:
    /// Takes ownership.
    void announced(lotka::Banner* banner);
    void resultsOpened();
    void recovered();

private:
    bool write(const std::filesystem::path& file);

    void noticeChangeOnDisk();
    void remember();

    QWidget* window_;
    Document& document_;
    StudyRunner& runner_;
    YamlPage& yaml_;
    ScriptPage& scripts_;
    Recovery recovery_;
    QPointer<Banner> disk_banner_;
};

} // namespace lotka
