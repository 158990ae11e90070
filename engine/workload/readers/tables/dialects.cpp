#include "engine/workload/readers/tables/dialects.hpp"

#include "engine/workload/readers/formats.hpp"
#include "engine/workload/readers/tables/cells.hpp"

#include <algorithm>

namespace lotka {
namespace {

const std::vector<Dialect>& dialects() {
    static const std::vector<Dialect> known{
        {.name = "Slurm's sacct",
         .marks = {"JobID|JobIDRaw", "JobName|Partition|Elapsed|ElapsedRaw|AllocCPUS|NCPUS|State|"
                                     "ExitCode|Submit"},
         .columns = {{"id", "JobID|JobIDRaw"},
                     {"pes", "NCPUS|AllocCPUS|AllocTRES|ReqCPUS"},
                     {"runtime_s", "ElapsedRaw|Elapsed"}},
         .units = {{"ElapsedRaw", "s"}, {"CPUTimeRAW", "s"}, {"TimelimitRaw", "min"}},
         .is_slurm = true},
        {.name = "JMeter",
         .marks = {"timeStamp", "elapsed", "label|responseCode|threadName"},
         .columns = {{"runtime_s", "elapsed"}},
         .units = {{"elapsed", "ms"}, {"Latency", "ms"}, {"Connect", "ms"}},
         .sums = {"responseMessage", "Number of samples in transaction"}},
        // Its rate is a mean of earlier seconds, and its total is exact.
        {.name = "Locust",
         .marks = {"Timestamp", "Requests/s"},
         .columns = {{"count", "Total Request Count|Requests/s"}},
         .units = {{"Total Request Count", "cumulative"}},
         .where = {{"Name", {"Aggregated", "Total"}}}},
        {.name = "k6",
         .marks = {"metric_name", "timestamp", "metric_value"},
         .columns = {{"count", "metric_value"}},
         .where = {{"metric_name", {"http_reqs"}}}},
        {.name = "k6",
         .marks = {"type", "metric", "data.time", "data.value"},
         .columns = {{"count", "data.value"}},
         .where = {{"type", {"Point"}}, {"metric", {"http_reqs"}}}},
        {.name = "CloudFront",
         .marks = {"x-edge-location", "time-taken"},
         .columns = {{"runtime_s", "time-taken"}},
         .units = {{"time-taken", "s"}},
         .stamps_ends = true},
        {.name = "IIS",
         .marks = {"sc-win32-status|sc-substatus|s-sitename", "time-taken"},
         .columns = {{"runtime_s", "time-taken"}},
         .units = {{"time-taken", "ms"}},
         .stamps_ends = true},
        {.name = "HAProxy",
         .marks = {"frontend", "response_ms"},
         .columns = {{"runtime_s", "response_ms|total_ms"}}},
        {.name = "the Grid Workloads Archive",
         .marks = {"JobID", "SubmitTime", "WaitTime", "OrigSiteID"}},
        {.name = "WattTime",
         .marks = {"point_time", "value", "ba", "datatype"},
         .units = {{"value", "lb/MWh"}}},
        {.name = "Envoy",
         .marks = {"start_time", "response_code", "duration",
                   "upstream_service_time|upstream_host|response_flags"},
         .units = {{"duration", "ms"}}},
        {.name = "Traefik",
         .marks = {"DownstreamStatus", "Duration", "StartUTC"},
         .units = {{"Duration", "ns"}}},
        {.name = "Mooncake",
         .marks = {"timestamp", "input_length", "output_length", "hash_ids"},
         .units = {{"timestamp", "ms"}}},
        // Its times are seconds, though they are headed ms.
        {.name = "Bitbrains",
         .marks = {"Timestamp [ms]", "CPU usage [%]"},
         .units = {{"Timestamp [ms]", "s"}}}};
    return known;
}

} // namespace

std::optional<std::size_t> findAnyOf(const std::vector<std::string>& headers,
                                     std::string_view alternatives,
                                     const std::function<bool(std::size_t)>& will_do) {
    while (!alternatives.empty()) {
        const std::string_view name = alternatives.substr(0, alternatives.find('|'));
        alternatives.remove_prefix(std::min(name.size() + 1, alternatives.size()));
        if (const auto found = std::ranges::find(headers, headerKey(name), headerKey);
            found != headers.end() && (!will_do || will_do(found - headers.begin())))
            return found - headers.begin();
    }
    return std::nullopt;
}

const Dialect& dialectOf(const std::vector<std::string>& headers) {
    constexpr std::size_t most_columns = 200;
    static const Dialect none;
    for (const Dialect& dialect : dialects())
        if (headers.size() <= most_columns &&
            std::ranges::all_of(dialect.marks, [&](const std::string& mark) {
                return findAnyOf(headers, mark).has_value();
            }))
            return dialect;
    return none;
}

std::vector<std::string> gridWorkloadHeaders(const Input& input, std::size_t width) {
    constexpr std::size_t fields = 29;
    if (width != fields ||
        (extensionOf(input.file) != ".gwf" &&
         input.text.substr(0, 1 << 14).find("Grid Workload") == std::string::npos))
        return {};
    return {"JobID",      "SubmitTime",         "WaitTime",        "RunTime",
            "NProcs",     "AverageCPUTimeUsed", "UsedMemory (KB)", "ReqNProcs",
            "ReqTime",    "ReqMemory (KB)",     "Status",          "UserID",
            "GroupID",    "ExecutableID",       "QueueID",         "PartitionID",
            "OrigSiteID", "LastRunSiteID"};
}

} // namespace lotka
