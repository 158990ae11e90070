#pragma once

#include "app/run/session.hpp"

#include <QWidget>

class QComboBox;

namespace lotka {

/// Says which variants an edit to one part of the scenario reaches, and offers each one alone.
class ReachBox : public QWidget {
    Q_OBJECT

public:
    explicit ReachBox(Session& session);

    /// `part` stands for the part, as in Session::reachOf. The box is hidden without one, and in a
    /// scenario that runs a single variant.
    void present(const std::optional<Path>& part);
    /// A note for a `setting` whose edits reach more or fewer variants than edits of `part` do;
    /// empty if they reach the same.
    static QString noteOn(const Session& session, const Path& setting, const Path& part);

private:
    Session& session_;
    QComboBox* choice_;
};

} // namespace lotka
