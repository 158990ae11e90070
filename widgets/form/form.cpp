#include "widgets/form/form.hpp"

#include "engine/core/text.hpp"
#include "widgets/controls.hpp"
#include "widgets/qt_text.hpp"

#include <QApplication>
#include <QGridLayout>
#include <QPointer>
#include <QScrollBar>

#include <utility>

namespace lotka {
namespace {

using Type = Parameter::Type;

/// Lists of maps, and the settings with a place of their own in the outline, are not part of a
/// form.
bool belongsInForm(const Parameter& field, const Path& path) {
    const bool is_list_of_maps = field.type == Type::List && field.fields[0].type == Type::Group;
    return !is_list_of_maps &&
           !(path.empty() &&
             (field.type == Type::Group || field.type == Type::Edits || field.key == "version"));
}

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

bool looksTheSame(const Parameter& a, const Parameter& b) {
    const auto parts = [](const Parameter& p) {
        return std::tie(p.type, p.help, p.unit, p.fallback, p.min, p.max, p.slider_min,
                        p.slider_max);
    };
    return parts(a) == parts(b);
}

} // namespace

QString labelOf(const Parameter& parameter) {
    QString label = qs(parameter.label);
    if (label.isEmpty()) {
        label = qs(parameter.key);
        for (const char* unit : {"_per_s", "_s", "_mb", "_mbps", "_mi", "_w"})
            if (label.endsWith(unit) && !parameter.unit.empty())
                label.chop(static_cast<qsizetype>(std::strlen(unit)));
        label = label.left(1).toUpper() + label.mid(1).replace('_', ' ');
    }
    return parameter.unit.empty() ? label : label + " (" + qs(parameter.unit) + ")";
}

Form::Form(QWidget* parent) : QScrollArea(parent) {
    setWidgetResizable(true);
    setFrameShape(NoFrame);
    setMinimumWidth(270);
}

void Form::collect(std::vector<Row>& rows, const Parameter& declaration, const Node& value,
                   const Path& path, int depth, const OwnParameters& own) {
    const bool is_whole_form = depth < 0;
    if (!is_whole_form || declaration.type != Type::Group)
        rows.push_back({path, declaration, value, std::max(depth, 0)});
    if (declaration.type != Type::Kinded &&
        (declaration.type != Type::Group || (value.isEmpty() && !is_whole_form)))
        return;
    Parameters fields = declaration.fields;
    if (declaration.type == Type::Kinded) {
        const Kind* kind = declaration.findKind(lowercase(declaration.kindOf(value)));
        if (!kind) {
            if (!declaration.fields.empty() && !value.isMap())
                rows.push_back(
                    {path, Parameter(declaration.fields[0]).labelled("Value"), value, depth + 1});
            return;
        }
        rows.back().about = is_whole_form ? qs(kind->help.substr(0, kind->help.find(". "))) : "";
        fields = fieldsOf(declaration, value, own).value_or(kind->parameters);
    }
    const Node complete = withDefaults(fields, value);
    for (const Parameter& field : fields)
        if (belongsInForm(field, path) && (field.appliesTo(complete) || value.has(field.key)))
            collect(rows, field, value[field.key], path + field.key, depth + 1, own);
    // A key that is not declared is shown too, so that it can be cleared.
    for (const Node& entry : value.children)
        if (value.isMap() && entry.isScalar() && entry.key != "kind" &&
            !findParameter(fields, entry.key))
            rows.push_back(
                {path + entry.key,
                 declare::text(entry.key, "This setting is unknown.").labelled(entry.key), entry,
                 depth + 1});
}

void Form::show(const Parameter& declaration, const Node& value, const Path& path,
                const OwnParameters& own, const EditorContext& context) {
    std::vector<Row> rows;
    collect(
        rows, declaration, value, path, -1, own ? own : [](const Node&) { return Parameters(); });
    const auto same = [](const Row& a, const Row& b) {
        return a.path == b.path && a.about == b.about && looksTheSame(a.parameter, b.parameter);
    };
    path_ = path;
    if (std::exchange(folder_, context.folder) == context.folder &&
        std::ranges::equal(rows, rows_, same)) {
        for (std::size_t i = 0; i < rows.size(); ++i)
            rows_[i].value = std::move(rows[i].value);
    } else {
        const auto focused = std::ranges::find_if(rows_, [](const Row& row) {
            return row.editor->isAncestorOf(QApplication::focusWidget());
        });
        const std::optional<Row> resume =
            focused == rows_.end() ? std::nullopt : std::optional(*focused);
        rows_ = std::move(rows);
        // An editor that stays keeps its cursor, as typing in it may be what changed the form.
        for (Row& row : rows_)
            if (resume && same(row, *resume))
                row.editor = resume->editor;
        rebuild(context);
        if (const Row* row = resume ? nearest(resume->path) : nullptr;
            row && row->path == resume->path && row->editor != resume->editor)
            row->editor->setFocus();
    }
    for (const Row& row : rows_)
        row.editor->showValue(row.value);
}

void Form::rebuild(const EditorContext& context) {
    if (!widget())
        setWidget(new QWidget);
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
    grid->setVerticalSpacing(5);
    grid->setColumnStretch(1, 1);
    grid->addWidget(error_ = errorLabel(), 0, 0, 1, 2);
    int line = 1;
    QWidget* previous = nullptr;
    for (Row& row : rows_) {
        if (!row.editor) {
            row.editor = makeEditor(row.parameter, context);
            const bool picks_kind = row.parameter.type == Type::Kinded;
            row.editor->setObjectName(qs(joined(picks_kind ? row.path + "kind" : row.path, ".")));
            connect(row.editor, &Editor::edited, this,
                    [this, editor = row.editor](const Node& value, int gesture) {
                        relay(Row(*std::ranges::find(rows_, editor, &Row::editor)), value, gesture);
                    });
        }
        QLabel* label = plainLabel(labelOf(row.parameter));
        label->setWordWrap(label->text().size() > 16);
        label->setIndent(10 * row.depth);
        row.editor->setAccessibleName(label->text());
        for (QWidget* part : std::initializer_list<QWidget*>{label, row.editor})
            part->setToolTip(plainAsRich(qs(row.parameter.help + "\n\n" + row.parameter.key + ": " +
                                            row.parameter.expectation())));
        const bool is_wide =
            row.parameter.type == Type::Edits || row.parameter.key == "description";
        grid->addWidget(label, is_wide ? line++ : line, 0);
        grid->addWidget(row.editor, line++, is_wide ? 0 : 1, 1, is_wide ? 2 : 1);
        grid->addWidget(row.note = hintLabel(), line++, 0, 1, 2);
        grid->addWidget(row.error = errorLabel(), line++, 0, 1, 2);
        showText(row.note, row.about);
        if (previous)
            setTabOrder(previous, row.editor);
        previous = row.editor;
    }
    grid->setRowStretch(line, 1);
}

void Form::relay(const Row& row, const Node& value, int gesture) {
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

void Form::annotate(const Problems& problems, const std::map<Path, QString>& notes) {
    std::map<QLabel*, Problems> nearby;
    for (const Problem& problem : problems)
        if (const Row* row = nearest(problem.path); row || problem.path == path_)
            nearby[row ? row->error : error_].push_back(problem);
    if (error_)
        showProblems(error_, nearby[error_]);
    for (const Row& row : rows_) {
        showProblems(row.error, nearby[row.error]);
        showText(row.note, notes.contains(row.path) ? notes.at(row.path) : row.about);
    }
}

void Form::focus(const Path& path) {
    if (const Row* row = nearest(path)) {
        row->editor->setFocus();
        ensureWidgetVisible(row->editor);
    }
}

} // namespace lotka
