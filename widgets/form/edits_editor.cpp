#include "widgets/form/edits_editor.hpp"

#include "engine/core/text.hpp"
#include "engine/io/yaml/yaml.hpp"
#include "widgets/controls.hpp"
#include "widgets/qt_text.hpp"

#include <QApplication>
#include <QLineEdit>
#include <QToolButton>

namespace lotka {

/// A key above its value. A sweep's value is a list, or a range in one of three ways.
class EditsEditor::Pair : public QWidget {
public:
    /// Without `keys`, the key is typed.
    Pair(const std::string& of, std::size_t number,
         const std::function<std::vector<Choice>()>& keys,
         std::function<QString(const std::string&)> title_of, const std::function<void()>& finished)
        : title_of_(std::move(title_of)), is_sweep_(of == "sweep"),
          takes_lists_(is_sweep_ || of == "where"), takes_text_(of == "labels" || of == "units"),
          way_(comboBox(qPrintable(QString("way %1").arg(number)), tr("How the values are given"),
                        8)) {
        const auto name = [&](QLineEdit* edit, const char* stem, const QString& words) {
            edit->setObjectName(QString("%1 %2").arg(stem).arg(number));
            edit->setAccessibleName(words);
            edit->setPlaceholderText(words);
            connect(edit, &QLineEdit::editingFinished, this, finished);
        };
        name(key_, keys ? "key" : "path", tr("Add a column…"));
        name(value_, "value",
             is_sweep_        ? tr("Values, such as 10, 20, 40")
             : of == "where"  ? tr("The values to keep")
             : of == "labels" ? tr("What to call it")
             : of == "units"  ? tr("Its unit, such as ms")
             : of == "set"    ? tr("Its value in this variant")
                              : tr("The limit"));
        name(ends_[0], "from", tr("From"));
        name(ends_[1], "to", tr("To"));
        name(ends_[2], "by", tr("Step"));
        chooser_ = new PickerBox([this, keys, finished] {
            Picker::open(chooser_, keys(), Picker::Mode::OneOrTyped,
                         [this, finished](const std::string& key) {
                             key_->setText(qs(key));
                             finished();
                             value_->setFocus();
                         });
        });
        chooser_->setObjectName(keys ? QString("path %1").arg(number) : "");
        connect(key_, &QLineEdit::textChanged, this, [this] { showWay(); });
        QToolButton* remove =
            iconButton("close", tr("Remove"), qPrintable(QString("remove %1").arg(number)));
        connect(remove, &QToolButton::clicked, this, [this, finished] {
            clear();
            finished();
        });
        connect(key_, &QLineEdit::textChanged, remove,
                [remove](const QString& text) { remove->setVisible(!text.isEmpty()); });
        setItems(
            way_,
            {"A list of values", "A range, by step", "A range, by count", "A log range, by count"},
            0);
        connect(way_, &QComboBox::activated, this, [this, finished] {
            showWay();
            finished();
        });
        QBoxLayout* layout = column({way_, value_}, this);
        layout->insertLayout(0, row({key_, chooser_, remove}));
        layout->addLayout(row({labelled(tr("From"), ends_[0]), labelled(tr("To"), ends_[1]),
                               labelled({}, ends_[2])}));
        layout->setSpacing(3);
        remove->hide();
        key_->setVisible(!keys);
        chooser_->setVisible(keys != nullptr);
        stops = {keys ? static_cast<QWidget*>(chooser_) : key_,
                 way_,
                 value_,
                 ends_[0],
                 ends_[1],
                 ends_[2],
                 remove};
        showWay();
    }

    /// The value is completed from the names that its key can take, once that has any.
    void completeFrom(const std::function<QStringList(const std::string&)>& names,
                      const std::function<void()>& finished) {
        connect(key_, &QLineEdit::textChanged, this, [this, names, finished] {
            const auto choices = [this, names] { return names(key_->text().toStdString()); };
            if (value_->actions().empty() && !choices().empty())
                offerChoices(value_, choices, takes_lists_, finished);
            for (QAction* arrow : value_->actions())
                arrow->setVisible(!choices().empty());
        });
    }

    std::vector<QWidget*> stops; ///< In the order of Tab.

    bool isBlank() const {
        return key_->text().isEmpty() && value_->text().isEmpty() && ends_[0]->text().isEmpty();
    }

    void clear() {
        for (QLineEdit* edit : {key_, value_, ends_[0], ends_[1], ends_[2]})
            edit->clear();
    }

    void showEntry(const Node& entry) {
        clear();
        key_->setText(qs(entry.key));
        const bool is_range = is_sweep_ && entry.isMap();
        way_->setCurrentIndex(!is_range ? 0 : entry.has("step") ? 1 : isTrue(entry["log"]) ? 3 : 2);
        const QString text = qs(takes_text_ ? entry.value : writeYamlInline(entry));
        value_->setText(is_range                         ? ""
                        : takes_lists_ && entry.isList() ? text.mid(1, text.size() - 2)
                                                         : text);
        for (std::size_t i = 0; const char* key : rangeKeys())
            ends_[i++]->setText(qs(entry.text(key)));
        for (QLineEdit* edit : {key_, value_})
            edit->setCursorPosition(0);
        showWay();
    }

