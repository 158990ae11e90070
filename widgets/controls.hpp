#pragma once

#include <QBoxLayout>
#include <QComboBox>
#include <QLabel>
#include <QPushButton>

#include <functional>

class QLineEdit;
class QToolButton;
#include <QMenu>
#include <QPainter>
#include <string>
#include <vector>

/// Small widgets that every page uses.
namespace lotka {

// These read on a light and on a dark background.
constexpr QColor hint_colour(0x77, 0x80, 0x8b);
constexpr QColor good_colour(0x1a, 0x96, 0x62);
constexpr QColor warning_colour(0xc0, 0x78, 0x10);
constexpr QColor error_colour(0xe0, 0x4f, 0x3f);

/// `from` with a `share` of `to`.
QColor mixed(const QColor& from, const QColor& to, double share);
/// The palette's base with a `share` of its text: 0.05 is a wash, and 0.2 the edge of a control.
QColor shade(double share);
QFont scaledFont(QFont font, double factor, bool strong = false);
void paintRounded(QPainter& painter, const QRectF& box, const QColor& fill, const QColor& edge,
                  double radius = 5);
/// Gives what was painted in `box` a card's rounded edge.
void paintCardEdge(QPainter& painter, const QRect& box);

void setTextColour(QLabel* label, const QColor& colour);

/// Wraps, and never reads its text as markup.
QLabel* plainLabel(const QString& text = {});
/// A plain label in smaller, quieter type.
QLabel* hintLabel(const QString& text = {});
/// The heading of a panel or a section.
QLabel* headingLabel(const QString& text = {});
/// A plain label in the colour of errors.
QLabel* errorLabel();
/// Sets the text, and hides the label if there is none.
void showText(QLabel* label, const QString& text);
QPushButton* button(const QString& text, const char* name, const std::function<void()>& pressed);

/// The one button of a view that the user most likely wants.
QPushButton* primaryButton(const QString& text, const char* name,
                           const std::function<void()>& pressed);
QPushButton* menuButton(const QString& text, const char* name, QMenu* menu);
/// A flat button with an icon alone. `text` is its tip and its accessible name.
QToolButton* iconButton(const QString& icon, const QString& text, const char* name,
                        bool accented = false);
/// Completes what is typed from `choices`, which an arrow or the Down key lists. With `appends`, a
/// choice joins a list separated by commas.
void offerChoices(QLineEdit* edit, const std::function<QStringList()>& choices, bool appends,
                  const std::function<void()>& chosen);
/// Has Tab pass through the controls in `root` in the order of their layouts.
void chainTabs(QWidget* root);
/// Whether `event` offers a text field the keys for undo or redo. A field whose typing is in the
/// document already swallows the offer, so that the keys reach the window.
bool offersUndoKeys(const QEvent* event);

/// Whether a slider has the focus and is being dragged.
bool isSliding();

/// Asks before something is lost. True if the button `verb` is pressed.
bool confirm(QWidget* parent, const QString& question, const QString& verb);

/// A combo box that does not widen its layout for a long item.
QComboBox* comboBox(const char* name, const QString& tip, int characters = 10);
/// The control under a small label. To hide both, hide the control's parent.
QWidget* labelled(const QString& label, QWidget* control);
/// A frameless area in which `content` scrolls up and down.
QWidget* scrolling(QWidget* content);
/// Replaces the items if they differ, and selects `current`, without a signal.
void setItems(QComboBox* box, const std::vector<std::string>& items, std::size_t current);
/// As `setItems`, but keeps the selected text, or selects `preferred` in a box that was empty. A
/// box with no items is disabled.
void replaceItems(QComboBox* box, const std::vector<std::string>& items,
                  const std::string& preferred);

/// A row or column of widgets with no margins. A null entry is a stretch.
QBoxLayout* row(std::initializer_list<QWidget*> widgets, QWidget* parent = nullptr);
QBoxLayout* column(std::initializer_list<QWidget*> widgets, QWidget* parent = nullptr);

} // namespace lotka
