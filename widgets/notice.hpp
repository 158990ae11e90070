#pragma once

#include <QLabel>
#include <QTimer>

namespace lotka {

/// A message that floats over the foot of its parent, so that nothing moves for it. Each replaces
/// the one before.
class Notice : public QWidget {
    Q_OBJECT

public:
    explicit Notice(QWidget* parent);

    /// It stays until it is dismissed.
    void warn(const QString& message);
    /// It goes by itself.
    void confirm(const QString& message);
    bool isPassing() const { return leave_.isActive(); }

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;

private:
    void present(const QString& message, const QColor& colour);
    void place();

    QLabel* text_;
    QColor colour_;
    QTimer leave_;
};

} // namespace lotka
