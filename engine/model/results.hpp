#pragma once

#include "engine/core/text.hpp"
#include "engine/model/accounts.hpp"
#include "engine/model/scenario.hpp"
#include "engine/model/timeline.hpp"

#include <any>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace lotka {

/// More of the state at the time of a Sample, for the window. A long timeline has one for every
/// few.
struct LoadSample {
    double time_s = 0;
    std::vector<float> queues;      ///< Lengths, in the order of `Results::queue_names`.
    std::vector<float> datacenters; ///< Claimed PEs over ready PEs.
    std::vector<float> vms;         ///< Claimed PEs over PEs, for the first VMs; NaN if not leased.
    /// Granted over own MIPS, for the first hosts; NaN with no VM. Empty unless hosts are shared.
    std::vector<float> hosts;
};

struct Decision {
    double time_s = 0;
    std::string policy;
    std::string reason;
    double signal = absent;
    double vms_before = absent;
    double vms_after = absent;
    double cloudlets = absent;
    double moved = absent;
    std::any detail; ///< Whatever the policy attaches, for the views that know its type.
    std::uint32_t service = no_service; ///< The service whose policy decided.
};

struct Point {
    double x = 0;
    double y = 0;

    bool operator==(const Point&) const = default;
};

/// A cloudlet is `Expected` if the run ended before it arrived. No metric counts it then.
enum class Status : std::uint8_t { Expected, Unfinished, Completed, Rejected };

/// A request runs nowhere. Each of its tries is a call, and so is each call that one of those
/// makes.
enum class CloudletKind : std::uint8_t {
    Plain,
    Request,
    Call,   ///< Its operation calls no other.
    Caller, ///< A call whose operation has calls of its own.
};

constexpr bool isCall(CloudletKind kind) {
    return kind >= CloudletKind::Call;
}

struct CloudletRecord {
    double arrival_s = absent;
    double start_s = absent; ///< Its first.
    double finish_s = absent;
    VmId vm = no_vm;          ///< Where it first started.
    std::uint32_t reason = 0; ///< In `Results::reasons`.
    Status status = Status::Expected;
    CloudletKind kind = CloudletKind::Plain;
    std::uint16_t category = 0; ///< In `Results::category_names`.
    VmId last_vm = no_vm;       ///< Where it last ran: `vm`, unless it moved after it had started.
    double length_mi = absent;  ///< On each PE.
    int pes = 1;
    std::uint32_t datacenter = 0; ///< That of `last_vm`, in `Results::datacenter_names`.
    double answered_s = absent;
    double due_s = infinity;
    std::uint32_t attempts = 0; ///< Its first start, and each after a loss.
    /// A request's tries. A call has its place among the tries of its sender, from 1.
    std::uint32_t tries = 0;
    // These are a call's alone. The first two are numbers of cloudlets.
    std::uint32_t request = 0;
    std::uint32_t caller = 0;    ///< The call that made it, or its request.
    std::uint32_t operation = 0; ///< In `Results::operations`.
    bool is_unheard = false;     ///< It completed, but its sender had stopped waiting.
    bool is_critical = false;    ///< Its answer was the last that a step of its sender waited for.
    bool is_late = false; ///< It is no call, and it missed its deadline or can no longer meet it.
};

/// A stretch of one cloudlet's time on one VM.
struct Stint {
    std::uint32_t cloudlet;
    VmId vm;
    double from_s, to_s;
};

/// A time in which one host was down.
struct Downtime {
    std::uint32_t host;
    double from_s;
    double to_s; ///< Infinite if it was still down at the horizon.
};

struct Migration {
    double time_s;
    VmId from, to;
};

/// One move of a VM between two hosts.
struct VmMigration {
    VmId vm;
    std::uint32_t group; ///< In `Scenario::vms`.
    std::uint32_t from, to;
    double start_s;
    double end_s = absent;    ///< Absent if the run ended first.
    bool has_arrived = false; ///< Not if it was cut short.
};

/// One host's sums over a run.
struct HostRecord {
    std::string datacenter, group;
    double mips = 0;     ///< Over all its PEs.
    double active_s = 0; ///< With a VM.
    double short_s = 0;  ///< Granting less than was asked.
    double granted_mi = 0;
    double energy_j = 0; ///< Its own, without the datacenter's overhead; absent without a model.
    std::size_t moves_in = 0, moves_out = 0;
    std::size_t shutdowns = 0;
};

