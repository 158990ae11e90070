#pragma once

#include <QIcon>

namespace lotka {

/// One of resources/icons, by its name without ".svg". It takes the colour of the palette's text,
/// or with `accented` that of its links, and is sharp at any scale.
QIcon iconNamed(const QString& name, bool accented = false);
/// Paints such an icon as vector strokes. Any thread may call it.
void paintIcon(QPainter& painter, const QString& name, const QRectF& box, const QColor& colour);

} // namespace lotka
