#include "app/dialogs/import/reading.hpp"

#include "engine/core/settings/validate.hpp"
#include "engine/workload/readers/format_readers.hpp"
#include "engine/workload/readers/series/rate_series.hpp"
#include "engine/workload/readers/tables/cloudlet_columns.hpp"
#include "engine/workload/source.hpp"

#include <fmt/format.h>

namespace lotka {
namespace {

TableSample sampleOf(const Input& input) {
    constexpr std::size_t most_rows = 3;
    constexpr std::size_t most_columns = 60;
    const bool is_series = input.options.format == "rates";
    Table table(input, is_series ? rateHeaderOf(input.options) : keyHeaderOf(input.options), true);
    TableSample sample;
    ColumnMap columns;
    try {
        columns = is_series ? findRateColumns(table) : findCloudletColumns(table);
        sample.lacks_a_column =
            table.rows() > 0 && (is_series ? !columns.contains("count") : !givesLengths(columns));
        // What the user chose stays in view, also while it is of no use.
        for (const auto& [name, header] : input.options.columns)
            if (const std::optional<std::size_t> column = table.locate(header))
                columns[name] = *column;
    } catch (const InputError&) { // Reading the whole file reports it.
    }
    sample.layout = table.layout(columns);
    sample.rows.resize(std::min(table.rows(), most_rows));
    for (std::size_t row = 0; row < sample.rows.size(); ++row)
        for (std::size_t column = 0; column < std::min(table.width(), most_columns); ++column)
            sample.rows[row].emplace_back(cutTo(table.cell(row, column), 40));
    return sample;
}

FileReading readFileWith(const OpenedFile& file, const ReadOptions& options,
                         const std::stop_token& stop) {
    FileReading reading{options};
    try {
        const Input input{file.text, file.name, options, stop};
        if ((options.format == "csv" || options.format == "rates") && !readNumberList(input))
            reading.sample = sampleOf(input);
        reading.trace = std::make_shared<Trace>(readOpened(file, options, stop));
        reading.problems = reading.trace->notes;
        if (reading.sample && reading.trace->layout)
            reading.sample->layout.decimal_mark = reading.trace->layout->decimal_mark;
    } catch (const InputError& error) {
        reading.problems = error.problems();
    }
    return reading;
}

std::vector<std::uint32_t> intervalsWithin(const Trace& trace, double interval_s, Range cut) {
    std::vector<std::uint32_t> rows;
    for (std::uint32_t row = 0; row < trace.rows; ++row)
        if (const double start_s = trace.rates.startOf(row, interval_s);
            !(start_s + interval_s <= cut.from || start_s >= cut.to))
            rows.push_back(row);
    return rows;
}

/// Repeats could make far more rows than anyone scrolls through.
std::vector<std::uint32_t> shownRows(Source source) {
    constexpr double most_rows = 5'000'000;
    if (isWorkflow(source))
        source.settings.set({"count"}, {});
    source.settings.set(
        {"count"},
        Node::scalar(fmt::format(
            "{:.0f}", std::min(source.settings.numberOr("count", infinity), most_rows))));
    return selectRows(source);
}

} // namespace

Path readerPathOf(const Node& source) {
    return source.has("file") ? Path() : Path{"arrival"};
}

SourceReading readSource(const Node& source, const OpenedFile& file, const SourceReading& before,
                         int widest_vm, const std::stop_token& stop) {
    SourceReading reading;
    Reporter reporter(source, "", reading.problems);
    const Node settings = validate(
        workloadParameter().fields[0], source, [](const Node&) { return Parameters(); }, reporter);
    const Node& reader = settings.at(readerPathOf(source));
    const ReadOptions options = readOptionsOf(reader);
    const bool is_read = before.file && before.file->options == options;
    reading.file =
        is_read ? before.file : std::make_shared<FileReading>(readFileWith(file, options, stop));
    const std::shared_ptr<const Trace>& trace = reading.file->trace;
    if (!trace)
        return reading;

    const bool is_series = options.format == "rates";
    reading.interval_s = is_series ? reader.numberOr("interval_s", trace->rates.interval_s) : 0;
    reading.cut = {reader.numberOr("cut_from_s", 0), reader.numberOr("cut_to_s", infinity)};
    reading.time_scale = reader.numberOr("time_scale", 1);
    if (is_read && reading.interval_s == before.interval_s)
        reading.activity = before.activity;
    else if (std::optional<Activity> activity = activityOf(*trace, reading.interval_s))
        reading.activity = std::make_shared<Activity>(std::move(*activity));
    if (hasErrors(reading.problems))
        return reading;

    const Source made{"", settings, is_series ? nullptr : trace, is_series ? trace : nullptr};
    reading.rows =
        is_series ? intervalsWithin(*trace, reading.interval_s, reading.cut) : shownRows(made);
    checkSource(made, {}, reporter);
    if (widest_vm > 0)
        checkWidths(made, widest_vm, {}, reporter);
    if (const double cloudlets = reading.interval_s >= 0 ? expectedCloudlets(made) : absent;
        std::isfinite(cloudlets))
        reading.cloudlets = cloudlets;
    return reading;
}

} // namespace lotka
