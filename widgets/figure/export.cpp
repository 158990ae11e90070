#include "widgets/figure/export.hpp"

#include "engine/core/files.hpp"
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
    const Look look = Look::onPaper(paper.grey);
    if (!paper.titled)
        figure_.title.clear();
    // Pages are whole points, and one that is rounded up would not fit its column.
    QSizeF size(std::floor(paper.width_in * points_per_inch + 1e-9) * Look::units_per_point,
                paper.height_in * units_per_inch);
    for (int pass = 0; pass < 3; ++pass)
        size.rheight() +=
            std::clamp(Frame(figure_, look, size).missingHeight(), 0.0, 10 * units_per_inch);
    points_ = (size / Look::units_per_point).toSize();
    Chart chart;
    chart.show(figure_, look, points_ * Look::units_per_point);
    frame_ = chart.frame();
    lines_ = chart.recordLines();
}

void Print::paintOn(QPaintDevice& device, double scale, const std::stop_token& stop) const {
    QPainter painter(&device);
    painter.setRenderHints(QPainter::Antialiasing | QPainter::TextAntialiasing);
    painter.scale(scale, scale);
    painter.fillRect(QRect({}, points_ * Look::units_per_point), frame_.look().background);
    const Marks marks(figure_, frame_, infinity, stop);
    frame_.paintGrid(painter);
    marks.paintBelowLines(painter);

    painter.save();
    // A picture is played at the ratio of the two resolutions.
    painter.scale(1.0 * lines_.logicalDpiX() / device.logicalDpiX(),
                  1.0 * lines_.logicalDpiY() / device.logicalDpiY());
    painter.drawPicture(0, 0, lines_);
    painter.restore();

    marks.paintAboveLines(painter);
    frame_.paint(painter);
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

void Print::write(const std::filesystem::path& file, const std::stop_token& stop) const {
    throwIfStopped(stop);
    const std::string extension = lowercase(file.extension().string());
    if (extension == ".csv")
        return writeFile(file, figureCsv(figure_));
    QBuffer bytes;
    bytes.open(QIODevice::WriteOnly);
    if (extension == ".png")
        image(png_dpi, stop).save(&bytes, "PNG");
    else if (extension == ".pdf")
        writePdf(bytes, stop);
    else if (extension == ".svg")
        writeSvg(bytes, stop);
    else
        throw std::runtime_error("cannot export " + file.string() +
                                 ": end its name with .pdf, .svg, .png or .csv");
    if (bytes.size() == 0)
        throw std::runtime_error("cannot export " + file.string() +
                                 ": it is too large to draw; choose a smaller size");
    writeFile(file, {bytes.data().constData(), static_cast<std::size_t>(bytes.size())});
}

void Print::writeWithData(const std::filesystem::path& folder, const std::string& format,
                          const std::stop_token& stop) const {
    write(folder / (figure_.name + "." + format), stop);
    write(folder / (figure_.name + ".csv"), stop);
}

} // namespace lotka
