#pragma once

#include "engine/workload/readers/tables/dialects.hpp"
#include "engine/workload/readers/tables/header_row.hpp"
#include "engine/workload/readers/tables/units.hpp"

namespace lotka {

/// A refusal that also says how far the table was understood.
class TableError : public InputError {
public:
    TableError(Problem problem, TableLayout understood)
        : InputError(Problems{std::move(problem)}),
          layout(std::make_shared<TableLayout>(std::move(understood))) {}

    std::shared_ptr<const TableLayout> layout;
};

/// The named, typed columns of any container. A reader looks at the first rows, chooses its
/// columns, and loads those alone. Every refusal throws TableError.
class Table {
public:
    /// `expected.named` need not repeat what the input's options name. It refers to `input`.
    explicit Table(const Input& input, Expected expected = {});

    const ReadOptions& options() const { return input_.options; }
    const std::stop_token& stop() const { return input_.stop; }
    const Dialect& dialect() const { return *dialect_; }
    bool isWorkbook() const { return !input_.workbook.empty(); }

    bool isRequestLog() const { return layout_.is_request_log; }

    std::size_t width() const { return layout_.width; }
    const std::vector<std::string>& headers() const { return layout_.headers; }
    /// Empty if the column has none.
    std::string header(std::size_t column) const {
        return column < headers().size() ? headers()[column] : "";
    }
    /// Its cell in a row of units under the header, if there is one.
    std::string unitUnderHeader(std::size_t column) const {
        return column < units_.size() ? units_[column] : "";
    }
    /// The column headed "unit", if any. `load` always includes it.
    std::optional<std::size_t> unitColumn() const { return unit_column_; }
    /// The headers as a list for a message, cut short if there are many.
    std::string listOfHeaders() const;
    /// How a setting would name the column: by its header if that is its own, or its position.
    std::string referenceTo(std::size_t column) const;
    /// The column whose header has the same key as `header`. Two such columns are an error.
    std::optional<std::size_t> find(std::string_view header) const;
    /// The column that the user named by its header or else its position; nothing for `no_column`.
    std::optional<std::size_t> locate(const std::string& name) const;
    /// The column that the dialect has for one of Lotka's names.
    std::optional<std::size_t> usualColumn(const std::string& name) const;
    /// How many headers at the end count up from 0 or 1.
    std::size_t numberedHeaders() const;

    /// The first rows of data, with every column, and before any filter.
    const Sheet& firstRows() const { return first_rows_; }
    CellKind kind(std::size_t column) const { return kindOfColumn(first_rows_, column); }
    /// The column's first cell in `firstRows` that states something.
    std::string_view firstValue(std::size_t column) const;
    /// The decimal mark that is stated, or that the first rows suggest.
    char likelyDecimalMark() const { return layout_.decimal_mark; }

    /// Says what a column holds, in Lotka's name for that.
    void use(const std::string& name, std::size_t column) { layout_.columns.emplace(name, column); }
    /// Reads `columns` of every row that counts, in place of those that were loaded.
    void load(std::vector<std::size_t> columns);
    std::size_t rows() const { return rows_.rows(); }
    int line(std::size_t row) const { return rows_.line(row); }
    Place placeOf(std::size_t row) const { return {input_.file, line(row), 1}; }
    /// Empty in a column that is not loaded.
    std::string_view cell(std::size_t row, std::size_t column) const {
        return rows_.cell(row, column < places_.size() ? places_[column] : SIZE_MAX);
    }

    /// Settles the decimal mark from the loaded cells of `columns`.
    void settleDecimalMark(const std::vector<std::size_t>& columns);
    char decimalMark() const { return layout_.decimal_mark; }

    /// With remedies, `message` is the cause alone, and they are added to it as the fix.
    [[noreturn]] void refuse(std::size_t row, std::size_t column, const std::string& message,
                             std::vector<Remedy> remedies = {}) const;
    [[noreturn]] void refuseHeader(const std::string& message,
                                   std::vector<Remedy> remedies = {}) const;
    /// Refuses the table because it is unclear which of `columns` the setting at `path` is to name.
    [[noreturn]] void askForColumn(const std::string& cause, const Path& path,
                                   const std::vector<std::size_t>& columns) const;
    void note(std::string message) { guess(std::move(message), {}); }
    /// Warns of a guess. `settings` would state it, and so end the warning.
    void guess(std::string message, std::vector<Remedy> settings);
    /// Says which line was taken for the header, where none of its names was asked for.
    void noteHeader();
    /// Gives the trace its layout and notes.
    void finish(Trace& trace);

private:
    void readFirstRows(const Expected& expected);
    DataStart statedDataStart(const Sheet& rows) const;
    void noteTitle(const Sheet& rows, const DataStart& start);
    bool isHeader(const CellRow& row) const;
    void checkWidth(const CellRow& row) const;
    TableLayout layout() const;
    [[noreturn]] void refuseAt(int line, std::size_t column, std::string_view text,
                               const std::string& message, std::vector<Remedy> remedies = {}) const;

    const Input& input_;
    std::unique_ptr<Container> container_;
    TableLayout layout_;
    const Dialect* dialect_ = nullptr;
    std::vector<std::string> units_;
    std::optional<std::size_t> unit_column_;
    Sheet first_rows_, rows_;
    std::size_t rows_above_ = 0; ///< The container's rows before the data.
    std::size_t header_cells_ = 0;
    std::optional<double> promised_rows_;
    std::vector<std::size_t> places_; ///< By column: where `rows_` has it.
    Problems notes_;
};

/// "units: {elapsed: ms}".
std::string spelled(const Remedy& remedy);

} // namespace lotka
