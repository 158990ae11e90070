#pragma once

#include "app/document/document.hpp"
#include "app/document/draft.hpp"
#include "widgets/code_editor.hpp"

#include <QLabel>

namespace lotka {

/// The scenario as text. Typing changes the document whenever the text parses.
class YamlPage : public QWidget, public Draft {
    Q_OBJECT

public:
    explicit YamlPage(Document& document);

    /// Whether it holds typing that does not parse, and so is not in the document.
    bool hasUnappliedText() const { return has_unapplied_text_; }

    Node unsaved() const override;
    void resume(const Node& typing) override;

signals:
    /// What `unsaved` gives may have changed.
    void typed();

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
    int gesture_ =
        -2; ///< Negative, to keep clear of the forms' gestures. A pause starts a new one.
    QTimer pause_;
};

} // namespace lotka
