#include "widgets/figure/typesetter.hpp"

#include <QPainter>
#include <QRegularExpression>

namespace lotka {
QString printable(QString text) {
    for (QChar& letter : text)
        if ((letter < ' ' && !letter.isSpace()) || letter == '\v' || letter == '\f' ||
            letter.isNonCharacter())
            letter = QChar::ReplacementCharacter;
    return text;
}

/// Shaping is slow, and every frame measures the same labels several times.
double Typesetter::advanceOf(const QString& text, bool bold) const {
    thread_local QHash<QString, double> known;
    if (known.size() > 4096)
        known.clear();
    const QString key = font_key_ + (bold ? 'b' : 'p') + text;
    auto found = known.find(key);
    if (found == known.end())
        found = known.insert(key, (bold ? bold_ : plain_).horizontalAdvance(text));
    return *found;
}

bool Typesetter::breaksWord(const QString& text, double width, bool bold) const {
    static const QRegularExpression breaks(" |(?<=-)(?=\\D)");
    const auto too_long = [&](const QString& word) { return advanceOf(word, bold) > width; };
    return too_long(text) && std::ranges::any_of(text.split(breaks), too_long);
}

QSizeF Typesetter::measure(const QString& text, double width, bool bold) const {
    const QFontMetricsF& metrics = bold ? bold_ : plain_;
    if (text.isEmpty())
        return {0, 0};
    if (const double advance = advanceOf(text, bold); advance + 1 < width && !text.contains('\n'))
        return {advance + 1, line_};
    const int wrapping = breaksWord(text, width, bold) ? Qt::TextWrapAnywhere : Qt::TextWordWrap;
    return metrics.boundingRect(QRectF(0, 0, width, 1e6), wrapping, text).size() + QSizeF(1, 0);
}

void Typesetter::paint(QPainter& painter, const Look& look) const {
    const QFont bold = look.boldFont();
    const QTransform before = painter.transform();
    for (const Text& text : texts_) {
        if (text.text.isEmpty())
            continue;
        painter.setPen(text.is_quiet                ? look.tint(ink, 0.68)
                       : text.bold || look.is_paper ? look.text
                                                    : look.tint(ink, 0.88));
        painter.setFont(text.bold ? bold : look.font);
        QRectF box = text.box;
        if (!text.upright) {
            painter.translate(box.bottomLeft());
            painter.rotate(-90);
            box = {0, 0, box.height(), box.width()};
        }
        const QFontMetricsF& metrics = text.bold ? bold_ : plain_;
        if (const double spare = box.width() - advanceOf(text.text, text.bold);
            spare >= 0 && !text.text.contains('\n')) { // One line needs no layout, which is slow.
            const auto share = [&](int last, int middle) {
                return (text.alignment & last) != 0 ? 1 : (text.alignment & middle) != 0 ? 0.5 : 0;
            };
            painter.drawText(
                QPointF(box.left() + spare * share(Qt::AlignRight, Qt::AlignHCenter),
                        box.top() + metrics.ascent() +
                            (box.height() - line_) * share(Qt::AlignBottom, Qt::AlignVCenter)),
                printable(text.text));
        } else {
            painter.drawText(box,
                             text.alignment | Qt::TextDontClip |
                                 (breaksWord(text.text, box.width(), text.bold)
                                      ? Qt::TextWrapAnywhere
                                      : Qt::TextWordWrap),
                             printable(text.text));
        }
        if (!text.upright)
            painter.setTransform(before);
    }
}

} // namespace lotka
