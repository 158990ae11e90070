#include "widgets/form/editor.hpp"

#include "engine/core/text.hpp"
#include "widgets/controls.hpp"
#include "widgets/form/edits_editor.hpp"
#include "widgets/form/number_editor.hpp"
#include "widgets/form/shape_editor.hpp"
#include "widgets/qt_text.hpp"

#include <QCheckBox>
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
        edit_->setPlaceholderText(
            is_list_ && parameter.unset_text.empty() ? tr("a, b, c") : placeholderOf(parameter));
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
        connect(browse, &QToolButton::clicked, this, [this, context] {
            if (const QString file =
                    QFileDialog::getOpenFileName(this, tr("Choose a file"), context.folder);
                !file.isEmpty())
                commit(textOrNothing(context.name_for ? context.name_for(file) : file));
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
    explicit ParagraphEditor(const Parameter& parameter) {
        row({edit_}, this);
        edit_->setPlaceholderText(placeholderOf(parameter));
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
        : parameter_(parameter), choices_(choicesOf(parameter)),
          box_(comboBox("", qs(parameter.help), 6)) {
        row({box_}, this);
        setFocusProxy(box_);
        box_->setFocusPolicy(Qt::StrongFocus);
        if (parameter.type == Type::Flag)
            choices_ = {{"true", tr("yes")}, {"false", tr("no")}};
        if (parameter.type == Type::Kinded)
            for (const Kind& kind : *parameter.kinds)
                if (kind.is_offered)
                    choices_.push_back({kind.name, qs(kind.name), qs(kind.help)});
        if (parameter.fallback.isEmpty())
            choices_.insert(choices_.begin(), {"", placeholderOf(parameter)});
        connect(box_, &QComboBox::activated, this, [this](int index) {
            if (index != shown_)
                commit(textOrNothing(box_->itemData(index).toString()));
        });
    }

    void showValue(const Node& value) override {
        const std::string key = parameter_.type == Type::Kinded
                                    ? parameter_.kindOf(value)
                                    : (value.isEmpty() ? parameter_.fallback : value).value;
        std::vector<Choice> listed = choices_;
        const auto is_it = [&](const Choice& choice) {
            return lowercase(choice.key) == lowercase(key);
        };
        if (std::ranges::none_of(listed, is_it)) // It stays in view, with any error.
            listed.push_back({key, qs(key)});
        std::vector<std::string> titles;
        for (const Choice& choice : listed)
            titles.push_back(choice.title.toStdString());
        setItems(box_, titles, std::ranges::find_if(listed, is_it) - listed.begin());
        for (int i = 0; const Choice& choice : listed) {
            box_->setItemData(i, qs(choice.key));
            box_->setItemData(i++, choice.help.isEmpty() ? "" : plainAsRich(choice.help),
                              Qt::ToolTipRole);
        }
        shown_ = box_->currentIndex();
    }

private:
    Parameter parameter_;
    std::vector<Choice> choices_;
    QComboBox* box_;
    int shown_ = -1;
};

/// Any number of a list's choices, in the order in which they were ticked.
class TickingEditor : public Editor {
public:
    explicit TickingEditor(const Parameter& parameter)
        : choices_(choicesOf(parameter)), when_empty_(placeholderOf(parameter)) {
        row({box_}, this);
        setFocusProxy(box_);
    }

    void showValue(const Node& value) override {
        keys_.clear();
        QStringList titles;
        for (const Node& item : value.isScalar() ? std::vector{value} : value.children)
            titles << titleAmong(choices_, keys_.emplace_back(item.value));
        box_->showTitle(titles.empty() ? when_empty_ : titles.join(", "));
    }

private:
    void open() {
        std::vector<Choice> listed = choices_;
        for (const std::string& key : keys_)
            if (std::ranges::count(listed, key, &Choice::key) == 0)
                listed.push_back({key, qs(key)});
        for (Choice& choice : listed)
            choice.is_ticked = std::ranges::count(keys_, choice.key) > 0;
        std::ranges::stable_partition(listed, &Choice::is_ticked);
        Picker::open(box_, listed, Picker::Mode::Several, [this](const std::string& key) {
            if (std::erase(keys_, key) == 0)
                keys_.push_back(key);
            Node list = keys_.empty() ? Node() : Node::list();
            for (const std::string& each : keys_)
                list.children.push_back(Node::scalar(each));
            commit(list);
        });
    }

    std::vector<Choice> choices_;
    QString when_empty_;
    std::vector<std::string> keys_;
    PickerBox* box_ = new PickerBox([this] { open(); });
};

} // namespace

QString placeholderOf(const Parameter& parameter) {
    return parameter.is_required           ? QObject::tr("required")
           : !parameter.fallback.isEmpty() ? qs(parameter.fallback.value)
           : parameter.unset_text.empty()  ? QObject::tr("not set")
                                           : qs(parameter.unset_text);
}

std::vector<Choice> choicesOf(const Parameter& parameter) {
    std::vector<Choice> choices;
    for (std::size_t i = 0; const std::string& key : parameter.choices) {
        choices.push_back({key, qs(i < parameter.captions.size() ? parameter.captions[i] : key)});
        ++i;
    }
    return choices;
}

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
    case Type::Kinded:
        if (!parameter.fields.empty())
            return new ShapeEditor(parameter);
        [[fallthrough]];
    case Type::Choice:
        return new ChoiceEditor(parameter);
    case Type::Edits:
        return new EditsEditor(parameter, context);
    default:
        if (parameter.type == Type::List && parameter.fields[0].type == Type::Group)
            return new ItemEditor(true);
        if (!parameter.captions.empty())
            return parameter.type == Type::List ? static_cast<Editor*>(new TickingEditor(parameter))
                                                : new ChoiceEditor(parameter);
        return parameter.key == "description" || parameter.key == "caption"
                   ? static_cast<Editor*>(new ParagraphEditor(parameter))
                   : new LineEditor(parameter, context);
    }
}

Editor* makeRemover() {
    return new ItemEditor(false);
}

} // namespace lotka
