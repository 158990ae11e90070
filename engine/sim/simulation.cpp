#include "engine/sim/simulation.hpp"

#include "engine/core/cancel.hpp"
#include "engine/sim/bound.hpp"
#include "engine/sim/periodic.hpp"
#include "engine/sim/recorder.hpp"

#include <cmath>
#include <deque>
#include <utility>

namespace lotka {
namespace {

/// Times that differ only by rounding, such as 0.1 + 0.2 and 0.3, are one instant.
constexpr double same_instant = 1 + 1e-14;
/// With nothing else left to happen, a scaler gets this many chances to supply a VM.
constexpr int patience_ticks = 1000;

class Simulation {
public:
    Simulation(const Scenario& scenario, const PolicyMakers& makers, const RunOptions& options)
        : options_(options), makers_(makers),
          world_(scenario, drawWorkload(scenario, options.replication, options.stop)),
          journal_(options.recording.samples > 0 ? &results_ : nullptr),
          placement_(makers.placement(context(scenario.placement, "placement"))),
          ledger_(world_, results_, options.recording), fleet_(world_, *placement_, journal_),
          executor_(world_, fleet_, ledger_), deliveries_(world_, executor_, ledger_),
          broker_(makeBroker()),
          periodic_(world_, fleet_, executor_, deliveries_, ledger_, broker_, journal_,
                    makeBalancers(), makers.scaler(context(scenario.scaler, "scaler"))),
          recorder_(world_, fleet_, broker_, options.recording, results_) {}

    Results run() {
        const double bound_s = makespanBound(world_.scenario, world_.workload);
        last_arrival_s_ =
            world_.workload.size() > 0 ? world_.workload.arrival_s[world_.workload.size() - 1] : 0;
        findNextArrival();
        fleet_.advance(0);
        const bool may_cruise = !broker_.needsDispatch() && deliveries_.areImmediate();
        while (!ledger_.allEnded()) {
            step();
            if (may_cruise)
                cruise();
        }
        recorder_.finish();
        measure(bound_s);
        return std::move(results_);
    }

private:
    const PolicyContext& context(const PolicyChoice& choice, std::string role,
                                 std::size_t instance = 0) {
        std::string stream =
            "policies/" + std::move(role) + (instance > 0 ? "/" + std::to_string(instance) : "");
        return contexts_.emplace_back(PolicyContext{choice, choice.settings, world_.scenario,
                                                    journal_, world_.now, options_.stop,
                                                    options_.replication, std::move(stream)});
    }

    Broker makeBroker() {
        const Scenario& scenario = world_.scenario;
        std::unique_ptr<Router> router = fleet_.datacenters().empty()
                                             ? nullptr
                                             : makers_.router(context(scenario.router, "router"));
        std::vector<Desk> desks;
        std::vector<Scheduler*> watchers;
        for (const Cloud& cloud :
             router ? std::as_const(fleet_).datacenters() : std::span(&fleet_.whole(), 1)) {
            const PolicyContext& own = context(scenario.scheduler, "scheduler", desks.size());
            desks.emplace_back(makers_.scheduler(own), cloud, world_, fleet_, executor_,
                               deliveries_, own);
            if (desks.back().scheduler().watchesVms())
                watchers.push_back(&desks.back().scheduler());
        }
        fleet_.watchWith(std::move(watchers));
        if (desks[0].isStrict())
            executor_.keepPlans();
        deliveries_.prepare();
        return {world_,
                fleet_,
                ledger_,
                deliveries_,
                makers_.admission(context(scenario.admission, "admission")),
                std::move(router),
                std::move(desks),
                options_.stop};
    }

    std::vector<std::unique_ptr<Balancer>> makeBalancers() {
        std::vector<std::unique_ptr<Balancer>> balancers;
        for (std::size_t i = 0; i < broker_.desks().size(); ++i)
            if (auto balancer = makers_.balancer(context(world_.scenario.balancer, "balancer", i)))
                balancers.push_back(std::move(balancer));
        return balancers;
    }

    /// One instant: completions, VMs and data becoming ready, arrivals, dispatch, periodic
    /// policies.
    void step() {
        const double work_s =
            std::min(std::min(executor_.nextFinish(), deliveries_.nextEvent()), broker_.wakeAt());
        if (work_s == infinity && next_arrival_s_ == infinity && !vmMayCome())
            return giveUp();
        // Of times that count as one instant, those that the scenario states are the exact ones.
        const double stated_s =
            std::min({next_arrival_s_, fleet_.nextEvent(), periodic_.nextEvent()});
        const double time_s = stated_s <= work_s * same_instant ? stated_s : work_s;
        recorder_.sampleBefore(time_s);
        const double until_s = moveTo(time_s);
        completions(until_s);
        if (fleet_.nextEvent() <= until_s)
            fleet_.advance(until_s);
        if (deliveries_.nextEvent() <= until_s)
            deliveries_.advance(until_s);
        broker_.followFleet();
        arrivals(until_s);
        broker_.dispatch(until_s);
        if (periodic_.nextEvent() <= until_s)
            tick(until_s);
    }

    [[gnu::flatten]] void completions(double until_s) {
        executor_.finishUntil(until_s, [&](CloudletId cloudlet) {
            heartbeat();
            deliveries_.completed(cloudlet);
        });
    }

