#pragma once

#include <filesystem>
#include <string>
#include <string_view>

/// Tells a file's format from its name and its first lines.
namespace lotka {

/// In lower case, and without a ".gz" after it.
std::string extensionOf(const std::filesystem::path& file);

bool isWorkbook(const std::filesystem::path& file);

/// As its extension says, or else as its content suggests. What looks like nothing else is a table.
std::string formatOfFile(const std::string& file, std::string_view text);

/// Throws InputError, with what to do, if the file is in a format that Lotka knows only by name.
void refuseForeignFormat(const std::string& file, std::string_view text);

} // namespace lotka
