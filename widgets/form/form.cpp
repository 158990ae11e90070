#include "widgets/form/form.hpp"

#include "engine/core/text.hpp"
#include "widgets/controls.hpp"
#include "widgets/icons.hpp"
#include "widgets/qt_text.hpp"

#include <QApplication>
#include <QGridLayout>
#include <QToolButton>

namespace lotka {
namespace {

using Type = Parameter::Type;

/// Beside its editor, a message needs no path.
void showProblems(QLabel* label, const Problems& problems) {
    QStringList lines;
    for (const Problem& problem : problems) {
        const std::size_t prefix = problem.message.find(": ");
        const bool has_path = !problem.path.empty() && prefix != std::string::npos &&
                              problem.message.substr(0, prefix).ends_with(problem.path.back());
        lines << qs(problem.message.substr(has_path ? prefix + 2 : 0));
    }
    if (!problems.empty())
        setTextColour(label, hasErrors(problems) ? error_colour : warning_colour);
    showText(label, lines.join('\n'));
}

/// The path of what the row's editor changes.
Path settingOf(const FormRow& row) {
    return row.parameter.type == Type::Kinded ? row.path + "kind" : row.path;
}

} // namespace

QString labelOf(const Parameter& parameter) {
    return qs(titleOf(parameter));
}

Form::Form(QWidget* parent) : QScrollArea(parent) {
    setWidgetResizable(true);
    setFrameShape(NoFrame);
    setFocusPolicy(Qt::NoFocus);
    setMinimumWidth(270);
    setWidget(new QWidget);
}

void Form::show(const Parameter& declaration, const Node& value, const Path& path,
                const OwnParameters& own, const EditorContext& context) {
    if (std::exchange(path_, path) != path)
        is_unfolded_ = false;
    if (context_.folder != context.folder)
        rows_.clear();
    declaration_ = declaration;
    value_ = value;
    own_ = own;
    context_ = context;
    refresh();
}

void Form::refresh() {
    const auto focused = std::ranges::find_if(rows_, [](const Row& row) {
        return row.editor->isAncestorOf(QApplication::focusWidget());
    });
    const std::optional<Row> resume =
        focused == rows_.end() ? std::nullopt : std::optional(*focused);
    FormRows fresh = rowsOf(declaration_, value_, path_, own_, [&](const Path& path) {
        return is_unfolded_ || (resume && startsWith(resume->path, path));
    });
    if (std::exchange(has_folded_, fresh.folded > 0) == (fresh.folded > 0) && widget()->layout() &&
        std::ranges::equal(fresh.rows, rows_, &FormRow::looksLike)) {
        for (std::size_t i = 0; i < rows_.size(); ++i)
            rows_[i].value = std::move(fresh.rows[i].value);
    } else {
        rows_.clear();
        // An editor that stays keeps its cursor, as typing in it may be what changed the form.
        for (const FormRow& row : fresh.rows)
            rows_.push_back({row, resume && row.looksLike(*resume) ? resume->editor : nullptr});
        rebuild();
        if (const Row* row = resume ? nearest(resume->path) : nullptr;
            row && row->path == resume->path && row->editor != resume->editor)
            row->editor->setFocus();
    }
    for (const Row& row : rows_)
        row.editor->showValue(row.value);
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
    grid->addWidget(error_ = errorLabel(), 0, 0, 1, 4);
    for (Row& row : rows_)
        addRow(row, *grid);
    if (has_folded_) {
        QToolButton* more =
            iconButton(is_unfolded_ ? "fold" : "unfold",
                       is_unfolded_ ? tr("Fewer settings") : tr("More settings"), "more settings");
        more->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
        grid->addWidget(more, grid->rowCount(), 0, 1, 4, Qt::AlignLeft);
        connect(more, &QToolButton::clicked, this, [this] {
            is_unfolded_ = !is_unfolded_;
            rows_.clear();
            refresh();
            emit refolded();
            findChild<QToolButton*>("more settings")->setFocus();
        });
    }
    grid->setRowStretch(grid->rowCount(), 1);
    chainTabs(this);
}

void Form::addRow(Row& row, QGridLayout& grid) {
    const Parameter& parameter = row.parameter;
    const QString title = labelOf(parameter);
    if (!row.editor) {
        row.editor = row.is_item ? makeRemover() : makeEditor(parameter, context_);
        row.editor->setObjectName(qs(joined(settingOf(row), ".")));
        connect(row.editor, &Editor::edited, this,
                [this, editor = row.editor](const Node& value, int gesture) {
                    relay(FormRow(*std::ranges::find(rows_, editor, &Row::editor)), value, gesture);
                });
    }
    row.editor->setProperty("setting", qs(joined(row.path, ".")));
    row.editor->setProperty(
        "kind", qs(declaration_.type == Type::Kinded ? declaration_.kindOf(value_) : ""));
    row.label = plainLabel(title);
    row.label->setWordWrap(title.size() > 15);
    row.label->setIndent(10 * row.depth);
    row.editor->setAccessibleName(title);
    for (QWidget* part : row.editor->findChildren<QWidget*>())
        if (part->accessibleName().isEmpty() || part->inherits("QComboBox"))
            part->setAccessibleName(title);
    for (QWidget* part : std::initializer_list<QWidget*>{row.label, row.editor})
        part->setToolTip(plainAsRich(
            qs(parameter.help + "\n\n" + parameter.key + ": " + parameter.expectation()) +
            tr(". F1 opens the manual.")));

    const bool is_wide = parameter.type == Type::Edits || parameter.key == "description" ||
                         parameter.key == "caption";
    const bool sweeps = context_.offers_sweeps && parameter.slider_max > parameter.slider_min;
    int line = grid.rowCount();
    grid.addWidget(row.label, line, 0);
    row.label->setVisible(row.path != path_ || !is_wide);
    if (context_.has_variants) {
        row.reset = iconButton("reset", tr("Reset %1").arg(title),
                               qPrintable("reset " + row.editor->objectName()), true);
        row.reset->setFixedSize(18, 20);
        grid.addWidget(row.reset, line, 1);
        row.reset->hide();
        connect(row.reset, &QToolButton::clicked, this,
                [this, path = settingOf(row)] { emit resetWanted(path); });
    }
    line += is_wide ? 1 : 0;
    grid.addWidget(row.editor, line, is_wide ? 0 : 2, 1, is_wide ? 4 : sweeps ? 1 : 2);
    if (sweeps) {
        QToolButton* sweep = iconButton("sweep", tr("Sweep %1 over a range").arg(title),
                                        qPrintable("sweep " + row.editor->objectName()));
        sweep->setFixedSize(20, 22);
        sweep->setIconSize({14, 14});
        grid.addWidget(sweep, line, 3);
        connect(sweep, &QToolButton::clicked, this,
                [this, path = row.path, parameter] { emit sweepWanted(path, parameter); });
    }
    grid.addWidget(row.note = hintLabel(), line + 1, 0, 1, 4);
    grid.addWidget(row.error = errorLabel(), line + 2, 0, 1, 4);
    showText(row.note, row.about);
}

void Form::relay(const FormRow& row, const Node& value, int gesture) {
    if (row.parameter.type != Type::Kinded)
        emit edited(row.path, value, gesture);
    else if (value.value == plain_kind)
        emit edited(row.path, row.value["mean"], gesture);
    else
        emit edited(row.path + "kind", value, gesture);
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
    std::map<QLabel*, Problems> nearby;
    for (const Problem& problem : problems)
        if (const Row* row = nearest(problem.path);
            row || problem.path == path_ || (!path_.empty() && parentOf(problem.path) == path_))
            nearby[row ? row->error : error_].push_back(problem);
    if (error_)
        showProblems(error_, nearby[error_]);
    for (const Row& row : rows_) {
        const Standing stands = standing ? standing(settingOf(row)) : Standing();
        showProblems(row.error, nearby[row.error]);
        showText(row.note, !stands.note.isEmpty()     ? stands.note
                           : notes.contains(row.path) ? notes.at(row.path)
                                                      : row.about);
        row.editor->setEnabled(!stands.is_locked);
        if (!row.reset || row.reset->isHidden() == stands.override_tip.isEmpty())
            continue;
        row.reset->setVisible(!stands.override_tip.isEmpty());
        row.reset->setToolTip(plainAsRich(stands.override_tip));
        row.label->setForegroundRole(stands.override_tip.isEmpty() ? QPalette::WindowText
                                                                   : QPalette::Link);
    }
}

void Form::focus(const Path& path) {
    if (const Row* row = nearest(path); (!row || row->path != path) && has_folded_) {
        is_unfolded_ = true;
        refresh();
        emit refolded();
    }
    if (const Row* row = nearest(path)) {
        row->editor->setFocus();
        ensureWidgetVisible(row->editor);
    }
}

} // namespace lotka
