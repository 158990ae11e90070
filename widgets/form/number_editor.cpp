#include "widgets/form/number_editor.hpp"

#include "engine/core/text.hpp"
#include "widgets/controls.hpp"
#include "widgets/qt_text.hpp"

#include <QAbstractSpinBox>
#include <QLineEdit>
#include <QWheelEvent>
#include <fmt/format.h>

#include <cmath>

namespace lotka {

/// Scrolling a form must not change the values that pass under the pointer.
template <class Control>
class WheelWhenFocused : public Control {
public:
    WheelWhenFocused() { this->setFocusPolicy(Qt::StrongFocus); }

protected:
    void wheelEvent(QWheelEvent* event) override {
        if (this->hasFocus())
            Control::wheelEvent(event);
        else
            event->ignore();
    }
};

namespace {

double stepOf(const Parameter& parameter) {
    const double span = parameter.slider_max - parameter.slider_min;
    const double step = span > 0             ? std::pow(10, std::floor(std::log10(span / 45)))
                        : parameter.max <= 1 ? 0.1
                                             : 1;
    return parameter.type == Parameter::Type::Integer ? std::max(step, 1.0) : step;
}

} // namespace

class NumberEditor::Box : public WheelWhenFocused<QAbstractSpinBox> {
public:
    using QAbstractSpinBox::lineEdit;

    std::function<void(int)> stepped;

    void stepBy(int steps) override { stepped(steps); }
    StepEnabled stepEnabled() const override { return StepUpEnabled | StepDownEnabled; }
    QSize sizeHint() const override {
        return {fontMetrics().horizontalAdvance("000000") + 22,
                QAbstractSpinBox::sizeHint().height()};
    }
    QSize minimumSizeHint() const override { return sizeHint(); }

protected:
    /// Each key is an edit at once, so undo and redo are left to the window.
    bool event(QEvent* event) override {
        return offersUndoKeys(event) || QAbstractSpinBox::event(event);
    }
};

NumberEditor::NumberEditor(Parameter parameter, bool is_narrow)
    : parameter_(std::move(parameter)), step_(stepOf(parameter_)), box_(new Box) {
    QBoxLayout* layout = row({box_}, this);
    layout->setSpacing(5);
    setFocusProxy(box_);
    QLineEdit* edit = box_->lineEdit();
    edit->setPlaceholderText(placeholderOf(parameter_));
    if (is_narrow) {
        box_->setButtonSymbols(QAbstractSpinBox::NoButtons);
        box_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
        box_->setMinimumWidth(36);
        layout->setStretch(0, 1);
    }
    connect(edit, &QLineEdit::textEdited, this, [this](const QString& text) {
        continueGesture(text.trimmed().isEmpty() ? Node()
                                                 : Node::scalar(text.trimmed().toStdString()));
    });
    connect(box_, &QAbstractSpinBox::editingFinished, this, [this] { beginGesture(); });
    box_->stepped = [this](int steps) {
        continueGesture(nearestAllowed(current() + steps * step_));
    };
    if (parameter_.slider_max <= parameter_.slider_min)
        return;

    slider_ = new WheelWhenFocused<QSlider>;
    slider_->setOrientation(Qt::Horizontal);
    slider_->setRange(0, qRound((parameter_.slider_max - parameter_.slider_min) / step_));
    slider_->setMinimumWidth(is_narrow ? 28 : 44);
    layout->insertWidget(0, slider_, 1);
    slider_->installEventFilter(this);
    connect(slider_, &QSlider::sliderReleased, this, [this] { beginGesture(); });
    connect(slider_, &QSlider::valueChanged, this, [this](int position) {
        continueGesture(nearestAllowed(parameter_.slider_min + position * step_));
    });
}

/// A press on the groove moves the handle before sliderPressed, and belongs to the drag.
bool NumberEditor::eventFilter(QObject* watched, QEvent* event) {
    if (event->type() == QEvent::MouseButtonPress)
        beginGesture();
    return Editor::eventFilter(watched, event);
}

double NumberEditor::current() const {
    return parseNumber(box_->text().trimmed().toStdString())
        .value_or(parseNumber(parameter_.fallback.value).value_or(0));
}

Node NumberEditor::nearestAllowed(double value) const {
    const double least =
        parameter_.excludes_min ? std::min(parameter_.min + step_, parameter_.max) : parameter_.min;
    return Node::scalar(fmt::format(
        "{:.12g}", std::clamp(std::abs(value) < 1e-9 * step_ ? 0 : value, least, parameter_.max)));
}

void NumberEditor::showValue(const Node& value) {
    if (qs(value.value) != box_->text().trimmed())
        box_->lineEdit()->setText(qs(value.value));
    if (slider_ && !slider_->isSliderDown()) {
        const QSignalBlocker quiet(slider_);
        slider_->setValue(
            qRound(std::clamp((current() - parameter_.slider_min) / step_, 0.0, 1e6)));
    }
}

} // namespace lotka
