#pragma once

#include "widgets/figure/export.hpp"
#include "widgets/latest_job.hpp"

#include <QCheckBox>
#include <QDialog>
#include <QDoubleSpinBox>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>

namespace lotka {

/// Previews a figure as it will print, and writes it with its data. It deletes itself when closed.
class ExportDialog : public QDialog {
    Q_OBJECT

public:
    /// Gives the figure, laid out for that paper.
    using Redraw = std::function<Figure(const Paper&)>;

    /// With `as_declared`, the figure has its own size and titles, and only its file is asked for.
    ExportDialog(Redraw redraw, QWidget* parent, bool as_declared = false);
    /// The paper of the last export.
    static Paper rememberedPaper();

private:
    Paper paper() const;
    Print print() const;
    void preview();
    void browse();
    void write();
    /// While it writes, only Cancel works.
    void setWriting(bool writing);

    Redraw redraw_;
    bool as_declared_;
    QCheckBox* serif_ = new QCheckBox(tr("Serif type"));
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
