#pragma once

#include "app/run/session.hpp"
#include "widgets/form/form.hpp"

namespace lotka {

/// The form of the selected part of the scenario.
class Inspector : public QWidget {
    Q_OBJECT

public:
    explicit Inspector(Session& session);

    void inspect(const Path& path);
    /// With `follows`, it shows the chosen case and edits the layer that supplies each value.
    /// Without, it shows the file's own values.
    void followCase(bool follows);
    void focus(const Path& path) { form_->focus(path); }

signals:
    void noticed(const QString& message);

private:
    bool showsCase() const;
    const Node& shownTree() const;
    void refresh();
    void annotate();
    void apply(const Path& path, const Node& value, int gesture);
    QStringList settablePaths() const;

    Session& session_;
    QLabel* title_;
    QLabel* hint_;
    Form* form_ = new Form;
    Path path_;
    bool follows_case_ = true;
};

} // namespace lotka
