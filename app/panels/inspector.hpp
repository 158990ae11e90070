#pragma once

#include "app/document/parts.hpp"
#include "app/run/workbench.hpp"
#include "widgets/form/form.hpp"

#include <QLabel>

namespace lotka {

class ReachBox;

/// The form of the selected part of the scenario, under a box that says whom an edit reaches.
class Inspector : public QWidget {
    Q_OBJECT

public:
    explicit Inspector(Workbench& bench);

    void inspect(const Path& path);
    void focus(const Path& path) { form_->focus(path); }

private:
    /// Whether variants can differ in the selected part.
    bool canVary() const;
    const Node& shownTree() const;
    /// The setting that variants must share to have the selected part in common.
    Path partKey() const;
    void refresh();
    void annotate();
    Form::Standing standingOf(const Path& path) const;
    void apply(const Path& path, const Node& value, int gesture);
    void sweep(const Path& path, const Parameter& parameter);
    void changeNature(Nature nature);
    /// The title of a path that a variant or the sweep sets.
    QString titleOfEdit(const std::string& dotted) const;

    Workbench& bench_;
    Session& session_;
    QLabel* title_;
    QLabel* hint_;
    ReachBox* reach_;
    Form* form_ = new Form;
    Path path_;
    std::map<Path, QString> part_notes_;
};

} // namespace lotka
