#pragma once

#include "widgets/figure/frame.hpp"

#include <QImage>
#include <QPicture>

#include <filesystem>
#include <stop_token>

namespace lotka {

struct Paper {
    static constexpr double one_column_in = 3.5;
    static constexpr double two_columns_in = 7.16;

    double width_in = one_column_in;
    double height_in = 2.4; ///< It grows if the labels need more.
    bool grey = false;
    bool titled = false; ///< A paper's figure has a caption instead.
};

/// A figure laid out for paper. Making one is quick and needs the GUI thread, as Qt Charts draws
/// its lines then. The rest may take seconds, and can be done on any one thread.
class Print {
public:
    explicit Print(Figure figure, const Paper& paper = {});

    QImage image(double dpi, const std::stop_token& stop = {}) const;

    /// Writes PDF, SVG, PNG or CSV, by the file's extension, whole or not at all. Throws
    /// std::runtime_error.
    void write(const std::filesystem::path& file, const std::stop_token& stop = {}) const;
    /// Writes NAME.FORMAT, and its data as NAME.csv.
    void writeWithData(const std::filesystem::path& folder, const std::string& format,
                       const std::stop_token& stop = {}) const;

private:
    void paintOn(QPaintDevice& device, double scale, const std::stop_token& stop) const;
    void writePdf(QIODevice& out, const std::stop_token& stop) const;
    void writeSvg(QIODevice& out, const std::stop_token& stop) const;

    Figure figure_;
    QSize points_;
    Frame frame_;
    QPicture lines_;
};

} // namespace lotka
