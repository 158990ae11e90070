#pragma once

#include <QBoxLayout>
#include <QComboBox>
#include <QLabel>
#include <QPushButton>

#include <functional>
#include <string>
#include <vector>

/// Small widgets that every page uses.
namespace lotka {

// These read on a light and on a dark background.
constexpr QColor hint_colour(0x7b, 0x83, 0x8c);
constexpr QColor warning_colour(0xc0, 0x78, 0x10);
constexpr QColor error_colour(0xe0, 0x4f, 0x3f);

void setTextColour(QLabel* label, const QColor& colour);

/// Wraps, and never reads its text as markup.
QLabel* plainLabel(const QString& text = {});
/// A plain label in smaller, quieter type.
QLabel* hintLabel(const QString& text = {});
/// A plain label in the colour of errors.
QLabel* errorLabel();
/// Sets the text, and hides the label if there is none.
void showText(QLabel* label, const QString& text);
QPushButton* button(const QString& text, const char* name, const std::function<void()>& pressed);

/// Asks before something is lost. True if the button `verb` is pressed.
bool confirm(QWidget* parent, const QString& question, const QString& verb);

/// A combo box that does not widen its layout for a long item.
QComboBox* comboBox(const char* name, const QString& tip, int characters = 10);
/// Replaces the items if they differ, and selects `current`, without a signal.
void setItems(QComboBox* box, const std::vector<std::string>& items, std::size_t current);

/// A row or column of widgets with no margins. A null entry is a stretch.
QBoxLayout* row(std::initializer_list<QWidget*> widgets, QWidget* parent = nullptr);
QBoxLayout* column(std::initializer_list<QWidget*> widgets, QWidget* parent = nullptr);

} // namespace lotka
