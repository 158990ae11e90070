#include "engine/workload/readers/tables/table.hpp"

#include <fmt/format.h>

#include <algorithm>

/// What a table says to its user: refusals, questions, warnings and its layout.
namespace lotka {
namespace {

constexpr std::size_t most_offered = 40;

/// As YAML needs it within braces.
std::string yamlText(const std::string& text) {
    if (!text.empty() && text.find_first_of(",:{}[]#&*!|>'\"%@`") == std::string::npos)
        return text;
    std::string quoted = "'";
    for (const char letter : text)
        quoted.append(letter == '\'' ? 2 : 1, letter);
    return quoted + "'";
}

Problem refusal(Place place, const std::string& cause, std::vector<Remedy> remedies) {
    std::vector<std::string> ways;
    ways.reserve(remedies.size());
    for (const Remedy& remedy : remedies)
        ways.push_back(spelled(remedy) + (remedies.size() > 1 ? " for " + remedy.label : ""));
    return {.place = std::move(place),
            .message = ways.empty() ? cause : cause + "; set " + joined(ways, ", or "),
            .remedies = std::move(remedies)};
}

} // namespace

std::string spelled(const Remedy& remedy) {
    std::string text = yamlText(remedy.value);
    for (std::size_t step = remedy.path.size(); step-- > 0;)
        text = fmt::format(fmt::runtime(step > 0 ? "{{{}: {}}}" : "{}: {}"),
                           yamlText(remedy.path[step]), text);
    return text;
}

std::string Table::listOfHeaders() const {
    std::vector<std::string> names;
    for (std::size_t column = 0; column < std::min(headers().size(), most_offered); ++column)
        names.push_back(inQuotes(header(column)));
    return joined(names) + (headers().size() > names.size()
                                ? fmt::format(" and {} more", headers().size() - names.size())
                                : "");
}

void Table::refuse(std::size_t row, std::size_t column, const std::string& message,
                   std::vector<Remedy> remedies) const {
    refuseAt(line(row), column, cell(row, column), message, std::move(remedies));
}

void Table::refuseAt(int line, std::size_t column, std::string_view text,
                     const std::string& message, std::vector<Remedy> remedies) const {
    for (std::size_t row = 0;
         row < std::min(first_rows_.rows(), rows_for_layout) && remedies.empty(); ++row)
        if (first_rows_.line(row) == line && row < 10 && !statesNothing(text) &&
            first_rows_.width(row) > 1 && options().header_row < 0 &&
            container_->layout.headers.empty() &&
            std::ranges::none_of(first_rows_.cellsOf(row), isDatum))
            refuseAt(line, column, text, "may be part of the header",
                     {{"This is the header", {"header_row"}, std::to_string(line)}});
    const std::string name =
        header(column).empty() ? std::to_string(column + 1) : inQuotes(header(column));
    const std::string cause = fmt::format("row {}, column {}: {} {}", line, name,
                                          text.empty() ? "the cell" : inQuotes(text), message);
    throw TableError(
        refusal({input_.file, line, static_cast<int>(column) + 1}, cause, std::move(remedies)),
        layout());
}

void Table::refuseHeader(const std::string& message, std::vector<Remedy> remedies) const {
    throw TableError(
        refusal({input_.file, std::max(layout_.header_line, 1), 1}, message, std::move(remedies)),
        layout());
}

void Table::askForColumn(const std::string& cause, const Path& path,
                         const std::vector<std::size_t>& columns) const {
    std::vector<Remedy> remedies;
    std::vector<std::string> names;
    for (std::size_t i = 0; i < std::min(columns.size(), most_offered); ++i) {
        const std::string name = referenceTo(columns[i]);
        remedies.push_back({name == header(columns[i]) ? name : "column " + name, path, name});
        names.push_back(name == header(columns[i]) ? "'" + std::string(cutTo(name, 300)) + "'"
                                                   : name);
    }
    const std::string fix = fmt::format(
        "; set {} with {}{}{}", spelled({{}, path, headers().empty() ? "POSITION" : "HEADER"}),
        names.size() > 1 ? "one of " : "", joined(names),
        columns.size() > names.size() ? fmt::format(" and {} more", columns.size() - names.size())
                                      : "");
    throw TableError({.place = {input_.file, std::max(layout_.header_line, 1), 1},
                      .message = cause + (names.empty() ? "; add one" : fix),
                      .remedies = std::move(remedies)},
                     layout());
}

void Table::guess(std::string message, std::vector<Remedy> settings) {
    notes_.push_back(warningAbout(input_.file, std::move(message)));
    notes_.back().remedies = std::move(settings);
}

void Table::noteHeader() {
    if (layout_.header_line > 0 && options().header_row < 0)
        guess(fmt::format("took line {}, {}, for the header", layout_.header_line,
                          inQuotes(joined(headers()))),
              {{{}, {"header_row"}, std::to_string(layout_.header_line)}});
}

TableLayout Table::layout() const {
    constexpr std::size_t most_rows = 200, most_columns = 60, most_bytes = 200;
    TableLayout layout = layout_;
    layout.first_rows.resize(std::min(first_rows_.rows(), most_rows));
    for (std::size_t row = 0; row < layout.first_rows.size(); ++row)
        for (std::size_t column = 0; column < std::min(width(), most_columns); ++column)
            layout.first_rows[row].emplace_back(cutTo(first_rows_.cell(row, column), most_bytes));
    return layout;
}

void Table::finish(Trace& trace) {
    if (!trace.layout)
        trace.layout = layout();
    std::ranges::move(notes_, std::back_inserter(trace.notes));
}

} // namespace lotka
