#pragma once

#include "widgets/form/editor.hpp"
#include "widgets/form/form_rows.hpp"

#include <QScrollArea>
#include <QTimer>

#include <map>

class QGridLayout;
class QLabel;
class QToolButton;

namespace lotka {

/// A form for one map of settings, built from its declaration. It opens with the settings that
/// matter, and others are added from a list. Each editor has the properties `setting` and `kind`,
/// by which the manual finds it.
class Form : public QScrollArea {
    Q_OBJECT

public:
    /// A form opens with no more lines than this.
    static constexpr std::size_t most_lines = 12;

    /// How a setting stands among the variants and the sweep.
    struct Standing {
        QString note;
        QString override_tip; ///< If it is not empty, the setting is marked, and can be reset.
        bool is_locked = false;
    };

    Form();

    /// Shows `value`, the setting at `path`. The editors are kept, with their focus, while the same
    /// settings apply. Each is named by its dotted path.
    void show(const Parameter& declaration, const Node& value, const Path& path,
              const OwnParameters& own = {}, const EditorContext& context = {});
    /// Puts each problem and note under the editor nearest its path. A setting that is at fault
    /// gets a row.
    void annotate(const Problems& problems, const std::map<Path, QString>& notes,
                  const std::function<Standing(const Path&)>& standing = {});
    void focus(const Path& path);

signals:
    void edited(const lotka::Path& path, const lotka::Node& value, int gesture);
    void resetWanted(const lotka::Path& path);
    void sweepWanted(const lotka::Path& path, const lotka::Parameter& parameter);

private:
    struct Row : FormRow {
        Editor* editor = nullptr;
        QLabel* label = nullptr; ///< An inline row has that of its line.
        QToolButton* reset = nullptr;
        QLabel* note = nullptr;
        QLabel* error = nullptr;
        QString annotation; ///< In place of `about`.
    };
    struct Annotations {
        Problems problems;
        std::map<Path, QString> notes;
        std::function<Standing(const Path&)> standing;
    };

    void refresh();
    /// Takes out of `fresh.rows` the rows that had no room when the form opened.
    void tuck(FormRows& fresh);
    void rebuild();
    void addEditor(Row& row);
    void addLine(std::span<Row> rows, QGridLayout& grid);
    void addButtons(QGridLayout& grid);
    void offerSettings(QWidget* anchor);
    void addSetting(const FormRow& row);
    /// Gives the setting at `path` a row. False if it has one, or none can be had.
    bool reveal(const Path& path);
    void showAnnotations();
    void showStill(QLabel* label, const QString& text);
    Row* nearest(const Path& path);

    Parameter declaration_;
    Node value_;
    Path path_;
    OwnParameters own_;
    EditorContext context_;
    Annotations annotations_;
    std::set<Path> wanted_;              ///< Settings that keep their rows while the form is open.
    std::optional<std::set<Path>> past_; ///< The lines that it opened without, for want of room.
    std::vector<FormRow> absent_, tucked_; ///< Settings without a row: those unset, and those set.
    std::vector<Row> rows_;
    QLabel* error_ = nullptr; ///< For problems with the whole map.
    QTimer after_drag_;
};

/// "Boot (s)" for `boot_s`.
QString labelOf(const Parameter& parameter);

} // namespace lotka
