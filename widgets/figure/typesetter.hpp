#pragma once

#include "widgets/figure/look.hpp"

#include <QFontMetricsF>

class QPainter;

namespace lotka {

/// `text` without the control characters that an SVG file cannot hold.
QString printable(QString text);

/// Measures, collects and paints a figure's text, which is never read as markup or elided.
class Typesetter {
public:
    struct Text {
        QRectF box;
        QString text;
        int alignment;
        bool upright = true; ///< Or else it reads upwards.
        bool bold = false;
        bool is_quiet = false;
    };

    explicit Typesetter(const Look& look = {})
        : font_key_(look.font.key()), plain_(look.font), bold_(look.boldFont()),
          line_(plain_.height()) {}

    /// The height of a line.
    double line() const { return line_; }
    /// It wraps at spaces, and inside a word only if that is too long by itself.
    QSizeF measure(const QString& text, double width = 1e6, bool bold = false) const;
    bool breaksWord(const QString& text, double width, bool bold = false) const;
    void add(Text text) { texts_.push_back(std::move(text)); }
    const std::vector<Text>& texts() const { return texts_; }
    void paint(QPainter& painter, const Look& look) const;

private:
    double advanceOf(const QString& text, bool bold) const;

    QString font_key_;
    QFontMetricsF plain_, bold_;
    double line_;
    std::vector<Text> texts_;
};

} // namespace lotka
