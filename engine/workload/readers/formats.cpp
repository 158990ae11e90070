#include "engine/workload/readers/formats.hpp"

#include "engine/workload/readers/cloudlets/words.hpp"
#include "engine/workload/readers/containers/container.hpp"
#include "engine/workload/readers/format_readers.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace lotka {
namespace {

struct ForeignFormat {
    const char* name;
    std::vector<std::string> extensions;
    std::vector<std::string_view> marks; ///< Its text has all of these.
    const char* fix;
};

const std::vector<ForeignFormat>& foreignFormats() {
    static const std::vector<ForeignFormat> formats{
        {"Parquet",
         {".parquet", ".pq"},
         {},
         "convert it to CSV in Python, as with pandas.read_parquet(IN).to_csv(OUT)"},
        {"Excel 97 workbooks (.xls)", {".xls"}, {}, "save it as .xlsx or as CSV UTF-8"},
        {"this kind of spreadsheet",
         {".ods", ".xlsb", ".numbers"},
         {},
         "save it as .xlsx or as CSV UTF-8"},
        {"a workbook within an archive", {".xlsx", ".xlsm"}, {}, "unpack it first"},
        {"this kind of archive here",
         {".7z", ".rar", ".bz2", ".xz", ".zst", ".zip"},
         {},
         "unpack it first"},
        {"Batsim workloads",
         {},
         {"\"nb_res\"", "\"jobs\""},
         "use the SWF log that it came from, or write its jobs as a table of arrival_s, pes and "
         "runtime_s"},
        {"the Standard Task Graph format (STG)",
         {".stg"},
         {},
         "write it as a table of id, runtime_s and parents, with a task's parents in one cell"},
        {"HTCondor DAGMan files, which have no run times",
         {".dag"},
         {"JOB ", "PARENT ", " CHILD "},
         "use the Pegasus workflow that it was planned from, or write a table of id, runtime_s "
         "and parents"}};
    return formats;
}

bool holds(std::string_view text, std::string_view part) {
    return text.find(part) != std::string_view::npos;
}

bool looksLikeWfFormat(std::string_view text) {
    constexpr std::string_view key = "\"workflow\"";
    const std::size_t at = text.find(key);
    const std::size_t value =
        text.find_first_not_of(" \t\r\n:", std::min(at, text.size()) + key.size());
    return value < text.size() && text[value] == '{';
}

bool looksLikeSwf(std::string_view text) {
    const Input input{text};
    bool has_comments = false;
    for (WordLines lines(input); lines.next(); has_comments = true)
        if (!lines.words()[0].starts_with(';'))
            return has_comments && lines.words().size() == 18;
    return false;
}

} // namespace

std::string extensionOf(const std::filesystem::path& file) {
    const std::filesystem::path name = lowercase(file.filename().string());
    return (name.extension() == ".gz" ? name.stem() : name).extension().string();
}

bool isWorkbook(const std::filesystem::path& file) {
    return extensionOf(file) == ".xlsx" || extensionOf(file) == ".xlsm";
}

std::string formatByExtension(const std::filesystem::path& file) {
    static const std::map<std::string, std::string> formats{
        {".csv", "csv"},     {".tsv", "csv"},     {".txt", "csv"}, {".gwf", "csv"},
        {".xlsx", "csv"},    {".xlsm", "csv"},    {".swf", "swf"}, {".xml", "dax"},
        {".dax", "dax"},     {".etc", "etc"},     {".dot", "dot"}, {".gv", "dot"},
        {".yml", "pegasus"}, {".yaml", "pegasus"}};
    const auto found = formats.find(extensionOf(file));
    return found == formats.end() ? "" : found->second;
}

std::string formatOfFile(const std::string& file, std::string_view text) {
    if (std::string format = formatByExtension(file); !format.empty())
        return format;
    const std::string_view start = trimmed(text.substr(0, 1 << 14));
    if (looksLikeRequestLog(start))
        return "log";
    if (start.starts_with('<'))
        return "dax";
    if (start.starts_with('{') && looksLikeWfFormat(text))
        return "wfformat";
    if (holds(start, "digraph") && holds(start, "{"))
        return "dot";
    if (holds(start, "pegasus:") && holds(text, "jobs:"))
        return "pegasus";
    refuseForeignFormat(file, text);
    if (looksLikeSwf(start))
        return "swf";
    return looksLikeListedMatrix(start) ? "etc" : "csv";
}

void refuseForeignFormat(const std::string& file, std::string_view text) {
    const std::string extension = extensionOf(file);
    const bool is_read = !text.empty() && !formatByExtension(file).empty();
    for (const ForeignFormat& format : foreignFormats())
        if ((!is_read && std::ranges::count(format.extensions, extension) > 0) ||
            (!format.marks.empty() && std::ranges::all_of(format.marks, [&](std::string_view mark) {
                return holds(text, mark);
            })))
            throw InputError({file},
                             fmt::format("Lotka does not read {}; {}", format.name, format.fix));
}

} // namespace lotka
