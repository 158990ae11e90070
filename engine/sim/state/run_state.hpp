#pragma once

#include "engine/core/containers/by_id.hpp"
#include "engine/core/containers/min_tree.hpp"
#include "engine/core/limits.hpp"
#include "engine/sim/loop/calendar.hpp"
#include "engine/sim/state/call.hpp"
#include "engine/sim/state/cloudlet_state.hpp"
#include "engine/sim/state/hosts.hpp"
#include "engine/sim/state/totals.hpp"
#include "engine/sim/state/vm.hpp"

#include <map>

namespace lotka {

/// What one cloudlet asks of a VM, looked up once for all the steps that it passes through.
struct Demand {
    CloudletId cloudlet;
    int pes;
    double length_mi;
    const double* runtime_s; ///< Its row of a run-time matrix, or null.
    double share_left;
    double fetched_bytes = 0;

    /// The time for which it holds its PEs on `vm` to fetch its files.
    double fetchSeconds(const Vm& vm) const {
        return fetched_bytes > 0 ? fetched_bytes * 8 / (1e6 * vm.needs.bandwidth_mbps) : 0;
    }

    /// The PE-MI that it has left, reckoned without a VM.
    double nominalMi() const { return length_mi * pes * share_left; }

    /// The MI that each PE of `vm` has to execute. As in CloudSim, a fetch counts as so many more.
    double workMi(const Vm& vm) const {
        const double own_mi = runtime_s ? runtime_s[vm.original] * vm.mips : length_mi;
        return (fetched_bytes > 0 ? own_mi + fetchSeconds(vm) * vm.mips : own_mi) * share_left;
    }
};

/// From a VM's first start of a cloudlet to its last finish, which is infinite while one runs.
struct UseSpan {
    double from_s = absent, to_s = absent;
    double stretch_from_s = 0;       ///< When its latest stretch with work began.
    double busy_s = 0, billed_s = 0; ///< Of the stretches that are over.
    double starts = 0;

    bool isOpen() const { return to_s == infinity; }
    double busyUntil(double now) const { return busy_s + (isOpen() ? now - stretch_from_s : 0); }
};

/// When a tenant is due, and how long it stays once it is ready.
struct Stay {
    double from_s = 0, lifetime_s = infinity;
};

/// A number of cloudlets that have arrived, and their PE-MI.
struct Arrived {
    std::size_t cloudlets = 0;
    double work_mi = 0;

    void add(const Workload& workload, CloudletId cloudlet) {
        ++cloudlets;
        work_mi += workload.length_mi[cloudlet] * workload.pes[cloudlet];
    }
};

/// A cloudlet that has just completed.
struct Finish {
    CloudletId cloudlet;
    VmId vm; ///< Where it last ran.
    std::uint32_t datacenter;
    double start_s; ///< Its first start.
};

/// Which VMs and cloudlets a pool has: those of a service, of a datacenter, of both, or all.
struct PoolKey {
    std::optional<std::uint32_t> service, datacenter;
};

struct OfferedLoad;

/// The state of a run. The simulator changes it, and policies read it through a Cloud.
struct RunState {
    RunState(const Scenario& of, Workload drawn, std::size_t replication, bool is_open_run,
             bool wants_accounts)
        : scenario(of), workload(std::move(drawn)), hosts(of), cloudlets(workload.size()),
          datacenter_totals(of.datacenters.size()), services(of.services.size()),
          cut_s(of.duration_s), shares_hosts(of.sharesHosts()), is_open(is_open_run),
          keeps_accounts(of.accounts || wants_accounts), answers_travel(of.hasTrips()),
          has_calls(of.hasRequests()), finishes_plainly(!answers_travel && !has_calls),
          bears_plain_cloudlets(!is_open && !workload.hasSizes() &&
                                std::ranges::none_of(of.workload, [](const Source& source) {
                                    return source.checkpoint || source.isClosedLoop();
                                })) {
        for (OfService& service : services)
            service.datacenter_totals.resize(of.datacenters.size());
        if (has_calls)
            calls.graph = std::make_shared<const CallGraph>(of, replication);
    }

    /// One service's share of the fields of the same names.
    struct OfService {
        Totals totals;
        std::vector<Totals> datacenter_totals;
        std::vector<VmId> workers;
        Arrived born;
        std::int64_t callers = 0; ///< The sum of its VMs' `callers`.
    };

