#include "engine/model/recorded.hpp"

#include "engine/model/metrics.hpp"
#include "engine/model/timeline.hpp"

#include <algorithm>
#include <array>

namespace lotka {

double Recorded::valueOf(std::string_view name) const {
    const auto found = std::ranges::find(entries_, name, &Entry::first);
    return found == entries_.end() ? absent : found->second;
}

void Recorded::set(std::string_view name, double value) {
    const auto place = std::ranges::lower_bound(entries_, name, {}, &Entry::first);
    if (place != entries_.end() && place->first == name)
        place->second = value;
    else
        entries_.emplace(place, name, value);
}

std::string faultInRecordedName(std::string_view name) {
    constexpr std::size_t longest = 40;
    if (!isFileStem(name) || name.size() > longest || name.find('-') != std::string_view::npos ||
        (name[0] >= '0' && name[0] <= '9'))
        return inQuotes(name) + " cannot name a column; use up to 40 letters, digits and _, and "
                                "no digit first";
    // The other columns of runs.csv and timeline.csv, and what figures add to those.
    constexpr std::array<std::string_view, 6> labels{"variant",   "replication", "time_s",
                                                     "cloudlets", "response_s",  "metric"};
    if (std::ranges::count(labels, name) > 0 || findMetric(name) || name == wallTime().name ||
        std::ranges::count(allTimelineColumns(), name, &TimelineColumn::name) > 0)
        return inQuotes(name) + " is one of Lotka's own columns; choose another name, such as my_" +
               std::string(name);
    return {};
}

} // namespace lotka
