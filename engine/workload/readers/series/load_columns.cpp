#include "engine/workload/readers/series/load_columns.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace lotka {
namespace {

/// Such as "%user", "Busy System" or "cpu_usage_idle".
bool namesModeOfCpu(const std::string& header) {
    return std::ranges::all_of(wordsOf(header), [](const std::string& word) {
        return hasWord(word, {"cpu",  "usage",  "percent", "pct",   "busy",   "idle",  "user",
                              "usr",  "system", "sys",     "nice",  "iowait", "steal", "irq",
                              "irqs", "soft",   "softirq", "guest", "gnice",  "other"});
    });
}

} // namespace

bool namesIdleTime(const std::string& header) {
    return hasWord(header, {"idle"}) && namesModeOfCpu(header);
}

std::optional<std::size_t> findTimeOfLoads(Table& table) {
    const std::optional<std::size_t> time = findTimeColumn(table, false);
    if (time || table.options().columns.contains("time") || table.width() < 2 ||
        wordsOf(table.header(0)).size() != 1 || table.header(0).size() < 3 ||
        !unitIn(table.header(0), UnitKind::Time) || findAnyOf(table.headers(), "max"))
        return time;
    table.use("time", 0);
    return 0;
}

std::optional<Unit> unitOfLoads(const Table& table, std::size_t column) {
    const std::optional<Unit> unit = unitOf(table, column, UnitKind::Share);
    const std::string header = table.header(column);
    if (!unit && table.options().load_unit.empty() &&
        hasWord(header, {"mhz", "ghz", "mips", "cores", "millicores", "nanocores", "milli",
                         "seconds", "bytes"}))
        table.refuseHeader(fmt::format(
            "{} is no share of a VM; set {}, with 1 over what a whole VM has in that unit",
            inQuotes(header), spelled(unitRemedy(table, column, {}, "FACTOR"))));
    return unit;
}

std::vector<std::size_t> guessLoadColumns(Table& table, std::optional<std::size_t> time) {
    std::vector<std::size_t> columns = numberColumns(table, time, true);
    const std::size_t candidates = columns.size();
    const auto anyHas = [&](const auto& test) {
        return std::ranges::any_of(columns, [&](std::size_t at) { return test(table.header(at)); });
    };
    const auto namesCpu = [](const std::string& header) {
        return lowercase(header).find("cpu") != std::string::npos;
    };
    const auto namesOtherMetric = [](const std::string& header) {
        return hasWord(header, {"mem", "memory", "ram", "disk", "net", "network", "io", "cycles",
                                "cores", "mhz", "capacity", "provisioned", "count", "temperature"});
    };
    if (!anyHas(std::not_fn(namesModeOfCpu)))
        prefer(columns, table, namesIdleTime);
    if (anyHas(namesOtherMetric) && anyHas(namesCpu)) {
        prefer(columns, table, namesCpu);
        prefer(columns, table,
               [&](const std::string& header) { return !namesOtherMetric(header); });
    }
    if (anyHas([](const std::string& header) {
            return hasWord(header, {"max", "maximum", "min", "minimum", "maxcpu", "mincpu"});
        }))
        prefer(columns, table, [](const std::string& header) {
            return hasWord(header, {"avg", "average", "mean", "avgcpu"});
        });
    prefer(columns, table, [](const std::string& header) {
        return headerKey(header) == "value" || headerKey(header) == "values";
    });
    if (columns.empty())
        table.refuseHeader("there is no column of loads; add one beside the times");
    if (columns.size() < candidates && columns.size() > 1 && !namesCpu(table.header(columns[0])))
        table.askForColumn("it is not clear which column holds the loads", {"column"}, columns);
    if (columns.size() < candidates && table.dialect().name.empty() &&
        headerKey(table.header(columns[0])) != "value")
        table.guess(fmt::format("read {}{} as the load, and ignored {} of numbers",
                                inQuotes(table.header(columns[0])),
                                columns.size() > 1 ? " and its like" : "",
                                counted(candidates - columns.size(), "other column")),
                    columns.size() > 1
                        ? std::vector<Remedy>()
                        : std::vector<Remedy>{{{}, {"column"}, table.referenceTo(columns[0])}});
    return columns;
}

} // namespace lotka
