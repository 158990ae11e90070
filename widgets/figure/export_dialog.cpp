#include "widgets/figure/export_dialog.hpp"

#include "widgets/controls.hpp"
#include "widgets/qt_text.hpp"

#include <QDialogButtonBox>
#include <QFileDialog>
#include <QFormLayout>
#include <QSettings>

#include <utility>

namespace lotka {

ExportDialog::ExportDialog(Figure figure, QWidget* parent)
    : QDialog(parent), figure_(std::move(figure)),
      confirm_(button(tr("Export"), "export", [this] { write(); })), error_(errorLabel()) {
    setWindowTitle(tr("Export figure"));
    setAttribute(Qt::WA_DeleteOnClose);
    for (const auto& [box, inches] :
         {std::pair(width_, Paper().width_in), std::pair(height_, Paper().height_in)}) {
        box->setRange(1.5, 14);
        box->setSingleStep(0.1);
        box->setSuffix(tr(" in"));
        box->setValue(inches);
        connect(box, &QDoubleSpinBox::valueChanged, this, &ExportDialog::preview);
    }
    title_->setPlaceholderText(tr("None; a paper has a caption"));
    x_title_->setText(qs(figure_.x.title));
    y_title_->setText(qs(figure_.y.title));
    for (QLineEdit* edit : {title_, x_title_, y_title_})
        connect(edit, &QLineEdit::textChanged, this, &ExportDialog::preview);
    connect(grey_, &QCheckBox::toggled, this, &ExportDialog::preview);
    with_data_->setChecked(true);
    file_->setObjectName("file");
    file_->setMinimumWidth(220);
    file_->setText(QDir(QSettings().value("export/folder", QDir::currentPath()).toString())
                       .filePath(qs(figure_.name) + ".pdf"));
    picture_->setFixedSize(560, 400);
    picture_->setAlignment(Qt::AlignCenter);
    picture_->setBackgroundRole(QPalette::Mid);
    picture_->setAutoFillBackground(true);

    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
    buttons->addButton(confirm_, QDialogButtonBox::AcceptRole);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);

    auto* form = new QFormLayout(settings_);
    form->setContentsMargins({});
    form->addRow(tr("Preset"), row({button(tr("One column"), "one column",
                                           [this] { width_->setValue(Paper::one_column_in); }),
                                    button(tr("Two columns"), "two columns",
                                           [this] { width_->setValue(Paper::two_columns_in); })}));
    form->addRow(tr("Width"), width_);
    form->addRow(tr("Height"), height_);
    form->addRow(tr("Title"), title_);
    form->addRow(tr("x axis"), x_title_);
    form->addRow(tr("y axis"), y_title_);
    form->addRow("", grey_);
    form->addRow(tr("File"), row({file_, button(tr("Browse…"), "browse", [this] { browse(); })}));
    form->addRow("", hintLabel(tr("The ending picks the format: .pdf, .svg, .png or .csv.")));
    form->addRow("", with_data_);
    form->addRow(error_);

    auto* layout = new QHBoxLayout(this);
    layout->addWidget(picture_);
    layout->addLayout(column({settings_, nullptr, buttons}));
    confirm_->setDefault(true);
    connect(&job_, &LatestJob::failed, this, [this](const QString& message) {
        setWriting(false);
        showText(error_, message);
    });
    preview();
}

Paper ExportDialog::paper() const {
    return {width_->value(), height_->value(), grey_->isChecked(), true};
}

void ExportDialog::preview() {
    figure_.title = title_->text().toStdString();
    figure_.x.title = x_title_->text().toStdString();
    figure_.y.title = y_title_->text().toStdString();
    job_.start(
        [this, print = Print(figure_, paper()), room = picture_->size() - QSize(24, 24),
         ratio = devicePixelRatioF()](const std::stop_token& stop, const LatestJob::Post& post) {
            QImage image = print.image(200, stop).scaled(room * ratio, Qt::KeepAspectRatio,
                                                         Qt::SmoothTransformation);
            image.setDevicePixelRatio(ratio);
            post([this, image] { picture_->setPixmap(QPixmap::fromImage(image)); });
        });
}

void ExportDialog::browse() {
    const QString chosen = QFileDialog::getSaveFileName(
        this, windowTitle(), file_->text(), tr("Figures and data (*.pdf *.svg *.png *.csv)"),
        nullptr, QFileDialog::DontConfirmOverwrite);
    if (!chosen.isEmpty())
        file_->setText(chosen);
}

void ExportDialog::setWriting(bool writing) {
    settings_->setEnabled(!writing);
    confirm_->setEnabled(!writing);
}

void ExportDialog::write() {
    const QFileInfo chosen(file_->text());
    QStringList files{chosen.filePath()};
    if (with_data_->isChecked() && chosen.suffix().toLower() != "csv")
        files << chosen.dir().filePath(chosen.completeBaseName() + ".csv");
    for (const QString& file : files)
        if (QFileInfo::exists(file) && std::exchange(confirmed_, file_->text()) != file_->text())
            return showText(
                error_,
                tr("%1 exists. Press Export again to replace it.").arg(QFileInfo(file).fileName()));
    setWriting(true);
    job_.start([this, print = Print(figure_, paper()), files, folder = chosen.absolutePath()](
                   const std::stop_token& stop, const LatestJob::Post& post) {
        for (const QString& file : files)
            print.write(file.toStdString(), stop);
        post([this, folder] {
            QSettings().setValue("export/folder", folder);
            accept();
        });
    });
}

} // namespace lotka
