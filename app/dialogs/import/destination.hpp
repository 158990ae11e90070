#pragma once

#include "app/dialogs/import/reading.hpp"
#include "app/document/document.hpp"

#include <QCheckBox>
#include <QComboBox>

namespace lotka {

/// Where in the scenario an import goes. Work joins the workload, so only carbon, prices and loads
/// show a choice.
class Destination : public QWidget {
    Q_OBJECT

public:
    /// Work takes the place of the source `replaced`, if that is not empty.
    Destination(Document& document, Path replaced);

    /// Returns the text for the button that imports.
    QString present(const std::string& format);
    /// The length for cloudlets whose file gives none: the replaced source's, or 1,000 MI.
    Node usualLength() const;
    /// One step to undo. Returns the item that was added or changed.
    Path apply(const Import& import, const Trace& trace);

private:
    Path addSeries(const Import& import);
    Path addLoads(const Import& import, const Trace& trace);

    Path addStream(const Import& import, const Trace& trace);
    Path addFunctions(const Import& import, const Trace& trace);
    /// Sets the scenario's duration, unless it has one or a workload, which would end the run.
    void endAt(double time_s);

    Document& document_;
    Path replaced_;
    QWidget* heading_;
    QComboBox* items_;
    QCheckBox* with_hosts_;
};

} // namespace lotka
