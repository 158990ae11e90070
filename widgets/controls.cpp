#include "widgets/controls.hpp"

#include "widgets/qt_text.hpp"

#include <QAbstractItemView>
#include <QMessageBox>

namespace lotka {
namespace {

QBoxLayout* box(QBoxLayout::Direction direction, std::initializer_list<QWidget*> widgets,
                QWidget* parent) {
    auto* layout = new QBoxLayout(direction, parent);
    layout->setContentsMargins(0, 0, 0, 0);
    for (QWidget* widget : widgets) {
        if (widget)
            layout->addWidget(widget);
        else
            layout->addStretch(1);
    }
    return layout;
}

QLabel* colouredLabel(const QString& text, const QColor& colour) {
    QLabel* label = plainLabel(text);
    QFont font = label->font();
    font.setPointSizeF(font.pointSizeF() * 0.92);
    label->setFont(font);
    setTextColour(label, colour);
    return label;
}

} // namespace

QLabel* plainLabel(const QString& text) {
    auto* label = new QLabel;
    label->setTextFormat(Qt::PlainText);
    label->setWordWrap(true);
    label->setText(text);
    return label;
}

void setTextColour(QLabel* label, const QColor& colour) {
    QPalette palette;
    palette.setColor(QPalette::WindowText, colour);
    label->setPalette(palette);
}

QLabel* hintLabel(const QString& text) {
    return colouredLabel(text, hint_colour);
}

QLabel* errorLabel() {
    QLabel* label = colouredLabel({}, error_colour);
    label->hide();
    return label;
}

void showText(QLabel* label, const QString& text) {
    label->setText(text);
    label->setVisible(!text.isEmpty());
}

QPushButton* button(const QString& text, const char* name, const std::function<void()>& pressed) {
    auto* made = new QPushButton(text);
    made->setObjectName(name);
    QObject::connect(made, &QPushButton::clicked, made, pressed);
    return made;
}

bool confirm(QWidget* parent, const QString& question, const QString& verb) {
    QMessageBox box(QMessageBox::Warning, verb, question, QMessageBox::Cancel, parent);
    box.setTextFormat(Qt::PlainText);
    const QPushButton* yes = box.addButton(verb, QMessageBox::AcceptRole);
    box.exec();
    return box.clickedButton() == yes;
}

QComboBox* comboBox(const char* name, const QString& tip, int characters) {
    auto* made = new QComboBox;
    made->setObjectName(name);
    made->setToolTip(plainAsRich(tip));
    made->setAccessibleName(tip);
    made->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    made->setMinimumContentsLength(characters);
    made->setIconSize({0, 0});
    made->setMaxVisibleItems(30);
    return made;
}

void setItems(QComboBox* box, const std::vector<std::string>& items, std::size_t current) {
    const QSignalBlocker quiet(box);
    QStringList texts;
    for (const std::string& item : items)
        texts << qs(item);
    bool same = texts.size() == box->count();
    for (int i = 0; same && i < box->count(); ++i)
        same = box->itemText(i) == texts[i];
    if (!same) {
        box->clear();
        box->addItems(texts);
    }
    box->setCurrentIndex(current < items.size() ? static_cast<int>(current) : -1);
}

QBoxLayout* row(std::initializer_list<QWidget*> widgets, QWidget* parent) {
    return box(QBoxLayout::LeftToRight, widgets, parent);
}

QBoxLayout* column(std::initializer_list<QWidget*> widgets, QWidget* parent) {
    return box(QBoxLayout::TopToBottom, widgets, parent);
}

} // namespace lotka
