#include "app/dialogs/import/reading.hpp"

#include "engine/core/settings/validate.hpp"
#include "engine/scenario/sections.hpp"
#include "engine/workload/loads/load_player.hpp"
#include "engine/workload/readers/tables/table.hpp"
#include "engine/workload/source.hpp"
#include "engine/workload/table_settings.hpp"

#include <fmt/format.h>

namespace lotka {
namespace {

FileReading readFileWith(const OpenedFile& file, const ReadOptions& options,
                         const std::stop_token& stop) {
    FileReading reading{options};
    try {
        reading.trace = std::make_shared<Trace>(readOpened(file, options, stop));
        reading.problems = reading.trace->notes;
        reading.layout = reading.trace->layout;
    } catch (const TableError& error) {
        reading.problems = error.problems();
        reading.layout = *error.layout;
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

/// The rows for the preview. They are capped, as repeats could make more than anyone would read.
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

void Import::set(const Path& path, Node value) {
    Path whole = readerPath();
    whole.insert(whole.end(), path.begin(), path.end());
    settings.set(whole, std::move(value));
    if (const Node& entry = reader()[path[0]]; entry.isMap() && entry.children.empty())
        settings.set(readerPath() + path[0], {});
}

Parameter Import::parameter() const {
    if (isWork(format))
        return workloadParameter().fields[0];
    if (bringsVms(format)) {
        Parameters fields = format == "vms" ? streamParameters() : functionsParameter().fields;
        fields[0] = declare::file("file", ""); // In place of `arrival`, or of `invocations`.
        std::erase_if(fields, [](const Parameter& field) {
            return field.key == "like" || (field.key == "file" && !field.help.empty());
        });
        if (format == "vms")
            fields.push_back(
                declare::integer("count", "Only the first so many.").atLeast(1).ifUnset("all"));
        return declare::group("source", "", fields);
    }
    const Parameter load = loadParameter();
    return declare::group("source", "",
                          format == "loads" ? load.findKind("file")->parameters
                                            : numberOrSeries({}).findKind("series")->parameters);
}

bool isWork(const std::string& format) {
    return format != "carbon" && format != "prices" && format != "loads" && !bringsVms(format);
}

bool bringsVms(const std::string& format) {
    return format == "vms" || format == "invocations";
}

bool isSeries(const std::string& format) {
    return format == "rates" || (!isWork(format) && !bringsVms(format));
}

std::map<std::string, std::filesystem::path> tablesBeside(const std::filesystem::path& file,
                                                          const std::stop_token& stop) {
    constexpr std::size_t most_opened = 100;
    const std::string own = file.filename().string();
    const auto likeness = [&](const std::filesystem::path& other) {
        const std::string name = other.filename().string();
        return (std::ranges::mismatch(own, name).in1 - own.begin()) +
               (std::mismatch(own.rbegin(), own.rend(), name.rbegin(), name.rend()).first -
                own.rbegin());
    };
    std::vector<std::filesystem::path> others;
    std::error_code unlisted; // The user then names the files.
    for (const auto& entry : std::filesystem::directory_iterator(
             std::filesystem::absolute(file).parent_path(), unlisted))
        if (entry.path().filename() != own && formatByExtension(entry.path()) == "csv")
            others.push_back(entry.path());
    std::ranges::sort(others);
    std::ranges::stable_sort(others, std::greater(), likeness);
    std::map<std::string, std::filesystem::path> found;
    for (std::size_t i = 0; i < std::min(others.size(), most_opened) && found.size() < 2; ++i) {
        try {
            const OpenedFile opened = openTraceFile(others[i], {}, stop);
            if (const std::string format = guessFormat(opened.input({}, stop));
                format == "durations" || format == "memory")
                found.try_emplace(format, others[i]);
        } catch (const InputError&) { // It is none of them.
        }
    }
    return found;
}

SourceReading readSource(const Import& import, const OpenedFile& file, const SourceReading& before,
                         int widest_vm, const std::stop_token& stop) {
    SourceReading reading;
    Reporter reporter(import.settings, "", reading.problems);
    const Node settings = validateAt(import.parameter(), import.settings, {}, reporter);
    const Node& reader = settings.at(import.readerPath());
    ReadOptions options;
    try {
        options = isWork(import.format) ? readOptionsOf(reader) : tableOptionsOf(reader, {});
    } catch (const InputError& error) {
        return {.problems = error.problems()};
    }
    options.format = import.format;
    const bool is_read = before.file && before.file->options == options;
    reading.file =
        is_read ? before.file : std::make_shared<FileReading>(readFileWith(file, options, stop));
    const std::shared_ptr<const Trace>& trace = reading.file->trace;
    if (!trace)
        return reading;

    if (!isWork(import.format)) {
        reading.rows.resize(bringsVms(import.format)
                                ? trace->rows
                                : std::max(trace->loads.size(), trace->steps.values.size()));
        std::iota(reading.rows.begin(), reading.rows.end(), 0);
        reading.interval_s = reader.numberOr("interval_s", absent);
        return reading;
    }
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
