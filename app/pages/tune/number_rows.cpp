#include "app/pages/tune/number_rows.hpp"

#include "widgets/qt_text.hpp"

namespace lotka {

QLineEdit* numberField(const QString& name, const QString& title) {
    auto* field = new QLineEdit;
    field->setObjectName(name);
    field->setAccessibleName(title);
    field->setToolTip(plainAsRich(title));
    field->setFixedWidth(field->fontMetrics().horizontalAdvance("000000") + 12);
    return field;
}

void whenTyped(QLineEdit* field, const std::function<void()>& edited) {
    QObject::connect(field, &QLineEdit::editingFinished, field, [=] {
        if (field->isModified()) {
            field->setModified(false);
            edited();
        }
    });
}

void showUnlessTyping(QLineEdit* field, const std::string& text) {
    if (!field->isModified()) {
        field->setText(qs(text));
        field->setCursorPosition(0);
    }
}

Node typedValue(const QLineEdit* field) {
    const QString text = field->text().trimmed();
    if (const auto percent =
            parseNumber(text.chopped(text.isEmpty() ? 0 : 1).trimmed().toStdString());
        percent && text.endsWith('%'))
        return Node::scalar(QString::number(*percent / 100, 'g', 12).toStdString());
    return text.isEmpty() ? Node() : Node::scalar(text.toStdString());
}

QGridLayout* freshGrid(QWidget* box) {
    delete box->layout();
    for (QWidget* child : box->findChildren<QWidget*>(Qt::FindDirectChildrenOnly)) {
        child->disconnect();
        child->hide();
        child->deleteLater();
    }
    auto* grid = new QGridLayout(box);
    grid->setContentsMargins(0, 0, 0, 0);
    grid->setSpacing(4);
    grid->setColumnStretch(0, 1);
    return grid;
}

} // namespace lotka
