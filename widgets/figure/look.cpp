#include "widgets/figure/look.hpp"

#include "widgets/controls.hpp"

#include <array>

namespace lotka {
namespace {

// The first six are Okabe and Ito's colours for colour-blind readers.
constexpr std::array<QRgb, 12> on_light{0x0072b2, 0xd55e00, 0x009e73, 0xcc79a7, 0xe69f00, 0x56b4e9,
                                        0x5b3f94, 0x6b6b6b, 0x882255, 0x999933, 0x1b5e4a, 0x9c6644};
constexpr std::array<QRgb, 12> on_dark{0x5aaeea, 0xf58b3c, 0x35c79b, 0xe69bc4, 0xf2c14e, 0xa5dcf7,
                                       0xa58fe0, 0xb0b0b0, 0xe0607e, 0xbcc24f, 0x8fd8b8, 0xcf9f7c};
constexpr std::array<QRgb, 12> greys{0x101010, 0x8c8c8c, 0x484848, 0xa0a0a0, 0x282828, 0x787878,
                                     0x585858, 0x969696, 0x1c1c1c, 0x828282, 0x3a3a3a, 0x686868};
constexpr std::array<QRgb, 5> viridis{0x440154, 0x3b528b, 0x21918c, 0x5ec962, 0xfde725};

} // namespace

Look Look::onScreen(const QPalette& palette, const QFont& font) {
    const QColor background = palette.color(QPalette::Base);
    const QColor text = palette.color(QPalette::Text);
    return {font, 1, background, text, mixed(background, text, 0.09), background.lightness() < 128};
}

Look Look::onPaper(const Paper& paper) {
    QFont font(paper.serif ? "Liberation Serif" : "Liberation Sans");
    font.setStyleHint(paper.serif ? QFont::Serif : QFont::SansSerif);
    font.setPixelSize(qRound(paper.text_pt * units_per_point));
    font.setHintingPreference(QFont::PreferNoHinting);
    return {font,
            0.62 * units_per_point * paper.text_pt / 8,
            Qt::white,
            Qt::black,
            QColor(0xe4, 0xe4, 0xe4),
            false,
            paper.grey,
            true};
}

QFont Look::boldFont() const {
    QFont bold = font;
    bold.setWeight(is_paper ? QFont::Bold : QFont::DemiBold);
    return bold;
}

QColor Look::colour(Colour index) const {
    if (index < 0)
        return mixed(background, text, index == ink ? 0.85 : 0.32);
    return {(grey   ? greys
             : dark ? on_dark
                    : on_light)[static_cast<std::size_t>(index) % greys.size()]};
}

QColor Look::tint(Colour index, double strength) const {
    return mixed(background, colour(index), strength);
}

QColor Look::heat(double share) const {
    if (grey)
        return mixed(QColor(0x20, 0x20, 0x20), QColor(0xf0, 0xf0, 0xf0), share);
    const double position = share * (viridis.size() - 1);
    const std::size_t below = std::min(static_cast<std::size_t>(position), viridis.size() - 2);
    return mixed(QColor(viridis[below]), QColor(viridis[below + 1]),
                 position - static_cast<double>(below));
}

QPen Look::pen(const Figure::Line& line) const {
    using Style = Figure::Line::Style;
    static const std::array<QList<qreal>, 8> dashes{{{},
                                                     {4, 2},
                                                     {0.4, 1.8},
                                                     {6, 2, 0.4, 2},
                                                     {2, 2.4},
                                                     {8, 2.4},
                                                     {4, 1.8, 0.4, 1.8, 0.4, 1.8},
                                                     {0.4, 3.4}}};
    QPen made(line.style == Style::Ghost ? tint(line.colour, 0.3) : colour(line.colour), unit,
              Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin);
    if (!is_paper) { // Qt Charts strokes each segment, and round ends double the time.
        made.setCapStyle(Qt::FlatCap);
        made.setJoinStyle(Qt::BevelJoin);
    }
    if (line.style == Style::Series)
        made.setWidthF(1.6 * unit);
    if (line.style == Style::Heavy)
        made.setWidthF(3.2 * unit);
    if (line.style == Style::Area)
        made.setWidthF(0.6 * unit);
    const int dash = line.dash >= 0                           ? line.dash
                     : line.style == Style::Guide             ? 1
                     : line.style != Style::Ghost && is_paper ? std::max(line.colour, 0)
                                                              : 0;
    if (QList<qreal> pattern = dashes[static_cast<std::size_t>(dash) % dashes.size()];
        !pattern.empty()) {
        for (qreal& length : pattern) // in pen widths, and a flat end adds nothing to a dot
            length = std::max(length * 1.6 * unit / made.widthF(), is_paper ? 0.0 : 1.2);
        made.setDashPattern(pattern);
    }
    return made;
}

} // namespace lotka
