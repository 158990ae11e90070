#include "engine/workload/readers/cloudlets/cloudlet_columns.hpp"

#include "engine/workload/readers/format_readers.hpp"
#include "engine/workload/readers/tables/time_column.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace lotka {
namespace {

/// "Arrival time (ms)" is "arrivaltime".
std::string bareName(std::string_view header) {
    std::vector<std::string> words = wordsOf(header);
    while (words.size() > 1 && (unitIn(words.back(), UnitKind::Time) ||
                                hasWord(words.back(), {"utc", "in", "epoch", "unix"})))
        words.pop_back();
    return joined(words, "");
}

const ColumnMeaning* meaningOfHeader(std::string_view header,
                                     std::vector<std::string> ColumnMeaning::*names) {
    const std::string name = bareName(header);
    // Loosely, "task_end_time" is "end_time".
    const bool has_owner = names == &ColumnMeaning::loose_names && name.ends_with("time") &&
                           (name.starts_with("task") || name.starts_with("job"));
    const std::string rest = has_owner ? name.substr(name.starts_with("job") ? 3 : 4) : name;
    for (const ColumnMeaning& meaning : columnMeanings())
        if (std::ranges::count(meaning.*names, rest) > 0 ||
            (has_owner && std::ranges::count(meaning.other_names, rest) > 0))
            return &meaning;
    return nullptr;
}

class ColumnFinder {
public:
    explicit ColumnFinder(Table& table) : table_(table), options_(table.options()) {}

    ColumnMap find() && {
        for (const auto& [name, header] : options_.columns)
            if (const std::optional<std::size_t> column = table_.locate(header))
                columns_[name] = *column;
        for (const std::string& name : cloudletColumns())
            if (const auto column = isOpen(name) ? table_.find(name) : std::nullopt;
                column && !isUsed(*column))
                columns_[name] = *column;
        const ColumnMap certain = columns_;
        guessFromHeaders();
        keepOneLength(certain);
        if (table_.width() == 1 && columns_.empty() && options_.columns.empty())
            return loneColumn();
        noteGuesses(certain);
        if ((options_.columns.empty() || lacksArrivals()) && table_.dialect().name.empty() &&
            !table_.isRequestLog())
            noteIgnored();
        return std::move(columns_);
    }

private:
    bool has(const char* name) const { return columns_.contains(name); }
    bool isOpen(const std::string& name) const {
        return !options_.columns.contains(name) && !columns_.contains(name);
    }
    bool isUsed(std::size_t column) const {
        return std::ranges::any_of(columns_,
                                   [&](const auto& used) { return used.second == column; });
    }
    bool isForLotka() const {
        return has("length_mi") &&
               headerKey(table_.header(columns_.at("length_mi"))) == "length_mi";
    }
    /// Whether the source has a setting for what the column would give.
    bool isSupplied(const std::string& name) const {
        return options_.supplied.contains(name == "runtime_s" || name == "end_s" ? "length_mi"
                                          : name == "start_s"                    ? "arrival_s"
                                                                                 : name);
    }
    /// True if nothing gives the arrivals, so that an ignored column may be the one that holds
    /// them.
    bool lacksArrivals() const {
        return isOpen("arrival_s") && !has("start_s") && !has("end_s") && !isSupplied("arrival_s");
    }
    void take(const std::string& name, std::optional<std::size_t> column) {
        if (column && isOpen(name) && !isUsed(*column))
            columns_[name] = *column;
    }

    /// A table under Lotka's own `length_mi` was written for Lotka, so only its arrivals are
    /// sought.
    void guessFromHeaders() {
        const bool has_lengths = has("length_mi");

        const auto takeUnder = [&](std::vector<std::string> ColumnMeaning::*names, bool yields) {
            for (std::size_t column = 0; column < table_.headers().size(); ++column)
                if (const ColumnMeaning* meaning = meaningOfHeader(table_.header(column), names);
                    meaning && !(yields && isSupplied(meaning->name)) &&
                    (!isForLotka() || meaning->name == "arrival_s"))
                    take(meaning->name, column);
        };
        takeUnder(&ColumnMeaning::other_names, has_lengths);
        if (!givesLengths(columns_) && !isSupplied("length_mi"))
            take("runtime_s", table_.usualColumn("runtime_s"));
        for (const char* name : {"id", "pes"})
            take(name, isSupplied(name) ? std::nullopt : table_.usualColumn(name));
        const ColumnMap before = columns_;
        takeUnder(&ColumnMeaning::loose_names, true);
        if (givesLengths(before) && !before.contains("runtime_s"))
            columns_.erase("runtime_s");
        if (before.contains("start_s") && !before.contains("arrival_s") && !has("end_s"))
            columns_.erase("arrival_s");
        if (!has("arrival_s") && !has("start_s") && !has("end_s") && !isSupplied("arrival_s"))
            take(table_.dialect().stamps_ends && has("runtime_s") ? "end_s" : "arrival_s",
                 likelyArrivals());
    }

