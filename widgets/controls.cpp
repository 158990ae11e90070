#include "widgets/controls.hpp"

#include "widgets/icons.hpp"
#include "widgets/qt_text.hpp"

#include <QAbstractItemView>
#include <QCompleter>
#include <QKeyEvent>
#include <QScrollArea>
#include <QSlider>
#include <QStringListModel>
#include <QToolButton>

#include <QApplication>
#include <QLineEdit>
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
    label->setFont(scaledFont(label->font(), 0.92));
    setTextColour(label, colour);
    return label;
}

void collectStops(QLayoutItem* item, std::vector<QWidget*>& stops);

void collectStops(QWidget* widget, std::vector<QWidget*>& stops) {
    if (((widget->focusPolicy() & Qt::TabFocus) != 0 && !widget->focusProxy()) ||
        widget->inherits("QAbstractSpinBox") || widget->inherits("QComboBox"))
        stops.push_back(widget);
    else if (const auto* area = qobject_cast<QScrollArea*>(widget); area && area->widget())
        collectStops(area->widget(), stops);

    else if (widget->layout())
        collectStops(widget->layout(), stops);
}

void collectStops(QLayoutItem* item, std::vector<QWidget*>& stops) {
    if (QLayout* layout = item->layout())
        for (int i = 0; i < layout->count(); ++i)
            collectStops(layout->itemAt(i), stops);
    else if (item->widget())
        collectStops(item->widget(), stops);
}

} // namespace

QColor mixed(const QColor& from, const QColor& to, double share) {
    const auto part = [&](int a, int b) { return qRound(a + (b - a) * share); };
    return {part(from.red(), to.red()), part(from.green(), to.green()),
            part(from.blue(), to.blue())};
}

QColor shade(double share) {
    const QPalette palette = QApplication::palette();
    return mixed(palette.color(QPalette::Active, QPalette::Base),
                 palette.color(QPalette::Active, QPalette::Text), share);
}

QFont scaledFont(QFont font, double factor, bool strong) {
    font.setPointSizeF(font.pointSizeF() * factor);
    if (strong)
        font.setWeight(QFont::DemiBold);
    return font;
}

void paintRounded(QPainter& painter, const QRectF& box, const QColor& fill, const QColor& edge,
                  double radius) {
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(edge.alpha() == 0 ? QPen(Qt::NoPen) : QPen(edge));
    painter.setBrush(fill.alpha() == 0 ? QBrush() : QBrush(fill));
    painter.drawRoundedRect(box.adjusted(0.5, 0.5, -0.5, -0.5), radius, radius);
    painter.restore();
}

void paintCardEdge(QPainter& painter, const QRect& box) {
    constexpr int radius = 6;
    const QColor edge = shade(0.13);
    for (const QRect& side :
         {QRect(box.topLeft(), box.topRight()), QRect(box.bottomLeft(), box.bottomRight()),
          QRect(box.topLeft(), box.bottomLeft()), QRect(box.topRight(), box.bottomRight())})
        painter.fillRect(side, edge);
    // Corner by corner, as smoothing a path the size of the card is slow.
    for (const int x : {box.left(), box.right() + 1 - radius}) {
        for (const int y : {box.top(), box.bottom() + 1 - radius}) {
            const QRect corner(x, y, radius, radius);
            const QPoint origin(x == box.left() ? x : x - 2 * radius,
                                y == box.top() ? y : y - 2 * radius);
            painter.save();
            painter.setClipRect(corner);
            painter.fillRect(corner, QApplication::palette().window());
            paintRounded(painter, QRect(origin, QSize(3 * radius, 3 * radius)), shade(0), edge,
                         radius);
            painter.restore();
        }
    }
}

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
    palette.setColor(QPalette::Text, colour); // A label on a panel's base goes by this one.
    label->setPalette(palette);
}

QLabel* hintLabel(const QString& text) {
    return colouredLabel(text, hint_colour);
}

