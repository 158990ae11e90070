#include "widgets/figure/export_dialog.hpp"

#include "widgets/controls.hpp"
#include "widgets/qt_text.hpp"

#include <QDialogButtonBox>
#include <QFileDialog>
#include <QFormLayout>
#include <QSettings>

#include <QDir>
#include <utility>

namespace lotka {

Paper ExportDialog::rememberedPaper() {
    const QSettings settings;
    return {.width_in = settings.value("export/width", Paper().width_in).toDouble(),
            .height_in = settings.value("export/height", Paper().height_in).toDouble(),
            .grey = settings.value("export/grey").toBool(),
            .serif = settings.value("export/serif").toBool()};
}

ExportDialog::ExportDialog(Redraw redraw, QWidget* parent, bool as_declared)
    : QDialog(parent), redraw_(std::move(redraw)), as_declared_(as_declared),
      confirm_(primaryButton(tr("Export"), "export", [this] { write(); })), error_(errorLabel()) {
    const QSettings settings;
    const Paper last = rememberedPaper();
    const Figure figure = redraw_(last);
    setWindowTitle(tr("Export figure"));
    setAttribute(Qt::WA_DeleteOnClose);
    for (const auto& [box, inches] :
         {std::pair(width_, figure.diagram ? figure.paper.width_in : last.width_in),
          std::pair(height_, last.height_in)}) {
        box->setRange(1.5, 14);
        box->setSingleStep(0.1);
        box->setSuffix(tr(" in"));
        box->setValue(inches);
        connect(box, &QDoubleSpinBox::valueChanged, this, &ExportDialog::preview);
    }
    title_->setPlaceholderText(tr("None; a paper has a caption"));
    x_title_->setPlaceholderText(qs(figure.plots()[0].x.title));
    y_title_->setPlaceholderText(qs(figure.plots()[0].y.title));
    width_->setObjectName("width");
    grey_->setChecked(last.grey);
    serif_->setChecked(last.serif);
    for (QLineEdit* edit : {title_, x_title_, y_title_})
        connect(edit, &QLineEdit::textChanged, this, &ExportDialog::preview);
    for (QCheckBox* box : {grey_, serif_})
        connect(box, &QCheckBox::toggled, this, &ExportDialog::preview);
    with_data_->setChecked(settings.value("export/data", true).toBool());
    file_->setObjectName("file");
    file_->setMinimumWidth(220);
    file_->setAccessibleName(tr("File"));
    file_->setText(
        QDir(settings.value("export/folder", QDir::currentPath()).toString())
            .filePath(qs(figure.name) + "." + settings.value("export/format", "pdf").toString()));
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
    form->addRow("", row({grey_, serif_}));
    for (QWidget* of_plots : std::initializer_list<QWidget*>{height_, x_title_, y_title_})
        form->setRowVisible(of_plots, !figure.diagram);
    for (int line = 0; as_declared && line < form->rowCount(); ++line)
        form->setRowVisible(line, false);
    form->addRow(tr("File"), row({file_, button(tr("Browse…"), "browse", [this] { browse(); })}));
    form->addRow("", hintLabel(tr("The ending picks the format: .pdf, .svg, .png or .csv.")));
    form->addRow("", with_data_);
    if (const std::string caption = std::string(trimmed(figure.caption + " " + figure.note));
        !caption.empty()) {
        QLabel* suggestion = hintLabel(qs(caption));
        suggestion->setTextInteractionFlags(Qt::TextSelectableByMouse);
        form->addRow(tr("Caption"), suggestion);
    }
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
    return {width_->value(), height_->value(), grey_->isChecked(), true, serif_->isChecked()};
}

Print ExportDialog::print() const {
    Figure figure = redraw_(paper());
    if (as_declared_)
        return Print(figure);
    figure.title = title_->text().toStdString();
    figure.note.clear();
    for (Figure& plot : figure.plots())
        for (const auto& [axis, edit] : {std::pair(&plot.x, x_title_), {&plot.y, y_title_}})
            if (!edit->text().isEmpty())
                axis->title = edit->text().toStdString();
    return {std::move(figure), paper()};
}

void ExportDialog::preview() {

    job_.start(
        [this, print = print(), room = picture_->size() - QSize(24, 24),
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
    job_.start([this, print = print(), files, chosen](const std::stop_token& stop,
                                                      const LatestJob::Post& post) {
        for (const QString& file : files)
            print.write(file.toStdString(), stop);
        post([this, chosen] {
            QSettings settings;
            settings.beginGroup("export");
            settings.setValue("folder", chosen.absolutePath());
            settings.setValue("format", chosen.suffix().toLower());
            settings.setValue("data", with_data_->isChecked());
            settings.setValue("width", width_->value());
            settings.setValue("height", height_->value());
            settings.setValue("grey", grey_->isChecked());
            settings.setValue("serif", serif_->isChecked());
            accept();
        });
    });
}

} // namespace lotka