    /// A column of dates, or one that is called "time" and holds Unix times or rises.
    std::optional<std::size_t> likelyArrivals() const {
        if (const std::optional<std::size_t> stamps = findStampColumn(table_);
            stamps && !meaningOfHeader(table_.header(*stamps), &ColumnMeaning::other_names) &&
            !hasWord(table_.header(*stamps), {"deadline", "due", "limit", "end", "duration"}) &&
            (namesTime(table_.header(*stamps)) || isSupplied("length_mi") ||
             (!isForLotka() && (table_.isRequestLog() || table_.firstValue(*stamps).size() > 12))))
            return stamps;
        for (std::size_t column = 0; column < table_.headers().size(); ++column) {
            if (!namesTime(table_.header(column)) || table_.kind(column) != CellKind::Number)
                continue;
            std::vector<double> times;
            for (std::size_t row = 0; row < table_.firstRows().rows(); ++row)
                times.push_back(
                    readNumber(table_.firstRows().cell(row, column), table_.likelyDecimalMark())
                        .value_or(times.empty() ? 0 : times.back()));
            if (unixUnitOf(times.front(), times.back()) ||
                (times.size() > 2 && std::ranges::is_sorted(times)))
                return column;
        }
        return std::nullopt;
    }

    /// A length comes from one place: what the user named, before Lotka's names and then guesses.
    /// An end then serves only to tell the arrival, where nothing else does.
    void keepOneLength(const ColumnMap& certain) {
        const auto is_named = [&](const std::string& name) {
            return has(name.c_str()) && options_.columns.contains(name);
        };
        if (is_named("length_mi") && is_named("runtime_s"))
            table_.refuseHeader(
                "columns names both length_mi and runtime_s, and a cloudlet has one "
                "length; remove one");
        const bool has_start = has("arrival_s") || has("start_s");
        std::vector<std::string> lengths{"length_mi", "runtime_s"};
        if (has_start)
            lengths.emplace_back("end_s");
        std::erase_if(lengths, [&](const std::string& name) { return !has(name.c_str()); });
        std::ranges::stable_partition(
            lengths, [&](const std::string& name) { return certain.contains(name); });
        std::ranges::stable_partition(lengths, is_named);
        const auto drop = [&](const std::string& name, const char* cause) {
            if (is_named(name))
                table_.note(
                    fmt::format("columns: {} has no effect, as {}; remove it", name, cause));
            columns_.erase(name);
        };
        for (std::size_t i = 1; i < lengths.size(); ++i)
            drop(lengths[i], "another column gives the lengths");
        if (!has_start && has("length_mi") && is_named("end_s"))
            table_.refuseHeader(
                "an end time tells the arrival only beside a run time, and length_mi "
                "is none; map runtime_s or start_s in columns, or remove end_s");
        if (!has_start && has("length_mi"))
            columns_.erase("end_s");
        if (!has("end_s") && has("arrival_s"))
            drop("start_s", "another column gives the arrivals");
        if (!has("end_s") && certain.contains("length_mi") && !is_named("length_mi") &&
            !is_named("start_s"))
            columns_.erase("start_s");
        if (!has("parents"))
            drop("workflow", "no column gives the parents");
    }

    ColumnMap loneColumn() {
        const double first = readNumber(table_.firstValue(0), '.').value_or(0);
        const bool are_times = table_.kind(0) == CellKind::Stamp ||
                               (isSupplied("length_mi") && unixUnitOf(first, first));
        const bool has_time_unit = unitIn(table_.header(0), UnitKind::Time) ||
                                   unitIn(splitSuffix(table_.firstValue(0)).suffix, UnitKind::Time);
        const std::string name = are_times || (has_time_unit && isSupplied("length_mi"))
                                     ? "arrival_s"
                                 : has_time_unit ? "runtime_s"
                                                 : "length_mi";
        if (!table_.headers().empty())
            table_.guess(fmt::format("read {} as {}",
                                     table_.header(0).empty()
                                         ? "the list of numbers"
                                         : "the column under " + inQuotes(table_.header(0)),
                                     name == "arrival_s"   ? "arrivals"
                                     : name == "runtime_s" ? "run times"
                                                           : "lengths in MI"),
                         {{{}, {"columns", name}, table_.referenceTo(0)}});
        return {{name, 0}};
    }

    void noteGuesses(const ColumnMap& certain) {
        std::vector<std::string> guesses;
        std::vector<Remedy> settings;
        for (const auto& [name, column] : columns_) {
            if (certain.contains(name) || (table_.isRequestLog() && name == "arrival_s"))
                continue;
            guesses.push_back(inQuotes(table_.referenceTo(column)) + " as " + name);
            settings.push_back({{}, {"columns", name}, table_.referenceTo(column)});
        }
        if (!guesses.empty())
            table_.guess("read " + joined(guesses), settings);
        else if (std::ranges::all_of(columns_, [&](const auto& used) {
                     const auto mapped = options_.columns.find(used.first);
                     return mapped != options_.columns.end() && positionOf(mapped->second);
                 }))
            table_.noteHeader();
    }

