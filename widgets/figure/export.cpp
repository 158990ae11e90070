#include "widgets/figure/export.hpp"

#include "engine/core/files/files.hpp"
#include "engine/io/paper/figure_csv.hpp"
#include "widgets/figure/chart.hpp"
#include "widgets/figure/marks.hpp"

#include <QBuffer>
#include <QPdfWriter>
#include <QSvgGenerator>

namespace lotka {
namespace {

constexpr double points_per_inch = 72;
constexpr double units_per_inch = points_per_inch * Look::units_per_point;
constexpr double png_dpi = 600;

} // namespace

Print::Print(Figure figure, const Paper& paper) : figure_(std::move(figure)) {
    const Look look = Look::onPaper(paper);
    if (!paper.titled && !figure_.isEmpty()) {
        figure_.title.clear();
        figure_.note.clear();
    }
    // Pages are whole points, and one that is rounded up would not fit its column.
    QSizeF size(std::floor(paper.width_in * points_per_inch + 1e-9) * Look::units_per_point,
                (figure_.diagram ? 0.5 : paper.height_in) * units_per_inch);
    for (int pass = 0; pass < 4; ++pass) {
        const double missing = Arrangement(figure_, look, size).missingHeight();
        if (missing <= 0)
            break;
        size.setHeight(std::min(size.height() + missing + 2, 30 * units_per_inch));
    }
    points_ = (size / Look::units_per_point).toSize();
    size = points_ * Look::units_per_point;
    arrangement_ = Arrangement(figure_, look, size);
    if (std::ranges::all_of(figure_.plots(), [](const Figure& plot) { return plot.lines.empty(); }))
        return;
    Chart chart;
    chart.show(figure_, arrangement_, size);
    lines_ = chart.recordLines();
}

void Print::paintOn(QPaintDevice& device, double scale, const std::stop_token& stop) const {
    QPainter painter(&device);
    painter.scale(scale, scale);
    paint(painter, stop);
}

void Print::paint(QPainter& painter, const std::stop_token& stop) const {
    const QPaintDevice& device = *painter.device();
    painter.setRenderHints(QPainter::Antialiasing | QPainter::TextAntialiasing);
    painter.fillRect(QRect({}, points_ * Look::units_per_point), arrangement_.look().background);
    std::vector<Marks> marks;
    for (std::size_t i = 0; const Frame& frame : arrangement_.frames()) {
        frame.paintGrid(painter);
        marks.emplace_back(figure_.plots()[i++], frame, infinity, stop).paintBelowLines(painter);
    }

    painter.save();
    // A picture is played at the ratio of the two resolutions.
    painter.scale(1.0 * lines_.logicalDpiX() / device.logicalDpiX(),
                  1.0 * lines_.logicalDpiY() / device.logicalDpiY());
    painter.drawPicture(0, 0, lines_);
    painter.restore();

    for (const Marks& of_plot : marks)
        of_plot.paintAboveLines(painter);
    arrangement_.paint(painter);
}

QImage Print::image(double dpi, const std::stop_token& stop) const {
    QImage image(points_ * (dpi / points_per_inch), QImage::Format_RGB32);
    image.fill(Qt::white);
    paintOn(image, dpi / units_per_inch, stop);
    image.setDotsPerMeterX(qRound(dpi / 0.0254));
    image.setDotsPerMeterY(image.dotsPerMeterX());
    return image;
}

void Print::writePdf(QIODevice& out, const std::stop_token& stop) const {
    QPdfWriter pdf(&out);
    pdf.setCreator("Lotka");
    pdf.setResolution(qRound(units_per_inch));
    pdf.setPageSize(QPageSize(points_, {}, QPageSize::ExactMatch));
    pdf.setPageMargins({});
    paintOn(pdf, 1, stop);
}

void Print::writeSvg(QIODevice& out, const std::stop_token& stop) const {
    QSvgGenerator svg;
    svg.setOutputDevice(&out);
    svg.setTitle("Figure");
    svg.setDescription("Made with Lotka");
    svg.setResolution(qRound(units_per_inch));
    svg.setSize(points_ * Look::units_per_point);
    svg.setViewBox(QRect({}, svg.size()));
    paintOn(svg, 1, stop);
}

std::string Print::bytes(const std::string& format, const std::stop_token& stop) const {
    throwIfStopped(stop);
    if (format == "csv")
        return figureCsv(figure_);
    QBuffer buffer;
    buffer.open(QIODevice::WriteOnly);
    if (format == "png")
        image(png_dpi, stop).save(&buffer, "PNG");
    else if (format == "pdf")
        writePdf(buffer, stop);
    else if (format == "svg")
        writeSvg(buffer, stop);
    else
        throw std::runtime_error("cannot export " + figure_.name +
                                 ": end the file's name with .pdf, .svg, .png or .csv");
    if (buffer.size() == 0)
        throw std::runtime_error("cannot export " + figure_.name +
                                 ": it is too large to draw; choose a smaller size");
    return buffer.data().toStdString();
}

void Print::write(const std::filesystem::path& file, const std::stop_token& stop) const {
    writeFile(file, bytes(lowercase(file.extension().string()).erase(0, 1), stop));
}

} // namespace lotka
