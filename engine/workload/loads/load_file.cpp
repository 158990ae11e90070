#include "engine/workload/loads/load_file.hpp"

#include "engine/core/cancel.hpp"
#include "engine/core/files/archive.hpp"
#include "engine/core/files/files.hpp"
#include "engine/core/limits.hpp"
#include "engine/core/random.hpp"
#include "engine/workload/readers/tables/timestamps.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace lotka {
namespace {

class LoadReader {
public:
    LoadReader(const std::filesystem::path& source, const std::stop_token& stop)
        : source_(source.string()), stop_(stop) {}

    void add(const std::string& file, const std::string& name, std::string_view text) {
        throwIfStopped(stop_);
        loads_.hash = loads_.hash * 31 + hashOf(text);
        const Input input{text, file, {}, stop_};
        Table table(input);
        const std::optional<std::size_t> time = timeColumnOf(table);
        std::vector<std::size_t> columns = loadColumnsOf(table, time);
        if (columns.empty())
            table.refuseHeader("there is no column of loads; add one beside the times");
        if (time)
            columns.push_back(*time);
        table.settleDecimalMark(columns);
        std::shared_ptr<const std::vector<double>> times_s;
        if (time) {
            columns.pop_back();
            times_s = readTimes(table, *time);
        }
        for (const std::size_t column : columns)
            loads_.traces.push_back({columns.size() == 1 ? name
                                     : column < table.headers().size()
                                         ? table.headers()[column]
                                         : fmt::format("column {}", column + 1),
                                     readValues(table, column), times_s});
        std::ranges::move(table.takeNotes(), std::back_inserter(loads_.notes));
    }

    LoadFile finish(const std::string& unit) && {
        if (loads_.traces.empty())
            throw InputError({source_}, "there is no file in it; choose a folder of load traces");
        for (const auto& stamps_s : stamps_)
            for (double& time_s : *stamps_s)
                time_s -= first_stamp_s_;
        const bool are_shares = unit == "auto" ? looksLikeShares() : unit == "share";
        if (are_shares && unit == "auto")
            note("no load is above 1, so they are read as shares; if they are percentages, set "
                 "unit: percent");
        convert(are_shares ? 1 : 100);
        return std::move(loads_);
    }

private:
    static std::optional<std::size_t> timeColumnOf(const Table& table) {
        for (std::size_t column = 0; column < table.headers().size(); ++column)
            if (const std::string key = headerKey(table.headers()[column]);
                key == "t" || key == "t_s" || key == "seconds" || key.starts_with("time") ||
                key.starts_with("date"))
                return column;
        return looksLikeStamp(table.cell(0, 0)) && !looksNumeric(table.cell(0, 0))
                   ? std::optional<std::size_t>(0)
                   : std::nullopt;
    }

    /// Bitbrains' files have one VM each, and columns for much else.
    std::vector<std::size_t> loadColumnsOf(const Table& table, std::optional<std::size_t> time) {
        std::vector<std::size_t> columns;
        for (std::size_t column = 0; column < table.width(); ++column) {
            if (column < table.headers().size() &&
                lowercase(table.headers()[column]) == "cpu usage [%]") {
                states_percent_ = true;
                return {column};
            }
            if (column != time)
                columns.push_back(column);
        }
        return columns;
    }

    /// Dates and Unix times count from the earliest of all files. Bitbrains' are headed ms, and are
    /// seconds, so the size of a number tells its unit.
    std::shared_ptr<const std::vector<double>> readTimes(const Table& table, std::size_t column) {
        constexpr double least_unix_s = 1e8;
        constexpr double least_unix_ms = 1e11;
        const bool are_numbers = looksNumeric(table.cell(0, column));
        auto times_s = std::make_shared<std::vector<double>>(
            are_numbers ? table.numbers(column, true) : readTimestamps(table, column));
        if (const auto early = std::ranges::is_sorted_until(*times_s); early != times_s->end())
            table.refuse(static_cast<std::size_t>(early - times_s->begin()), column,
                         "is earlier than the row before; sort the rows by time");
        if (are_numbers && times_s->front() >= least_unix_ms)
            for (double& time : *times_s)
                time /= 1000;
        if (!are_numbers || times_s->front() >= least_unix_s) {
            first_stamp_s_ = std::min(first_stamp_s_, times_s->front());
            stamps_.push_back(times_s);
        }
        return times_s;
    }

    /// An empty cell keeps the value before it.
    std::vector<double> readValues(const Table& table, std::size_t column) {
        std::vector<double> values(table.rows());
        double last = 0;
        for (std::size_t row = 0; row < values.size(); ++row) {
            const std::string_view cell = table.cell(row, column);
            const double value =
                cell.ends_with('%') ? readPercent(table, row, column) : table.number(row, column);
            values[row] = last = std::isnan(value) ? last : value;
        }
        return values;
    }

    double readPercent(const Table& table, std::size_t row, std::size_t column) {
        std::string digits(table.cell(row, column));
        digits.pop_back();
        std::ranges::replace(digits, ',', '.');
        const std::optional<double> value = parseNumber(trimmed(digits));
        if (!value || *value < 0)
            table.refuse(row, column, "is not a percentage from 0; correct it");
        states_percent_ = true;
        return *value;
    }

    /// A quiet PlanetLab VM has only 0 and 1, which are percentages.
    bool looksLikeShares() const {
        bool has_fraction = false;
        for (const LoadTrace& trace : loads_.traces) {
            for (const double value : trace.shares) {
                if (value > 1)
                    return false;
                has_fraction |= value != std::floor(value);
            }
        }
        return has_fraction && !states_percent_;
    }

    void convert(double full) {
        std::size_t over = 0;
        std::string first;
        for (LoadTrace& trace : loads_.traces) {
            for (double& value : trace.shares) {
                if (value > full && over++ == 0)
                    first = fmt::format("{} in {}", exactText(value), inQuotes(trace.name));
                value = std::min(value / full, 1.0);
            }
        }
        if (over > 0)
            note(fmt::format("it has {} above {}, the first being {}; a VM asks for no more than "
                             "it has, so they count as {}",
                             counted(over, "load"), full, first, full));
    }

    void note(std::string message) {
        loads_.notes.push_back(warningAbout(source_, std::move(message)));
    }

    std::string source_;
    std::stop_token stop_;
    LoadFile loads_;
    std::vector<std::shared_ptr<std::vector<double>>> stamps_;
    double first_stamp_s_ = infinity;
    bool states_percent_ = false;
};

} // namespace

LoadFile readLoadFile(const std::filesystem::path& source, const std::string& unit,
                      const std::stop_token& stop) {
    LoadReader reader(source, stop);
    std::error_code ignored;
    if (std::filesystem::is_directory(source, ignored) || isArchive(source))
        for (const PackedFile& file : readFiles(source, limits::input_bytes, stop))
            reader.add((source / file.name).string(), file.name, file.text);
    else
        reader.add(source.string(), source.filename().string(),
                   readText(source, limits::input_bytes));
    return std::move(reader).finish(unit);
}

} // namespace lotka
