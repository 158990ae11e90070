#include "widgets/form/editor.hpp"

#include "engine/core/text.hpp"
#include "widgets/controls.hpp"
#include "widgets/form/edits_editor.hpp"
#include "widgets/form/number_editor.hpp"
#include "widgets/qt_text.hpp"

#include <QCheckBox>
#include <QDir>
#include <QFileDialog>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QToolButton>

namespace lotka {
namespace {

using Type = Parameter::Type;

Node textOrNothing(const QString& text) {
    return text.isEmpty() ? Node() : Node::scalar(text.toStdString());
}

/// Text, a file name, or a list of plain values separated by commas.
class LineEditor : public Editor {
public:
    LineEditor(const Parameter& parameter, const EditorContext& context)
        : is_list_(parameter.type == Type::List) {
        QBoxLayout* layout = row({edit_}, this);
        setFocusProxy(edit_);
        edit_->setPlaceholderText(is_list_ && parameter.choices.empty() ? tr("a, b, c")
                                  : parameter.is_required               ? tr("required")
                                                          : qs(parameter.fallback.value));
        // A half-typed name or file would rename or read the wrong thing.
        const bool when_finished = parameter.key == "name" || parameter.type == Type::File;
        connect(edit_, &QLineEdit::textEdited, this, [this, when_finished] {
            if (!when_finished)
                continueGesture(value());
        });
        connect(edit_, &QLineEdit::editingFinished, this, [this, when_finished] {
            beginGesture();
            if (when_finished && edit_->isModified()) {
                edit_->setModified(false);
                commit(value());
            }
        });
        if (!parameter.choices.empty())
            offerChoices(
                edit_, [choices = qs(parameter.choices)] { return choices; }, is_list_,
                [this] { commit(value()); });
        if (parameter.type != Type::File)
            return;
        QToolButton* browse = iconButton("open", tr("Choose a file"), "choose a file");
        layout->addWidget(browse);
        connect(browse, &QToolButton::clicked, this, [this, folder = context.folder] {
            if (const QString file =
                    QFileDialog::getOpenFileName(this, tr("Choose a file"), folder);
                !file.isEmpty())
                commit(textOrNothing(QDir(folder).relativeFilePath(file)));
        });
    }

    void showValue(const Node& shown) override {
        // A list of one may be given as its item.
        if (const Node typed = value(); shown == typed || Node::list({shown}) == typed)
            return;
        std::vector<std::string> items;
        for (const Node& item : shown.children)
            items.push_back(item.value);
        edit_->setText(qs(shown.isList() ? joined(items) : shown.value));
        edit_->setCursorPosition(0);
    }

private:
    Node value() const {
        if (!is_list_ || edit_->text().trimmed().isEmpty())
            return textOrNothing(is_list_ ? QString() : edit_->text());
        Node list = Node::list();
        for (const QString& item : edit_->text().split(','))
            if (!item.trimmed().isEmpty())
                list.children.push_back(textOrNothing(item.trimmed()));
        return list;
    }

    QLineEdit* edit_ = new QLineEdit;
    bool is_list_;
};

class ParagraphEditor : public Editor {
public:
    ParagraphEditor() {
        row({edit_}, this);
        setFocusProxy(edit_);
        edit_->setTabChangesFocus(true);
        edit_->setFixedHeight(6 * fontMetrics().height());
        edit_->setMinimumWidth(100);
        edit_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
        connect(edit_, &QPlainTextEdit::textChanged, this,
                [this] { continueGesture(textOrNothing(edit_->toPlainText())); });
    }

