#include "engine/workload/readers/cloudlets/words.hpp"
#include "engine/workload/readers/format_readers.hpp"
#include "engine/workload/readers/tables/time_column.hpp"

#include <fmt/format.h>

#include <cmath>
#include <unordered_map>
#include <unordered_set>

namespace lotka {
namespace {

enum Field : std::size_t {
    Job = 0,
    Submitted = 1,
    RunTime = 3,
    AllocatedPes = 4,
    UsedKb = 6,
    RequestedPes = 7,
    Outcome = 10,
    PrecedingJob = 16,
    FieldCount = 18
};

/// One line of the log. What is unknown is negative.
struct LoggedJob {
    std::string_view id;
    double submitted_s, runtime_s, pes, used_kb;
    bool is_part, follows_another;
};

LoggedJob readLoggedJob(const WordLines& line) {
    if (line.words().size() < FieldCount)
        line.refuse(fmt::format(
            "the line has {} where SWF has 18; the file may be truncated or in another format",
            counted(line.words().size(), "field")));
    const double pes =
        std::ceil(line.number(line.number(AllocatedPes) > 0 ? AllocatedPes : RequestedPes));
    if (pes > limits::pes)
        line.refuse("the job is past the limit of " + counted(limits::pes, "PE") + "; remove it");
    const double status = line.number(Outcome);
    return {.id = line.words()[Job],
            .submitted_s = line.number(Submitted),
            .runtime_s = line.number(RunTime),
            .pes = pes,
            .used_kb = line.number(UsedKb),
            .is_part = status >= 2 && status <= 4,
            .follows_another = line.number(PrecedingJob) > 0};
}

/// A job that was preempted has a line for each part, and perhaps one for the whole. Without that,
/// its parts are joined. Returns how many lines were dropped for a whole.
std::size_t joinParts(std::vector<LoggedJob>& jobs) {
    if (std::ranges::none_of(jobs, &LoggedJob::is_part))
        return 0;
    std::unordered_set<std::string_view> wholes;
    for (const LoggedJob& job : jobs)
        if (!job.is_part)
            wholes.insert(job.id);
    const std::size_t dropped = std::erase_if(
        jobs, [&](const LoggedJob& job) { return job.is_part && wholes.contains(job.id); });
    std::vector<LoggedJob> joined_jobs;
    std::unordered_map<std::string_view, std::size_t> places;
    for (const LoggedJob& job : jobs) {
        if (!job.is_part || places.try_emplace(job.id, joined_jobs.size()).second) {
            joined_jobs.push_back(job);
            continue;
        }
        LoggedJob& whole = joined_jobs[places.at(job.id)];
        whole.runtime_s =
            whole.runtime_s < 0 || job.runtime_s < 0 ? -1 : whole.runtime_s + job.runtime_s;
        whole.pes = std::max(whole.pes, job.pes);
        whole.used_kb = std::max(whole.used_kb, job.used_kb);
    }
    jobs = std::move(joined_jobs);
    return dropped;
}

} // namespace

Trace readSwf(const Input& input) {
    std::vector<LoggedJob> jobs;
    for (WordLines lines(input); lines.next();)
        if (!lines.words()[0].starts_with(';'))
            jobs.push_back(readLoggedJob(lines));
    const std::size_t repeated = joinParts(jobs);
    const std::size_t unknown = std::erase_if(jobs, [](const LoggedJob& job) {
        return job.submitted_s < 0 || job.runtime_s < 0 || job.pes < 1;
    });
    if (jobs.empty())
        throw InputError({input.file}, "the log has no job with a submit time, a run time and PEs; "
                                       "check that it is the right file");
    Trace trace{.rows = jobs.size()};
    for (const LoggedJob& job : jobs) {
        trace.id.emplace_back(job.id);
        trace.arrival_s.push_back(job.submitted_s);
        trace.runtime_s.push_back(job.runtime_s);
        trace.pes.push_back(job.pes);
        trace.ram_mb.push_back(job.used_kb < 0 ? absent : job.used_kb * job.pes / 1024);
    }
    const auto note = [&](auto count, const char* verb, const char* noun, const char* which) {
        if (count > 0)
            trace.notes.push_back(warningAbout(
                input.file, fmt::format("{} {} {}", verb,
                                        counted(static_cast<std::size_t>(count), noun), which)));
    };
    note(unknown, "skipped", "job", "whose submit time, run time or PEs are unknown");
    note(repeated, "skipped", "line", "for parts of jobs that are also listed whole");
    note(std::ranges::count_if(jobs, &LoggedJob::is_part), "added up the parts of", "job",
         "that ran with interruptions");
    note(std::ranges::count_if(jobs, &LoggedJob::follows_another), "kept the submit time of", "job",
         "with a preceding job, and not that dependency");
    if (const auto [first_s, last_s] = std::ranges::minmax(trace.arrival_s);
        !input.options.keeps_unix_times && unixUnitOf(first_s, last_s) == "s") {
        for (double& time_s : trace.arrival_s)
            time_s -= first_s;
        note(trace.rows, "counted the Unix times of", "job", "from the earliest");
    }
    return trace;
}

} // namespace lotka
