#pragma once

#include <CLI/CLI.hpp>

#include <map>
#include <string>
#include <vector>

namespace lotka::cli {

struct InspectArguments {
    std::string file, format;
    std::vector<std::string> columns, units, where; ///< Each is NAME=VALUE.
    std::map<std::string, std::string> settings;    ///< The other settings of a table, by key.
};

void addInspectOptions(CLI::App& command, InspectArguments& arguments);
/// Prints how a file is understood.
int inspect(const InspectArguments& arguments);

} // namespace lotka::cli