    void showValue(const Node& value) override {
        if (const QSignalBlocker quiet(edit_); qs(value.value) != edit_->toPlainText()) {
            edit_->setPlainText(qs(value.value));
            beginGesture();
        }
    }

private:
    QPlainTextEdit* edit_ = new QPlainTextEdit;
};

/// Adds an item to a list of maps, or removes one.
class ItemEditor : public Editor {
public:
    explicit ItemEditor(bool adds) {
        QToolButton* press =
            iconButton(adds ? "add" : "close", adds ? tr("Add") : tr("Remove"), "");
        press->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
        row({press, nullptr}, this);
        setFocusProxy(press);
        connect(press, &QToolButton::clicked, this, [this, adds] {
            items_.push_back(Node::map());
            commit(adds ? Node::list(items_) : Node());
        });
    }

    void showValue(const Node& value) override { items_ = value.children; }

private:
    std::vector<Node> items_;
};

/// A flag, or whether a group is there.
class CheckEditor : public Editor {
public:
    explicit CheckEditor(const Parameter& parameter)
        : by_default_(parameter.fallback.value == "true") {
        row({box_}, this);
        setFocusProxy(box_);
        connect(box_, &QCheckBox::clicked, this,
                [this, is_group = parameter.type == Type::Group](bool on) {
                    commit(is_group ? (on ? Node::map() : Node())
                                    : Node::scalar(on ? "true" : "false"));
                });
    }

    void showValue(const Node& value) override {
        box_->setChecked(value.isEmpty() ? by_default_ : value.isMap() || isTrue(value));
    }

private:
    QCheckBox* box_ = new QCheckBox;
    bool by_default_;
};

/// A choice, or the kind of a Kinded setting.
class ChoiceEditor : public Editor {
public:
    explicit ChoiceEditor(const Parameter& parameter)
        : parameter_(parameter), names_(parameter.choices),
          box_(comboBox("", qs(parameter.help), 6)) {
        row({box_}, this);
        setFocusProxy(box_);
        box_->setFocusPolicy(Qt::StrongFocus);
        if (parameter.type == Type::Flag)
            names_ = {"true", "false"};
        if (parameter.type == Type::Kinded)
            for (const Kind& kind : *parameter.kinds)
                names_.push_back(kind.name);
        if (parameter.fallback.isEmpty() ||
            (parameter.type == Type::Kinded && !parameter.fields.empty()))
            names_.insert(names_.begin(),
                          parameter.type == Type::Kinded ? plain_kind : "(not set)");
        connect(box_, &QComboBox::activated, this, [this](int index) {
            const bool is_none =
                index == 0 && parameter_.fallback.isEmpty() && parameter_.type != Type::Kinded;
            if (index != shown_)
                commit(is_none ? Node() : textOrNothing(box_->itemText(index)));
        });
    }

    void showValue(const Node& value) override {
        const std::string name =
            lowercase(parameter_.type == Type::Kinded
                          ? parameter_.kindOf(value)
                          : (value.isEmpty() ? parameter_.fallback : value).value);
        setItems(box_, names_, name.empty() ? 0 : std::ranges::find(names_, name) - names_.begin());
        shown_ = box_->currentIndex();
    }

private:
    Parameter parameter_;
    std::vector<std::string> names_;
    QComboBox* box_;
    int shown_ = -1;
};

} // namespace

Editor* makeEditor(const Parameter& parameter, const EditorContext& context) {
    switch (parameter.type) {
    case Type::Number:
    case Type::Integer:
        return new NumberEditor(parameter);
    case Type::Flag:
        if (parameter.fallback.isEmpty()) // It is chosen from the data unless it is set.
            return new ChoiceEditor(parameter);
        [[fallthrough]];
    case Type::Group:
        return new CheckEditor(parameter);
    case Type::Choice:
    case Type::Kinded:
        return new ChoiceEditor(parameter);
    case Type::Edits:
        return new EditsEditor(parameter, context);
    default:
        if (parameter.type == Type::List && parameter.fields[0].type == Type::Group)
            return new ItemEditor(true);
        return parameter.key == "description" || parameter.key == "caption"
                   ? static_cast<Editor*>(new ParagraphEditor)
                   : new LineEditor(parameter, context);
    }
}

Editor* makeRemover() {
    return new ItemEditor(false);
}

} // namespace lotka
