#pragma once

#include "engine/scenario/inputs.hpp"

#include <QFileSystemWatcher>
#include <QTimer>
#include <QUndoStack>

namespace lotka {

/// The scenario being edited, with its file and its undo history.
class Document : public QObject {
    Q_OBJECT

public:
    /// The time of change and the size of each file.
    using Stamps = std::map<QString, std::pair<qint64, qint64>>;

    /// The variant that the window shows. Paths in edits are as it sees the scenario.
    struct Viewpoint {
        std::size_t variant = 0; ///< Its place in the scenario's list.
        bool is_alone = false;   ///< True if the user has chosen that edits reach no other.

        bool operator==(const Viewpoint&) const = default;
    };

    Document();
    ~Document() override;

    const Node& tree() const { return tree_; }
    const Viewpoint& viewpoint() const { return viewpoint_; }
    /// The scenario as that variant sees it, without the sweep.
    Node shownTree() const;
    /// An origin that never waits for a slow script, so that the GUI thread can use it.
    const Origin& origin() const { return origin_; }
    QUndoStack& undoStack() { return undo_; }
    bool isModified() const { return !undo_.isClean(); }
    /// Changes with every edit, except within one gesture.
    int step() const { return step_; }
    /// False for a new scenario or an example, which Save must not write over.
    bool hasOwnFile() const { return has_own_file_; }
    /// As it would be saved: the text that it came from, changed only where it must be.
    std::string text() const;
    /// True if `text` must be written afresh, so that a save would drop the file's comments.
    bool wouldDropComments() const;
    /// Whether the file no longer holds what was last opened or saved.
    bool differsOnDisk() const;
    /// The stamps of the scenario's traces and scripts, as of the last look at the disk.
    const Stamps& stamps() const { return stamps_; }
    /// `file` as the scenario should name it: relative to the scenario, once that has a file.
    std::string nameFor(const std::filesystem::path& file) const;

    void clear();
    /// Throws InputError, leaving the document as it was.
    void open(const std::filesystem::path& file, bool as_own = true);
    /// Takes up unsaved work on the scenario at `file`.
    void recover(Node tree, const std::filesystem::path& file, bool as_own);
    /// The files of an example are copied beside it. Throws std::runtime_error, leaving the
    /// document and the file as they were.
    void saveAs(const std::filesystem::path& file);

    /// Notices now what has changed on disk, without waiting for the system to tell.
    void lookAtDisk();
    /// The user has seen the file's change, and prefers the scenario as it is here.
    void keepOverDisk();

    void setViewpoint(Viewpoint viewpoint);
    // The next three reach the variants as shared_edits.hpp says, or the shown one if it is alone.
    /// Edits with one `gesture`, other than 0, are one step to undo.
    void edit(const Path& path, const Node& value, int gesture = 0);
    /// Takes back a value that the shown variant sets for itself.
    void reset(const Path& path);
    /// `change` is called with the scenario and with each variant's tree.
    void change(const std::function<void(Node&)>& change, const QString& description);
    /// Takes the whole tree as it is given.
    void replace(Node tree, const QString& description, int gesture = 0);
    /// Takes text that was typed, with its comments. Throws InputError if it does not parse.
    void retype(const std::string& text, int gesture);

signals:
    /// Another scenario took its place; `changed` follows.
    void replaced();
    void changed();
    /// It has been saved, perhaps in another folder; `changed` follows.
    void movedFrom(const std::filesystem::path& folder);
    /// A trace or a script that it names has changed.
    void inputsChanged();
    void changedOnDisk();

private:
    class Change;
    /// The tree before a gesture, and after its latest edit.
    struct Gesture {
        int id = 0;
        Node before, after;
    };

    void adopt(Node tree, const std::filesystem::path& file, bool as_own, std::string text);
    /// Gives the files of `tree` that were copied the names of their copies.
    void nameCopies(Node& tree, const std::filesystem::path& folder) const;
    void restore(Node tree, const std::filesystem::path& folder);
    Stamps inputStamps() const;
    void watch();
    std::optional<std::string> readDisk() const;

    Node tree_;
    Origin origin_;
    Viewpoint viewpoint_;
    Gesture gesture_;
    /// Where each file of an example was copied to.
    std::map<std::filesystem::path, std::filesystem::path> copies_;
    bool has_own_file_ = false;
    std::string written_; ///< The text that it was last opened from, saved as or typed as.
    std::optional<std::string> text_on_disk_; ///< Nothing if the file is known to be unreadable.

    QUndoStack undo_;
    int step_ = 0;
    int last_gesture_ = 0;
    bool continues_gesture_ = false;
    Stamps stamps_;
    QFileSystemWatcher watcher_;
    QTimer settle_;
};

} // namespace lotka
