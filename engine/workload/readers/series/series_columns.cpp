#include "engine/workload/readers/series/series_rows.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace lotka {
namespace {

/// Whether the first rows hold Unix times, or numbers that rise past any percentage.
bool risesLikeTime(const Table& table, std::size_t column) {
    const Sheet& rows = table.firstRows();
    const auto valueAt = [&](std::size_t row) {
        return readNumber(rows.cell(row, column), table.likelyDecimalMark()).value_or(absent);
    };
    for (std::size_t row = 1; row < rows.rows(); ++row)
        if (!(valueAt(row) >= valueAt(row - 1)))
            return false;
    return rows.rows() > 1 && valueAt(rows.rows() - 1) > 100 &&
           (unixUnitOf(valueAt(0), valueAt(rows.rows() - 1)) ||
            (table.headers().empty() && valueAt(rows.rows() - 1) > valueAt(0) && rows.rows() > 2));
}

/// Numbers under a header such as "server" are that server's values, unless the table is long.
bool holdsIds(const Table& table, std::size_t column, std::optional<std::size_t> time) {
    if (!namesIds(table.header(column)))
        return false;
    std::set<std::string_view> times;
    for (std::size_t row = 0; time && row < table.firstRows().rows(); ++row)
        times.insert(table.firstRows().cell(row, *time));
    return headerKey(table.header(column)).ends_with("id") ||
           (time ? times.size() < table.firstRows().rows() : table.width() == 2);
}

bool numbersRows(const Table& table, std::size_t column) {
    const std::string header = table.header(column);
    return hasWord(header, {"unnamed", "index", "timestep", "series"}) ||
           (column == 0 && header.empty() && table.headers().size() > 1);
}

std::optional<std::size_t> likelyTimeColumn(const Table& table, bool takes_pairs) {
    if (const auto named = table.options().columns.find("time");
        named != table.options().columns.end())
        return table.locate(named->second);
    if (const std::optional<std::size_t> stamps = findStampColumn(table))
        return stamps;
    const std::vector<std::size_t> values = namedValueColumns(table);
    const auto is_free = [&](std::size_t column) {
        return table.width() > 1 && std::ranges::count(values, column) == 0;
    };
    for (std::size_t column = 0; column < table.headers().size(); ++column)
        if (is_free(column) && namesTime(table.header(column)))
            return column;
    const bool is_pair = takes_pairs && table.headers().empty() && table.width() == 2;
    return is_free(0) && (is_pair || risesLikeTime(table, 0)) ? std::optional<std::size_t>(0)
                                                              : std::nullopt;
}

} // namespace

Expected expectedOfSeries() {
    return {.usual = {"time", "time_s", "timestamp", "datetime", "count", "requests", "value"}};
}

bool namesIds(std::string_view header) {
    const std::vector<std::string> words = wordsOf(header);
    return !words.empty() &&
           (words.back() == "id" ||
            (words.size() <= 2 && (words.size() == 1 || words[1] == "name") &&
             hasWord(words[0], {"vmid", "vm", "machine", "host", "hostname", "instance", "name",
                                "pod", "node", "server", "container"})));
}

std::optional<std::size_t> findIdColumn(const Table& table,
                                        const std::vector<std::size_t>& values) {
    for (std::size_t column = 0; column < table.width() && table.width() > 1; ++column)
        if (std::ranges::count(values, column) == 0 &&
            (table.headers().empty()
                 ? table.kind(column) == CellKind::Text
                 : namesIds(table.header(column)) || table.header(column) == "series"))
            return column;
    return std::nullopt;
}

std::optional<std::size_t> findTimeColumn(Table& table, bool takes_pairs) {
    const std::optional<std::size_t> time = likelyTimeColumn(table, takes_pairs);
    for (const std::size_t part : time ? columnsOfTime(table, *time) : std::vector<std::size_t>())
        table.use("time", part);
    return time;
}

std::vector<std::size_t> namedValueColumns(const Table& table) {
    std::vector<std::size_t> columns;
    for (const std::string& name : table.options().value_columns)
        if (const std::optional<std::size_t> column = table.locate(name))
            columns.push_back(*column);
    return columns;
}

std::vector<std::size_t> numberColumns(const Table& table, std::optional<std::size_t> time,
                                       bool with_blank) {
    const std::string& key = table.options().key_column;
    const std::optional<std::size_t> key_column = key.empty() ? std::nullopt : table.locate(key);
    const std::vector<std::size_t> times =
        time ? columnsOfTime(table, *time) : std::vector<std::size_t>();
    std::vector<std::size_t> columns;
    for (std::size_t column = 0; column < table.width(); ++column) {
        const bool is_the_only_one = table.width() == times.size() + 1;
        if (std::ranges::count(times, column) == 0 && column != key_column &&
            (is_the_only_one || ((table.kind(column) == CellKind::Number ||
                                  (with_blank && table.kind(column) == CellKind::Nothing &&
                                   !table.header(column).empty())) &&
                                 !numbersRows(table, column) && !holdsIds(table, column, time) &&
                                 !namesTime(table.header(column)))))
            columns.push_back(column);
    }
    return columns;
}

void prefer(std::vector<std::size_t>& columns, const Table& table,
            const std::function<bool(const std::string&)>& test) {
    const auto fails = [&](std::size_t column) { return !test(table.header(column)); };
    if (!std::ranges::all_of(columns, fails))
        std::erase_if(columns, fails);
}

std::vector<std::size_t> findValueColumns(Table& table, std::optional<std::size_t> time,
                                          UnitKind measured, const std::string& what,
                                          std::initializer_list<std::string_view> words) {
    if (!table.options().value_columns.empty() && !namedValueColumns(table).empty())
        return namedValueColumns(table);
    if (const auto usual =
            measured == UnitKind::Requests ? table.usualColumn("count") : std::nullopt)
        return {*usual};
    std::vector<std::size_t> columns = numberColumns(table, time);
    const std::size_t candidates = columns.size();
    prefer(columns, table, [&](const std::string& header) {
        return std::ranges::count(words, headerKey(header)) > 0;
    });
    const bool is_named_so =
        columns.size() == 1 && std::ranges::count(words, headerKey(table.header(columns[0]))) > 0;
    prefer(columns, table, [&](const std::string& header) {
        return unitIn(header, measured) &&
               !hasWord(header, {"failures", "failed", "errors", "error", "bytes", "kb", "mb"});
    });
    prefer(columns, table, [](const std::string& header) {
        return headerKey(header) == "value" || headerKey(header) == "values";
    });
    if (columns.size() != 1 || !table.options().value_columns.empty())
        table.askForColumn(columns.empty() ? "there is no column of numbers for the " + what
                                           : "it is not clear which column holds the " + what,
                           {"column"}, columns);
    if (candidates > 1 && headerKey(table.header(columns[0])) != "value")
        table.guess(fmt::format("read {} as the {}, and ignored {} of numbers",
                                inQuotes(table.referenceTo(columns[0])), what,
                                counted(candidates - 1, "other column")),
                    {{{}, {"column"}, table.referenceTo(columns[0])}});
    else if (!is_named_so && !time)
        table.noteHeader();
    return columns;
}

} // namespace lotka
