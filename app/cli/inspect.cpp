#include "app/cli/inspect.hpp"

#include "app/cli/terminal.hpp"
#include "engine/workload/readers/format_readers.hpp"
#include "engine/workload/readers/tables/time_column.hpp"
#include "engine/workload/readers/trace_file.hpp"

#include <fmt/format.h>

namespace lotka::cli {
namespace {

std::map<std::string, std::string> mappedColumns(const InspectArguments& arguments) {
    std::vector<std::string> names = cloudletColumns();
    if (arguments.format == "rates")
        names.clear();
    if (arguments.format.empty() || arguments.format == "rates")
        names.insert(names.end(), {"count", "time"});
    std::map<std::string, std::string> columns;
    for (const std::string_view pair : arguments.columns) {
        const std::size_t equals = pair.find('=');
        if (equals == std::string_view::npos)
            throw InputError({"--columns"},
                             inQuotes(pair) + " maps nothing; write NAME=HEADER or NAME=POSITION");
        const std::string name(trimmed(pair.substr(0, equals)));
        if (std::ranges::count(names, name) == 0)
            throw InputError({"--columns"}, fmt::format("unknown column {}; {}", inQuotes(name),
                                                        suggestion(name, names)));
        columns[name] = trimmed(pair.substr(equals + 1));
    }
    return columns;
}

} // namespace

void addInspectOptions(CLI::App& command, InspectArguments& arguments) {
    command.add_option("file", arguments.file, "The file")->required();
    command.add_option("--format", arguments.format, "By default, from its extension or content")
        ->check(CLI::IsMember(traceFormats()));
    command
        .add_option("--columns", arguments.columns,
                    "Map a table's columns by header or position, as in runtime_s=Duration,id=1")
        ->type_name("NAME=COLUMN,...")
        ->delimiter(',')
        ->allow_extra_args(false);
    command.add_option("--time-unit", arguments.time_unit, "The unit of a table's times")
        ->check(CLI::IsMember(timeUnits()));
    command.add_option("--decimal", arguments.decimal, "The decimal mark, if it is ambiguous")
        ->check(CLI::IsMember({"point", "comma"}));
    command.add_option("--member", arguments.member, "The file to read in an archive");
}

int inspect(const InspectArguments& arguments) {
    ReadOptions options{.format = arguments.format,
                        .columns = mappedColumns(arguments),
                        .time_unit = arguments.time_unit,
                        .draws_lengths = !arguments.columns.empty()};
    if (!arguments.decimal.empty())
        options.decimal_mark = arguments.decimal == "comma" ? ',' : '.';
    const OpenedFile file = openTraceFile(arguments.file, arguments.member);
    if (options.format.empty())
        options.format = guessFormat({file.text, file.name, options});
    if (options.format != "csv" && options.format != "rates" && !options.columns.empty())
        throw InputError({"--columns"},
                         "it applies only to the formats csv and rates, and this is " +
                             options.format + "; remove it, or give --format");
    const Trace trace = readOpened(file, options);
    printProblems(trace.notes);
    for (const auto& [key, value] : factsOf(trace))
        fmt::print("{}: {}\n", key, value);
    return exit_done;
}

} // namespace lotka::cli
