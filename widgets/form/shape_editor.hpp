#pragma once

#include "widgets/form/editor.hpp"

namespace lotka {

/// Chooses between a fixed value and the shapes that it may be drawn from, and shows a sketch of
/// the one chosen. It emits the whole setting, with about the same mean as before.
class ShapeEditor : public Editor {
public:
    explicit ShapeEditor(Parameter parameter);
    void showValue(const Node& value) override;

private:
    Node reshaped(const std::string& kind) const;

    Parameter parameter_;
    Node value_;
    QComboBox* box_;
};

} // namespace lotka
