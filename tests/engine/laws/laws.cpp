#include "tests/engine/laws/laws.hpp"

#include "engine/core/files/sheet.hpp"

#include "engine/workload/source.hpp"

#include <fmt/format.h>

#include <ranges>

namespace lotka::test::laws {
namespace {

/// One CSV file of a run's results.
class Csv {
public:
    explicit Csv(const std::string& text) : sheet_(text, ',', "") {}

    std::size_t rows() const { return sheet_.rows() - 1; }
    std::string_view text(std::size_t row, std::string_view name) const {
        for (std::size_t column = 0; column < sheet_.width(0); ++column)
            if (sheet_.cell(0, column) == name)
                return sheet_.cell(row + 1, column);
        throw Broken("there is no column " + std::string(name));
    }
    double number(std::size_t row, std::string_view name) const {
        return parseNumber(text(row, name)).value_or(absent);
    }
    /// Over the cells that are not empty, each times its row's `weight` if one is named.
    double sum(std::string_view name, std::string_view weight = {}) const {
        double total = 0;
        for (std::size_t row = 0; row < rows(); ++row)
            total += std::fmax(0, number(row, name) * (weight.empty() ? 1 : number(row, weight)));
        return total;
    }

private:
    Sheet sheet_;
};

const Source& sourceNamed(const Scenario& scenario, const std::string& name) {
    return *std::ranges::find(scenario.workload, name, &Source::name);
}

/// The PE-MI of a cloudlet's checkpoints, by their definition.
double checkpointWorkOf(const Scenario& scenario, const Results& results, std::size_t number) {
    const CloudletRecord& record = results.cloudlets[number];
    double work_mi = 0;
    if (const auto& rule = sourceNamed(scenario, sourceOf(results, number).name).checkpoint)
        for (int i = 1; i * rule->every_mi < record.length_mi; ++i)
            work_mi += rule->takes_mi;
    return work_mi * record.pes;
}

/// Whether a call's answer went into the answer of a request that completed.
bool hasServed(const Results& results, const CloudletRecord& call) {
    const CloudletRecord& caller = results.cloudlets[call.caller];
    if (call.status != Status::Completed || call.is_unheard || caller.status != Status::Completed)
        return false;
    // An answer from before the caller's own work ended went to an attempt whose VM was lost.
    return caller.kind == CloudletKind::Request ||
           (call.answered_s > caller.finish_s && hasServed(results, caller));
}

/// The loads that the canvas shows for each VM group.
void requireGroupLoadsAddUp(const Scenario& scenario, const Results& results) {
    double used_mi = 0, leased_mi = 0;
    for (const GroupLoad& load : results.group_loads) {
        used_mi += load.used_mi;
        leased_mi += load.leased_mi;
        require(load.leased_mi <= 0 || load.peak >= load.used_mi / load.leased_mi - 1e-9,
                "a group's peak is at least its mean");
    }
    if (leased_mi > 0 && !scenario.hasTenants())
        requireNear(used_mi / leased_mi, results.metrics.utilization,
                    "groups average to utilization");
}

} // namespace

void require(bool holds, const std::string& law) {
    if (!holds)
        throw Broken(law);
}

void requireNear(double actual, double expected, const std::string& law) {
    if (!std::isnan(expected) && !isNear(actual, expected, 1e-9))
        throw Broken(fmt::format("{}: {} is not {}", law, actual, expected));
}

void requireSameMetrics(const Metrics& actual, const Metrics& expected, const std::string& law) {
    for (const Metric& metric : allMetrics())
        requireNear(metric.of(actual), metric.of(expected),
                    law + ", in " + std::string(metric.name));
}

void partsAddUp(const Scenario& scenario, const Results& results) {
    const std::map<std::string, std::string> tables = tablesOf(results);
    const Csv run(tables.at("runs.csv"));
    const auto total = [&](std::string_view metric) { return run.number(0, metric); };
    const auto addsUp = [&](const std::string& file, std::initializer_list<const char*> sums,
                            std::initializer_list<const char*> means = {}) {
        const Csv parts(tables.at(file));
        if (parts.rows() == 0)
            return;
        for (const char* metric : sums)
            requireNear(parts.sum(metric), total(metric), file + " adds up to " + metric);
        for (const char* metric : means)
            requireNear(parts.sum(metric, "completed") / total("completed"), total(metric),
                        file + " averages to " + metric);
    };
    const auto times = {"response_mean_s", "wait_mean_s", "execution_mean_s", "network_mean_s"};
    for (const char* file : {"sources.csv", "categories.csv"})
        addsUp(file,
               {"arrived", "completed", "rejected", "unfinished", "interruptions", "lost_work_mi",
                "timeouts", "wasted_work_mi"},
               times);
    addsUp("datacenters.csv",
           {"completed", "vm_seconds", "cost", "energy_kwh", "transfer_cost", "carbon_kg",
            "energy_cost", "host_seconds", "host_cost", "host_failures", "interruptions",
            "lost_work_mi", "vms_lost"},
           times);
    addsUp("groups.csv", {"vm_seconds", "vms_lost", "vms_unplaced"});
    addsUp("services.csv", {"scaling_actions", "timeouts"});
    if (!scenario.hasTenants())
        addsUp("services.csv", {"vm_seconds"});
    requireGroupLoadsAddUp(scenario, results);
    requireNear(Csv(tables.at("groups.csv")).sum("cost") + run.sum("transfer_cost") +
                    run.sum("energy_cost") + run.sum("host_cost"),
                total("cost"), "groups, hosts, transfers and electricity add up to cost");
    double host_s = 0;
    for (const HostLease& lease : results.host_leases)
        host_s += lease.released_s - lease.leased_s;
    requireNear(host_s, total("host_seconds"), "the hosts' leases add up to host_seconds");

    if (const Csv hosts(tables.at("hosts.csv")); hosts.rows() > 0) {
        requireNear(hosts.sum("energy_kwh") * scenario.datacenters[0].pue * joules_per_kwh,
                    total("energy_kwh") * joules_per_kwh, "hosts.csv adds up to energy_kwh");
        requireNear(hosts.sum("shutdowns"), total("host_shutdowns"),
                    "hosts.csv adds up to shutdowns");
        for (const double moves : {hosts.sum("migrations_in"), hosts.sum("migrations_out"),
                                   static_cast<double>(Csv(tables.at("migrations.csv")).rows())})
            requireNear(moves, total("vm_migrations"), "the moves add up to vm_migrations");
    }
    if (const Csv cloudlets(tables.at("cloudlets.csv")); scenario.warmup_s == 0) {
        std::map<std::string_view, double> counts;
        double response_s = 0, rows = 0, calls = 0;
        const auto count = [&](const Csv& table, std::size_t row) {
            ++rows;
            ++counts[table.text(row, "status")];
            response_s +=
                std::fmax(0, table.number(row, "answered_s") - table.number(row, "arrival_s"));
        };
        const Csv requests(tables.at("requests.csv"));
        for (std::size_t row = 0; row < requests.rows(); ++row)
            count(requests, row);
        for (std::size_t row = 0; row < cloudlets.rows(); ++row)
            if (cloudlets.text(row, "request").empty())
                count(cloudlets, row);
            else
                ++calls;
        requireNear(rows, total("arrived"),
                    "cloudlets.csv or requests.csv has a row for each arrival");
        requireNear(requests.sum("tries") / static_cast<double>(requests.rows()),
                    total("tries_per_request"), "requests.csv averages to tries_per_request");
        if (!scenario.services.empty())
            requireNear(Csv(tables.at("services.csv")).sum("arrived"), calls,
                        "services.csv counts the calls of cloudlets.csv");
        for (const char* status : {"completed", "rejected", "unfinished"})
            requireNear(counts[status], total(status),
                        std::string("cloudlets.csv counts the ") + status);
        requireNear(response_s / total("completed"), total("response_mean_s"),
                    "cloudlets.csv averages to response_mean_s");
    }
}

void recordsExplainTheMetrics(const Scenario& scenario, const Results& results) {
    const Workload workload = drawWorkload(scenario, 0);
    const Metrics& metrics = results.metrics;
    double counted = 0, completed = 0, owed = 0, retries = 0;
    enum class Job : std::uint8_t { NoDeadline, OnTime, Open, Late };
    std::map<CloudletId, Job> jobs; // A workflow is one job, under its first task.
    for (CloudletId i = 0; i < results.cloudlets.size(); ++i) {
        const CloudletRecord& record = results.cloudlets[workload.numberOf(i)];
        const Source& source = sourceNamed(scenario, sourceOf(results, workload.numberOf(i)).name);
        const bool is_drawn = i < workload.size();
        require(record.attempts <= source.retries + 1, "retries hold");
        if (isCall(record.kind))
            continue;
        // As drawn, a task has its workflow's arrival.
        const double origin_s = is_drawn ? workload.arrival_s[i] : record.arrival_s;
        require((record.status == Status::Expected) == (origin_s > results.horizon_s),
                "all that arrive within the horizon end, and no others");
        const bool is_done = record.status == Status::Completed;
        if (is_done && record.kind == CloudletKind::Plain)
            require(record.arrival_s <= record.start_s * (1 + 1e-12) &&
                        record.finish_s - record.start_s >= workload.length_mi[i] / 4 - 1e-9 &&
                        record.finish_s <= record.answered_s &&
                        record.answered_s <= results.horizon_s,
                    "a cloudlet takes its time, in order");
        require(is_done || record.status == Status::Expected || record.reason > 0,
                "a loss has a reason");
        retries += is_done && record.kind == CloudletKind::Plain ? record.attempts - 1 : 0;
        if (record.status == Status::Expected || origin_s < scenario.warmup_s)
            continue;
        const double due_s =
            origin_s + (is_drawn ? workload.deadline_s[i] : source.settings.number("deadline_s"));
        const bool had_time =
            !is_done && results.reasons[record.reason].ends_with("duration_s") &&
            (due_s < infinity ? due_s > results.horizon_s : origin_s >= 0.9 * results.horizon_s);
        ++counted;
        completed += is_done ? 1 : 0;
        owed += had_time ? 0 : 1;
        Job& job = jobs[is_drawn && workload.isTask(i) ? workload.runOf(i).first : i];
        job = std::max(job, due_s == infinity                                     ? Job::NoDeadline
                            : had_time                                            ? Job::Open
                            : !is_done || record.answered_s > due_s * (1 + 1e-13) ? Job::Late
                                                                                  : Job::OnTime);
    }
    const auto count = [&](Job job) {
        return static_cast<double>(std::ranges::count(jobs | std::views::values, job));
    };
    requireNear(metrics.arrived, counted, "each cloudlet is counted once");
    requireNear(metrics.completed, completed, "each completion is counted once");
    requireNear(metrics.served_share, std::fmin(completed / owed, metrics.tenant_share),
                "served_share");
    requireNear(metrics.sla_violation_rate,
                count(Job::Late) / (count(Job::Late) + count(Job::OnTime)), "sla_violation_rate");
    require(!(metrics.interruptions < retries), "each retry follows an interruption");
    require(!(metrics.makespan_s < metrics.makespan_bound_s * (1 - 1e-9)),
            "no run beats its bound");
    for (const double share : {metrics.served_share, metrics.work_share, metrics.tenant_share})
        require(!(share < 0 || share > 1), "a share is from 0 to 1");
    require(metrics.rejected == 0 || metrics.work_share < 1, "a rejection lowers work_share");
}

void requestsFollowTheirTries(const Cloud& cloud, const Results& results) {
    const Scenario& scenario = cloud.scenario();
    std::map<std::uint32_t, std::vector<const CloudletRecord*>> tries; // By request.
    for (const CloudletRecord& call : results.cloudlets) {
        if (!isCall(call.kind) || call.status == Status::Expected)
            continue;
        require(call.arrival_s >= results.cloudlets[call.caller].arrival_s,
                "a call comes after its caller");
        if (call.caller == call.request)
            tries[call.request].push_back(&call);
    }
    for (std::uint32_t number = 0; number < results.cloudlets.size(); ++number) {
        const CloudletRecord& request = results.cloudlets[number];
        if (request.kind != CloudletKind::Request || request.status == Status::Expected)
            continue;
        const Client& client = sourceNamed(scenario, sourceOf(results, number).name).client;
        require(request.tries >= 1 && request.tries <= client.retries + 1 &&
                    tries[number].size() <= request.tries,
                "a request has the tries that its client allows");
        const auto served = std::ranges::count_if(
            tries[number], [&](const CloudletRecord* each) { return hasServed(results, *each); });
        require(served == (request.status == Status::Completed ? 1 : 0),
                "a request completes if exactly one try is answered");
        if (served == 1)
            require(request.answered_s >= tries[number].back()->answered_s &&
                        request.answered_s <=
                            (tries[number].back()->arrival_s + client.timeout_s) * (1 + 1e-12),
                    "its last try is answered in time");
    }
    // A run that gives up for want of a VM leaves the callers on theirs.
    const bool gave_up = std::ranges::any_of(results.reasons, [](const std::string& why) {
        return why.find(" never ran: ") != std::string::npos;
    });
    if (!scenario.duration_s && !gave_up)
        for (const Vm& vm : cloud.allVms())
            require(vm.callers == 0, "no place leaks");
}

void requestsExecuteAsTheirCalls(const Scenario& scenario, const Results& results) {
    double of_entries_s = 0, of_all_s = 0;
    bool may_be_less = false;
    for (const CloudletRecord& record : results.cloudlets) {
        const bool is_call = isCall(record.kind);
        if (!(is_call ? hasServed(results, record)
                      : record.kind == CloudletKind::Plain && record.status == Status::Completed) ||
            (is_call ? results.cloudlets[record.request] : record).arrival_s < scenario.warmup_s)
            continue;
        of_all_s += record.finish_s - record.start_s;
        // An attempt whose VM was lost while it was calling is a wait.
        if (is_call && record.attempts > 1)
            may_be_less = true;
        else if (record.caller == record.request)
            of_entries_s += record.finish_s - record.start_s;
    }
    const double executed_s =
        std::fmax(results.metrics.execution_mean_s * results.metrics.completed, 0);
    const bool has_lists = std::ranges::any_of(scenario.operations, [](const Operation& operation) {
        return std::ranges::any_of(operation.calls,
                                   [](const CallRule& rule) { return rule.to.size() > 1; });
    });
    require(executed_s < of_all_s + 1e-6 &&
                executed_s > (has_lists || may_be_less ? of_entries_s : of_all_s) - 1e-6,
            "a request executes as long as the calls that it was held up by");
}

void workIsConserved(const Cloud& cloud, const Results& results) {
    double finished_mi =
        std::fmax(results.metrics.lost_work_mi, 0) + std::fmax(results.metrics.wasted_work_mi, 0);
    double in_hand_mi = 0; // The metrics leave out what the requests of the warm-up wasted, too.
    const auto isOfWarmUp = [&](const CloudletRecord& call) {
        return results.cloudlets[call.request].arrival_s < cloud.scenario().warmup_s;
    };
    for (std::size_t number = 0; number < results.cloudlets.size(); ++number) {
        const CloudletRecord& record = results.cloudlets[number];
        const double own_mi = record.length_mi * record.pes;
        const double saving_mi = checkpointWorkOf(cloud.scenario(), results, number);
        const bool has_run = !std::isnan(record.finish_s);
        const bool counts = has_run && (!isCall(record.kind) || hasServed(results, record));
        finished_mi += (counts ? own_mi : 0) + (has_run ? saving_mi : 0);
        if (!counts && record.attempts > 0 &&
            (isCall(record.kind) ? cloud.scenario().duration_s || isOfWarmUp(record)
                                 : results.reasons[record.reason].ends_with("duration_s")))
            in_hand_mi += own_mi + saving_mi;
    }
    const double executed_mi = cloud.totals().used_mips.until(cloud.now());
    // A PE that swaps counts as used.
    const bool swaps = std::ranges::any_of(cloud.scenario().vms, &VmGroup::slot_count);
    const double rounding_mi = 1e-6 + 1e-9 * executed_mi;
    require(executed_mi > finished_mi - rounding_mi, "no work is done for nothing");
    // A fetch counts as execution, and its length depends on the VM of each attempt.
    require(swaps || (cloud.scenario().stages_in && unwrittenBytesOf(cloud.scenario()) > 0) ||
                executed_mi < finished_mi + in_hand_mi + rounding_mi,
            "no executed work goes missing");
}

} // namespace lotka::test::laws
