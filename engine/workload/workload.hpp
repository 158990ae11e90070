#pragma once

#include "engine/model/results.hpp"
#include "engine/model/scenario.hpp"
#include "engine/workload/column.hpp"

#include <stop_token>

namespace lotka {

/// A cloudlet's position in its Workload. `Workload::numberOf` gives the number that users see.
using CloudletId = std::uint32_t;
constexpr CloudletId no_cloudlet = UINT32_MAX;

/// One arrival of a workflow. Its task i is the cloudlet `first + i`.
struct WorkflowRun {
    CloudletId first;
    const Workflow* workflow;
    double arrival_s = 0;

    CloudletId end() const { return first + static_cast<CloudletId>(workflow->tasks.size()); }
};

/// A cloudlet that is born during a run. It counts in its source, and has that source's region,
/// retries and checkpoints.
struct NewCloudlet {
    double length_mi; ///< Per PE.
    int pes = 1;
    double deadline_s = infinity;
    std::uint32_t source = 0;
    std::uint16_t category = 0; ///< In `Workload::categories`.
    double input_mb = 0, output_mb = 0;
    double ram_mb = 0;
    CloudletKind kind = CloudletKind::Plain;
    std::uint32_t service = 0;
};

/// The cloudlets of one run: first those that were drawn before it, by arrival and then by number,
/// and then those that were born during it. A call, or a closed loop's request, takes the position
/// of one that is over, so that a run's memory does not grow with them.
struct Workload {
    Column<double> arrival_s;  ///< For a task, its workflow's, until its last parent finishes.
    Column<double> length_mi;  ///< Per PE.
    Column<double> deadline_s; ///< From `originOf`; infinite if there is none.
    Column<double> ram_mb;
    Column<double> input_mb, output_mb;
    Column<double> fetched_bytes; ///< What its VM fetches for it, under `stage_in`.
    Column<int> pes;
    Column<VmId> vm;                 ///< From a table's `vm` column.
    Column<std::uint32_t> source;    ///< In `sources`.
    Column<std::uint16_t> category;  ///< In `categories`.
    Column<std::uint32_t> run;       ///< 1 + its place in `runs`; 0 if it is no task.
    Column<const double*> runtime_s; ///< Its row of a run-time matrix, or null.

    Column<CloudletKind> kind;
    Column<std::uint32_t> service; ///< Where it runs; 0 without services.

    /// Each cloudlet's number, by position. Past its end, the number is the position.
    std::vector<std::uint32_t> numbers;
    std::vector<SourceRange> sources;
    std::vector<std::string> categories{""};
    std::vector<WorkflowRun> runs;

    std::size_t drawn = 0; ///< How many were drawn before the run.

    std::size_t known = 0; ///< How many there have been so far, which is the next one's number.

    /// The number of positions.
    std::size_t size() const { return arrival_s.size(); }
    /// Adds a position, which `put` must fill.
    CloudletId extend();
    /// Puts a cloudlet that will arrive at `time_s` in a new position, or in one that is over.
    void put(CloudletId cloudlet, const NewCloudlet& born, double time_s) {
        arrival_s.change(cloudlet, time_s);
        length_mi.change(cloudlet, born.length_mi);
        deadline_s.change(cloudlet, born.deadline_s);
        source.change(cloudlet, born.source);
        category.change(cloudlet, born.category);
        kind.change(cloudlet, born.kind);
        service.change(cloudlet, born.service);
        if (cloudlet >= numbers.size() && cloudlet != known) [[unlikely]]
            listNumbers();
        if (cloudlet < numbers.size())
            numbers[cloudlet] = static_cast<std::uint32_t>(known);
        ++known;
    }
    /// The rest of `put`. A run in which no cloudlet has sizes can leave it out.
    void putSizes(CloudletId cloudlet, const NewCloudlet& born) {
        pes.change(cloudlet, born.pes);
        input_mb.change(cloudlet, born.input_mb);
        output_mb.change(cloudlet, born.output_mb);
        ram_mb.change(cloudlet, born.ram_mb);
    }
    /// Whether a drawn cloudlet has sizes: more than one PE, data or memory.
    bool hasSizes() const {
        const auto hasAny = [](const Column<double>& mb) { return mb.varies() || mb[0] > 0; };
        return pes.varies() || pes[0] > 1 || hasAny(input_mb) || hasAny(output_mb) ||
               hasAny(ram_mb);
    }
    bool isRequest(CloudletId cloudlet) const { return kind[cloudlet] == CloudletKind::Request; }
    bool isCall(CloudletId cloudlet) const { return lotka::isCall(kind[cloudlet]); }
    /// Every cloudlet needs one PE, and none has a run-time matrix or files to fetch.
    bool isPlain() const {
        return !pes.varies() && pes[0] == 1 && !runtime_s.varies() && !runtime_s[0] &&
               !fetched_bytes.varies() && fetched_bytes[0] == 0;
    }
    /// When the last drawn cloudlet arrives.
    double lastArrival() const { return drawn > 0 ? arrival_s[drawn - 1] : 0; }
    std::uint32_t numberOf(CloudletId cloudlet) const {
        return cloudlet < numbers.size() ? numbers[cloudlet] : cloudlet;
    }
    /// Sorts by arrival, and within one instant by age.
    std::pair<double, std::uint32_t> arrivalOrderOf(CloudletId cloudlet) const {
        return {arrival_s[cloudlet], cloudlet < drawn ? cloudlet : numberOf(cloudlet)};
    }
    std::string idOf(CloudletId cloudlet) const {
        return cloudlet < drawn ? lotka::idOf(sources[source[cloudlet]], numberOf(cloudlet))
                                : std::to_string(numberOf(cloudlet));
    }
    const std::string& categoryOf(CloudletId cloudlet) const {
        return categories[category[cloudlet]];
    }
    bool isTask(CloudletId cloudlet) const { return run[cloudlet] != 0; }
    const WorkflowRun& runOf(CloudletId task) const { return runs[run[task] - 1]; }
    const Task& taskOf(CloudletId task) const {
        return runOf(task).workflow->tasks[task - runOf(task).first];
    }

    /// The time that a cloudlet's deadline and the warm-up go by: its arrival or, for a task, its
    /// workflow's.
    double originOf(CloudletId cloudlet) const {
        return isTask(cloudlet) ? runOf(cloudlet).arrival_s : arrival_s[cloudlet];
    }
    double dueOf(CloudletId cloudlet) const { return originOf(cloudlet) + deadline_s[cloudlet]; }
    /// When a scheduler should have the cloudlet done. A task leaves its descendants their share of
    /// the workflow's deadline: of a chain of 10 s and 30 s that is due in 60 s, the first has 15
    /// s.
    double milestoneOf(CloudletId cloudlet) const;

private:
    /// Extends `numbers` to every position.
    void listNumbers();
};

/// Draws the cloudlets of one replication. They depend on nothing but the seed and the sources.
Workload drawWorkload(const Scenario& scenario, std::size_t replication,
                      const std::stop_token& stop = {});

} // namespace lotka
