#include "engine/workload/readers/cloudlets/words.hpp"
#include "engine/workload/readers/format_readers.hpp"
#include "engine/workload/readers/tables/amounts.hpp"

#include <fmt/format.h>

#include <cmath>
#include <numeric>

namespace lotka {
namespace {

bool startsWithSizes(const WordLines& lines) {
    const auto is_count = [](std::string_view word) {
        return word.find_first_not_of("0123456789") == std::string_view::npos;
    };
    const auto& words = lines.words();
    // Tabs separate the cells of a table.
    return (words.size() == 2 || words.size() == 3) && std::ranges::all_of(words, is_count) &&
           words[0].data()[words[0].size()] == ' ';
}

/// Whether a first line that could be sizes is rather a row of whole run times: every line is as
/// wide, and it does not count what follows.
bool isFirstRow(const Input& input) {
    WordLines lines(input);
    lines.next();
    const std::size_t width = lines.words().size();
    const double promised = lines.number(0) * lines.number(1);
    if (width == 3 && lines.number(2) == 0)
        return false;
    std::size_t times = 0;
    for (; lines.next(); times += width)
        if (lines.words().size() != width)
            return false;
    return times > 0 && static_cast<double>(times) != promised;
}

Trace readListed(WordLines& lines, const Input& input) {
    const double rows = lines.number(0);
    const double vms = lines.number(1);
    if (rows < 1 || vms < 1)
        lines.refuse("the first line must give the numbers of cloudlets and VMs, both above 0");
    Trace trace{.rows = static_cast<std::size_t>(rows),
                .matrix_vms = static_cast<std::size_t>(vms)};
    while (lines.next()) {
        for (std::size_t field = 0; field < lines.words().size(); ++field) {
            trace.matrix_s.push_back(lines.number(field));
            if (trace.matrix_s.back() < 0)
                lines.refuse("a run time is negative; correct it");
        }
    }
    if (static_cast<double>(trace.matrix_s.size()) != rows * vms)
        throw InputError({input.file, 1, 1},
                         fmt::format("the first line promises {} x {} run times, but {} follow; "
                                     "the file may be truncated",
                                     rows, vms, trace.matrix_s.size()));
    return trace;
}

Trace readTabulated(const Input& input) {
    Table table(input, {.has_several_columns = input.text.find(',') == std::string_view::npos});
    std::optional<std::size_t> ids = table.find("id");
    for (const char* header : {"task", "cloudlet", "name"})
        ids = ids ? ids : table.find(header);
    if (!ids && (table.kind(0) != CellKind::Number ||
                 (!table.headers().empty() && table.headers()[0].empty())))
        ids = 0;
    std::vector<std::size_t> columns;
    for (std::size_t column = 0; column < table.width(); ++column)
        if (column != ids)
            columns.push_back(column);
    if (columns.empty())
        table.refuseHeader(
            "there are no run times; give a column for each VM, or a first line 'CLOUDLETS VMS'");
    std::vector<std::size_t> used = columns;
    if (ids) {
        table.use("id", *ids);
        used.push_back(*ids);
    }
    table.load(used);
    table.settleDecimalMark(columns);
    if (table.numberedHeaders() > 0)
        table.noteHeader();

    Trace trace{.rows = table.rows(), .matrix_vms = columns.size()};
    for (std::size_t row = 0; ids && row < table.rows(); ++row)
        trace.id.emplace_back(table.cell(row, *ids));
    for (std::size_t vm = 0; vm < columns.size(); ++vm) {
        const std::vector<double> times_s = readAmounts(table, columns[vm], {UnitKind::Time});
        trace.matrix_s.resize(table.rows() * columns.size());
        for (std::size_t row = 0; row < table.rows(); ++row)
            trace.matrix_s[row * columns.size() + vm] = times_s[row];
    }
    table.finish(trace);
    return trace;
}

} // namespace

bool looksLikeListedMatrix(std::string_view text) {
    const Input input{text};
    WordLines lines(input);
    return lines.next() && startsWithSizes(lines) &&
           !looksNumeric(trimmed(text).substr(0, trimmed(text).find_first_of("\r\n"))) &&
           lines.next() && lines.words().size() == 1;
}

Trace readMatrix(const Input& input) {
    WordLines lines(input);
    const bool has_sizes = input.workbook.empty() && lines.next() && startsWithSizes(lines);
    const bool is_listed = has_sizes && !isFirstRow(input);
    Trace trace = is_listed ? readListed(lines, input) : readTabulated(input);
    if (has_sizes && !is_listed)
        trace.notes.push_back(warningAbout(
            input.file,
            "read the first line as run times, since it does not count those below it"));
    // The mean over the VMs stands for the length, for policies that sort cloudlets by it.
    const auto vms = static_cast<std::ptrdiff_t>(trace.matrix_vms);
    for (auto row = trace.matrix_s.begin(); row != trace.matrix_s.end(); row += vms)
        trace.runtime_s.push_back(std::accumulate(row, row + vms, 0.0) / static_cast<double>(vms));
    return trace;
}

} // namespace lotka
