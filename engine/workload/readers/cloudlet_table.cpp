#include "engine/workload/readers/cloudlet_table.hpp"

#include "engine/core/limits.hpp"
#include "engine/workload/readers/table.hpp"
#include "engine/workload/readers/timestamps.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace lotka {
namespace {

using Columns = std::map<std::string, std::size_t>;

std::string headerFor(const Input& input, const std::string& name) {
    const auto mapped = input.options.columns.find(name);
    return mapped == input.options.columns.end() ? name : mapped->second;
}

Columns findColumns(Table& table, const Input& input) {
    if (table.width() == 1 && !table.find(headerFor(input, "length_mi")) &&
        input.options.columns.empty()) {
        for (const std::string& name : cloudletColumns())
            if (table.find(name))
                table.refuseHeader(
                    fmt::format("the only column is {}; add one named length_mi", name));
        if (!table.headers().empty())
            table.note(fmt::format("read the column under {} as lengths in MI",
                                   inQuotes(table.headers()[0])));
        return {{"length_mi", 0}};
    }
    if (table.headers().empty())
        table.refuseHeader(
            "the table has several columns but no header; add one that names length_mi");
    Columns columns;
    for (const std::string& name : cloudletColumns()) {
        const std::string header = headerFor(input, name);
        if (const auto column = table.find(header))
            columns[name] = *column;
        else if (name == "length_mi" || header != name)
            table.refuseHeader(fmt::format("there is no column {} among {}; rename one, or map it "
                                           "with columns: {{{}: HEADER}}",
                                           inQuotes(header), inQuotes(joined(table.headers())),
                                           name));
    }
    std::vector<std::string> ignored;
    for (std::size_t column = 0; column < table.width() && ignored.size() < 20; ++column) {
        if (std::ranges::any_of(columns, [&](const auto& used) { return used.second == column; }))
            continue;
        const std::string header = column < table.headers().size() ? table.headers()[column] : "";
        const std::string fix = suggestion(headerKey(header), cloudletColumns());
        ignored.push_back(header.empty()
                              ? "number " + std::to_string(column + 1)
                              : inQuotes(header) + (fix.ends_with('?') ? " (" + fix + ")" : ""));
    }
    if (!ignored.empty())
        table.note(fmt::format("ignored the column{} {}", ignored.size() == 1 ? "" : "s",
                               joined(ignored)));
    return columns;
}

std::vector<double> sinceEarliest(Table& table, std::size_t column) {
    std::vector<double> seconds = readTimestamps(table, column);
    const auto earliest = std::ranges::min_element(seconds);
    const std::string_view first =
        table.cell(static_cast<std::size_t>(earliest - seconds.begin()), column);
    table.note("counted arrivals from the earliest, " + inQuotes(first) +
               (std::ranges::count(first, ':') == 1 ? ", read as hours and minutes" : ""));
    std::ranges::transform(seconds, seconds.begin(),
                           [start_s = *earliest](double time_s) { return time_s - start_s; });
    return seconds;
}

/// A spreadsheet stores a date as days since 1900, with a fraction. Those of this century get a
/// warning.
std::vector<double> statedSeconds(Table& table, std::size_t column) {
    std::vector<double> seconds = table.numbers(column, true);
    const auto [first, last] = std::ranges::minmax(seconds);
    if (first >= 36'526 && last <= 73'051 && last - first < 366 &&
        std::ranges::any_of(seconds, [](double value) { return value != std::floor(value); }))
        table.note("read arrivals such as " + inQuotes(table.cell(0, column)) +
                   " as seconds; if they are a spreadsheet's day numbers, format them as dates");
    return seconds;
}

} // namespace

std::vector<std::string> cloudletColumns() {
    return {"length_mi", "arrival_s", "id", "pes", "deadline_s", "category", "ram_mb", "vm"};
}

Trace readCloudletTable(const Input& input) {
    Table table(input, headerFor(input, "length_mi"));
    const Columns columns = findColumns(table, input);
    const bool is_dated =
        columns.contains("arrival_s") && looksLikeStamp(table.cell(0, columns.at("arrival_s")));
    std::vector<std::size_t> numeric;
    for (const auto& [name, column] : columns)
        if (name != "id" && name != "category" && !(is_dated && name == "arrival_s"))
            numeric.push_back(column);
    table.settleDecimalMark(numeric);

    const auto numbers = [&](const std::string& name, bool required) {
        return columns.contains(name) ? table.numbers(columns.at(name), required)
                                      : std::vector<double>();
    };
    const auto wholeNumbers = [&](const std::string& name, double least, double most) {
        std::vector<double> values = numbers(name, false);
        for (std::size_t row = 0; row < values.size(); ++row)
            if (values[row] < least || values[row] > most || values[row] > std::floor(values[row]))
                table.refuse(
                    row, columns.at(name),
                    fmt::format("is not allowed; give a whole number from {} to {}", least, most));
        return values;
    };
    const auto texts = [&](const std::string& name) {
        std::vector<std::string> values;
        for (std::size_t row = 0; columns.contains(name) && row < table.rows(); ++row)
            values.emplace_back(table.cell(row, columns.at(name)));
        return values;
    };
    return {.rows = table.rows(),
            .id = texts("id"),
            .category = texts("category"),
            .arrival_s = columns.contains("arrival_s") ? (is_dated ? sinceEarliest : statedSeconds)(
                                                             table, columns.at("arrival_s"))
                                                       : std::vector<double>(),
            .length_mi = numbers("length_mi", true),
            .pes = wholeNumbers("pes", 1, limits::pes),
            .deadline_s = numbers("deadline_s", false),
            .ram_mb = numbers("ram_mb", false),
            .vm = wholeNumbers("vm", 0, limits::vms),
            .notes = table.takeNotes()};
}

} // namespace lotka
