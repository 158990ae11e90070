#include "engine/workload/readers/tables/table.hpp"

#include "engine/workload/readers/tables/row_filter.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace lotka {
namespace {

constexpr std::size_t most_first_rows = 1000;

Expected withNamesOf(const ReadOptions& options, Expected expected) {
    std::vector<std::string>& named = expected.named;
    for (const auto& [name, header] : options.columns)
        named.push_back(header);
    named.insert(named.end(), options.value_columns.begin(), options.value_columns.end());
    expected.has_several_columns =
        expected.has_several_columns ||
        std::ranges::any_of(named, [](const std::string& name) { return positionOf(name) > 0U; });
    return expected;
}

/// A cell in quotes may have blanks at its ends.
std::string_view tidied(std::string_view cell) {
    const auto is_plain = [](char letter) { return static_cast<unsigned char>(letter) > ' '; };
    return cell.empty() || (is_plain(cell.front()) && is_plain(cell.back())) ? cell : trimmed(cell);
}

bool isBlank(const CellRow& row) {
    return std::ranges::all_of(row.cells, &std::string_view::empty, tidied);
}

bool marksTotals(std::string_view cell) {
    if (cell.size() < 3 || cell.size() > 12 || !std::strchr("tTsSgG", cell[0]))
        return false;
    const std::string key = headerKey(cell);
    return key == "total" || key == "totals" || key == "sum" || key == "grand_total";
}

/// What the cell alone proves: '.', ',', or 0 for nothing.
char decimalMarkOf(std::string_view number) {
    const bool with_point = readNumber(number, '.').has_value();
    return with_point == readNumber(number, ',').has_value() ? '\0' : with_point ? '.' : ',';
}

bool hasMark(std::string_view text) {
    return std::ranges::any_of(text, [](char letter) { return letter == '.' || letter == ','; });
}

} // namespace

Table::Table(const Input& input, Expected expected) : input_(input) {
    expected = withNamesOf(input.options, std::move(expected));
    container_ = openContainer(input, expected);
    layout_ = container_->layout;
    readFirstRows(expected);
    for (std::size_t row = 0; row < first_rows_.rows(); ++row)
        layout_.width = std::max(layout_.width, first_rows_.width(row));
    if (headers().empty())
        layout_.headers = gridWorkloadHeaders(input, width());
    layout_.width = std::max(layout_.width, headers().size());
    dialect_ = &dialectOf(headers());
    // Slurm's headers are also anybody's, so it takes its layout or one of its steps as well.
    if (dialect_->is_slurm && layout_.separator != '|' &&
        !layout_.container.starts_with("columns") &&
        input.text.find(".batch") == std::string_view::npos &&
        !findAnyOf(headers(), "JobIDRaw|ElapsedRaw|AllocCPUS|AllocTRES|ExitCode|MaxRSS"))
        dialect_ = &dialectOf({});
    unit_column_ = findAnyOf(headers(), "unit|units");
    layout_.writer = dialect_->name;
    char mark = options().decimal_mark;
    for (std::size_t row = 0; row < std::min(first_rows_.rows(), rows_for_layout); ++row)
        for (const std::string_view cell : first_rows_.cellsOf(row))
            mark = mark == 0 && hasMark(cell) ? decimalMarkOf(cell) : mark;
    layout_.decimal_mark = mark == 0 ? '.' : mark;
}

void Table::readFirstRows(const Expected& expected) {
    const char separator = layout_.separator;
    Sheet rows;
    std::vector<std::string_view> cells;
    container_->read([&](const CellRow& row) {
        if (isBlank(row))
            return true;
        if (row.line < options().header_row && headers().empty()) {
            ++rows_above_;
            return true;
        }
        // Only the last few of a long run of comments can be the header.
        if (rows.rows() >= rows_for_layout / 2 && isRemark(row, separator) &&
            isRemark({0, rows.cellsOf(0)}, separator) &&
            isRemark({0, rows.cellsOf(rows.rows() - 1)}, separator))
            rows_above_ += std::exchange(rows, {}).rows();
        cells.resize(row.cells.size());
        std::ranges::transform(row.cells, cells.begin(), tidied);
        rows.add({row.line, cells});
        return rows.rows() < most_first_rows && rows.bytes() < 4 * limits::start_bytes;
    });
    DataStart start = !headers().empty()          ? DataStart()
                      : options().header_row >= 0 ? statedDataStart(rows)
                                                  : findDataStart(rows, separator, expected);
    if (start.header) {
        for (const std::string_view name : headerCells(rows, *start.header, separator))
            layout_.headers.emplace_back(name);
        layout_.header_line = rows.line(*start.header);
        // R heads every column but that of its row numbers.
        if (separator != ',' && start.first_row < rows.rows() &&
            rows.cell(start.first_row, 0) == "1" && rows.cells(*start.header) == headers().size() &&
            rows.width(start.first_row) == headers().size() + 1 &&
            rows.cell(rows.rows() - 1, 0) == std::to_string(rows.rows() - start.first_row) &&
            input_.text.starts_with('"'))
            layout_.headers.insert(layout_.headers.begin(), "");
        header_cells_ = rows.cells(*start.header);
        if (start.first_row + 1 < rows.rows() && holdsOnlyUnits(rows.cellsOf(start.first_row))) {
            cells = rows.cellsOf(start.first_row);
            units_.assign(cells.begin(), cells.end());
            ++start.first_row;
        }
    }
    rows_above_ += start.first_row;
    for (std::size_t row = start.first_row; row < rows.rows(); ++row) {
        cells = rows.cellsOf(row);
        if (const CellRow data{rows.line(row), cells};
            !isRemark(data, separator) && !isHeader(data))
            first_rows_.add(data);
    }
    layout_.first_line = first_rows_.rows() > 0 ? first_rows_.line(0) : 0;
    if (options().header_row < 0)
        noteTitle(rows, start);
}

