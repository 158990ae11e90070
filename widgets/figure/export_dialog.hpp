#pragma once

#include "widgets/figure/export.hpp"
#include "widgets/latest_job.hpp"

#include <QCheckBox>
#include <QDialog>
#include <QDoubleSpinBox>
#include <QLabel>
#include <QLineEdit>

namespace lotka {

/// Previews a figure as it will print, and writes it with its data. It deletes itself when closed.
class ExportDialog : public QDialog {
    Q_OBJECT

public:
    ExportDialog(Figure figure, QWidget* parent);

private:
    Paper paper() const;
    void preview();
    void browse();
    void write();
    /// While it writes, only Cancel works.
    void setWriting(bool writing);

    Figure figure_;
    QDoubleSpinBox* width_ = new QDoubleSpinBox;
    QDoubleSpinBox* height_ = new QDoubleSpinBox;
    QLineEdit* title_ = new QLineEdit;
    QLineEdit* x_title_ = new QLineEdit;
    QLineEdit* y_title_ = new QLineEdit;
    QCheckBox* grey_ = new QCheckBox(tr("Grey scale"));
    QCheckBox* with_data_ = new QCheckBox(tr("Also write its data as CSV"));
    QLineEdit* file_ = new QLineEdit;
    QLabel* picture_ = new QLabel;
    QWidget* settings_ = new QWidget;
    QPushButton* confirm_;
    QLabel* error_;
    QString confirmed_; ///< The file that the user has agreed to replace.
    LatestJob job_;
};

} // namespace lotka