/// One VM's time, from its request until it was given back.
struct Lease {
    VmId vm;
    std::uint32_t group;      ///< In `Scenario::vms`.
    std::uint32_t datacenter; ///< 0 if there is none.
    std::uint32_t host;       ///< Its first, over all in the scenario's order, or `no_host`.
    double leased_s;
    double ready_s;    ///< After `released_s` if it never finished booting.
    double released_s; ///< The horizon, if it was kept to the end.
    // Of its cloudlets. They are absent if it ran none, or if no VM is billed by its use.
    double first_start_s = absent;
    double last_finish_s = absent;
    bool was_taken_back = false; ///< Its `lifetime_s` ended it.
    VmSpec spec;
    double busy_billed_s = 0; ///< Its stretches with work, each rounded as it is billed.
    double calls = 0;         ///< The cloudlets that started on it, if it has a price for each.
    double price_factor = 1;  ///< The mean of `VmGroup::priceFactor` over its billed time.
};

/// One host's time, from its request until it was given back.
struct HostLease {
    std::uint32_t host;
    double leased_s, ready_s;
    double released_s; ///< The horizon, if it was kept to the end.
};

/// From `time_s` on, a VM or a host is asked for this share of its capacity.
struct LoadStep {
    double time_s;
    std::uint32_t number; ///< Of the VM or the host.
    float share;
    bool is_short = false; ///< For a host: it grants some VM less than that asks.
};

/// The cloudlets that one source gave: `count` of them, numbered from `first`.
struct SourceRange {
    std::string name;
    std::uint32_t first = 0;
    std::uint32_t count = 0;
    std::shared_ptr<const Trace> trace;
    std::vector<std::uint32_t> rows;                        ///< The trace's row of each cloudlet.
    std::vector<std::shared_ptr<const Workflow>> workflows; ///< Their tasks are numbered in turn.
};

struct Objectives {
    double makespan_s = 0;
    double energy_kwh = 0;
    double load_stddev_s = 0;
    double cost = 0;
};

/// The best plan after so many evaluations.
struct SearchStep {
    double evaluations = 0;
    double makespan_s = 0;
    double score = absent; ///< `absent` while the plan is past a limit.
};

/// How the first search of a run went.
struct SearchRecord {
    std::vector<SearchStep> convergence;
    std::vector<Objectives> front; ///< Plans that no other dominates, by makespan.
    Objectives chosen;
    bool is_estimate = false; ///< The run may differ from what the search worked out.
};

/// How many of one source's cloudlets were answered from one datacenter.
struct Flow {
    std::string source, datacenter;
    double cloudlets;
};

/// What the VMs of one group did for cloudlets over a run.
struct GroupLoad {
    double used_mi = 0, leased_mi = 0;
    double peak = absent; ///< The highest utilization in any of 24 to 48 equal windows.
    std::size_t finished = 0;
};

struct NamedMetrics {
    std::string name;
    Metrics metrics;
};

struct OperationName {
    std::string name, service;
};

/// One service over time. Its fields mean what those of Results do.
struct ServiceHistory {
    std::string name;
    std::vector<Sample> timeline;
    Sample last_sample;
    std::vector<Point> signal;
    std::vector<Point> distribution;
};

/// How many tries one entry of `calls`, or one source, sent to a service.
struct CallFlow {
    std::uint32_t from; ///< A service, or a source if `is_from_source`.
    bool is_from_source;
    std::uint32_t to;
    double tries;
};

/// Sums from the start of a run, which can be read while it goes on.
struct Accrued {
    double vm_seconds = 0;
    double cost = absent;     ///< What the metric would be if the run ended now.
    double active_host_s = 0; ///< The time for which hosts had a VM.
    // These leave out the cloudlets and the tenants of the warm-up.
    double vms_rejected = 0;
    double in_system_s = 0; ///< The time that cloudlets have spent between arrival and end.
    double completed = 0;
    double late = 0; ///< Cloudlets and workflows that are past their deadline, or cannot meet it.
};

