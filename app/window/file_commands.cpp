#include "app/window/file_commands.hpp"

#include "app/document/examples.hpp"
#include "engine/io/pack/pack.hpp"
#include "engine/io/results/manifest.hpp"
#include "widgets/controls.hpp"
#include "widgets/qt_text.hpp"

#include <QDialog>
#include <QFileDialog>
#include <QMessageBox>
#include <QSettings>

namespace lotka {
namespace fs = std::filesystem;

namespace {

std::map<std::string, Draft*> draftsOf(const std::vector<Page*>& pages) {
    std::map<std::string, Draft*> drafts;
    for (Page* page : pages)
        drafts[page->traits().icon.toStdString()] = page;
    return drafts;
}

} // namespace

FileCommands::FileCommands(QWidget* window, Workbench& bench, const std::vector<Page*>& pages)
    : QObject(window), window_(window), bench_(bench), document_(bench.document), pages_(pages),
      recovery_(document_, draftsOf(pages)) {
    for (Page* page : pages)
        connect(page, &Page::typed, &recovery_, &Recovery::schedule);
    connect(&document_, &Document::changedOnDisk, this, &FileCommands::noticeChangeOnDisk);
    connect(&document_, &Document::replaced, &reading_, &LatestJob::cancel);
    for (const LatestJob* job : {&unpacking_, &reading_})
        connect(job, &LatestJob::failed, this, [this](const QString& message) {
            emit announced(new Banner(tr("Not opened. %1").arg(message)));
        });
    connect(
        &recovery_, &Recovery::failed, this,
        [this](const QString& message) { emit announced(new Banner(message)); },
        Qt::SingleShotConnection);
}

bool FileCommands::hasTyping() const {
    return std::ranges::any_of(pages_, [](const Page* page) { return !page->unsaved().isEmpty(); });
}

bool FileCommands::saveTyping() {
    return std::ranges::all_of(pages_, &Page::saveTyping);
}

bool FileCommands::hasUnsavedWork() const {
    return document_.isModified() || hasTyping();
}

bool FileCommands::mayDiscard() {
    QStringList at_stake;
    if (const double took_s = bench_.runner.secondsAtStake(); took_s > bench_.runner.patience_s)
        at_stake
            << tr("runs that have taken %1 s and have not been exported").arg(std::ceil(took_s));
    for (const Page* page : pages_)
        at_stake << page->workAtStake();
    at_stake.removeAll("");
    if (!at_stake.isEmpty() &&
        !confirm(window_, tr("This drops %1.").arg(at_stake.join(tr(", and "))),
                 tr("Drop the work")))
        return false;
    if (!hasUnsavedWork())
        return true;
    const auto answer = QMessageBox::warning(
        window_, tr("Unsaved changes"), tr("Save your changes first?"),
        QMessageBox::Save | QMessageBox::Discard | QMessageBox::Cancel, QMessageBox::Save);
    return answer == QMessageBox::Discard || (answer == QMessageBox::Save && save());
}

void FileCommands::open(const fs::path& path, bool as_own) {
    if (!mayDiscard())
        return;
    unpacking_.cancel();
    if (QFileInfo(qs(path.string())).isDir()) {
        const fs::path scenario = scenarioOfFolder(path);
        take(scenario.empty() ? path / manifest_name : scenario, path, false);
    } else if (isPack(path)) {
        openPack(path);
    } else {
        take(path, {}, as_own);
    }
}

void FileCommands::openPack(const fs::path& zip) {
    fs::path parent = fs::absolute(zip).parent_path();
    if (fs::exists(zip) && os::writeAccess(parent))
        parent =
            QFileDialog::getExistingDirectory(window_, tr("Unpack the study in")).toStdString();
    if (parent.empty())
        return;
    unpacking_.start([this, zip, parent, step = document_.step()](const std::stop_token& stop,
                                                                  const LatestJob::Post& post) {
        post([this, step, study = unpackStudy(zip, parent / zip.stem(), stop)] {
            if (document_.step() != step && !mayDiscard()) // It was edited meanwhile.
                return;
            take(study.scenario, study.results, study.scenario.parent_path() != study.results);
            emit bench_.succeeded(
                tr("Unpacked into %1.").arg(qs(study.scenario.parent_path().string())));
        });
    });
}

void FileCommands::take(const fs::path& scenario, const fs::path& results, bool as_own) {
    try {
        document_.open(scenario, as_own);
    } catch (const InputError& error) {
        emit announced(new Banner(tr("Not opened. %1").arg(qs(describe(error.problems()[0])))));
        return;
    }
    remember();
    const bool has_runs = !results.empty() && fs::exists(results / manifest_name);
    if (has_runs)
        bench_.runner.open(results, document_);
    emit opened(has_runs);
    if (results.empty())
        return;
    reading_.start(
        [this, results, has_runs](const std::stop_token& /*stop*/, const LatestJob::Post& post) {
            post([this, has_runs, work = tune::sideWorkIn(results)] {
                bench_.openSideWork(work);
                if (work.tuning && !has_runs)
                    emit bench_.pageWanted(tr("Tune"));
            });
        });
}

void FileCommands::chooseAndOpen() {
    if (const QString file = QFileDialog::getOpenFileName(
            window_, tr("Open"), recentFiles().value(0),
            tr("Scenarios and packed studies (*.yaml *.yml *.zip);;All files (*)"));
        !file.isEmpty())
        open(file.toStdString());
}

void FileCommands::chooseResults() {
    if (const QString folder =
            QFileDialog::getExistingDirectory(window_, tr("Open a folder of results"));
        !folder.isEmpty())
        open(folder.toStdString());
}

bool FileCommands::save() {
    const bool only_typing = hasTyping() && !document_.isModified();
    if (!saveTyping() || only_typing)
        return !hasTyping();
    if (!document_.hasOwnFile())
        return saveAs();
    if (document_.differsOnDisk() && fs::exists(document_.origin().file) &&
        !confirm(window_,
                 tr("The file has changed on disk since it was opened. Write over that change?"),
                 tr("Overwrite")))
        return false;
    return write(document_.origin().file);
}

bool FileCommands::saveAs() {
    const fs::path& current = document_.origin().file;
    QFileDialog dialog(window_, tr("Save as"),
                       qs((document_.hasOwnFile() ? current : current.filename()).string()),
                       tr("Scenarios (*.yaml *.yml)"));
    dialog.setAcceptMode(QFileDialog::AcceptSave);
    dialog.setDefaultSuffix("yaml");
    return dialog.exec() == QDialog::Accepted &&
           write(dialog.selectedFiles().value(0).toStdString());
}

bool FileCommands::write(const fs::path& file) {
    if (!saveTyping())
        return false;
    if (document_.wouldDropComments() &&
        !confirm(window_,
                 tr("This edit cannot be fitted into the file as it is written, so saving drops "
                    "its comments. Text in the description is kept."),
                 tr("Save without comments")))
        return false;
    try {
        document_.saveAs(file);
    } catch (const std::exception& error) {
        emit announced(new Banner(tr("Not saved: %1").arg(error.what())));
        return false;
    }
    delete disk_banner_;
    remember();
    return true;
}

void FileCommands::noticeChangeOnDisk() {
    if (disk_banner_)
        return;
    disk_banner_ = new Banner(
        tr("%1 has changed on disk.").arg(qs(document_.origin().file.filename().string())),
        {{tr("Reload"), [this] { open(fs::path(document_.origin().file)); }},
         {tr("Keep mine"), [this] { document_.keepOverDisk(); }}});
    connect(&document_, &Document::replaced, disk_banner_, &QObject::deleteLater);
    emit announced(disk_banner_);
}

void FileCommands::offerRecovery() {
    for (const QString& copy : Recovery::orphans()) {
        const auto recover = [this, copy] {
            try {
                if (mayDiscard()) {
                    recovery_.restore(copy);
                    for (const Page* page : pages_)
                        if (!page->unsaved().isEmpty())
                            return emit bench_.pageWanted(page->traits().title);
                }
            } catch (const InputError& error) {
                emit announced(new Banner(tr("Not recovered. %1").arg(error.what())));
            }
        };
        emit announced(new Banner(
            tr("Lotka closed with unsaved changes on %1.")
                .arg(QFileInfo(copy).lastModified().toString("d MMMM, HH:mm")),
            {{tr("Recover"), recover}, {tr("Delete them"), [copy] { QFile::remove(copy); }}}));
    }
}

void FileCommands::remember() {
    if (!document_.hasOwnFile())
        return;
    QStringList files = QStringList{qs(document_.origin().file.string())} + recentFiles();
    files.removeDuplicates();
    QSettings().setValue("recent", files.mid(0, 10));
}

} // namespace lotka
