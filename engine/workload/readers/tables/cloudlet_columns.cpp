#include "engine/workload/readers/tables/cloudlet_columns.hpp"

#include "engine/workload/readers/format_readers.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace lotka {
namespace {

bool isUsed(const ColumnMap& columns, std::size_t column) {
    return std::ranges::any_of(columns, [&](const auto& used) { return used.second == column; });
}

const ColumnMeaning* meaningOfHeader(std::string_view header) {
    std::string key = headerKey(header);
    std::erase(key, '_');
    for (const ColumnMeaning& meaning : columnMeanings())
        if (std::ranges::count(meaning.other_names, key) > 0)
            return &meaning;
    return nullptr;
}

void guessFromHeaders(Table& table, ColumnMap& columns, std::vector<std::string>& guessed) {
    for (std::size_t column = 0; column < table.headers().size(); ++column)
        if (const ColumnMeaning* meaning = meaningOfHeader(table.headers()[column]);
            meaning && !table.options().columns.contains(meaning->name) &&
            !isUsed(columns, column) && columns.emplace(meaning->name, column).second)
            guessed.push_back(meaning->name);
}

/// A length comes from one place, and a column that the user mapped goes before the others.
void keepOneLength(ColumnMap& columns, const ReadOptions& options) {
    std::vector<std::string> names{"length_mi", "runtime_s", "end_s"};
    std::erase_if(names, [&](const std::string& name) { return !columns.contains(name); });
    std::ranges::stable_partition(
        names, [&](const std::string& name) { return options.columns.contains(name); });
    for (std::size_t i = 1; i < names.size(); ++i)
        columns.erase(names[i]);
    if (!columns.contains("end_s") && columns.contains("length_mi") &&
        !options.columns.contains("start_s"))
        columns.erase("start_s");
    if (!columns.contains("end_s") && columns.contains("arrival_s"))
        columns.erase("start_s");
    if (!columns.contains("parents"))
        columns.erase("workflow");
}

void noteIgnored(Table& table, const ColumnMap& columns) {
    constexpr std::size_t most_named = 20;
    std::vector<std::string> ignored;
    for (std::size_t column = 0; column < table.width() && ignored.size() < most_named; ++column) {
        if (isUsed(columns, column))
            continue;
        const std::string header = table.header(column);
        const std::string key = headerKey(header);
        const ColumnMeaning* usual = meaningOfHeader(header);
        std::vector<std::string> free = cloudletColumns();
        std::erase_if(free,
                      [&](const auto& name) { return name == key || columns.contains(name); });
        const std::string fix = suggestion(usual ? usual->name : key, free);
        ignored.push_back(header.empty()
                              ? "number " + std::to_string(column + 1)
                              : inQuotes(header) + (fix.ends_with('?') ? " (" + fix + ")" : ""));
    }
    if (!ignored.empty())
        table.note(fmt::format("ignored the column{} {}{}", ignored.size() == 1 ? "" : "s",
                               joined(ignored), ignored.size() == most_named ? ", ..." : ""));
}

} // namespace

const std::vector<ColumnMeaning>& columnMeanings() {
    static const std::vector<ColumnMeaning> meanings{
        {"length_mi", "Length (MI)", {"lengthmi", "cloudletlength", "tasklength", "mi"}},
        {"arrival_s",
         "Arrival time",
         {"arrival", "arrivaltime", "submit", "submittime", "submissiontime", "timestamp"}},
        {"id", "Id", {"jobid", "taskid", "cloudletid"}},
        {"pes", "PEs", {"nprocs", "nproc", "cpus", "ncpus", "cores", "cpucount"}},
        {"deadline_s", "Deadline, from arrival", {}},
        {"category", "Category", {}},
        {"ram_mb", "RAM (MB)", {}},
        {"vm", "VM", {}},
        {"runtime_s",
         "Run time",
         {"runtime", "duration", "durations", "executiontime", "bursttime"}},
        {"start_s", "Start time", {"start", "starttime"}},
        {"end_s", "End time", {"end", "endtime", "finish", "finishtime"}},
        {"repeat", "Repeats", {"instances", "instancesnum", "instancenum"}},
        {"parents", "Parents", {"dependencies", "predecessors", "dependson"}},
        {"workflow", "Workflow", {"workflowid"}},
        {"input_mb", "Input (MB)", {}},
        {"output_mb", "Output (MB)", {}}};
    return meanings;
}

std::string keyHeaderOf(const ReadOptions& options) {
    for (const char* name : {"length_mi", "runtime_s", "end_s"})
        if (const auto mapped = options.columns.find(name);
            mapped != options.columns.end() && mapped->second != no_column)
            return mapped->second;
    return "length_mi";
}

bool givesLengths(const ColumnMap& columns) {
    return columns.contains("length_mi") || columns.contains("runtime_s") ||
           (columns.contains("end_s") &&
            (columns.contains("start_s") || columns.contains("arrival_s")));
}

ColumnMap findCloudletColumns(Table& table) {
    const ReadOptions& options = table.options();
    ColumnMap columns;
    for (const auto& [name, header] : options.columns)
        if (const std::optional<std::size_t> column = table.locate(header))
            columns[name] = *column;
    for (const std::string& name : cloudletColumns())
        if (const auto column = options.columns.contains(name) ? std::nullopt : table.find(name);
            column && !isUsed(columns, *column))
            columns[name] = *column;
    std::vector<std::string> guessed;
    if (!columns.contains("length_mi"))
        guessFromHeaders(table, columns, guessed);
    keepOneLength(columns, options);

    if (table.width() == 1 && columns.empty() && options.columns.empty() && table.rows() > 0) {
        const bool dated = looksLikeStamp(table.cell(0, 0));
        if (!table.headers().empty())
            table.note(fmt::format("read the column under {} as {}", inQuotes(table.header(0)),
                                   dated ? "arrivals" : "lengths in MI"));
        return {{dated ? "arrival_s" : "length_mi", 0}};
    }
    std::vector<std::string> guesses;
    for (const std::string& name : guessed)
        if (columns.contains(name))
            guesses.push_back(inQuotes(table.header(columns.at(name))) + " as " + name);
    if (!guesses.empty())
        table.note("read " + joined(guesses));
    else if (std::ranges::none_of(columns, [&](const auto& used) {
                 const auto mapped = options.columns.find(used.first);
                 return mapped == options.columns.end() || !positionOf(mapped->second);
             }))
        table.noteHeader();
    noteIgnored(table, columns);
    return columns;
}

} // namespace lotka