QLabel* headingLabel(const QString& text) {
    QLabel* label = plainLabel(text);
    label->setFont(scaledFont(label->font(), 1.08, true));
    return label;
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

QPushButton* primaryButton(const QString& text, const char* name,
                           const std::function<void()>& pressed) {
    QPushButton* made = button(text, name, pressed);
    made->setProperty("primary", true);
    return made;
}

QPushButton* menuButton(const QString& text, const char* name, QMenu* menu) {
    auto* made = new QPushButton(text);
    made->setObjectName(name);
    made->setMenu(menu);
    return made;
}

QToolButton* iconButton(const QString& icon, const QString& text, const char* name, bool accented) {
    auto* made = new QToolButton;
    made->setObjectName(name);
    made->setIcon(iconNamed(icon, accented));
    made->setText(asMenuText(text));
    made->setToolTip(plainAsRich(text));
    made->setAccessibleName(text);
    made->setAutoRaise(true);
    return made;
}

void offerChoices(QLineEdit* edit, const std::function<QStringList()>& choices, bool appends,
                  const std::function<void()>& chosen) {
    auto* model = new QStringListModel(edit);
    auto* completer = new QCompleter(model, edit);
    completer->setWidget(edit);
    completer->setFilterMode(Qt::MatchContains);
    completer->setCaseSensitivity(Qt::CaseInsensitive);
    completer->setMaxVisibleItems(16);
    const auto open = [=](const QString& typed) {
        model->setStringList(choices());
        completer->setCompletionPrefix(typed);
        completer->complete(edit->rect().adjusted(std::min(0, edit->width() - 230), 0, 0, 0));
    };
    QAction* all = edit->addAction(iconNamed("unfold"), QLineEdit::TrailingPosition);
    all->setText(QObject::tr("Show the choices"));
    all->setShortcuts({Qt::Key_Down, Qt::ALT | Qt::Key_Down});
    all->setShortcutContext(Qt::WidgetShortcut);
    edit->findChildren<QToolButton*>().back()->setAccessibleName(all->text());
    QObject::connect(all, &QAction::triggered, edit, [=] {
        edit->setFocus();
        open({});
    });
    QObject::connect(edit, &QLineEdit::textEdited, edit, [=](const QString& text) {
        open(appends ? text.section(',', -1).trimmed() : text);
        if (model->stringList().contains(completer->completionPrefix()))
            completer->popup()->hide();
    });
    QObject::connect(completer, qOverload<const QString&>(&QCompleter::activated), edit,
                     [=](const QString& choice) {
                         const QString before = !appends ? ""
                                                : completer->completionPrefix().isEmpty()
                                                    ? edit->text()
                                                    : edit->text().section(',', 0, -2);
                         edit->setText(before.trimmed().isEmpty() ||
                                               (!edit->text().contains(',') &&
                                                !completer->completionPrefix().isEmpty())
                                           ? choice
                                           : before + ", " + choice);
                         chosen();
                     });
}

void chainTabs(QWidget* root) {
    std::vector<QWidget*> stops;
    collectStops(root, stops);
    for (std::size_t i = 1; i < stops.size(); ++i)
        QWidget::setTabOrder(stops[i - 1], stops[i]);
}

bool offersUndoKeys(const QEvent* event) {
    if (event->type() != QEvent::ShortcutOverride)
        return false;
    const auto* key = static_cast<const QKeyEvent*>(event);
    return key->matches(QKeySequence::Undo) || key->matches(QKeySequence::Redo);
}

bool isSliding() {
    const auto* slider = qobject_cast<QSlider*>(QApplication::focusWidget());
    return slider && slider->isSliderDown();
}

bool confirm(QWidget* parent, const QString& question, const QString& verb) {
    QMessageBox box(QMessageBox::Warning, verb, question, QMessageBox::Cancel, parent);
    box.setTextFormat(Qt::PlainText);
    const QPushButton* yes = box.addButton(verb, QMessageBox::AcceptRole);
    box.setDefaultButton(QMessageBox::Cancel); // A stray Return must lose nothing.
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

QWidget* labelled(const QString& label, QWidget* control) {
    auto* both = new QWidget;
    QLabel* above = hintLabel(label);
    above->setWordWrap(false);
    above->setBuddy(control);
    column({above, control}, both)->setSpacing(1);
    return both;
}

QWidget* scrolling(QWidget* content) {
    auto* scroll = new QScrollArea;
    scroll->setWidget(content);
    scroll->setWidgetResizable(true);
    scroll->setFrameShape(QFrame::NoFrame);
    scroll->setFocusPolicy(Qt::NoFocus);
    scroll->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    return scroll;
}

void setItems(QComboBox* box, const std::vector<std::string>& items, std::size_t current) {
    const QSignalBlocker quiet(box);
    const QStringList texts = qs(items);
    bool same = texts.size() == box->count();
    for (int i = 0; same && i < box->count(); ++i)
        same = box->itemText(i) == texts[i];
    if (!same) {
        box->clear();
        box->addItems(texts);
    }
    box->setCurrentIndex(current < items.size() ? static_cast<int>(current) : -1);
}

void replaceItems(QComboBox* box, const std::vector<std::string>& items,
                  const std::string& preferred) {
    const auto kept =
        std::ranges::find(items, box->count() > 0 ? box->currentText().toStdString() : preferred);
    setItems(box, items, kept == items.end() ? 0 : kept - items.begin());
    box->setEnabled(!items.empty());
}

QBoxLayout* row(std::initializer_list<QWidget*> widgets, QWidget* parent) {
    return box(QBoxLayout::LeftToRight, widgets, parent);
}

QBoxLayout* column(std::initializer_list<QWidget*> widgets, QWidget* parent) {
    return box(QBoxLayout::TopToBottom, widgets, parent);
}

} // namespace lotka
