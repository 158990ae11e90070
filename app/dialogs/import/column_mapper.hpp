#pragma once

#include "app/dialogs/import/reading.hpp"

#include <QTableWidget>

namespace lotka {

/// The first rows of a table, with a list above each column that says what it holds. A click on a
/// cell filters the rows by it.
class ColumnMapper : public QTableWidget {
    Q_OBJECT

public:
    using Edits = std::vector<std::pair<Path, Node>>;

    ColumnMapper();

    void present(const TableLayout& layout, const Import& import);

signals:
    /// New values for settings of the file. An empty one is removed.
    void edited(const lotka::ColumnMapper::Edits& edits, bool changes_times);

private:
    void rebuild();
    void choose(std::size_t column, const std::string& name);
    Edits seriesEdits(const std::set<std::string>& changed) const;
    void showFilters(int row, int column);

    TableLayout layout_;
    Import import_;
};

/// "3 columns, separated by semicolons. Line 2 is the header."
QString describeLayout(const TableLayout& layout);

} // namespace lotka