    /// `step`, for as long as each instant has only completions or only arrivals. Most of a large
    /// run is spent here, so it is inlined whole, and what it seldom calls is marked noinline.
    [[gnu::flatten, gnu::noinline]] void cruise() {
        const double limit_s =
            std::min({fleet_.nextEvent(), periodic_.nextEvent(), recorder_.nextEvent()}) /
            (same_instant * same_instant);
        for (;;) {
            // This branch is a toss-up, so it is taken before anything else is worked out.
            if (const double finish_s = executor_.nextFinish(); next_arrival_s_ < finish_s) {
                if (next_arrival_s_ >= limit_s || finish_s <= next_arrival_s_ * same_instant)
                    return;
                const double until_s = moveTo(next_arrival_s_);
                do {
                    arriveNext();
                } while (next_arrival_s_ <= until_s);
            } else {
                if (finish_s >= limit_s || next_arrival_s_ <= finish_s * same_instant)
                    return;
                executor_.finishUntil(moveTo(finish_s), [&](CloudletId) { heartbeat(); });
            }
        }
    }

    /// Returns the latest time that counts as the same instant.
    double moveTo(double time_s) {
        const double before_s = world_.now;
        const std::int64_t shortfall = world_.totals.demand_pes - fleet_.whole().readyPes();
        world_.now = std::max(before_s, time_s);
        provision_s_[std::clamp<std::int64_t>(shortfall, -1, 1) + 1] += world_.now - before_s;
        return world_.now * same_instant;
    }

    void findNextArrival() {
        next_arrival_s_ =
            next_ < world_.workload.size() ? world_.workload.arrival_s[next_] : infinity;
    }

    void arriveNext() {
        heartbeat();
        const CloudletId cloudlet = next_++;
        findNextArrival();
        broker_.arrive(cloudlet);
    }

    void arrivals(double until_s) {
        const Workload& workload = world_.workload;
        std::vector<CloudletId>& due = deliveries_.freed();
        while (next_arrival_s_ <= until_s) {
            if (workload.runs.empty())
                arriveNext();
            else
                collectNext(due);
        }
        if (due.empty())
            return;
        std::ranges::sort(due, {},
                          [&](CloudletId cloudlet) { return workload.numberOf(cloudlet); });
        for (const CloudletId cloudlet : due)
            broker_.arrive(cloudlet);
        due.clear();
    }

    /// Adds the next cloudlet to `due`, or of the next workflow the tasks without parents.
    void collectNext(std::vector<CloudletId>& due) {
        const Workload& workload = world_.workload;
        heartbeat();
        if (workload.isTask(next_)) {
            broker_.announce(next_);
            for (const CloudletId end = workload.runOf(next_).end(); next_ < end; ++next_)
                if (workload.taskOf(next_).parents.empty())
                    due.push_back(next_);
        } else {
            due.push_back(next_++);
        }
        findNextArrival();
    }

    void tick(double until_s) {
        const double finish_s = executor_.nextFinish();
        if (ledger_.allEnded() || finish_s <= until_s) // Cloudlets of no length end first.
            return;
        throwIfStopped(options_.stop);
        const std::int64_t before = fleet_.whole().fleetSize();
        periodic_.advance(
            until_s, std::max({world_.now, last_arrival_s_, finish_s < infinity ? finish_s : 0}));
        broker_.followFleet();
        broker_.dispatch(until_s);
        const bool stalled = world_.totals.running == 0 && next_arrival_s_ == infinity;
        if (!stalled)
            idle_ticks_ = 0;
        else if (fleet_.whole().fleetSize() < before ||
                 !fleet_.expects(broker_.narrowestStranded()))
            ++idle_ticks_;
    }

    bool vmMayCome() const {
        const int pes = broker_.narrowestStranded();
        return idle_ticks_ < patience_ticks &&
               (fleet_.expects(pes) || (periodic_.hasScaler() && fleet_.couldGrow(pes)));
    }

    void giveUp() {
        broker_.giveUp();
        if (!ledger_.allEnded())
            throw std::logic_error("the simulator lost track of a cloudlet");
    }

    void heartbeat() {
        if (--events_to_report_ == 0)
            report();
    }

    [[gnu::noinline, gnu::cold]] void report() {
        events_to_report_ = 256;
        throwIfStopped(options_.stop);
        if (options_.observer)
            options_.observer(results_, static_cast<double>(world_.totals.completed) /
                                            static_cast<double>(world_.workload.size()));
    }

    void measure(double bound_s) {
        const auto everything = static_cast<double>(world_.workload.size());
        ledger_.close();
        Metrics& metrics = results_.metrics;
        fleet_.measure(metrics);
        metrics.scaling_actions = static_cast<double>(world_.totals.scaling_actions);
        if (metrics.completed == everything)
            metrics.makespan_bound_s = bound_s;
        if (world_.now > 0) {
            metrics.underprovisioned_share = std::min(1.0, provision_s_[2] / world_.now);
            metrics.overprovisioned_share = std::min(1.0, provision_s_[0] / world_.now);
        }
        results_.horizon_s = world_.now;
    }

    const RunOptions& options_;
    const PolicyMakers& makers_;
    Results results_;
    World world_;
    Journal journal_;
    std::deque<PolicyContext> contexts_;
    std::unique_ptr<Placement> placement_;
    Ledger ledger_;
    Fleet fleet_;
    Executor executor_;
    Deliveries deliveries_;
    Broker broker_;
    Periodic periodic_;
    Recorder recorder_;

    CloudletId next_ = 0;
    double next_arrival_s_ = infinity;
    double last_arrival_s_ = 0;
    std::array<double, 3>
        provision_s_{}; ///< Time with more PEs than asked for, as many, and fewer.
    int events_to_report_ = 256;
    int idle_ticks_ = 0;
};

} // namespace

Results simulate(const Scenario& scenario, const PolicyMakers& makers, const RunOptions& options) {
    return Simulation(scenario, makers, options).run();
}

} // namespace lotka
