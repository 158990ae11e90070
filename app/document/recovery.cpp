#include "app/document/recovery.hpp"

#include "engine/core/files/files.hpp"
#include "engine/io/yaml/yaml.hpp"

#include <QDir>
#include <QStandardPaths>
#include <QUuid>

namespace lotka {
namespace {

QDir folder() {
    return {QStandardPaths::writableLocation(QStandardPaths::AppDataLocation) + "/recovery"};
}

} // namespace

Recovery::Recovery(Document& document, std::map<std::string, Draft*> drafts)
    : document_(document), drafts_(std::move(drafts)),
      copy_(folder().filePath(QUuid::createUuid().toString(QUuid::Id128) + ".yaml")),
      lock_(copy_ + ".lock") {
    folder().mkpath(".");
    lock_.tryLock();
    timer_.setSingleShot(true);
    timer_.setInterval(500);
    connect(&timer_, &QTimer::timeout, this, &Recovery::write);
    connect(&document, &Document::changed, this, &Recovery::schedule);
}

void Recovery::schedule() {
    if (!timer_.isActive())
        timer_.start();
}

Recovery::~Recovery() {
    QFile::remove(copy_);
}

void Recovery::write() {
    Node drafts;
    for (const auto& [name, draft] : drafts_)
        drafts.set({name}, draft->unsaved());
    if (!document_.isModified() && drafts.isEmpty()) {
        QFile::remove(copy_);
        return;
    }
    try {
        writeFile(
            copy_.toStdString(),
            writeYaml(Node::map({{"file", Node::scalar(document_.origin().file.string())},
                                 {"own", Node::scalar(document_.hasOwnFile() ? "true" : "false")},
                                 {"scenario", document_.tree()},
                                 {"drafts", drafts}})));
    } catch (const std::exception& error) {
        emit failed(tr("Unsaved work could not be recovered after a crash: %1").arg(error.what()));
    }
}

QStringList Recovery::orphans() {
    QStringList found;
    for (const QFileInfo& copy : folder().entryInfoList({"*.yaml"}, QDir::Files, QDir::Time)) {
        QLockFile lock(copy.filePath() + ".lock");
        lock.setStaleLockTime(0); // Only the end of its program makes a lock stale, never its age.
        if (lock.tryLock())
            found << copy.filePath();
    }
    return found;
}

void Recovery::restore(const QString& copy) {
    const Node saved =
        parseYaml(readText(copy.toStdString(), 2 * limits::scenario_bytes), copy.toStdString());
    Node tree = saved["scenario"];
    tree.key.clear();
    document_.recover(std::move(tree), saved.text("file"), saved.flag("own"));
    for (const auto& [name, draft] : drafts_)
        if (saved["drafts"].has(name))
            draft->resume(saved["drafts"][name]);
    write();
    QFile::remove(copy);
}

} // namespace lotka
