#include "engine/core/files/sheet.hpp"
#include "engine/io/results/run_tables.hpp"

#include <fmt/format.h>

namespace lotka {
namespace {

/// The inverse of `guardedText`.
std::string_view unguarded(std::string_view text) {
    return text.substr(text.starts_with('\'') ? 1 : 0);
}

} // namespace

std::vector<std::string> caseColumns(const Design& design) {
    std::vector<std::string> columns{"variant"};
    for (const Axis& axis : design.axes)
        columns.push_back(axis.path);
    return columns;
}

std::string headerOf(const RunTable& table, const Design& design) {
    CsvWriter out;
    (out << caseColumns(design) << "replication" << table.columns).endRow();
    return out.take();
}

void writeRows(const RunTable& table, const Design& design, const Run& run, CsvWriter& out) {
    const std::vector<std::string> labels = design.labelsOf(run.case_index);
    table.write(
        run, [&]() -> CsvWriter& { return out << labels << run.replication; },
        [&] { out.endRow(); });
}

void readRows(const RunTable& table, const Design& design, std::string_view text,
              const std::string& file, std::map<std::size_t, Run>& runs) {
    std::map<std::vector<std::string>, std::size_t> cases;
    for (std::size_t i = 0; i < design.cases(); ++i)
        cases[design.labelsOf(i)] = i;
    const Sheet sheet(text, ',', file);
    const std::size_t label_count = 1 + design.axes.size();
    if (sheet.rows() == 0 || sheet.cell(0, label_count) != "replication")
        throw InputError(
            {file, 1, 1},
            "the header does not match manifest.yaml; use the folder as Lotka wrote it");
    // By name, so that results keep opening as columns are added.
    std::vector<std::size_t> positions(table.columns.size(), SIZE_MAX);
    for (std::size_t column = label_count + 1; column < sheet.width(0); ++column)
        if (const auto known = std::ranges::find(table.columns, sheet.cell(0, column));
            known != table.columns.end())
            positions[static_cast<std::size_t>(known - table.columns.begin())] = column;

    std::vector<std::string> labels(label_count);
    std::vector<double> cells(positions.size(), absent);
    const std::size_t first_number = table.read_name ? 1 : 0;
    for (std::size_t row = 1; row < sheet.rows(); ++row) {
        const auto refuse = [&](const std::string& what) {
            throw InputError({file, sheet.line(row), 1},
                             what + "; use the folder as Lotka wrote it");
        };
        for (std::size_t i = 0; i < label_count; ++i)
            labels[i] = unguarded(sheet.cell(row, i));
        const double replication = parseNumber(sheet.cell(row, label_count)).value_or(-1);
        const auto known = cases.find(labels);
        if (known == cases.end() || replication < 0 ||
            replication >= static_cast<double>(design.replications))
            refuse("this run is not in manifest.yaml");
        for (std::size_t i = first_number; i < cells.size(); ++i) {
            const std::string_view cell = sheet.cell(row, positions[i]);
            cells[i] = parseNumber(cell).value_or(absent);
            if (std::isnan(cells[i]) && !cell.empty())
                refuse(
                    fmt::format("{} under {} is not a number", inQuotes(cell), table.columns[i]));
        }
        Run& run = runs[design.numberOf(known->second, static_cast<std::size_t>(replication))];
        run.case_index = known->second;
        run.replication = static_cast<std::size_t>(replication);
        if (table.read_name)
            table.read_name(run, unguarded(sheet.cell(row, positions[0])));
        table.read(run, std::span(cells).subspan(first_number));
    }
}

} // namespace lotka
