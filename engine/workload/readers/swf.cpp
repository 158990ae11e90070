#include "engine/workload/readers/swf.hpp"

#include "engine/workload/readers/words.hpp"

#include <fmt/format.h>

#include <cmath>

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

} // namespace

Trace readSwf(const Input& input) {
    Trace trace;
    std::size_t unknown = 0;
    std::size_t partial = 0;
    std::size_t dependent = 0;
    for (WordLines lines(input); lines.next();) {
        if (lines.words()[0].starts_with(';'))
            continue;
        if (lines.words().size() < FieldCount)
            lines.refuse(fmt::format(
                "the line has {} where SWF has 18; the file may be truncated or in another format",
                counted(lines.words().size(), "field")));
        // Statuses 2 to 4 are pieces of a job that also has a line for the whole.
        if (const double status = lines.number(Outcome); status >= 2 && status <= 4) {
            ++partial;
            continue;
        }
        const double pes = std::ceil(lines.number(AllocatedPes) > 0 ? lines.number(AllocatedPes)
                                                                    : lines.number(RequestedPes));
        if (lines.number(Submitted) < 0 || lines.number(RunTime) < 0 || pes < 1) {
            ++unknown;
            continue;
        }
        if (pes > limits::pes)
            lines.refuse("the job is past the limit of " + counted(limits::pes, "PE") +
                         "; remove it");
        dependent += lines.number(PrecedingJob) > 0 ? 1 : 0;
        trace.id.emplace_back(lines.words()[Job]);
        trace.arrival_s.push_back(lines.number(Submitted));
        trace.runtime_s.push_back(lines.number(RunTime));
        trace.pes.push_back(pes);
        trace.ram_mb.push_back(lines.number(UsedKb) < 0 ? absent
                                                        : lines.number(UsedKb) * pes / 1024);
    }
    trace.rows = trace.id.size();
    if (trace.rows == 0)
        throw InputError({input.file}, "the log has no job with a submit time, a run time and PEs; "
                                       "check that it is the right file");
    const auto note = [&](std::size_t count, const char* verb, const char* noun,
                          const char* which) {
        if (count > 0)
            trace.notes.push_back(warningAbout(
                input.file, fmt::format("{} {} {}", verb, counted(count, noun), which)));
    };
    note(unknown, "skipped", "job", "whose submit time, run time or PEs are unknown");
    note(partial, "skipped", "line", "for parts of jobs that are also listed whole");
    note(dependent, "kept the submit time of", "job",
         "with a preceding job, and not that dependency");
    return trace;
}

} // namespace lotka
