#pragma once

#include "widgets/figure/typesetter.hpp"

#include <QPainter>

namespace lotka {

/// The names of the series of all a figure's plots, in a row, or in columns if that is too long.
class Legend {
public:
    Legend() = default;
    /// Lies at the top of `area`. The `hidden` names are greyed.
    Legend(const Figure& figure, const std::vector<std::string>& hidden, const Look& look,
           const QRectF& area, Typesetter& type);

    double height() const { return height_; }
    std::vector<std::string> names() const;
    /// The series whose entry is at `position`; empty if there is none.
    std::string nameAt(QPointF position) const;
    void paint(QPainter& painter, const Look& look) const;

private:
    struct Key {
        std::string name;
        Colour colour;
        std::optional<QPen> pen;
        double dot_size = 0;
        bool is_bar = false, is_area = false; ///< With no other mark, the key is a plain square.
        bool is_hidden = false;
        QRectF box;
    };

    void collect(const Figure& plot, const Look& look);

    std::vector<Key> keys_;
    double line_ = 0, swatch_ = 0, height_ = 0;
};

} // namespace lotka
