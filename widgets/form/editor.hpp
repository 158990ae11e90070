#pragma once

#include "engine/core/settings/parameter.hpp"

#include "widgets/gesture.hpp"
#include "widgets/picker.hpp"

#include <QWidget>

namespace lotka {

/// Edits one setting. It shows a value and emits edits, and holds no truth of its own.
class Editor : public QWidget {
    Q_OBJECT

public:
    /// An empty node shows the default.
    virtual void showValue(const Node& value) = 0;

signals:
    /// An empty `value` removes the setting. Edits with one `gesture` are one step to undo.
    void edited(const lotka::Node& value, int gesture);

protected:
    void beginGesture() { gesture_ = newGesture(); }
    void continueGesture(const Node& value) { emit edited(value, gesture_); }
    void commit(const Node& value) {
        beginGesture();
        continueGesture(value);
    }

private:
    int gesture_ = newGesture();
};

/// What editors need to know of the scenario around them.
struct EditorContext {
    QString folder;                                       ///< Where files are looked for first.
    std::function<QString(const QString& file)> name_for; ///< How the scenario names a file.
    std::function<std::vector<Choice>()> paths;           ///< Every path that an edit could name.
    std::function<QString(const std::string&)> title_of_path;
    std::function<QStringList(const std::string&)> values_of_path; ///< The names that it can take.
    bool has_variants = false; ///< So settings may be marked as a variant's own.
    bool offers_sweeps = false;
};

/// The editor that suits the declaration. For a Kinded one, it picks the kind only, and for a drawn
/// value its shape; for a Group, it turns the group on and off.
Editor* makeEditor(const Parameter& parameter, const EditorContext& context);

/// Removes an item of a list.
Editor* makeRemover();

/// What an empty field says: its default, or what it means to leave it out.
QString placeholderOf(const Parameter& parameter);
/// The parameter's choices, with their captions.
std::vector<Choice> choicesOf(const Parameter& parameter);

} // namespace lotka
