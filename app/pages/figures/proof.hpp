#pragma once

#include "engine/figures/report_table.hpp"
#include "widgets/figure/export.hpp"
#include "widgets/latest_job.hpp"

#include <QWidget>

class QComboBox;
class QLabel;
class QPushButton;

namespace lotka {

/// A figure as it will print, or a table, with its caption and the commands that take
/// it elsewhere.
class Proof : public QWidget {
    Q_OBJECT

public:
    Proof();

    void present(const Figure& figure);
    void present(const ReportTable& table);
    void presentNote(const QString& note);
    /// Null unless it shows a figure.
    const Print* print() const { return print_ ? &*print_ : nullptr; }
    bool isBusy() const { return job_.isBusy(); }

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void paintFigure();
    void copy();
    void showCaption(const std::string& caption, bool can_copy);

    QComboBox* zoom_;
    QLabel* size_;
    QPushButton* copy_;
    QPushButton* copy_latex_;
    QPushButton* export_;
    QWidget* scroll_ = nullptr;
    QLabel* sheet_;
    QLabel* caption_;
    std::optional<Print> print_;
    ReportTable table_;
    LatestJob job_;
};

} // namespace lotka
