#pragma once

#include "widgets/figure/look.hpp"

#include <QPainter>
#include <QPainterPath>

namespace lotka {

/// Paints a Diagram, on the canvas or on paper, at `em()` units to its em.
class DiagramPainter {
public:
    /// `zoom` is the scale at which it will be seen. Where that would make the small type
    /// illegible, cards show only their names and loads, in larger type.
    DiagramPainter(const Diagram& diagram, const Look& look, double zoom = 1);

    /// Centred in `area`, and shrunk if it must be.
    static void paintWithin(QPainter& painter, const Diagram& diagram, const Look& look,
                            const QRectF& area);
    /// The height that it takes in so much width.
    static double heightAt(const Diagram& diagram, const Look& look, double width);

    double em() const { return em_; }
    /// Of all that is painted.
    QRectF bounds() const;
    QRectF boxOf(const Diagram::Card& card) const;
    /// Empty if no count is shown.
    QRectF countBoxOf(const Diagram::Card& card) const;

    void paint(QPainter& painter) const;
    void paintCard(QPainter& painter, const Diagram::Card& card) const;
    /// Paints the tag on the card that is the bottleneck, if there is one.
    void paintBottleneck(QPainter& painter) const;

private:
    QFont fontOf(double size, bool is_bold = false) const;
    /// On one line, cut with an ellipsis if it must be.
    static void write(QPainter& painter, const QRectF& box, const QString& text, const QFont& font,
                      const QColor& colour, Qt::Alignment side = Qt::AlignLeft);
    QRectF lineOf(const Diagram::Card& card, int line) const;
    QColor colourOf(const Diagram::Card& card) const;
    void paintTexts(QPainter& painter, const Diagram::Card& card) const;
    void paintName(QPainter& painter, const Diagram::Card& card) const;
    void paintLoad(QPainter& painter, const Diagram::Card& card) const;
    QPointF portOf(const Diagram::Arrow& arrow, bool is_start) const;
    void paintHead(QPainter& painter, QPointF tip, double length) const;
    bool loops(const Diagram::Arrow& arrow) const;
    void paintLoop(QPainter& painter, const Diagram::Arrow& arrow) const;
    void paintArrow(QPainter& painter, const Diagram::Arrow& arrow) const;

    const Diagram& diagram_;
    Look look_;
    double em_;
    double enlargement_; ///< The factor for names when zoomed far out; otherwise 1.
};

} // namespace lotka
