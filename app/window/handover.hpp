#pragma once

#include "app/run/workbench.hpp"

namespace lotka {

/// File > Pack and File > Report: the study as one file.
class Handover : public QObject {
    Q_OBJECT

public:
    Handover(QWidget* window, Workbench& bench);

    bool isBusy() const { return job_.isBusy() || !awaited_report_.empty(); }
    void choosePack();
    /// Runs the study first, if its results are not at hand.
    void chooseReport();
    void stop();

private:
    /// Empty if the user cancels.
    std::filesystem::path chooseFile(const QString& title, const QStringList& filters) const;
    void writeReport(const std::filesystem::path& file);

    QWidget* window_;
    Workbench& bench_;
    std::filesystem::path awaited_report_; ///< To write once the runs are done.
    LatestJob job_;
};

} // namespace lotka
