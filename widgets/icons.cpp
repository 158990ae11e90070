#include "widgets/icons.hpp"

#include <QApplication>
#include <QFile>
#include <QIconEngine>
#include <QPainter>
#include <QPixmapCache>
#include <QSvgRenderer>

namespace lotka {
namespace {

class TintedIcon : public QIconEngine {
public:
    TintedIcon(QString name, bool accented) : name_(std::move(name)), accented_(accented) {}

    QIconEngine* clone() const override { return new TintedIcon(name_, accented_); }

    QPixmap pixmap(const QSize& size, QIcon::Mode mode, QIcon::State state) override {
        const QPalette palette = QApplication::palette();
        const QColor colour = mode == QIcon::Disabled
                                  ? palette.color(QPalette::Disabled, QPalette::Text)
                              : accented_ || state == QIcon::On ? palette.color(QPalette::Link)
                                                                : palette.color(QPalette::Text);
        const QString key = QString("%1 %2 %3").arg(name_, colour.name()).arg(size.width());
        QPixmap made;
        if (!QPixmapCache::find(key, &made)) {
            made = QPixmap(size);
            made.fill(Qt::transparent);
            QPainter painter(&made);
            paintIcon(painter, name_, made.rect(), colour);
            painter.end();
            QPixmapCache::insert(key, made);
        }
        return made;
    }

    void paint(QPainter* painter, const QRect& box, QIcon::Mode mode, QIcon::State state) override {
        painter->drawPixmap(
            box, pixmap(box.size() * painter->device()->devicePixelRatioF(), mode, state));
    }

private:
    QString name_;
    bool accented_;
};

} // namespace

void paintIcon(QPainter& painter, const QString& name, const QRectF& box, const QColor& colour) {
    if (QFile file(":/icons/" + name + ".svg"); file.open(QIODevice::ReadOnly))
        QSvgRenderer(file.readAll().replace("currentColor", colour.name().toLatin1()))
            .render(&painter, box);
}

QIcon iconNamed(const QString& name, bool accented) {
    return QIcon(new TintedIcon(name, accented));
}

} // namespace lotka
