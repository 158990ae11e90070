#include "engine/sim/journal.hpp"

#include <fmt/format.h>

namespace lotka {

std::string Journal::record(std::string_view name, double value, bool counts) {
    if (!std::isfinite(value))
        return fmt::format("{} is given as {}; record a finite number", inQuotes(name), value);
    if (!results_)
        return faultInRecordedName(name);
    std::vector<RecordedSeries>& all = results_->recorded;
    auto series = std::ranges::find(all, name, &RecordedSeries::name);
    if (series == all.end()) {
        if (std::string fault = faultInRecordedName(name); !fault.empty())
            return fault;
        if (all.size() == limits::recorded_names)
            return fmt::format("{} is past the limit of {} in one run; record fewer",
                               inQuotes(name), counted(limits::recorded_names, "name"));
        series = all.insert(all.end(), {std::string(name)});
    }
    series->latest = value;
    series->sum += counts ? value : 0;
    series->count += counts ? 1 : 0;
    return {};
}

} // namespace lotka
