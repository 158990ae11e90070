#include "app/document/document.hpp"

#include "app/document/examples.hpp"
#include "engine/core/files/files.hpp"
#include "engine/io/scenario_file.hpp"
#include "engine/io/yaml/yaml.hpp"
#include "engine/io/yaml/yaml_patch.hpp"
#include "engine/scenario/edits.hpp"
#include "engine/scenario/file_names.hpp"
#include "engine/scenario/schema.hpp"
#include "engine/study/shared_edits.hpp"
#include "widgets/qt_text.hpp"

#include <QDateTime>
#include <QFileInfo>

#include <utility>

namespace lotka {
namespace fs = std::filesystem;

/// The one undo command: the whole tree before and after.
class Document::Change : public QUndoCommand {
public:
    Change(Document& document, Node after, const QString& description, int gesture)
        : QUndoCommand(description), document_(document), before_(document.tree_),
          after_(std::move(after)), folder_(document.origin_.file.parent_path()),
          gesture_(gesture) {}

    void undo() override { document_.restore(before_, folder_); }
    void redo() override { document_.restore(after_, folder_); }
    int id() const override { return gesture_ == 0 ? -1 : gesture_; }

    bool mergeWith(const QUndoCommand* next) override {
        after_ = static_cast<const Change*>(next)->after_;
        setObsolete(after_ == before_);
        return true;
    }

private:
    Document& document_;
    Node before_, after_;
    fs::path folder_; ///< What their file names are relative to, which Save As may change.
    int gesture_;
};

Document::Document() {
    // Editors save in several steps, so the disk is looked at once it is quiet.
    settle_.setSingleShot(true);
    settle_.setInterval(100);
    connect(&watcher_, &QFileSystemWatcher::fileChanged, &settle_, qOverload<>(&QTimer::start));
    connect(&watcher_, &QFileSystemWatcher::directoryChanged, &settle_,
            qOverload<>(&QTimer::start));
    connect(&settle_, &QTimer::timeout, this, &Document::lookAtDisk);
    clear();
}

Document::~Document() {
    undo_.disconnect();
}

void Document::clear() {
    adopt(Node::map({{"version", Node::scalar(format_version)}}), "untitled.yaml", false, {});
}

void Document::open(const fs::path& file, bool as_own) {
    const std::string text = readText(file, limits::scenario_bytes);
    adopt(parseScenario(text, file.string()), file, as_own, text);
}

void Document::recover(Node tree, const fs::path& file, bool as_own) {
    try {
        open(file, as_own);
    } catch (const InputError&) { // It was never saved, or is gone.
        adopt(Node::map(), file, false, {});
    }
    replace(std::move(tree), tr("Recover"));
}

void Document::adopt(Node tree, const fs::path& file, bool as_own, std::string text) {
    written_ = text;
    tree_ = std::move(tree);
    origin_ = originOf(fs::absolute(file));
    origin_.must_not_wait = true;
    setViewpoint({});
    has_own_file_ = as_own;
    copies_.clear();
    text_on_disk_ = std::move(text);
    undo_.clear();
    watch();
    emit replaced();
    emit changed();
}

void Document::saveAs(const fs::path& file) {
    const fs::path destination = fs::absolute(file);
    Node moved = tree_;
    relocateFiles(moved, origin_.file.parent_path(), destination.parent_path());
    if (!has_own_file_) {
        for (const std::string& name : filesNamedIn(tree_))
            if (const fs::path input = fs::weakly_canonical(origin_.locate(name)); isShipped(input))
                copies_[input] = copyOfShipped(input, destination.parent_path());
        nameCopies(moved, destination.parent_path());
        // Until now there was no folder for the user's files to be relative to.
        renameFiles(moved, [&](const std::string& name) {
            return fs::path(name).is_relative()
                       ? name
                       : fs::proximate(name, destination.parent_path()).generic_string();
        });
    }
    std::string text = patchYaml(written_, moved).value_or(writeYaml(moved));
    writeFile(destination, text);
    tree_ = std::move(moved);
    const fs::path before = std::exchange(origin_.file, destination);
    written_ = text;
    text_on_disk_ = std::move(text);
    has_own_file_ = true;
    undo_.setClean();
    watch();
    emit movedFrom(before.parent_path());
    emit changed();
}

std::string Document::text() const {
    return patchYaml(written_, tree_).value_or(writeYaml(tree_));
}

bool Document::wouldDropComments() const {
    return !patchYaml(written_, tree_) && hasComments(written_, parseYaml(written_, ""));
}

void Document::retype(const std::string& text, int gesture) {
    Node tree = parseScenario(text, origin_.file.string());
    const bool changes_only_comments = tree == tree_ && text != this->text();
    written_ = text;
    replace(std::move(tree), tr("Edit YAML"), gesture);
    if (changes_only_comments)
        undo_.resetClean();
}

void Document::nameCopies(Node& tree, const fs::path& folder) const {
    if (!copies_.empty())
        renameFiles(tree, [&](const std::string& name) {
            const auto copy = copies_.find(fs::weakly_canonical(folder / name));
            return copy == copies_.end() ? name
                                         : fs::proximate(copy->second, folder).generic_string();
        });
}

std::string Document::nameFor(const fs::path& given) const {
    const auto copy = has_own_file_ ? copies_.find(fs::weakly_canonical(given)) : copies_.end();
    const fs::path& file = copy == copies_.end() ? given : copy->second;
    const fs::path name = fs::proximate(file, origin_.file.parent_path());
    return (!has_own_file_ && *name.begin() == ".." ? fs::absolute(file).lexically_normal() : name)
        .generic_string();
}

Node Document::shownTree() const {
    return treeOfVariant(tree_, viewpoint_.variant, origin_);
}

void Document::setViewpoint(Viewpoint viewpoint) {
    if (std::exchange(viewpoint_, viewpoint) != viewpoint)
        gesture_ = {};
}

void Document::edit(const Path& path, const Node& value, int gesture) {
    // Each edit of a gesture starts afresh, or a slider would take along every variant whose own
    // value it passes.
    if (gesture == 0 || gesture != gesture_.id || tree_ != gesture_.after)
        gesture_ = {gesture, tree_};
    Node tree = gesture_.before;
    if (isStudyWide(path))
        applyEdit(tree, path, value, origin_);
    else if (viewpoint_.is_alone)
        editVariant(tree, viewpoint_.variant, path, value, origin_);
    else
        editShared(tree, viewpoint_.variant, path, value, origin_);
    gesture_.after = tree;
    const std::string setting = spellPath(isStudyWide(path) ? tree_ : shownTree(), path);
    replace(std::move(tree), tr("Change %1").arg(qs(setting)), gesture);
}

void Document::reset(const Path& path) {
    Node tree = tree_;
    (viewpoint_.is_alone ? resetVariant : resetShared)(tree, viewpoint_.variant, path, origin_);
    replace(std::move(tree), tr("Reset %1").arg(qs(spellPath(shownTree(), path))));
}

void Document::change(const std::function<void(Node&)>& change, const QString& description) {
    Node tree = tree_;
    if (viewpoint_.is_alone) {
        Node wanted = shownTree();
        change(wanted);
        conformVariant(tree, viewpoint_.variant, wanted, origin_);
    } else {
        changeAll(tree, change, origin_);
    }
    replace(std::move(tree), description);
}

void Document::replace(Node tree, const QString& description, int gesture) {
    if (tree == tree_)
        return;
    continues_gesture_ = std::exchange(last_gesture_, gesture) == gesture && gesture != 0;
    undo_.push(new Change(*this, std::move(tree), description, gesture));
}

void Document::restore(Node tree, const fs::path& folder) {
    if (folder != origin_.file.parent_path()) {
        relocateFiles(tree, folder, origin_.file.parent_path());
        nameCopies(tree, origin_.file.parent_path());
    }
    tree_ = std::move(tree);
    watch();
    step_ += std::exchange(continues_gesture_, false) ? 0 : 1;
    emit changed();
}

std::optional<std::string> Document::readDisk() const {
    try {
        return readText(origin_.file, limits::scenario_bytes);
    } catch (const InputError&) {
        return std::nullopt;
    }
}

bool Document::differsOnDisk() const {
    return has_own_file_ && readDisk() != text_on_disk_;
}

void Document::keepOverDisk() {
    text_on_disk_ = readDisk();
    undo_.resetClean();
}

Document::Stamps Document::inputStamps() const {
    Stamps stamps;
    for (const std::string& name : filesNamedIn(tree_)) {
        const QFileInfo file(qs(origin_.locate(name).string()));
        stamps[file.absoluteFilePath()] = {
            file.exists() ? file.lastModified().toMSecsSinceEpoch() : 0, file.size()};
    }
    return stamps;
}

void Document::watch() {
    stamps_ = inputStamps();
    QStringList files{qs(origin_.file.string())};
    for (const auto& [file, stamp] : stamps_)
        files << file;
    const QStringList watched = watcher_.files() + watcher_.directories();
    QStringList wanted;
    for (const QString& file : files)
        wanted << (QFileInfo::exists(file)
                       ? file
                       : QFileInfo(file).absolutePath()); // A missing file may yet appear.
    for (const QString& path : watched)
        if (!wanted.contains(path))
            watcher_.removePath(path);
    for (const QString& path : wanted)
        if (!watched.contains(path) && QFileInfo::exists(path))
            watcher_.addPath(path);
}

void Document::lookAtDisk() {
    const Stamps before = stamps_;
    watch();
    if (stamps_ != before)
        emit inputsChanged();
    if (differsOnDisk())
        emit changedOnDisk();
}

} // namespace lotka
