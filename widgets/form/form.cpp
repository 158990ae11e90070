#include "widgets/form/form.hpp"

#include "engine/core/text.hpp"
#include "widgets/controls.hpp"
#include "widgets/form/number_editor.hpp"
#include "widgets/qt_text.hpp"

#include <QApplication>
#include <QGridLayout>
#include <QToolButton>

namespace lotka {
namespace {

using Type = Parameter::Type;

/// Beside its editor, a message needs no path.
QString problemsText(const Problems& problems) {
    QStringList lines;
    for (const Problem& problem : problems) {
        const std::size_t prefix = problem.message.find(": ");
        const bool has_path = !problem.path.empty() && prefix != std::string::npos &&
                              problem.message.substr(0, prefix).ends_with(problem.path.back());
        lines << qs(problem.message.substr(has_path ? prefix + 2 : 0));
    }
    return lines.join('\n');
}

bool choosesKind(const FormRow& row) {
    return row.parameter.type == Type::Kinded;
}

/// The path of the setting that the row shows.
Path settingOf(const FormRow& row) {
    return choosesKind(row) ? row.path + "kind" : row.path;
}

QToolButton* textButton(const QString& icon, const QString& text, const char* name) {
    QToolButton* made = iconButton(icon, text, name);
    made->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    return made;
}

} // namespace

QString labelOf(const Parameter& parameter) {
    return qs(titleOf(parameter));
}

Form::Form() {
    setWidgetResizable(true);
    setFrameShape(NoFrame);
    setFocusPolicy(Qt::NoFocus);
    setMinimumWidth(270);
    setWidget(new QWidget);
    after_drag_.setSingleShot(true);
    after_drag_.setInterval(200);
    connect(&after_drag_, &QTimer::timeout, this, &Form::showAnnotations);
}

void Form::show(const Parameter& declaration, const Node& value, const Path& path,
                const OwnParameters& own, const EditorContext& context) {
    const auto kindOf = [](const Node& of) { return of.isScalar() ? of.value : of.text("kind"); };
    if (std::exchange(path_, path) != path || kindOf(value) != kindOf(value_)) {
        wanted_.clear();
        past_.reset();
    }
    if (context_.folder != context.folder)
        rows_.clear();
    declaration_ = declaration;
    value_ = value;
    own_ = own;
    context_ = context;
    refresh();
}

void Form::tuck(FormRows& fresh) {
    if (!past_)
        past_ = pathsPast(fresh.rows, most_lines);
    tucked_.clear();
    std::vector<FormRow> kept;
    for (bool stays = true; FormRow & row : fresh.rows) {
        stays = row.is_inline ? stays : !past_->contains(row.path);
        if (stays)
            kept.push_back(std::move(row));
        else if (!row.is_inline && row.value.isEmpty() && !row.parameter.is_required)
            fresh.absent.push_back({row.path, row.parameter});
        else if (!row.is_inline)
            tucked_.push_back(std::move(row));
    }
    fresh.rows = std::move(kept);
}

void Form::refresh() {
    const auto focused = std::ranges::find_if(rows_, [](const Row& row) {
        return row.editor->isAncestorOf(QApplication::focusWidget());
    });
    const std::optional<Row> resume =
        focused == rows_.end() ? std::nullopt : std::optional(*focused);
    if (resume) // Clearing a field must not take it away.
        for (Path path = resume->path; path.size() > path_.size(); path.pop_back())
            wanted_.insert(path);
    const std::pair buttons(absent_.empty(), tucked_.size());
    FormRows fresh = rowsOf(declaration_, value_, path_, own_,
                            [&](const Path& path) { return wanted_.contains(path); });
    tuck(fresh);
    absent_ = std::move(fresh.absent);
    if (buttons == std::pair(absent_.empty(), tucked_.size()) && widget()->layout() &&
        std::ranges::equal(fresh.rows, rows_, &FormRow::looksLike)) {
        for (std::size_t i = 0; i < rows_.size(); ++i)
            static_cast<FormRow&>(rows_[i]) = std::move(fresh.rows[i]);
    } else {
        rows_.clear();
        // An editor that stays keeps its cursor, as typing in it may be what changed the form.
        for (const FormRow& row : fresh.rows)
            rows_.push_back({row, resume && row.looksLike(*resume) ? resume->editor : nullptr});
        rebuild();
        if (const Row* row = resume ? nearest(resume->path) : nullptr;
            row && row->path == resume->path &&
            std::ranges::count(rows_, resume->editor, &Row::editor) == 0)
            row->editor->setFocus();
    }
    for (const Row& row : rows_) {
        row.editor->showValue(row.value);
        showStill(row.note, row.annotation.isEmpty() ? row.about : row.annotation);
    }
}

void Form::rebuild() {
    QWidget* page = widget();
    delete page->layout();
    for (QWidget* child : page->findChildren<QWidget*>(Qt::FindDirectChildrenOnly)) {
        if (std::ranges::count(rows_, child, &Row::editor) > 0)
            continue;
        child->disconnect(this);
        child->setObjectName({});
        child->hide();
        child->deleteLater(); // It may be in the middle of the signal that led here.
    }
    auto* grid = new QGridLayout(page);
    grid->setContentsMargins(12, 6, 8, 10);
    grid->setVerticalSpacing(6);
    grid->setHorizontalSpacing(4);
    grid->setColumnStretch(2, 1);
    grid->setColumnMinimumWidth(1, context_.has_variants ? 18 : 2);
    grid->addWidget(error_ = errorLabel(), 0, 0, 1, 3);
    for (auto first = rows_.begin(); first != rows_.end();) {
        const auto next = std::ranges::find(first + 1, rows_.end(), false, &Row::is_inline);
        addLine({first, next}, *grid);
        first = next;
    }
    addButtons(*grid);
    grid->setRowStretch(grid->rowCount(), 1);
    chainTabs(this);
}

void Form::addEditor(Row& row) {
    const Parameter& parameter = row.parameter;
    const QString title = labelOf(parameter);
    if (!row.editor) {
        row.editor = row.is_item                              ? makeRemover()
                     : row.is_inline && parameter.isNumeric() ? new NumberEditor(parameter, true)
                                                              : makeEditor(parameter, context_);
        row.editor->setObjectName(qs(joined(settingOf(row), ".")));
        connect(row.editor, &Editor::edited, this,
                [this, path = row.parameter.fields.empty() ? settingOf(row) : row.path](
                    const Node& value, int gesture) { emit edited(Path(path), value, gesture); });
    }
    row.editor->setProperty("setting", qs(joined(row.path, ".")));
    row.editor->setProperty("starts line", !row.is_inline);
    row.editor->setProperty(
        "kind", qs(declaration_.type == Type::Kinded ? declaration_.kindOf(value_) : ""));
    row.editor->setAccessibleName(title);
    for (QWidget* part : row.editor->findChildren<QWidget*>())
        if (part->accessibleName().isEmpty() || part->inherits("QComboBox"))
            part->setAccessibleName(title);
    row.editor->setToolTip(
        plainAsRich(qs(parameter.help + "\n\n" + parameter.key + ": " + parameter.expectation()) +
                    tr(". F1 opens the manual.")));
    if (!context_.has_variants)
        return;
    row.reset = iconButton("reset", tr("Reset %1").arg(title),
                           qPrintable("reset " + row.editor->objectName()), true);
    row.reset->setFixedSize(18, 20);
    row.reset->setParent(widget());
    row.reset->hide();
    connect(row.reset, &QToolButton::clicked, this,
            [this, path = settingOf(row)] { emit resetWanted(path); });
}

void Form::addLine(std::span<Row> rows, QGridLayout& grid) {
    const Parameter& lead = rows[0].parameter;
    const QString title = labelOf(lead);
    const bool is_wide =
        lead.type == Type::Edits || lead.key == "description" || lead.key == "caption";
    QLabel* label = plainLabel(title);
    label->setWordWrap(title.size() > 15);
    label->setIndent(10 * rows[0].depth);
    int line = grid.rowCount();
    grid.addWidget(label, line, 0);
    label->setVisible(rows[0].path != path_ || !is_wide);
    QBoxLayout* editors = row({});
    editors->setSpacing(4);
    for (Row& row : rows) {
        addEditor(row);
        row.label = label;
        if (row.reset && row.is_inline)
            editors->addWidget(row.reset);
        else if (row.reset)
            grid.addWidget(row.reset, line, 1);
        editors->addWidget(row.editor, rows.size() > 1 && !row.is_inline ? 0 : 1);
        if (!context_.offers_sweeps || row.parameter.slider_max <= row.parameter.slider_min)
            continue;
        QToolButton* sweep = iconButton("sweep", tr("Sweep %1 over a range").arg(title),
                                        qPrintable("sweep " + row.editor->objectName()));
        sweep->setFixedSize(20, 22);
        sweep->setIconSize({14, 14});
        editors->addWidget(sweep);
        connect(sweep, &QToolButton::clicked, this,
                [this, path = row.path, parameter = row.parameter] {
                    emit sweepWanted(path, parameter);
                });
    }
    if (rows.size() == 1 && choosesKind(rows[0]) && !lead.fields.empty())
        editors->addStretch(100);
    label->setToolTip(rows[0].editor->toolTip());
    line += is_wide ? 1 : 0;
    grid.addLayout(editors, line, is_wide ? 0 : 2, 1, is_wide ? 3 : 1);
    for (Row& row : rows) {
        grid.addWidget(row.note = hintLabel(), ++line, 0, 1, 3);
        grid.addWidget(row.error = errorLabel(), ++line, 0, 1, 3);
        row.note->setIndent(label->indent());
        showText(row.note, row.about);
    }
}

void Form::addButtons(QGridLayout& grid) {
    if (!tucked_.empty()) {
        QToolButton* more =
            textButton("unfold", tr("Show %1 more").arg(tucked_.size()), "more settings");
        grid.addWidget(more, grid.rowCount(), 0, 1, 3, Qt::AlignLeft);
        connect(more, &QToolButton::clicked, this, [this] {
            const Path first = tucked_.at(0).path;
            for (const FormRow& row : tucked_)
                past_->erase(row.path);
            refresh();
            showAnnotations();
            focus(first);
        });
    }
    if (!absent_.empty()) {
        QToolButton* add = textButton("add", tr("Add a setting…"), "add a setting");
        grid.addWidget(add, grid.rowCount(), 0, 1, 3, Qt::AlignLeft);
        connect(add, &QToolButton::clicked, this, [this, add] { offerSettings(add); });
    }
}

void Form::offerSettings(QWidget* anchor) {
    std::vector<Choice> choices;
    for (const FormRow& row : absent_)
        choices.push_back({joined(row.path, "."),
                           (row.about.isEmpty() ? "" : row.about + ": ") + labelOf(row.parameter),
                           qs(row.parameter.help)});
    Picker::open(anchor, choices, Picker::Mode::One,
                 [this, offered = absent_](const std::string& key) {
                     for (const FormRow& row : offered)
                         if (joined(row.path, ".") == key)
                             addSetting(row);
                 });
}

/// A group is switched on, and a list of groups gets its first item, each with its usual fields.
void Form::addSetting(const FormRow& row) {
    const Parameter& setting = row.parameter;
    const bool has_items = setting.type == Type::List && setting.fields[0].type == Type::Group;
    reveal(row.path);
    if (has_items || setting.type == Type::Group) {
        const Path holder = has_items ? row.path + "0" : row.path;
        for (const Parameter& field : (has_items ? setting.fields[0] : setting).fields)
            if (!field.is_rare)
                wanted_.insert(holder + field.key);
        emit edited(row.path, has_items ? Node::list({Node::map()}) : Node::map(), 0);
    }
    showAnnotations();
    focus(row.path);
}

bool Form::reveal(const Path& path) {
    std::vector<Path> holders;
    for (const std::vector<FormRow>* rows : {&absent_, &tucked_})
        for (const FormRow& row : *rows)
            if (startsWith(path, row.path))
                holders.push_back(row.path);
    for (const Path& holder : holders) {
        wanted_.insert(holder);
        past_->erase(holder);
    }
    if (!holders.empty())
        refresh();
    return !holders.empty();
}

Form::Row* Form::nearest(const Path& path) {
    Row* best = nullptr;
    for (Row& row : rows_)
        if (startsWith(path, row.path) && (!best || row.path.size() >= best->path.size()))
            best = &row;
    return best;
}

void Form::annotate(const Problems& problems, const std::map<Path, QString>& notes,
                    const std::function<Standing(const Path&)>& standing) {
    annotations_ = {problems, notes, standing};
    showAnnotations();
}

/// During a drag a label keeps its room, so that no control moves under the pointer.
void Form::showStill(QLabel* label, const QString& text) {
    if (isSliding()) {
        if (label->isVisible()) {
            label->setFixedHeight(label->height());
            label->setText(text);
        }
        return after_drag_.start();
    }
    label->setMinimumHeight(0);
    label->setMaximumHeight(QWIDGETSIZE_MAX);
    showText(label, text);
}

void Form::showAnnotations() {
    const auto& [problems, notes, standing] = annotations_;
    for (const Problem& problem : problems)
        if (problem.severity == Severity::Error)
            reveal(problem.path);
    std::map<QLabel*, Problems> nearby;
    for (const Problem& problem : problems)
        if (const Row* row = nearest(problem.path);
            row || problem.path == path_ ||
            (!path_.empty() && startsWith(problem.path, path_) &&
             problem.path[path_.size()] != "hosts"))
            nearby[row ? row->error : error_].push_back(problem);
    const auto showProblems = [&](QLabel* label) {
        if (!nearby[label].empty())
            setTextColour(label, hasErrors(nearby[label]) ? error_colour : warning_colour);
        showStill(label, problemsText(nearby[label]));
    };
    if (error_)
        showProblems(error_);
    std::set<const QLabel*> marked;
    for (QString before; Row & row : rows_) {
        const Standing stands = standing ? standing(settingOf(row)) : Standing();
        showProblems(row.error);
        const auto note = notes.find(row.path);
        row.annotation = !stands.note.isEmpty() ? stands.note
                         : note == notes.end()  ? ""
                                                : note->second;
        if (std::exchange(before, row.annotation) == row.annotation && row.is_inline)
            row.annotation.clear();
        showStill(row.note, row.annotation.isEmpty() ? row.about : row.annotation);
        row.editor->setEnabled(!stands.is_locked);
        if (!row.reset)
            continue;
        if (!stands.override_tip.isEmpty())
            marked.insert(row.label);
        row.reset->setVisible(!stands.override_tip.isEmpty());
        row.reset->setToolTip(plainAsRich(stands.override_tip));
        const QPalette::ColorRole role =
            marked.contains(row.label) ? QPalette::Link : QPalette::Text;
        if (row.label->foregroundRole() != role)
            row.label->setForegroundRole(role);
    }
}

void Form::focus(const Path& path) {
    if (reveal(path))
        showAnnotations();
    if (const Row* row = nearest(path)) {
        row->editor->setFocus();
        ensureWidgetVisible(row->editor);
    }
}

} // namespace lotka
