#include "engine/core/files/sheet.hpp"
#include "engine/core/parallel.hpp"
#include "engine/io/results/run_tables.hpp"

#include <fmt/format.h>

namespace lotka {
namespace {

[[noreturn]] void refuseRow(const RowOfRun& row, const std::string& what) {
    throw InputError({std::string(row.file), row.line, 1},
                     what + "; use the folder as Lotka wrote it");
}

/// The columns of a header that come after the table's own, and that a policy may have recorded.
std::vector<std::string> recordedIn(const RunTable& table, const Design& design,
                                    std::string_view text, const std::string& file) {
    std::vector<std::string> names;
    const Sheet header(text.substr(0, text.find('\n')), ',', file);
    for (std::size_t column = design.axes.size() + 2;
         table.recorded && header.rows() > 0 && column < header.width(0); ++column)
        if (const std::string_view name = header.cell(0, column); faultInRecordedName(name).empty())
            names.emplace_back(name);
    return names;
}

} // namespace

std::vector<std::string> caseColumns(const Design& design) {
    std::vector<std::string> columns{"variant"};
    for (const Axis& axis : design.axes)
        columns.push_back(axis.path);
    return columns;
}

std::string headerOf(const RunTable& table, const Design& design,
                     const std::vector<std::string>& recorded) {
    CsvWriter out;
    out << caseColumns(design) << "replication" << table.columns;
    if (table.recorded)
        out << recorded;
    out.endRow();
    return out.take();
}

void writeRows(const RunTable& table, const Design& design, const Run& run,
               const std::vector<std::string>& recorded, CsvWriter& out) {
    const std::vector<std::string> labels = design.labelsOf(run.case_index);
    std::size_t row = 0;
    const auto end = [&] {
        for (std::size_t i = 0; table.recorded && i < recorded.size(); ++i)
            out << table.recorded->of(run, row).valueOf(recorded[i]);
        ++row;
        out.endRow();
    };
    table.write(
        run, [&]() -> CsvWriter& { return out << labels << run.replication; }, end);
}

void writeTable(const RunTable& table, const StudyResults& results, std::size_t jobs,
                const std::function<void(std::string_view)>& take) {
    const std::vector<std::string> recorded = recordedNames(results.runs);
    std::string header = headerOf(table, results.design, recorded);
    const auto write = [&](std::string_view text) {
        if (!text.empty() || !table.optional)
            take(std::exchange(header, {}).append(text));
    };
    // Threads format stretches of runs. Cloudlets may be too many to hold as text, so they stream.
    const std::size_t parts = table.listsCloudlets() ? 1 : 16 * jobs;
    std::vector<std::string> texts(parts);
    parallelFor(parts, jobs, [&](std::size_t part) {
        CsvWriter out = parts == 1 ? CsvWriter(write) : CsvWriter();
        for (std::size_t i = results.runs.size() * part / parts;
             i < results.runs.size() * (part + 1) / parts; ++i)
            writeRows(table, results.design, results.runs[i], recorded, out);
        texts[part] = out.take();
    });
    for (const std::string& text : texts)
        write(text);
}

double RowOfRun::numberIn(std::string_view cell, std::string_view column) const {
    const std::optional<double> value = parseNumber(cell);
    if (!value && !cell.empty())
        refuseRow(*this, fmt::format("{} under {} is not a number", inQuotes(cell), column));
    return value.value_or(absent);
}

void forEachRow(const std::vector<std::string>& columns, const Design& design,
                std::string_view text, const std::string& file,
                const std::function<void(const RowOfRun&)>& take) {
    std::map<std::vector<std::string>, std::size_t> cases;
    for (std::size_t i = 0; i < design.cases(); ++i)
        cases[design.labelsOf(i)] = i;
    const Sheet sheet(text, ',', file);
    const std::size_t label_count = 1 + design.axes.size();
    if (sheet.rows() == 0 || sheet.cell(0, label_count) != "replication")
        refuseRow({.file = file, .line = 1}, "the header does not match manifest.yaml");
    // By name, so that results keep opening as columns are added.
    std::vector<std::size_t> positions(columns.size(), SIZE_MAX);
    for (std::size_t column = label_count + 1; column < sheet.width(0); ++column)
        if (const auto known = std::ranges::find(columns, sheet.cell(0, column));
            known != columns.end())
            positions[static_cast<std::size_t>(known - columns.begin())] = column;

    std::vector<std::string> labels(label_count);
    RowOfRun of_run{.cells = std::vector<std::string_view>(columns.size()), .file = file};
    for (std::size_t row = 1; row < sheet.rows(); ++row) {
        of_run.line = sheet.line(row);
        for (std::size_t i = 0; i < label_count; ++i)
            labels[i] = unguardedText(sheet.cell(row, i));
        const double replication = parseNumber(sheet.cell(row, label_count)).value_or(-1);
        const auto known = cases.find(labels);
        if (known == cases.end() || replication < 0 ||
            replication >= static_cast<double>(design.replications))
            refuseRow(of_run, "this run is not in manifest.yaml");
        of_run.number = design.numberOf(known->second, static_cast<std::size_t>(replication));
        for (std::size_t i = 0; i < positions.size(); ++i)
            of_run.cells[i] = unguardedText(sheet.cell(row, positions[i]));
        take(of_run);
    }
}

void readRows(const RunTable& table, const Design& design, std::string_view text,
              const std::string& file, std::map<std::size_t, Run>& runs) {
    const std::size_t own = table.columns.size();
    std::vector<std::string> columns = table.columns;
    std::ranges::copy(recordedIn(table, design, text, file), std::back_inserter(columns));
    std::vector<double> cells(own, absent);
    const std::size_t first_number = table.text_columns;
    forEachRow(columns, design, text, file, [&](const RowOfRun& row) {
        for (std::size_t i = first_number; i < own; ++i)
            cells[i] = row.numberIn(row.cells[i], columns[i]);
        Run& run = runs[row.number];
        run.case_index = row.number % design.cases();
        run.replication = row.number / design.cases();
        table.read(run, {std::span(row.cells).first(first_number),
                         std::span(cells).subspan(first_number)});
        // A column of the user's own may hold text.
        for (std::size_t i = own; i < columns.size(); ++i)
            table.recorded->ofLast(run).set(columns[i], parseNumber(row.cells[i]).value_or(absent));
    });
}

} // namespace lotka