    void noteIgnored() {
        constexpr std::size_t most_named = 20;
        std::vector<std::string> ignored;
        std::set<std::size_t> joined_in;
        for (const char* name : {"arrival_s", "start_s", "end_s"})
            for (const std::size_t part :
                 has(name) ? columnsOfTime(table_, columns_[name]) : std::vector<std::size_t>())
                joined_in.insert(part);
        for (std::size_t column = 0; column < table_.width() && ignored.size() < most_named;
             ++column) {
            if (isUsed(column) || joined_in.contains(column))
                continue;
            const std::string header = table_.header(column);
            const std::string key = headerKey(header);
            const ColumnMeaning* usual = meaningOfHeader(header, &ColumnMeaning::other_names);
            std::vector<std::string> free = cloudletColumns();
            std::erase_if(free, [&](const auto& name) { return name == key || has(name.c_str()); });
            const bool may_be_meant =
                usual ? !has(usual->name.c_str()) : key.size() > 3 && key != "status";
            const std::string fix = may_be_meant ? suggestion(usual ? usual->name : key, free) : "";
            ignored.push_back(header.empty() ? "number " + std::to_string(column + 1)
                                             : inQuotes(header) +
                                                   (fix.ends_with('?') ? " (" + fix + ")" : ""));
        }
        std::vector<Remedy> settings;
        for (const auto& [name, column] : columns_)
            settings.push_back({{}, {"columns", name}, table_.referenceTo(column)});
        if (lacksArrivals())
            settings.push_back({{}, {"columns", "arrival_s"}, std::string(no_column)});
        if (!ignored.empty())
            table_.guess(fmt::format("{}ignored the column{} {}{}",
                                     lacksArrivals() ? "found no arrivals, and " : "",
                                     ignored.size() == 1 ? "" : "s", joined(ignored),
                                     ignored.size() == most_named ? ", ..." : ""),
                         settings);
    }

    Table& table_;
    const ReadOptions& options_;
    ColumnMap columns_;
};

} // namespace

const std::vector<ColumnMeaning>& columnMeanings() {
    static const std::vector<ColumnMeaning> meanings{
        {"length_mi", "Length (MI)", {"lengthmi", "cloudletlength", "tasklength", "mi"}},
        {"runtime_s",
         "Run time",
         {"runtime", "duration", "durations", "executiontime", "bursttime"},
         {"elapsed", "elapsedtime", "exectime", "servicetime", "processingtime"}},
        {"arrival_s",
         "Arrival time",
         {"arrival", "arrivaltime", "submit", "submittime", "submissiontime", "timestamp"},
         {"arrivedat", "submitted", "submittedat", "submittedtime", "created", "createdat",
          "createtime", "creationtime", "releasetime", "qtime"}},
        {"start_s",
         "Start time",
         {"start", "starttime"},
         {"starttimestamp", "startedat", "started", "scheduledtime"}},
        {"end_s",
         "End time",
         {"end", "endtime", "finish", "finishtime"},
         {"endtimestamp", "endedat", "ended", "finishedat", "finished", "deletiontime"}},
        {"id", "Id", {"jobid", "taskid", "cloudletid"}},
        {"pes", "PEs", {"nprocs", "nproc", "cpus", "ncpus", "cores", "cpucount"}, {"cpumilli"}},
        {"deadline_s", "Deadline, from arrival"},
        {"category", "Category"},
        {"ram_mb", "RAM (MB)"},
        {"vm", "VM"},
        {"repeat", "Repeats", {"instances", "instancesnum", "instancenum"}},
        {"parents", "Parents", {"dependencies", "predecessors", "dependson"}},
        {"workflow", "Workflow", {"workflowid"}},
        {"input_mb", "Input (MB)"},
        {"output_mb", "Output (MB)"}};
    return meanings;
}

std::vector<std::string> cloudletColumns() {
    std::vector<std::string> names;
    for (const ColumnMeaning& meaning : columnMeanings())
        names.push_back(meaning.name);
    return names;
}

Expected expectedOfCloudlets(const ReadOptions& options) {
    Expected expected{.usual = cloudletColumns()};
    if (!options.columns.contains("length_mi"))
        expected.named = {"length_mi"};
    return expected;
}

bool givesLengths(const ColumnMap& columns) {
    return columns.contains("length_mi") || columns.contains("runtime_s") ||
           (columns.contains("end_s") &&
            (columns.contains("start_s") || columns.contains("arrival_s")));
}

ColumnMap findCloudletColumns(Table& table) {
    return ColumnFinder(table).find();
}

} // namespace lotka
