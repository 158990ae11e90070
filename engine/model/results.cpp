#include "engine/model/results.hpp"

#include <algorithm>

namespace lotka {

const SourceRange& sourceOf(const Results& results, std::size_t number) {
    return *std::ranges::partition_point(results.ranges, [&](const SourceRange& range) {
        return range.first + range.count <= number;
    });
}

std::string idOf(const SourceRange& source, std::size_t number) {
    const std::size_t local = number - source.first;
    if (source.trace && source.trace->workflow) {
        const std::vector<Task>& tasks = source.trace->workflow->tasks;
        const std::string& id = tasks[local % tasks.size()].id;
        return source.workflows.size() > 1 ? id + "#" + std::to_string(local / tasks.size()) : id;
    }
    if (source.trace && !source.trace->id.empty() &&
        !source.trace->id[source.rows[local]].empty()) {
        const std::uint32_t row = source.rows[local];
        if (source.trace->timesOf(row) == 1)
            return source.trace->id[row];
        const auto first = static_cast<std::size_t>(std::ranges::lower_bound(source.rows, row) -
                                                    source.rows.begin());
        return source.trace->id[row] + "#" + std::to_string(local - first);
    }
    return std::to_string(number);
}

std::string_view reasonOf(const Results& results, const CloudletRecord& record) {
    return record.is_unheard ? std::string_view("its sender had stopped waiting")
                             : results.reasons[record.reason];
}

std::string_view nameOf(Status status) {
    return status == Status::Completed  ? "completed"
           : status == Status::Rejected ? "rejected"
           : status == Status::Expected ? "not arrived"
                                        : "unfinished";
}

} // namespace lotka
