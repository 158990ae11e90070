#pragma once

#include "engine/core/files/archive.hpp"
#include "engine/core/files/text_blocks.hpp"
#include "engine/core/limits.hpp"
#include "engine/model/trace.hpp"

#include <set>
#include <span>

namespace lotka {

/// In place of a column's name, says that the table has no such column.
constexpr std::string_view no_column = "none";

/// One entry of `where`. Its values are as they were written; an empty one stands for no value.
struct RowCondition {
    std::string column;
    std::vector<std::string> any_of, none_of;
    std::string min, max;

    auto operator<=>(const RowCondition&) const = default;
};

/// What is empty or 0 here is taken from the file.
struct ReadOptions {
    std::string format; ///< One of `traceFormats`.
    char decimal_mark = 0;
    char separator = 0;
    int header_row = -1; ///< A line from 1, 0 for none, or -1 to find it.
    std::string member;  ///< The file to read in an archive.
    std::string sheet;
    std::string date_order;
    /// From Lotka's name for a column to the file's header, or to its position from 1. A series
    /// has only "time".
    std::map<std::string, std::string> columns;
    std::vector<std::string> value_columns; ///< Of a series.
    std::string key_column;
    std::map<std::string, std::string> units; ///< By header or position.
    std::string time_unit, load_unit;
    std::vector<RowCondition> where;
    std::set<std::string> supplied; ///< The columns that a source has settings for.
    double interval_s = 0;          ///< The time that a row of rates is stated to cover.
    /// How many of the file's units make a second, if a source's own scale already converts its run
    /// times or its arrivals.
    double scaled_lengths = 1, scaled_arrivals = 1;
    bool keeps_unix_times = false; ///< They are not counted from the earliest.

    auto operator<=>(const ReadOptions&) const = default;
};

/// The content of a file, with what a reader needs beside it.
struct Input {
    std::string_view text;
    std::string file;
    ReadOptions options;
    std::stop_token stop;
    bool is_whole = true; ///< Otherwise `text` is the start of a table, which stays on the disk.
    std::span<const PackedFile> workbook;
    bool has_late_keys = false; ///< If set, JSON's columns are sought in the whole file.

    TextBlocks blocks() const {
        return is_whole ? TextBlocks(text, file)
                        : TextBlocks(std::filesystem::path(file), limits::input_bytes);
    }
};

/// JSON has a key that its start lacks. `readTrace` then reads it again, with `has_late_keys`.
class LateKeyError : public InputError {
public:
    using InputError::InputError;
};

std::vector<std::string> traceFormats();
/// Whether files of the format are read through a `Table`.
bool isTableFormat(std::string_view format);
/// Empty for an extension that does not tell.
std::string formatByExtension(const std::filesystem::path& file);
/// For a file that nobody has described: as its extension or content says, and a table as its
/// headers do.
std::string guessFormat(const Input& input);

/// Throws InputError with the place, the cause and the fix.
Trace readTrace(const Input& input);

/// "comma", "tab" and so on, or "none".
std::string nameOfSeparator(char separator);
/// How a setting would name a column: by its header if that is its own, or else by its position.
std::string referenceTo(const std::vector<std::string>& headers, std::size_t column);
/// What was understood, in the user's terms: "19 jobs over 8.1 s, 0.63 s each on average".
std::string summaryOf(const Trace& trace);
/// What `lotka-cli inspect` prints.
std::vector<std::pair<std::string, std::string>> factsOf(const Trace& trace);

} // namespace lotka