    const Scenario& scenario;
    Workload workload;
    Hosts hosts;
    std::vector<Vm> vms;
    std::vector<VmId> workers; ///< The leased workers, oldest first, and some that were released.
    MinTree finishes;          ///< By VM: when its next cloudlet ends.
    CloudletProgress cloudlets;
    Arrived born;                    ///< The cloudlets that were born during the run.
    std::map<VmId, VmId> successors; ///< By `Vm::original`: the latest VM in its place.
    std::size_t vms_lost = 0;
    Totals totals;
    std::vector<Totals> datacenter_totals; ///< Kept if DatacenterCensus is on.
    std::vector<OfService> services;
    CallState calls;
    double now = 0;
    std::optional<double> cut_s; ///< The time at which the run is cut off, if it is.
    bool shares_hosts;
    bool is_open; ///< Cloudlets may be born or cancelled, and the run may be measured midway.
    bool keeps_accounts;
    bool answers_travel;        ///< A cloudlet that has run is `Returning` before it completes.
    bool has_calls;             ///< Some source makes requests.
    bool finishes_plainly;      ///< Every cloudlet completes as it has run.
    bool bears_plain_cloudlets; ///< None that is born has sizes or checkpoints.
    std::int64_t answered = 0;  ///< Completed requests and plain cloudlets. Kept if `has_calls`.
    /// By service, or one for all. `offeredLoads` works them out when they are first needed.
    mutable std::shared_ptr<const std::vector<OfferedLoad>> offered_loads;
    ById<double> first_start_s{0, absent}; ///< By cloudlet. Kept if FirstStarts is on.
    ById<UseSpan> use_spans;               ///< By VM. Kept if UseSpans is on.
    ById<Integral> executing;   ///< By VM: 1 while it runs a cloudlet. Kept for accounts of cost.
    ById<Integral> short_hosts; ///< By datacenter: the hosts that give a VM less than it asks.
    ById<Integral> asked_mips;  ///< By VM: what its cloudlets ask for. Kept if hosts are shared.
    ById<Integral> used_mips;   ///< By VM: what it is granted. Kept if `tracksUseByVm`.
    ById<Stay> stays;           ///< By VM, for the tenants of streams.
    ById<bool> takes_batches;   ///< By service: its scheduler is a BatchScheduler.
    ById<std::int64_t> pending; ///< By group: its share of `Totals::pending`.
    std::int64_t hostless = 0;  ///< All the VMs that wait for a host.
    bool weighs_requests = scenario.hasCpuRequests();
    std::vector<Finish> untold; ///< What the policies that watch finishes have yet to hear of.

    Demand demandOf(CloudletId cloudlet, Pace pace = Pace::Fast) const {
        if (pace == Pace::Plain)
            return {cloudlet, 1, workload.length_mi[cloudlet], nullptr, 1};
        return {cloudlet,
                workload.pes[cloudlet],
                workload.length_mi[cloudlet],
                workload.runtime_s[cloudlet],
                cloudlets.share_left[cloudlet],
                workload.fetched_bytes[cloudlet]};
    }
    const Totals& totalsOf(PoolKey pool) const {
        if (!pool.service)
            return pool.datacenter ? datacenter_totals[*pool.datacenter] : totals;
        const OfService& service = services[*pool.service];
        return pool.datacenter ? service.datacenter_totals[*pool.datacenter] : service.totals;
    }
    /// These take a call, or a request that was born during the run.
    Call& callOf(CloudletId cloudlet) { return calls.records[cloudlet - workload.drawn]; }
    const Call& callOf(CloudletId cloudlet) const {
        return calls.records[cloudlet - workload.drawn];
    }
    /// The key from which a request's calls are drawn.
    std::uint64_t keyOf(CloudletId request) const {
        return request >= workload.drawn && callOf(request).user != no_user
                   ? callOf(request).key
                   : calls.graph->keyOf(workload, request);
    }
    /// The latency from a cloudlet's sender to a datacenter, and that of the way back. A call
    /// comes from its caller's datacenter, and within one it takes no time.
    double latencyOut(CloudletId cloudlet, std::uint32_t datacenter) const {
        const std::uint32_t from = senderOf(cloudlet);
        return from == no_datacenter ? scenario.latencyOut(workload.source[cloudlet], datacenter)
                                     : latencyBetween(from, datacenter);
    }
    double latencyBack(CloudletId cloudlet, std::uint32_t datacenter) const {
        const std::uint32_t to = senderOf(cloudlet);
        return to == no_datacenter ? scenario.latencyBack(workload.source[cloudlet], datacenter)
                                   : latencyBetween(datacenter, to);
    }
    Stay stayOf(const Vm& tenant) const {
        return tenant.group->stream ? stays[tenant.original]
                                    : Stay{tenant.group->start_s, tenant.group->lifetime_s};
    }
    /// The VM itself, unless it was lost and replaced.
    VmId successorOf(VmId vm) const {
        const auto found = successors.find(vm);
        return found == successors.end() ? vm : found->second;
    }
    CloudletState stateOf(CloudletId cloudlet) const { return cloudlets.state[cloudlet]; }
    std::uint32_t groupOf(const Vm& vm) const { return scenario.indexOf(*vm.group); }
    /// A task counts as arrived once its workflow has.
    bool hasArrived(CloudletId cloudlet) const {
        return workload.originOf(cloudlet) <= now * same_instant;
    }
    bool allEnded() const {
        return std::cmp_equal(totals.ended + calls.made, workload.known) && calls.open == 0 &&
               calls.running_loops == 0;
    }
    /// The requests and plain cloudlets that have completed. Calls are only steps towards those.
    std::int64_t completed() const { return has_calls ? answered : totals.completed; }
    /// True if the instant is the run's last. Nothing is decided, and nothing fails, in that one.
    bool isAtHorizon(double until_s) const { return cut_s ? *cut_s <= until_s : allEnded(); }
    /// The most cloudlets that a part of the workload can come to have, if `drawn` were drawn.
    std::size_t mostOf(std::size_t drawn) const {
        return is_open || scenario.hasClosedLoops() ? limits::cloudlets : drawn;
    }

private:
    std::uint32_t senderOf(CloudletId cloudlet) const {
        return workload.isCall(cloudlet) ? callOf(cloudlet).from_datacenter : no_datacenter;
    }
    double latencyBetween(std::uint32_t from, std::uint32_t to) const {
        return from == to ? 0
                          : scenario.network.latencySeconds(scenario.datacenters[from].region,
                                                            scenario.datacenters[to].region);
    }
};

} // namespace lotka
