#include "app/pages/page.hpp"
#include "engine/io/scenario_file.hpp"
#include "widgets/code_editor.hpp"
#include "widgets/controls.hpp"
#include "widgets/gesture.hpp"
#include "widgets/qt_text.hpp"

#include <QEvent>
#include <QLabel>
#include <QScrollBar>

namespace lotka {

/// The scenario as text. Typing changes the document whenever the text parses.
class YamlPage : public Page {
public:
    explicit YamlPage(Workbench& bench);

    bool saveTyping() override;

    Node unsaved() const override;
    void resume(const Node& typing) override;

protected:
    void showEvent(QShowEvent* event) override;
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void refresh();
    void apply();
    void discardTyping();

    Document& document_;
    CodeEditor* editor_ = new CodeEditor(CodeEditor::Language::Yaml, "yaml");
    QLabel* error_;
    QWidget* trouble_ = new QWidget;
    Node shown_;
    bool has_unapplied_text_ = false;
    bool is_writing_ = false;
    int gesture_ = newGesture(); ///< A pause starts a new one.
    QTimer pause_;
};

YamlPage::YamlPage(Workbench& bench)
    : Page(bench, {tr("YAML"), "yaml", "scenarios.md"}), document_(bench.document),
      error_(errorLabel()) {
    row({error_, button(tr("Discard typing"), "discard typing", [this] { discardTyping(); })},
        trouble_)
        ->setStretch(0, 1);
    trouble_->hide();
    auto* layout = new QVBoxLayout(this);
    layout->addWidget(editor_, 1);
    layout->addWidget(trouble_);
    layout->setContentsMargins(10, 8, 10, 8);
    editor_->installEventFilter(this);
    pause_.setSingleShot(true);
    pause_.setInterval(1500);
    connect(&pause_, &QTimer::timeout, this, [this] { gesture_ = newGesture(); });
    connect(editor_->document(), &QTextDocument::contentsChange, this, [this] {
        if (!is_writing_)
            QMetaObject::invokeMethod(this, &YamlPage::apply, Qt::QueuedConnection);
    });
    connect(&document_, &Document::changed, this, &YamlPage::refresh);
    connect(&document_, &Document::replaced, this, &YamlPage::discardTyping);
}

bool YamlPage::saveTyping() {
    if (has_unapplied_text_)
        emit bench().noticed(tr(
            "Not saved. The YAML page holds typing that does not parse; mend it or discard it."));
    return !has_unapplied_text_;
}

Node YamlPage::unsaved() const {
    return has_unapplied_text_ ? Node::scalar(editor_->toPlainText().toStdString()) : Node();
}

void YamlPage::resume(const Node& typing) {
    editor_->setPlainText(qs(typing.value));
    editor_->document()->setModified(true);
    apply();
}

void YamlPage::showEvent(QShowEvent* /*event*/) {
    refresh();
}

/// Undo and redo go to the document, except within typing that it has not taken.
bool YamlPage::eventFilter(QObject* watched, QEvent* event) {
    return (!has_unapplied_text_ && offersUndoKeys(event)) || QWidget::eventFilter(watched, event);
}

void YamlPage::discardTyping() {
    has_unapplied_text_ = false;
    shown_ = {};
    trouble_->hide();
    editor_->markLine(0);
    refresh();
    emit typed();
}

void YamlPage::refresh() {
    if (!isVisible() || has_unapplied_text_ || shown_ == document_.tree())
        return;
    shown_ = document_.tree();
    const int scrolled = editor_->verticalScrollBar()->value();
    is_writing_ = true;
    editor_->setPlainText(qs(document_.text()));
    editor_->document()->setModified(false);
    is_writing_ = false;
    editor_->verticalScrollBar()->setValue(scrolled);
}

void YamlPage::apply() {
    if (!editor_->document()->isModified())
        return;
    editor_->document()->setModified(false);
    const std::string text = editor_->toPlainText().toStdString();
    pause_.start();
    try {
        shown_ = parseScenario(text, document_.origin().file.string());
        has_unapplied_text_ = false;
        editor_->markLine(0);
        document_.retype(text, gesture_);
    } catch (const InputError& error) {
        const Problem& problem = error.problems()[0];
        has_unapplied_text_ = true;
        editor_->markLine(problem.place.line);
        showText(error_,
                 tr("Not applied. Line %1: %2").arg(problem.place.line).arg(qs(problem.message)));
    }
    trouble_->setVisible(has_unapplied_text_);
    emit typed();
}

namespace pages {
Page* yamlPage(Workbench& bench) {
    return new YamlPage(bench);
}
} // namespace pages
} // namespace lotka
