#pragma once

#include "widgets/form/editor.hpp"
#include "widgets/form/form_rows.hpp"

#include <QScrollArea>

#include <map>

class QGridLayout;
class QLabel;
class QToolButton;

namespace lotka {

/// A form for one map of settings, built from its declaration. It shows only the settings that
/// apply, and folds the rare ones away. Each editor has the properties `setting` and `kind`, by
/// which the manual finds it.
class Form : public QScrollArea {
    Q_OBJECT

public:
    /// How a setting stands among the variants and the sweep.
    struct Standing {
        QString note;
        QString override_tip; ///< If it is not empty, the setting is marked, and can be reset.
        bool is_locked = false;
    };

    explicit Form(QWidget* parent = nullptr);

    /// Shows `value`, the setting at `path`. The editors are kept, with their focus, while the same
    /// settings apply. Each is named by its dotted path.
    void show(const Parameter& declaration, const Node& value, const Path& path,
              const OwnParameters& own = {}, const EditorContext& context = {});
    /// Puts each problem and note under the editor nearest its path.
    void annotate(const Problems& problems, const std::map<Path, QString>& notes,
                  const std::function<Standing(const Path&)>& standing = {});
    void focus(const Path& path);

signals:
    void edited(const lotka::Path& path, const lotka::Node& value, int gesture);
    /// It shows more or fewer settings, in new rows that `annotate` has yet to see.
    void refolded();
    void resetWanted(const lotka::Path& path);
    void sweepWanted(const lotka::Path& path, const lotka::Parameter& parameter);

private:
    struct Row : FormRow {
        Editor* editor = nullptr;
        QLabel* label = nullptr;
        QToolButton* reset = nullptr;
        QLabel* note = nullptr;
        QLabel* error = nullptr;
    };

    void refresh();
    void rebuild();
    void addRow(Row& row, QGridLayout& grid);
    void relay(const FormRow& row, const Node& value, int gesture);
    Row* nearest(const Path& path);

    Parameter declaration_;
    Node value_;
    Path path_;
    OwnParameters own_;
    EditorContext context_;
    bool is_unfolded_ = false;
    bool has_folded_ = false;
    std::vector<Row> rows_;
    QLabel* error_ = nullptr; ///< For problems with the whole map.
};

/// "Boot (s)" for `boot_s`.
QString labelOf(const Parameter& parameter);

} // namespace lotka
