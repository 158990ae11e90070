#pragma once

#include "widgets/figure/arrangement.hpp"

#include <QImage>
#include <QPicture>

#include <filesystem>
#include <stop_token>

class QIODevice;

namespace lotka {

/// A figure laid out for paper. Making one is quick and needs the GUI thread, as Qt Charts draws
/// its lines then. The rest may take seconds, and can be done on any one thread.
class Print {
public:
    /// On the figure's own paper.
    explicit Print(const Figure& figure) : Print(figure, figure.paper) {}
    Print(Figure figure, const Paper& paper);

    const Figure& figure() const { return figure_; }
    const Arrangement& arrangement() const { return arrangement_; }
    QSize points() const { return points_; }

    /// From the painter's origin, at `Look::units_per_point`.
    void paint(QPainter& painter, const std::stop_token& stop = {}) const;
    QImage image(double dpi, const std::stop_token& stop = {}) const;
    /// The content of a file of this format: pdf, svg, png or csv. Throws std::runtime_error.
    std::string bytes(const std::string& format, const std::stop_token& stop = {}) const;
    /// Writes the format of the file's extension, whole or not at all.
    void write(const std::filesystem::path& file, const std::stop_token& stop = {}) const;

private:
    void paintOn(QPaintDevice& device, double scale, const std::stop_token& stop) const;
    void writePdf(QIODevice& out, const std::stop_token& stop) const;
    void writeSvg(QIODevice& out, const std::stop_token& stop) const;

    Figure figure_;
    QSize points_;
    Arrangement arrangement_;
    QPicture lines_;
};

} // namespace lotka
