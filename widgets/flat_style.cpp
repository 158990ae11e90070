#include "widgets/flat_style.hpp"

#include "widgets/controls.hpp"
#include "widgets/icons.hpp"

#include <QApplication>
#include <QPainter>
#include <QStyleOption>

namespace lotka {
namespace {

bool has(const QStyleOption* option, QStyle::State state) {
    return (option->state & state) == state;
}

QColor accentOf(const QStyleOption* option) {
    return has(option, QStyle::State_Enabled)
               ? QApplication::palette().color(QPalette::Active, QPalette::Link)
               : shade(0.25);
}

bool isPrimary(const QStyleOption* option, const QWidget* widget) {
    return widget && widget->property("primary").toBool() && has(option, QStyle::State_Enabled);
}

void drawField(const QStyleOption* option, QPainter* painter) {
    paintRounded(
        *painter, option->rect, option->palette.color(QPalette::Base),
        has(option, QStyle::State_HasFocus)
            ? accentOf(option)
            : shade(has(option, QStyle::State_MouseOver | QStyle::State_Enabled) ? 0.32 : 0.2));
}

void drawStroke(QPainter* painter, const QPolygonF& points, const QColor& colour, double width) {
    painter->save();
    painter->setRenderHint(QPainter::Antialiasing);
    painter->setPen(QPen(colour, width, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
    painter->drawPolyline(points);
    painter->restore();
}

/// `down` is 1, or -1 for up.
void drawChevron(const QStyleOption* option, QPainter* painter, QPointF centre, double down,
                 double size) {
    drawStroke(
        painter,
        QPolygonF({{-size, -down * size / 2}, {0, down * size / 2}, {size, -down * size / 2}})
            .translated(centre),
        shade(has(option, QStyle::State_Enabled) ? 0.65 : 0.25), 1.3);
}

void drawButton(const QStyleOption* option, QPainter* painter, const QWidget* widget,
                bool is_flat) {
    const bool is_down = has(option, QStyle::State_Sunken);
    const bool is_hovered = has(option, QStyle::State_MouseOver | QStyle::State_Enabled);
    const bool has_ring = has(option, QStyle::State_HasFocus | QStyle::State_KeyboardFocusChange);
    const QColor base = QApplication::palette().color(QPalette::Base);
    if (isPrimary(option, widget))
        paintRounded(*painter, option->rect,
                     mixed(accentOf(option), base,
                           is_down      ? 0.25
                           : is_hovered ? 0.12
                                        : 0),
                     has_ring ? shade(1) : QColor(Qt::transparent));
    else
        paintRounded(*painter, option->rect,
                     has(option, QStyle::State_On) ? mixed(base, accentOf(option), 0.16)
                     : is_down || is_hovered       ? shade(is_down ? 0.14 : 0.08)
                     : is_flat                     ? QColor(Qt::transparent)
                                                   : base,
                     has_ring  ? accentOf(option)
                     : is_flat ? QColor(Qt::transparent)
                               : shade(0.2));
}

void drawCheck(const QStyleOption* option, QPainter* painter) {
    const bool is_on = has(option, QStyle::State_On);
    const QColor base = option->palette.color(QPalette::Base);
    paintRounded(*painter, option->rect, is_on ? accentOf(option) : base,
                 has(option, QStyle::State_HasFocus) ? shade(0.9)
                 : is_on                             ? accentOf(option)
                                                     : shade(0.35),
                 3);
    const QRectF box = option->rect;
    const auto at = [&](double x, double y) {
        return box.topLeft() + QPointF(x * box.width(), y * box.height());
    };
    if (is_on)
        drawStroke(painter, QPolygonF({at(0.25, 0.52), at(0.43, 0.7), at(0.75, 0.32)}), base, 1.7);
}

} // namespace

void FlatStyle::drawPrimitive(PrimitiveElement element, const QStyleOption* option,
                              QPainter* painter, const QWidget* widget) const {
    switch (element) {
    case PE_PanelButtonCommand:
        return drawButton(option, painter, widget, false);
    case PE_PanelButtonTool:
        return drawButton(option, painter, widget, has(option, State_AutoRaise));
    case PE_PanelLineEdit:
        if (const auto* frame = qstyleoption_cast<const QStyleOptionFrame*>(option);
            frame && frame->lineWidth > 0)
            drawField(option, painter);
        return;
    case PE_IndicatorCheckBox:
    case PE_IndicatorItemViewItemCheck:
        return drawCheck(option, painter);
    case PE_IndicatorArrowDown:
        return drawChevron(option, painter, QRectF(option->rect).center(), 1, 3);
    case PE_Frame:
        return paintRounded(*painter, option->rect, Qt::transparent, shade(0.16), 0);
    case PE_IndicatorToolBarSeparator:
        return painter->fillRect(QRect(option->rect.center() - QPoint(0, 9), QSize(1, 18)),
                                 shade(0.16));
    case PE_FrameStatusBarItem:
    case PE_FrameFocusRect: // Each control shows its own focus.
        return;
    default:
        QProxyStyle::drawPrimitive(element, option, painter, widget);
    }
}

void FlatStyle::drawControl(ControlElement element, const QStyleOption* option, QPainter* painter,
                            const QWidget* widget) const {
    const QRect box = option->rect;
    switch (element) {
    case CE_Splitter:
        return painter->fillRect(box, shade(0.13));
    case CE_ToolBar:
    case CE_HeaderSection:
    case CE_HeaderEmptyArea:
        painter->fillRect(box, option->palette.base());
        return painter->fillRect(QRect(box.bottomLeft(), box.bottomRight()), shade(0.13));
    case CE_MenuBarEmptyArea:
        return painter->fillRect(box, option->palette.base());
    case CE_MenuBarItem:
        painter->fillRect(box, has(option, State_Selected) ? shade(0.1)
                                                           : option->palette.base().color());
        // NOLINTNEXTLINE(bugprone-parent-virtual-call): not Fusion's.
        return QCommonStyle::drawControl(element, option, painter, widget);
    case CE_ProgressBarGroove:
        return paintRounded(*painter, box, shade(0.16), Qt::transparent, 3);
    case CE_ProgressBarContents:
        if (const auto* bar = qstyleoption_cast<const QStyleOptionProgressBar*>(option);
            bar && bar->maximum > 0)
            paintRounded(
                *painter,
                QRectF(box.topLeft(),
                       QSizeF(1.0 * box.width() * bar->progress / bar->maximum, box.height())),
                accentOf(option), Qt::transparent, 3);
        return;
    case CE_ToolButtonLabel:
        if (const auto* given = qstyleoption_cast<const QStyleOptionToolButton*>(option)) {
            QStyleOptionToolButton label = *given;
            if (label.toolButtonStyle == Qt::ToolButtonTextBesideIcon)
                label.rect.adjust(3, 0, 0, 0); // Half of the width that sizeFromContents adds.
            QProxyStyle::drawControl(element, &label, painter, widget);
        }
        return;
    case CE_PushButtonLabel:
        if (const auto* given = qstyleoption_cast<const QStyleOptionButton*>(option);
            given && isPrimary(option, widget)) {
            QStyleOptionButton label = *given;
            label.palette.setColor(QPalette::ButtonText, label.palette.color(QPalette::Base));
            return QProxyStyle::drawControl(element, &label, painter, widget);
        }
        [[fallthrough]];
    default:
        QProxyStyle::drawControl(element, option, painter, widget);
    }
}

void FlatStyle::drawSlider(const QStyleOptionComplex* option, QPainter* painter,
                           const QWidget* widget) const {
    const QPointF knob(
        QRectF(subControlRect(CC_Slider, option, SC_SliderHandle, widget)).center().x(),
        QRectF(option->rect).center().y());
    QRectF groove(option->rect.left() + 2, knob.y() - 2.5, option->rect.width() - 4, 5);
    paintRounded(*painter, groove, shade(0.18), Qt::transparent, 2);
    groove.setRight(knob.x());
    paintRounded(*painter, groove, accentOf(option), Qt::transparent, 2);
    paintRounded(*painter, {knob - QPointF(7, 7), QSizeF(14, 14)},
                 has(option, State_HasFocus) ? accentOf(option)
                                             : option->palette.color(QPalette::Base),
                 accentOf(option), 7);
}

void FlatStyle::drawComplexControl(ComplexControl control, const QStyleOptionComplex* option,
                                   QPainter* painter, const QWidget* widget) const {
    const auto centreOf = [&](SubControl part) {
        return QRectF(subControlRect(control, option, part, widget)).center();
    };
    switch (control) {
    case CC_Slider:
        return drawSlider(option, painter, widget);
    case CC_ComboBox:
        drawField(option, painter);
        return drawChevron(option, painter, centreOf(SC_ComboBoxArrow), 1, 3.2);
    case CC_SpinBox:
        drawField(option, painter);
        if (subControlRect(control, option, SC_SpinBoxUp, widget).isEmpty())
            return;
        drawChevron(option, painter, centreOf(SC_SpinBoxUp) + QPointF(0, 1), -1, 2.4);
        return drawChevron(option, painter, centreOf(SC_SpinBoxDown) - QPointF(0, 1), 1, 2.4);
    case CC_ScrollBar:
        painter->fillRect(option->rect, widget && widget->parentWidget()
                                            ? widget->parentWidget()->palette().window()
                                            : option->palette.window());
        return paintRounded(
            *painter,
            subControlRect(control, option, SC_ScrollBarSlider, widget).adjusted(1, 1, -1, -1),
            shade(has(option, State_MouseOver) ? 0.42 : 0.26), Qt::transparent, 3.5);
    case CC_ToolButton:
        if (const auto* given = qstyleoption_cast<const QStyleOptionToolButton*>(option)) {
            QStyleOptionToolButton plain = *given;
            plain.features &= ~QStyleOptionToolButton::HasMenu;
            if (has(option, State_HasFocus))
                plain.state |= State_Raised;
            return QProxyStyle::drawComplexControl(control, &plain, painter, widget);
        }
        [[fallthrough]];
    default:
        QProxyStyle::drawComplexControl(control, option, painter, widget);
    }
}

QSize FlatStyle::sizeFromContents(ContentsType type, const QStyleOption* option, const QSize& size,
                                  const QWidget* widget) const {
    QSize made = QProxyStyle::sizeFromContents(type, option, size, widget);
    if (type == CT_PushButton || type == CT_ComboBox || type == CT_LineEdit || type == CT_SpinBox)
        made.setHeight(option->fontMetrics.height() + 11);
    if (type == CT_PushButton)
        made.setWidth(size.width() + 22);
    if (const auto* tool = qstyleoption_cast<const QStyleOptionToolButton*>(option);
        tool && tool->toolButtonStyle != Qt::ToolButtonIconOnly)
        made += QSize(6, 4);
    if (type == CT_ItemViewItem)
        made.setHeight(std::max(made.height(), option->fontMetrics.height() + 7));
    return made;
}

int FlatStyle::pixelMetric(PixelMetric metric, const QStyleOption* option,
                           const QWidget* widget) const {
    switch (metric) {
    case PM_SplitterWidth:
        return 1;
    case PM_ScrollBarExtent:
        return 9;
    case PM_ButtonShiftHorizontal:
    case PM_ButtonShiftVertical:
        return 0;
    case PM_ToolBarItemSpacing:
        return 2;
    case PM_ToolBarItemMargin:
        return 3;
    default:
        return QProxyStyle::pixelMetric(metric, option, widget);
    }
}

int FlatStyle::styleHint(StyleHint hint, const QStyleOption* option, const QWidget* widget,
                         QStyleHintReturn* data) const {
    switch (hint) {
    case SH_DialogButtonBox_ButtonsHaveIcons:
    case SH_ComboBox_Popup:
    case SH_EtchDisabledText:
    case SH_ItemView_ShowDecorationSelected: // Or a tree would also fill the indent of its
                                             // selection.
    case SH_UnderlineShortcut:
        return 0;
    case SH_Slider_AbsoluteSetButtons:
        return Qt::LeftButton;
    default:
        return QProxyStyle::styleHint(hint, option, widget, data);
    }
}

QIcon FlatStyle::standardIcon(StandardPixmap icon, const QStyleOption* option,
                              const QWidget* widget) const {
    return icon == SP_MessageBoxWarning || icon == SP_MessageBoxQuestion
               ? iconNamed("warning", true)
           : icon == SP_LineEditClearButton ? iconNamed("close")
                                            : QProxyStyle::standardIcon(icon, option, widget);
}

} // namespace lotka
