#include "widgets/figure/report_print.hpp"

#include "engine/core/cancel.hpp"
#include "engine/core/files/files.hpp"
#include "engine/io/report/report_html.hpp"
#include "widgets/qt_text.hpp"

#include <QAbstractTextDocumentLayout>
#include <QBuffer>
#include <QPdfWriter>
#include <QTextDocument>

#include <fmt/format.h>

namespace lotka {
namespace {

constexpr double unit = Look::units_per_point;

/// Sets pieces on the pages of an A4 file, one below the other.
class Pages {
public:
    Pages(QIODevice& out, const QString& title) : pdf_(&out) {
        pdf_.setCreator("Lotka");
        pdf_.setTitle(title);
        pdf_.setResolution(qRound(72 * unit));
        pdf_.setPageSize(QPageSize::A4);
        pdf_.setPageMargins({});
        const double width = 72 * Report::width_in * unit;
        area_ = {(pdf_.width() - width) / 2, 60 * unit, width, pdf_.height() - 128 * unit};
        top_ = area_.top();
        painter_.begin(&pdf_);
        number();
    }

    std::unique_ptr<QTextDocument> set(const std::string& html) {
        auto text = std::make_unique<QTextDocument>();
        text->documentLayout()->setPaintDevice(&pdf_);
        text->setUseDesignMetrics(true);
        text->setDefaultFont(fontOf(10));
        text->setDocumentMargin(0);
        text->setHtml(printable(qs(html)));
        text->setTextWidth(area_.width());
        return text;
    }

    /// A figure shrinks if it would leave its caption no room on a page.
    double scaleOf(const Print& print) const {
        return std::min(1.0, 0.8 * area_.height() / (print.points().height() * unit));
    }

    /// Leaves a gap, or turns the page if so much does not fit after it.
    void makeRoom(double gap, double height) {
        if (top_ > area_.top() && top_ + gap + std::min(height, area_.height()) > area_.bottom())
            turn();
        top_ += top_ > area_.top() ? gap : 0;
    }

    void add(const Print& print, const std::stop_token& stop) {
        const QSizeF size = QSizeF(print.points()) * unit * scaleOf(print);
        painter_.save();
        painter_.translate(area_.center().x() - size.width() / 2, top_);
        painter_.scale(scaleOf(print), scaleOf(print));
        print.paint(painter_, stop);
        painter_.restore();
        top_ += size.height() + 5 * unit;
    }

    /// A text that is taller than a page goes on over several, and begins below its heading.
    void add(QTextDocument& text) {
        if (text.size().height() <= area_.bottom() - top_)
            return paint(text, 0, text.size().height());
        if (top_ > area_.center().y())
            turn();
        const double height = area_.bottom() - top_;
        text.setPageSize({area_.width(), height});
        for (int page = 0; page < text.pageCount(); ++page) {
            if (page > 0)
                turn();
            // Qt also draws the last line of the page before.
            painter_.setClipRect(QRectF(0, top_, pdf_.width(), height));
            paint(text, page * height, height);
            painter_.setClipping(false);
        }
    }

private:
    static QFont fontOf(double points) {
        QFont font = Look::onPaper({}).font;
        font.setPointSizeF(points);
        return font;
    }

    void paint(const QTextDocument& text, double from, double height) {
        QAbstractTextDocumentLayout::PaintContext context;
        context.palette.setColor(QPalette::Text, Qt::black);
        context.clip = {0, from, area_.width(), height};
        painter_.save();
        painter_.translate(area_.left(), top_ - from);
        text.documentLayout()->draw(&painter_, context);
        painter_.restore();
        top_ += height;
    }

    void turn() {
        pdf_.newPage();
        top_ = area_.top();
        number();
    }

    void number() {
        painter_.setFont(fontOf(8));
        painter_.setPen(QColor(0x55, 0x55, 0x55));
        painter_.drawText(
            QRectF(area_.left(), area_.bottom() + 22 * unit, area_.width(), 12 * unit),
            Qt::AlignHCenter, QString::number(++page_));
    }

    QPdfWriter pdf_;
    QPainter painter_;
    QRectF area_;
    double top_ = 0;
    int page_ = 0;
};

std::string formatOfReport(const std::filesystem::path& file) {
    return lowercase(file.extension().string());
}

} // namespace

ReportPrint::ReportPrint(Report report) : report_(std::move(report)) {
    for (const Report::Section& section : report_.sections)
        for (const Report::Block& block : section.blocks)
            if (const auto* figure = std::get_if<Figure>(&block))
                prints_.try_emplace(figure, *figure);
}

void ReportPrint::requireFormat(const std::filesystem::path& file) {
    if (formatOfReport(file) != ".pdf" && formatOfReport(file) != ".html")
        throw InputError({file.string()},
                         "a report is a PDF or a web page; end the name with .pdf or .html");
}

std::string ReportPrint::pdf(const std::stop_token& stop) const {
    QBuffer buffer;
    buffer.open(QIODevice::WriteOnly);
    {
        Pages pages(buffer, qs(report_.title));
        const std::vector<ReportPiece> pieces = piecesOf(report_);
        std::vector<std::unique_ptr<QTextDocument>> texts;
        for (const ReportPiece& piece : pieces)
            texts.push_back(pages.set(piece.html));
        std::vector<double> heights(pieces.size()); // with the pieces that must follow on its page
        for (std::size_t i = pieces.size(); i-- > 0;) {
            heights[i] = texts[i]->size().height();
            if (const Print* print = pieces[i].figure ? &prints_.at(pieces[i].figure) : nullptr)
                heights[i] += (print->points().height() * pages.scaleOf(*print) + 5) * unit;
            if (pieces[i].stays_with_next && i + 1 < pieces.size())
                heights[i] += pieces[i + 1].gap_pt * unit + heights[i + 1];
        }
        for (std::size_t i = 0; i < pieces.size(); ++i) {
            throwIfStopped(stop);
            const bool has_room = i > 0 && pieces[i - 1].stays_with_next;
            pages.makeRoom(pieces[i].gap_pt * unit, has_room ? 0 : heights[i]);
            if (pieces[i].figure)
                pages.add(prints_.at(pieces[i].figure), stop);
            pages.add(*texts[i]);
        }
    }
    return buffer.data().toStdString();
}

/// A picture in an `img` element can run no script and load nothing.
std::string ReportPrint::html(const std::stop_token& stop) const {
    return reportHtml(report_, [&](const Figure& figure) {
        const Print& print = prints_.at(&figure);
        return fmt::format(
            "<img alt='{}' style='width:{}pt' src='data:image/svg+xml;base64,{}'>",
            figure.caption.substr(0, figure.caption.find('.')), print.points().width(),
            QByteArray::fromStdString(print.bytes("svg", stop)).toBase64().toStdString());
    });
}

void ReportPrint::write(const std::filesystem::path& file, const std::stop_token& stop) const {
    requireFormat(file);
    prepareFolder(std::filesystem::absolute(file).parent_path());
    writeFile(file, formatOfReport(file) == ".pdf" ? pdf(stop) : html(stop));
}

} // namespace lotka
