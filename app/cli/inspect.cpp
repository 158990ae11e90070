#include "app/cli/inspect.hpp"

#include "app/cli/terminal.hpp"
#include "engine/core/settings/validate.hpp"
#include "engine/io/yaml/yaml.hpp"
#include "engine/workload/loads/load_player.hpp"
#include "engine/workload/readers/cloudlets/cloudlet_columns.hpp"
#include "engine/workload/readers/format_readers.hpp"
#include "engine/workload/readers/trace_file.hpp"
#include "engine/workload/table_settings.hpp"

#include <fmt/format.h>

namespace lotka::cli {
namespace {

/// The settings of a table that take one value. Each becomes an option of `inspect`.
Parameters plainSettings() {
    const Parameter load = loadParameter();
    Parameters settings = seriesParameters();
    settings.push_back(*findParameter(load.findKind("file")->parameters, "unit"));
    std::erase_if(settings, [](const Parameter& setting) {
        return setting.type == Parameter::Type::Edits || setting.type == Parameter::Type::List;
    });
    for (Parameter& setting : settings)
        setting.condition = nullptr;
    return settings;
}

std::pair<std::string, std::string> pairOf(std::string_view text, const char* option) {
    const std::size_t equals = text.find('=');
    if (equals == std::string_view::npos)
        throw InputError({option}, inQuotes(text) + " has no =; write NAME=VALUE");
    return {std::string(trimmed(text.substr(0, equals))),
            std::string(trimmed(text.substr(equals + 1)))};
}

void mapColumns(const InspectArguments& arguments, ReadOptions& options) {
    std::vector<std::string> names;
    if (arguments.format.empty() || arguments.format == "csv" || arguments.format == "log")
        names = cloudletColumns();
    if (arguments.format != "csv" && arguments.format != "log")
        names.insert(names.end(), {"count", "time"});
    for (const std::string& text : arguments.columns) {
        const auto [name, column] = pairOf(text, "--columns");
        if (std::ranges::count(names, name) == 0)
            throw InputError({"--columns"}, fmt::format("unknown column {}; {}", inQuotes(name),
                                                        suggestion(name, names)));
        if (name == "count")
            options.value_columns.push_back(column);
        else
            options.columns[name] = column;
    }
}

ReadOptions optionsOf(const InspectArguments& arguments) {
    Node given = Node::map();
    for (const auto& [key, value] : arguments.settings)
        given.set({key}, value.empty() ? Node() : Node::scalar(value));
    Problems problems;
    Reporter reporter(given, "", problems);
    Node settings = validateAt(declare::group("", "", plainSettings()), given, {}, reporter);
    if (hasErrors(problems))
        throw InputError(problems);
    for (const std::string& text : arguments.units) {
        const auto [column, unit] = pairOf(text, "--units");
        settings.set({"units", column}, Node::scalar(unit));
    }
    for (const std::string& text : arguments.where) {
        const auto [column, value] = pairOf(text, "--where");
        settings.set({"where", column}, value.starts_with('[') || value.starts_with('{')
                                            ? parseYaml(value, "--where")
                                            : Node::scalar(value));
    }
    ReadOptions options = tableOptionsOf(settings, arguments.format);
    mapColumns(arguments, options);
    return options;
}

/// A table of arrivals alone is read as a source with a `length_mi` would read it.
Trace readWithOrWithoutLengths(const OpenedFile& file, ReadOptions options) {
    try {
        return readOpened(file, options);
    } catch (const TableError& error) {
        if (error.layout->columns.empty() ||
            givesLengths({error.layout->columns.begin(), error.layout->columns.end()}))
            throw;
    }
    options.supplied = {"length_mi"};
    return readOpened(file, options);
}

} // namespace

void addInspectOptions(CLI::App& command, InspectArguments& arguments) {
    command.add_option("file", arguments.file, "The file, or a folder of loads")->required();
    command.add_option("--format", arguments.format, "By default, from its extension or content")
        ->check(CLI::IsMember(traceFormats()));
    command
        .add_option("--columns", arguments.columns,
                    "Map a table's columns by header or position, as in runtime_s=Duration,id=1")
        ->type_name("NAME=COLUMN,...")
        ->delimiter(',')
        ->allow_extra_args(false);
    command
        .add_option("--units", arguments.units, "Give columns a unit or a factor, as in Took=ms")
        ->type_name("COLUMN=UNIT,...")
        ->delimiter(',')
        ->allow_extra_args(false);
    command
        .add_option("--where", arguments.where,
                    "Keep some rows, as in State=COMPLETED, State=[A,B] or 'cpus={min: 1}'")
        ->type_name("COLUMN=VALUE")
        ->allow_extra_args(false);
    for (const Parameter& setting : plainSettings()) {
        std::string flag = "--" + setting.key;
        std::ranges::replace(flag, '_', '-');
        command.add_option(flag, arguments.settings[setting.key], setting.help)
            ->type_name(setting.choices.empty() ? "VALUE" : joined(setting.choices, "|"));
    }
}

int inspect(const InspectArguments& arguments) {
    ReadOptions options = optionsOf(arguments);
    if (options.format.empty() && std::filesystem::is_directory(arguments.file))
        options.format = "loads";
    const OpenedFile file = openTraceFile(arguments.file, options);
    if (options.format.empty())
        options.format = guessFormat(file.input(options));
    if (!isTableFormat(options.format) && !options.columns.empty())
        throw InputError({"--columns"}, "it applies only to tables, and this is " + options.format +
                                            "; remove it, or give --format");
    const Trace trace = readWithOrWithoutLengths(file, options);
    printProblems(trace.notes);
    for (const auto& [key, value] : factsOf(trace))
        fmt::print("{}: {}\n", key, value);
    return exit_done;
}

} // namespace lotka::cli
