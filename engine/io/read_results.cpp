#include "engine/core/files.hpp"
#include "engine/core/sheet.hpp"
#include "engine/io/manifest.hpp"
#include "engine/io/results_folder.hpp"
#include "engine/io/run_tables.hpp"
#include "engine/io/scenario_file.hpp"

#include <fmt/format.h>

#include <map>

namespace lotka {

namespace fs = std::filesystem;

namespace {

void readTable(const fs::path& file, const RunTable& table, const Design& design,
               std::map<std::size_t, Run>& runs) {
    std::map<std::vector<std::string>, std::size_t> cases;
    for (std::size_t i = 0; i < design.cases(); ++i) {
        std::vector<std::string> labels = design.labelsOf(i);
        std::ranges::transform(labels, labels.begin(), guardedText);
        cases[labels] = i;
    }
    const Sheet sheet(readText(file, limits::input_bytes), ',', file.string());
    const std::size_t label_count = 1 + design.axes.size();
    if (sheet.rows() == 0 || sheet.cell(0, label_count) != "replication")
        throw InputError(
            {file.string(), 1, 1},
            "the header does not match manifest.yaml; use the folder as Lotka wrote it");
    // By name, so that results keep opening as columns are added.
    std::vector<std::size_t> positions(table.columns.size(), SIZE_MAX);
    for (std::size_t column = label_count + 1; column < sheet.width(0); ++column)
        if (const auto known = std::ranges::find(table.columns, sheet.cell(0, column));
            known != table.columns.end())
            positions[static_cast<std::size_t>(known - table.columns.begin())] = column;

    std::vector<std::string> labels(label_count);
    std::vector<double> cells(positions.size());
    for (std::size_t row = 1; row < sheet.rows(); ++row) {
        const Place place{file.string(), sheet.line(row), 1};
        for (std::size_t i = 0; i < label_count; ++i)
            labels[i] = sheet.cell(row, i);
        const double replication = parseNumber(sheet.cell(row, label_count)).value_or(-1);
        if (!cases.contains(labels) || replication < 0 ||
            replication >= static_cast<double>(design.replications))
            throw InputError(place,
                             "this run is not in manifest.yaml; use the folder as Lotka wrote it");
        for (std::size_t i = 0; i < cells.size(); ++i) {
            const std::string_view text = sheet.cell(row, positions[i]);
            cells[i] = parseNumber(text).value_or(absent);
            if (std::isnan(cells[i]) && !text.empty() && table.columns[i] != "error")
                throw InputError(
                    place,
                    fmt::format("{} under {} is not a number; use the folder as Lotka wrote it",
                                inQuotes(text), table.columns[i]));
        }
        const Run key{cases[labels], static_cast<std::size_t>(replication)};
        table.read(
            runs.try_emplace(key.replication * design.cases() + key.case_index, key).first->second,
            cells);
    }
}

} // namespace

SavedResults readResults(const fs::path& folder) {
    const fs::path manifest = folder / manifest_name;
    if (!fs::exists(manifest))
        throw InputError({folder.string()},
                         "there is no manifest.yaml here; name a folder of results");
    SavedResults saved{
        parseScenario(readText(manifest, limits::scenario_bytes), manifest.string())};
    Problems problems;
    saved.results.design = designOf(saved.manifest, manifest.string(), problems);
    if (hasErrors(problems))
        throw InputError(problems);
    saved.results.stopped = saved.manifest["manifest"].flag("stopped");
    std::map<std::size_t, Run> runs;
    for (const RunTable& table : runTables())
        if (table.read && (table.file == "runs.csv" || fs::exists(folder / table.file)))
            readTable(folder / table.file, table, saved.results.design, runs);
    for (auto& [number, run] : runs)
        if (!std::isnan(run.results.metrics.arrived) || !run.failure.empty())
            saved.results.runs.push_back(std::move(run));
    return saved;
}

} // namespace lotka
