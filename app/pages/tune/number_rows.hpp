#pragma once

#include "engine/core/settings/node.hpp"

#include <QGridLayout>
#include <QLineEdit>

/// What the rows of limits and of ranges are made of.
namespace lotka {

QLineEdit* numberField(const QString& name, const QString& title);
/// Calls `edited` when something new has been typed and the field is left.
void whenTyped(QLineEdit* field, const std::function<void()>& edited);
void showUnlessTyping(QLineEdit* field, const std::string& text);
/// "3%" is 0.03. What is no number is kept, so that it is reported with its cause.
Node typedValue(const QLineEdit* field);
/// Gives `box` a new, empty grid. Its old controls may be in the middle of the signal that led
/// here.
QGridLayout* freshGrid(QWidget* box);

} // namespace lotka