DataStart Table::statedDataStart(const Sheet& rows) const {
    if (options().header_row == 0) { // A lone cell above wider rows is a title.
        std::size_t first = 0;
        while (first + 1 < rows.rows() && rows.width(first) == 1 && rows.width(rows.rows() - 1) > 1)
            ++first;
        return {std::nullopt, first};
    }
    if (rows.rows() == 0 || rows.line(0) != options().header_row)
        throw InputError({input_.file, options().header_row, 1},
                         "this line is empty, so it is no header; correct header_row");
    return {0, 1};
}

/// Course data sets open with a line such as "N: 3", or just "3".
void Table::noteTitle(const Sheet& rows, const DataStart& start) {
    std::size_t titles = 0;
    for (std::size_t row = 0; row < start.header.value_or(start.first_row); ++row) {
        if (isRemark({0, rows.cellsOf(row)}, layout_.separator) ||
            rows.cell(row, 0).starts_with("sep="))
            continue;
        ++titles;
        const std::string key = headerKey(rows.cell(row, 0));
        promised_rows_ = rows.width(row) == 1
                             ? parseNumber(key.substr(key.starts_with("n_") ? 2 : 0))
                             : std::nullopt;
    }
    if (titles > 0)
        guess(fmt::format("skipped {} above the {}", counted(titles, "title row"),
                          start.header ? "header" : "data"),
              {{{}, {"header_row"}, std::to_string(layout_.header_line)}});
}

/// Files that were joined repeat their header.
bool Table::isHeader(const CellRow& row) const {
    return layout_.header_line > 0 && headers().size() > 1 && row[1] == headers()[1] &&
           std::ranges::equal(row.cells.first(row.width()), headers()) &&
           !std::ranges::all_of(headers(), isDatum);
}

/// A name with a space among cells separated by spaces would shift those after it. A decimal comma
/// in a file separated by commas shows up as a cell too many.
void Table::checkWidth(const CellRow& row) const {
    const std::size_t named = layout_.header_line > 0 ? headers().size() : 0;
    if (layout_.separator == ' ' && named == 0 && row.width() != first_rows_.width(0))
        refuseAt(row.line, 0, row[0],
                 fmt::format("starts a row of {}, where the first has {}; make them equal, with "
                             "quotes around a cell that has spaces",
                             counted(row.width(), "cell"), first_rows_.width(0)));
    if (named == 0 || row.cells.size() <= named || row.width() <= named)
        return;
    if (layout_.separator == ' ' ||
        (layout_.separator == ',' && row.cells.size() > header_cells_ && looksNumeric(row[named])))
        refuseAt(row.line, named, row[named],
                 fmt::format("is beyond the header's last column; name that column, or put {}",
                             layout_.separator == ' ' ? "quotes around a cell that has spaces"
                                                      : "numbers with commas in quotes"));
}

