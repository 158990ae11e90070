#include "app/pages/figures/proof.hpp"

#include "engine/io/paper/table_text.hpp"
#include "widgets/controls.hpp"
#include "widgets/figure/export_dialog.hpp"
#include "widgets/qt_text.hpp"

#include <QClipboard>
#include <QGuiApplication>
#include <QMimeData>
#include <QScreen>
#include <QScrollArea>

namespace lotka {

Proof::Proof()
    : zoom_(comboBox("zoom", tr("The size to show it at"), 11)), size_(hintLabel()),
      copy_(button(tr("Copy"), "copy", [this] { copy(); })),
      copy_latex_(
          button(tr("Copy LaTeX"), "copy latex",
                 [this] { QGuiApplication::clipboard()->setText(qs(tableLatex(table_))); })),
      export_(
          button(tr("Export…"), "export one",
                 [this] {
                     (new ExportDialog([figure = print_->figure()](const Paper&) { return figure; },
                                       this, true))
                         ->open();
                 })),
      sheet_(new QLabel), caption_(hintLabel()) {
    setObjectName("proof");
    setItems(zoom_, {"Fill the page", "Print size", "Twice that"}, 0);
    size_->setWordWrap(false);
    sheet_->setObjectName("sheet");
    sheet_->setAutoFillBackground(true);
    sheet_->setMargin(14);
    sheet_->setFrameShape(QFrame::StyledPanel);
    sheet_->setPalette(QPalette(Qt::black, Qt::white, Qt::white, Qt::gray, Qt::gray, Qt::black,
                                Qt::black, Qt::white, Qt::white));
    caption_->setObjectName("suggested caption");
    caption_->setTextInteractionFlags(Qt::TextSelectableByMouse);
    auto* desk = new QWidget;
    QBoxLayout* middle = column({nullptr, sheet_, nullptr}, desk);
    middle->setAlignment(sheet_, Qt::AlignHCenter);
    auto* scroll = new QScrollArea;
    scroll_ = scroll;
    scroll->installEventFilter(this);
    scroll->setAccessibleName(tr("The figure or table"));
    scroll->setWidget(desk);
    scroll->setWidgetResizable(true);
    scroll->setFrameShape(QFrame::NoFrame);
    QBoxLayout* layout = column({scroll, caption_}, this);
    layout->insertLayout(0, row({zoom_, size_, nullptr, copy_, copy_latex_, export_}));
    connect(zoom_, &QComboBox::activated, this, &Proof::paintFigure);
    presentNote({});
}

void Proof::showCaption(const std::string& caption, bool can_copy) {
    job_.cancel();
    showText(caption_, caption.empty() ? "" : tr("Caption: ") + qs(caption));
    for (QWidget* part : std::initializer_list<QWidget*>{zoom_, size_, export_})
        part->setVisible(print_.has_value());
    copy_->setVisible(can_copy);
    copy_->setText(print_ ? tr("Copy image") : tr("Copy for Word"));
    copy_latex_->setVisible(can_copy && !print_);
    sheet_->setWordWrap(!can_copy);
    sheet_->setMinimumSize(0, 0);
    sheet_->setMaximumWidth(QWIDGETSIZE_MAX);
}

void Proof::presentNote(const QString& note) {
    print_.reset();
    showCaption("", false);
    sheet_->setTextFormat(Qt::PlainText);
    sheet_->setText(note);
    // A layout that centres a label does not ask for the height of its wrapped text.
    sheet_->setFixedWidth(380);
    sheet_->setMinimumHeight(std::max(0, sheet_->heightForWidth(380)));
}

void Proof::present(const Figure& figure) {
    if (figure.isEmpty())
        return presentNote(qs(figure.note));
    print_.emplace(figure);
    showCaption(figure.caption, true);
    size_->setText(tr("%1 × %2 in")
                       .arg(print_->points().width() / 72.0, 0, 'f', 2)
                       .arg(print_->points().height() / 72.0, 0, 'f', 2));
    paintFigure();
}

void Proof::present(const ReportTable& table) {
    if (table.rows.empty())
        return presentNote(qs(table.note));
    print_.reset();
    table_ = table;
    showCaption(table.caption, true);
    sheet_->setTextFormat(Qt::RichText);
    sheet_->setText(qs(tableHtml(table)));
}

bool Proof::eventFilter(QObject* /*watched*/, QEvent* event) {
    if (event->type() == QEvent::Resize && zoom_->currentIndex() == 0)
        paintFigure();
    return false;
}

void Proof::paintFigure() {
    if (!print_)
        return;
    // A screen that does not know its size reports nonsense.
    const double real_dpi = std::clamp(screen()->physicalDotsPerInch(), 96.0, 160.0);
    const QSizeF room = (scroll_->size() - QSize(34, 34)).expandedTo({50, 50});
    const double dpi = zoom_->currentIndex() > 0
                           ? real_dpi * zoom_->currentIndex()
                           : 72 * std::min(room.width() / print_->points().width(),
                                           room.height() / print_->points().height());
    job_.start([this, print = *print_, dpi, ratio = devicePixelRatioF()](
                   const std::stop_token& stop, const LatestJob::Post& post) {
        QImage image = print.image(dpi * ratio, stop);
        image.setDevicePixelRatio(ratio);
        post([this, image] { sheet_->setPixmap(QPixmap::fromImage(image)); });
    });
}

void Proof::copy() {
    if (print_)
        return job_.start(
            [print = *print_](const std::stop_token& stop, const LatestJob::Post& post) {
                post([image = print.image(300, stop)] {
                    QGuiApplication::clipboard()->setImage(image);
                });
            });
    auto* data = new QMimeData;
    data->setHtml(qs(tableHtml(table_)));
    data->setText(qs(tableCsv(table_)));
    QGuiApplication::clipboard()->setMimeData(data);
}

} // namespace lotka