    /// Nothing while it is not whole. Throws InputError.
    std::optional<Node> entry() const {
        const auto textOf = [](const QLineEdit* edit) {
            return edit->text().trimmed().toStdString();
        };
        const std::string text = textOf(value_);
        Node made;
        if (way_->currentIndex() > 0) {
            for (std::size_t i = 0; const char* key : rangeKeys())
                made.set({key}, Node::scalar(textOf(ends_[i++])));
            made.set({"log"}, way_->currentIndex() == 3 ? Node::scalar("true") : Node());
        } else {
            made = takes_text_
                       ? Node::scalar(text)
                       : parseYaml(takes_lists_ && !text.starts_with('[') && !text.starts_with('{')
                                       ? "[" + text + "]"
                                       : text,
                                   "");
            made = takes_lists_ && !is_sweep_ && made.isList() && made.children.size() == 1
                       ? Node(made.children[0])
                       : made;
        }
        made.key = textOf(key_);
        const bool lacks_value =
            way_->currentIndex() == 0
                ? text.empty()
                : std::ranges::any_of(made.children, &std::string::empty, &Node::value);
        return made.key.empty() || lacks_value ? std::nullopt : std::optional(made);
    }

private:
    std::array<const char*, 3> rangeKeys() const {
        return {"from", "to", way_->currentIndex() == 1 ? "step" : "count"};
    }

    void showWay() {
        const bool has_key = !key_->text().isEmpty();
        chooser_->showTitle(has_key ? title_of_(key_->text().toStdString()) : tr("Add…"));
        way_->setVisible(is_sweep_ && has_key);
        value_->setVisible(has_key && way_->currentIndex() == 0);
        for (QLineEdit* edit : ends_)
            edit->parentWidget()->setVisible(has_key && way_->currentIndex() > 0);
        ends_[2]->setPlaceholderText(way_->currentIndex() == 1 ? tr("Step") : tr("Count"));
        ends_[2]->parentWidget()->findChild<QLabel*>()->setText(ends_[2]->placeholderText());
        ends_[2]->setAccessibleName(ends_[2]->placeholderText());
    }

    std::function<QString(const std::string&)> title_of_;
    bool is_sweep_, takes_lists_, takes_text_;
    PickerBox* chooser_ = nullptr;
    QLineEdit* key_ = new QLineEdit;
    QComboBox* way_;
    QLineEdit* value_ = new QLineEdit;
    std::array<QLineEdit*, 3> ends_{new QLineEdit, new QLineEdit, new QLineEdit};
};

EditsEditor::EditsEditor(Parameter parameter, EditorContext context)
    : parameter_(std::move(parameter)), context_(std::move(context)), error_(errorLabel()) {
    layout_ = column({error_}, this);
    layout_->setSpacing(12);
    addPair();
    setFocusProxy(pairs_[0]->stops[0]);
}

void EditsEditor::addPair() {
    const bool are_paths = context_.paths && (parameter_.key == "set" || parameter_.key == "sweep");
    std::function<std::vector<Choice>()> keys = are_paths ? context_.paths : nullptr;
    if (!parameter_.choices.empty())
        keys = [this] { return choicesOf(parameter_); };
    const auto title_of = [this, are_paths](const std::string& key) {
        return are_paths ? context_.title_of_path(key) : titleAmong(choicesOf(parameter_), key);
    };
    auto* pair = new Pair(parameter_.key, pairs_.size(), keys, title_of, [this] { readPairs(); });
    if (are_paths && context_.values_of_path)
        pair->completeFrom(context_.values_of_path, [this] { readPairs(); });
    layout_->insertWidget(static_cast<int>(pairs_.size()), pair);
    for (QWidget* previous = pairs_.empty() ? nullptr : pairs_.back()->stops.back();
         QWidget * stop : pair->stops)
        if (QWidget* before = std::exchange(previous, stop))
            setTabOrder(before, stop);
    pairs_.push_back(pair);
}

void EditsEditor::showValue(const Node& value) {
    if (shown_ == value)
        return;
    shown_ = value;
    error_->hide();
    while (pairs_.size() <= value.children.size())
        addPair();
    for (std::size_t i = 0; i < pairs_.size(); ++i) {
        if (i < value.children.size())
            pairs_[i]->showEntry(value.children[i]);
        else
            pairs_[i]->clear();
        pairs_[i]->setVisible(i <= value.children.size());
    }
}

void EditsEditor::readPairs() {
    Node edits;
    try {
        for (const Pair* pair : pairs_) {
            const std::optional<Node> entry = pair->entry();
            if (entry && std::ranges::count(edits.children, entry->key, &Node::key) > 0)
                throw InputError({}, "This is given twice; keep one.");
            if (entry)
                edits.child(entry->key) = *entry;
        }
    } catch (const InputError& error) {
        return showText(error_, qs(error.problems()[0].message));
    }
    error_->hide();
    if (!pairs_.back()->isBlank())
        addPair();
    // One blank pair follows the last that is in use.
    const auto spare =
        std::ranges::find(pairs_.rbegin(), pairs_.rend(), false, &Pair::isBlank).base();
    for (auto pair = pairs_.begin(); pair != pairs_.end(); ++pair)
        (*pair)->setVisible(pair == spare || !(*pair)->isBlank() ||
                            (*pair)->isAncestorOf(QApplication::focusWidget()));
    if (std::exchange(shown_, edits) != edits)
        commit(edits);
}

} // namespace lotka