void Table::load(std::vector<std::size_t> columns) {
    if (first_rows_.rows() == 0)
        refuseHeader("the file has no rows of numbers; check that it is the right one");
    if (unit_column_)
        columns.push_back(*unit_column_);
    std::ranges::sort(columns);
    columns.erase(std::ranges::unique(columns).begin(), columns.end());
    const bool is_first = rows() == 0;
    rows_ = {};
    places_.assign(width(), SIZE_MAX);
    for (std::size_t place = 0; place < columns.size(); ++place)
        places_[columns[place]] = place;

    RowFilter filter(*this);
    StopPoll poll(stop());
    std::vector<std::string_view> cells(columns.size());
    std::size_t to_skip = rows_above_, in_file = 0, comments = 0, totals = 0;
    std::tuple<int, std::size_t, std::string> last_total;
    container_->read([&](const CellRow& row) {
        poll();
        if (isBlank(row))
            return true;
        if (to_skip > 0) {
            --to_skip;
            return true;
        }
        if (isRemark(row, layout_.separator) || isHeader(row)) {
            comments += row[0].starts_with('#') || row[0].starts_with('/') ? 1 : 0;
            return true;
        }
        checkWidth(row);
        ++in_file;
        if (!filter.keeps(row))
            return true;
        if (const auto mark = std::ranges::find_if(row.cells, marksTotals); mark != row.cells.end())
            last_total = {++totals == 1 ? row.line : 0, mark - row.cells.begin(),
                          std::string(*mark)};
        for (std::size_t place = 0; place < columns.size(); ++place)
            cells[place] = tidied(row[columns[place]]);
        rows_.add({row.line, cells});
        return true;
    });
    if (!is_first)
        return;
    filter.report();
    if (rows() == 0)
        refuseHeader("no row is left of " + roundedText(static_cast<double>(in_file)) +
                     (options().where.empty() ? ", as no job has started; export some that have"
                                              : "; widen where"));
    // A mean may follow the totals. The last task of a workflow may well be called "sum".
    if (const auto& [total_line, column, text] = last_total;
        total_line >= line(rows() - std::min<std::size_t>(rows(), column == 0 ? 4 : 1)) &&
        in_file > 1 && container_->layout.headers.empty() && !layout_.columns.contains("parents"))
        refuseAt(total_line, column, text, "marks a row of totals, which would be read as data",
                 {{"Leave it out", {"where", referenceTo(column), "not"}, text}});
    layout_.rows = in_file;
    layout_.rows_kept = rows();
    notes_.insert(notes_.begin(), container_->notes.begin(), container_->notes.end());
    if (comments > 0)
        note("skipped " + counted(comments, "comment line"));
    if (promised_rows_ && *promised_rows_ != static_cast<double>(in_file))
        note(fmt::format("the title seems to promise {} rows, but {} follow", *promised_rows_,
                         in_file));
}

std::string Table::referenceTo(std::size_t column) const {
    return lotka::referenceTo(headers(), column);
}

std::optional<std::size_t> Table::find(std::string_view header) const {
    const std::string key = headerKey(header);
    std::optional<std::size_t> found;
    for (std::size_t column = 0; column < headers().size(); ++column) {
        if (headerKey(headers()[column]) != key)
            continue;
        if (found)
            refuseHeader(fmt::format("columns {} and {} are both named {}; rename one, or name it "
                                     "by its position",
                                     *found + 1, column + 1, inQuotes(header)));
        found = column;
    }
    return found;
}

std::optional<std::size_t> Table::locate(const std::string& name) const {
    if (std::ranges::count(headers(), name) == 1)
        return std::ranges::find(headers(), name) - headers().begin();
    if (const std::optional<std::size_t> column =
            headerKey(name).empty() ? std::nullopt : find(name))
        return column;
    if (name == no_column)
        return std::nullopt;
    if (const auto used = layout_.columns.find(name); used != layout_.columns.end())
        return used->second;
    if (const std::optional<std::size_t> position = positionOf(name);
        position && *position < width())
        return position;
    std::vector<std::string> named = headers();
    std::erase(named, "");
    refuseHeader(fmt::format("there is no column {}; {}", inQuotes(name),
                             headers().empty() || looksNumeric(name)
                                 ? fmt::format("give a position from 1 to {}", width())
                                 : suggestion(name, named)));
}

std::optional<std::size_t> Table::usualColumn(const std::string& name) const {
    const auto usual = dialect_->columns.find(name);
    return usual == dialect_->columns.end()
               ? std::nullopt
               : findAnyOf(headers(), usual->second,
                           [&](std::size_t column) { return kind(column) != CellKind::Nothing; });
}

std::size_t Table::numberedHeaders() const {
    return numberedCells(std::vector<std::string_view>(headers().begin(), headers().end()));
}

std::string_view Table::firstValue(std::size_t column) const {
    for (std::size_t row = 0; row < first_rows_.rows(); ++row)
        if (!statesNothing(first_rows_.cell(row, column)))
            return first_rows_.cell(row, column);
    return {};
}

void Table::settleDecimalMark(const std::vector<std::size_t>& columns) {
    std::optional<std::pair<std::size_t, std::size_t>> doubtful;
    char mark = options().decimal_mark;
    for (std::size_t row = 0; row < rows() && mark == 0; ++row) {
        for (const std::size_t column : columns) {
            if (mark != 0 || !hasMark(cell(row, column)))
                continue;
            const std::string_view number = splitSuffix(cell(row, column)).number;
            mark = decimalMarkOf(number);
            // Where commas separate cells, or there is one column, 1.234 has a decimal point by
            // convention.
            const bool is_conventional = number.find(',') == std::string_view::npos &&
                                         (layout_.separator != ';' || width() == 1);
            if (mark == 0 && !is_conventional && !doubtful && looksNumeric(number))
                doubtful = {row, column};
        }
    }
    if (mark == 0 && doubtful) {
        const auto [row, column] = *doubtful;
        const auto readWith = [number = splitSuffix(cell(row, column)).number](char trial) {
            return exactText(readNumber(number, trial).value_or(absent));
        };
        refuse(row, column, "could be a fraction or thousands",
               {{readWith('.'), {"decimal"}, "point"}, {readWith(','), {"decimal"}, "comma"}});
    }
    layout_.decimal_mark = mark == 0 ? '.' : mark;
}

} // namespace lotka