/// All that one policy in Python answered in a run, so that the run can be repeated without it.
/// engine/policies/hooks/answers.hpp has the layout.
struct Answers {
    std::string policy; ///< Its role, with a number if the run has several: "scheduler/1".
    std::vector<double> numbers;
    std::vector<std::string> texts;
};

/// What a run records beyond its metrics. Recording never changes a result.
struct Recording {
    std::size_t samples = 0;   ///< The most on an automatic timeline; 0 also turns decisions off.
    std::size_t cloudlets = 0; ///< Keeps a record of each cloudlet if there are at most this many.
    bool loads = false;
    bool accounts = false; ///< Even if the scenario does not ask for them.
};

struct Results {
    Metrics metrics;
    std::vector<NamedMetrics> sources;
    std::vector<NamedMetrics> categories;
    std::vector<NamedMetrics>
        datacenters; ///< Of `datacenterMetrics`; empty unless `splitsByDatacenter`.
    std::vector<NamedMetrics> groups;   ///< Of `groupMetrics`, for each VM group.
    std::vector<NamedMetrics> services; ///< Of `serviceMetrics`.
    double horizon_s = 0;
    std::vector<std::string> reasons{""}; ///< Why cloudlets were rejected or unfinished.

    std::vector<Sample> timeline;
    Sample last_sample;              ///< At the horizon, which is seldom on the timeline's grid.
    std::vector<Point> signal;       ///< The scaler's reading over time.
    std::vector<Point> distribution; ///< A response time, and the share of responses up to it.
    /// For the first `limits::sampled_services`. Kept with the timeline.
    std::vector<ServiceHistory> service_histories;
    std::vector<CallFlow> call_flows; ///< Kept with `Recording::loads`.
    std::vector<Decision> decisions;
    SearchRecord search;
    std::vector<RecordedSeries> recorded;
    std::vector<Answers> answers;
    Accrued accrued;               ///< At the horizon. Kept for a run that its caller steers.
    std::vector<Account> accounts; ///< Those that it has something for.

    std::vector<std::string> queue_names;
    std::vector<LoadSample> loads;
    std::vector<Lease> leases;          ///< In the order of leasing. Kept with `Recording::loads`.
    std::vector<HostLease> host_leases; ///< Kept with those, if `Scenario::leasesHosts`.
    std::vector<GroupLoad> group_loads; ///< For each VM group. Kept with `Recording::loads`.

    /// In order of time. Kept with `Recording::loads` and `cloudlets`, unless there are too many.
    std::vector<LoadStep> vm_loads, host_loads;

    std::vector<SourceRange> ranges;
    std::vector<CloudletRecord> cloudlets; ///< By number.
    /// By number, with accounts: each cloudlet's time from its arrival to its end. With requests,
    /// `own_times` is that without what its callees' answers stand for.
    std::vector<TimeParts> times, own_times;
    std::vector<Stint> stints;    ///< Every stretch of the cloudlets that were interrupted.
    std::vector<Stint> transfers; ///< Waits for parents' data.
    std::vector<Migration> migrations;

    std::vector<std::string> warnings; ///< What only this run's draws could show.

    std::vector<std::string> datacenter_names, category_names; ///< Kept with `cloudlets`.
    std::vector<OperationName> operations;                     ///< Kept with `cloudlets`.
    std::vector<Flow> flows; ///< For every pair, by source; empty unless the scenario has trips.

    // Kept with the timeline, if hosts are shared.
    std::vector<VmMigration> vm_migrations; ///< In order of their start.
    std::vector<HostRecord> hosts;
    std::vector<Downtime> downtimes;      ///< By their beginning. Kept with `Recording::loads`.
    std::vector<std::size_t> lost_stints; ///< The `stints` that a lost VM ended, in rising order.
};

const SourceRange& sourceOf(const Results& results, std::size_t number);
/// The input file's own id where it has one, and otherwise the cloudlet's number.
std::string idOf(const SourceRange& source, std::size_t number);
std::string_view nameOf(Status status);
/// Why a cloudlet did not complete, or why its completing was of no use; otherwise empty.
std::string_view reasonOf(const Results& results, const CloudletRecord& record);

} // namespace lotka
