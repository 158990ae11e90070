#include "widgets/form/shape_editor.hpp"

#include "engine/core/text.hpp"
#include "widgets/controls.hpp"
#include "widgets/icons.hpp"
#include "widgets/qt_text.hpp"

#include <QAbstractItemView>
#include <QFile>
#include <QStylePainter>

#include <fmt/format.h>

namespace lotka {
namespace {

/// Shows only its icon until it is opened.
class SketchBox : public QComboBox {
protected:
    void paintEvent(QPaintEvent* /*event*/) override {
        QStylePainter painter(this);
        QStyleOptionComboBox option;
        initStyleOption(&option);
        painter.drawComplexControl(QStyle::CC_ComboBox, option);
        option.currentIcon.paint(&painter, {4, (height() - 18) / 2, 18, 18});
    }
};

QIcon sketchOf(const std::string& kind) {
    const QString name = "shape-" + qs(kind);
    return iconNamed(QFile::exists(":/icons/" + name + ".svg") ? name : "live", true);
}

/// About the mean; absent if the setting has no number.
double middleOf(const Node& value) {
    if (value.isScalar())
        return parseNumber(value.value).value_or(absent);
    if (value.has("max"))
        return (value.numberOr("min", 0) + value.numberOr("max", absent)) / 2;
    return value.numberOr(
        "mean",
        value.numberOr("scale", value["values"].numberOr("0", 2 * value.numberOr("min", absent))));
}

} // namespace

ShapeEditor::ShapeEditor(Parameter parameter)
    : parameter_(std::move(parameter)), box_(new SketchBox) {
    row({box_}, this);
    setFocusProxy(box_);
    box_->setFocusPolicy(Qt::StrongFocus);
    box_->setFixedWidth(42);
    box_->setIconSize({18, 18});
    box_->view()->setMinimumWidth(150);
    box_->addItem(sketchOf("fixed"), tr("fixed value"), QString());
    for (const Kind& kind : *parameter_.kinds) {
        box_->addItem(sketchOf(kind.name), qs(kind.name), qs(kind.name));
        box_->setItemData(box_->count() - 1, plainAsRich(qs(kind.help)), Qt::ToolTipRole);
    }
    connect(box_, &QComboBox::activated, this, [this] {
        if (const std::string kind = box_->currentData().toString().toStdString();
            kind != lowercase(parameter_.kindOf(value_)))
            commit(reshaped(kind));
    });
}

void ShapeEditor::showValue(const Node& value) {
    value_ = value;
    box_->setCurrentIndex(std::max(0, box_->findData(qs(lowercase(parameter_.kindOf(value))))));
}

Node ShapeEditor::reshaped(const std::string& kind) const {
    const double middle = middleOf(value_);
    const auto number = [](double value) {
        return value > 0 ? Node::scalar(*parseNumber(fmt::format("{:.10g}", value))) : Node();
    };
    if (kind.empty())
        return number(parameter_.fields[0].type == Parameter::Type::Integer ? std::round(middle)
                                                                            : middle);
    const std::map<std::string, double> usual{{"mean", middle},       {"scale", middle},
                                              {"min", middle / 2},    {"max", 1.5 * middle},
                                              {"stddev", middle / 4}, {"shape", 2}};
    Node drawn = Node::map({{"kind", Node::scalar(kind)}});
    for (const Parameter& field : parameter_.findKind(kind)->parameters) {
        if (field.is_required && usual.contains(field.key))
            drawn.set({field.key}, number(usual.at(field.key)));
        else if (field.key == "values" && (value_.isScalar() || middle > 0))
            drawn.set({field.key}, Node::list({value_.isScalar() ? Node::scalar(value_.value)
                                                                 : number(middle)}));
    }
    return drawn;
}

} // namespace lotka
