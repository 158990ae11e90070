#include "engine/sim/simulation.hpp"

#include "engine/sim/cloudlets/arrivals.hpp"
#include "engine/sim/cloudlets/completions.hpp"
#include "engine/sim/cloudlets/cutoff.hpp"
#include "engine/sim/cloudlets/landings.hpp"
#include "engine/sim/foresight.hpp"
#include "engine/sim/machines/failures.hpp"
#include "engine/sim/machines/tenants.hpp"
#include "engine/sim/recorder.hpp"
#include "engine/sim/roles/ticks.hpp"

#include <utility>

namespace lotka {
namespace {

/// With nothing else left to happen, a scaler gets this many chances to supply a VM.
constexpr std::size_t patience = 1000;

/// The order at one instant: completions, tenants' loads, moves, failures, VMs and data becoming
/// ready, trips, arrivals, dispatch, the periodic roles, and the end of the run.
using RunCalendar = Calendar<Completions, Tenants, Migrations, Failures, Fleet, Deliveries,
                             Landings, Arrivals, Broker, Ticks, Cutoff>;

/// A stall is a time in which only a new VM could move a cloudlet on. This is one that ended with
/// the cloudlets being given up.
struct FutileStall {
    std::size_t number; ///< A run's stalls are counted from 1.
    std::string reason; ///< For `Broker::giveUp`.
};

class Simulation {
public:
    /// The run ends as soon as it reaches `futile_stall`.
    Simulation(const Scenario& scenario, const RunOptions& options,
               std::optional<FutileStall> futile_stall)
        : run_(scenario, drawWorkload(scenario, options.replication, options.stop), options),
          machines_(run_), router_(makeRouter()), executor_(run_, machines_),
          tenants_(run_, machines_.cpus), deliveries_(state_, executor_, lifecycle()),
          broker_(makeBroker()), completions_(executor_, deliveries_, heartbeat_),
          failures_(run_, machines_, {run_, machines_, deliveries_, broker_}),
          landings_(state_, deliveries_.trips(), broker_, deliveries_, heartbeat_),
          arrivals_(state_.workload, broker_, deliveries_, heartbeat_),
          ticks_({run_, machines_, deliveries_, broker_}),
          cutoff_(state_, lifecycle(), deliveries_),
          calendar_(completions_, tenants_, machines_.migrations, failures_, fleet_, deliveries_,
                    landings_, arrivals_, broker_, ticks_, cutoff_),
          recorder_(state_, meters_, broker_, options.recording, results_),
          has_trips_or_failures_(deliveries_.trips().areOn() || scenario.hasFailures()),
          futile_stall_(std::move(futile_stall)) {}

    Results run() {
        tenants_.advance(0);
        addCheckpointWork(state_);
        failures_.advance(0);
        fleet_.advance(0);
        ticks_.start();
        if (const std::optional<double> duration_s = state_.scenario.duration_s)
            runUntil(*duration_s);
        else
            runUntilAllEnd();
        meters_.measure(results_);
        results_.horizon_s = state_.now;
        return std::move(results_);
    }

    /// After a run: the stall in which it spent time on a VM that never came, if it did.
    const std::optional<FutileStall>& stallWaitedInVain() const { return futile_stall_; }

private:
    Lifecycle lifecycle() { return {state_, meters_}; }

    std::unique_ptr<Router> makeRouter() {
        auto router = state_.scenario.datacenters.empty() ? nullptr : run_.policies.make<Router>();
        machines_.pools.makePolicies(run_, router != nullptr);
        return router;
    }

    Broker makeBroker() {
        deliveries_.prepare(router_.get(), machines_.pools.datacenters());
        return {run_, machines_, deliveries_, router_.get()};
    }

    void runUntilAllEnd() {
        while (!state_.allEnded()) {
            if (calendar_.nextWork() == infinity) [[unlikely]]
                waitForVm();
            else
                stepOn();
        }
        recorder_.finish();
    }

    void runUntil(double end_s) {
        while (state_.now < end_s || calendar_.nextWork() <= end_s * same_instant)
            stepOn();
        recorder_.finish(); // The timeline ends with what was still going on.
        cutoff_.cut();
    }

    void stepOn() {
        step();
        const Pace pace = calendar_.pace();
        if (pace == Pace::Plain && meters_.allowPlainForm())
            takeFastPath<Pace::Plain>();
        else if (pace != Pace::Stepwise)
            takeFastPath<Pace::Fast>();
    }

    void step() {
        if (has_trips_or_failures_)
            stepWithout<>();
        else
            stepWithout<Failures, Landings>();
    }

    template <class... Idle>
    [[gnu::flatten, gnu::noinline]] void stepWithout() {
        const double time_s = calendar_.nextInstant<Idle...>();
        recorder_.sampleBefore(time_s);
        calendar_.advance<Idle...>(moveTo(time_s));
    }

    /// `step`, for as long as each instant has only completions or only arrivals. Most of a large
    /// run is spent here, so it is inlined whole, and what it seldom calls is marked noinline.
    template <Pace pace>
    [[gnu::flatten, gnu::noinline]] void takeFastPath() {
        const double limit_s =
            std::min(calendar_.nextExcept<Completions, Arrivals>(), recorder_.nextEvent()) /
            (same_instant * same_instant);
        for (;;) {
            const double arrival_s = arrivals_.nextEvent();
            // This branch is a toss-up, so it is taken before anything else is worked out.
            if (const double finish_s = executor_.nextFinish(); arrival_s < finish_s) {
                if (arrival_s >= limit_s || finish_s <= arrival_s * same_instant)
                    return;
                const double until_s = moveTo(arrival_s);
                do {
                    heartbeat_();
                    broker_.arrive(arrivals_.take(), pace);
                } while (arrivals_.nextEvent() <= until_s);
            } else {
                if (finish_s >= limit_s || arrival_s <= finish_s * same_instant)
                    return;
                executor_.finishUntil(
                    moveTo(finish_s), [&](CloudletId) { heartbeat_(); }, pace);
            }
        }
    }

    /// Returns the latest time that counts as the same instant.
    double moveTo(double time_s) {
        const double before_s = state_.now;
        state_.now = std::max(before_s, time_s);
        meters_.note(change::TimePassed{state_.now - before_s});
        return state_.now * same_instant;
    }

    /// Steps through a stall until there is work again, or gives up on the cloudlets that are left.
    [[gnu::noinline]] void waitForVm() {
        if (++stalls_; futile_stall_ && futile_stall_->number == stalls_)
            return giveUp(futile_stall_->reason, state_.now);
        const double since_s = state_.now;
        const std::size_t most_lost = std::max(patience, 20 * state_.scenario.possibleVms());
        std::size_t lost_before = failures_.vmsLost();
        for (std::size_t idle_chances = 0; calendar_.nextWork() == infinity;) {
            const int pes = broker_.narrowestStranded();
            if (fleet_.isStillToGrow())
                lost_before = failures_.vmsLost();
            if (failures_.vmsLost() - lost_before > most_lost)
                return giveUp("every VM that could take it was lost before it had booted; lengthen "
                              "up_s or lifetime_s, or shorten boot_s",
                              since_s);
            // A VM that waits for a host may get one from a tenant that leaves, or from a scaler.
            const bool awaits_host =
                fleet_.anyAwaitsHost([&](const VmRequest& vm) { return vm.pes >= pes; });
            const bool is_coming = fleet_.expects(pes) || failures_.repairWillBring(pes) ||
                                   (awaits_host && fleet_.nextEvent() < infinity);
            const std::optional<std::size_t> chances = ticks_.chancesToAddVms();
            const bool may_come =
                is_coming ||
                (chances && (awaits_host ||
                             PoolSizer(run_, machines_, machines_.pools.in({})).couldGrow(pes)));
            if (!may_come || idle_chances >= patience)
                return giveUp({}, since_s);
            const std::int64_t size = machines_.pools.whole().fleetSize();
            step();
            if (ticks_.chancesToAddVms() != chances &&
                (!is_coming || machines_.pools.whole().fleetSize() < size))
                ++idle_chances;
        }
    }

    /// Ends the cloudlets that are left, in a stall that began at `since_s`.
    void giveUp(const std::string& reason, double since_s) {
        if (state_.now > since_s)
            futile_stall_ = {stalls_, reason};
        broker_.giveUp(reason);
        if (!state_.allEnded())
            throw std::logic_error("the simulator lost track of a cloudlet");
    }

    RunContext run_;
    RunState& state_ = run_.state;
    Results& results_ = run_.results;
    Meters& meters_ = run_.meters;
    Heartbeat& heartbeat_ = run_.heartbeat;
    Machines machines_;
    Fleet& fleet_ = machines_.fleet;
    std::unique_ptr<Router> router_;
    Executor executor_;
    Tenants tenants_;
    Deliveries deliveries_;
    Broker broker_;
    Completions completions_;
    Failures failures_;
    Landings landings_;
    Arrivals arrivals_;
    Ticks ticks_;
    Cutoff cutoff_;
    RunCalendar calendar_;
    Recorder recorder_;

    bool has_trips_or_failures_;
    std::optional<FutileStall> futile_stall_;
    std::size_t stalls_ = 0;
};

} // namespace

// Waiting for a VM that never comes is no part of the horizon. Whether one will come can
// only be found by waiting, so a run that waited in vain is made again, and ends before that wait.
Results simulate(const Scenario& scenario, const RunOptions& options) {
    if (scenario.sample_s && options.recording.samples > 0)
        refuseTooManySamples(scenario, leastEndOfLargeWorkload(scenario));
    if (scenario.elasticity)
        refuseTooManyWindows(scenario,
                             leastEndOfLargeWorkload(scenario) / scenario.elasticity->window_s);
    std::optional<FutileStall> futile_stall;
    {
        Simulation first(scenario, options, std::nullopt);
        Results results = first.run();
        futile_stall = first.stallWaitedInVain();
        if (!futile_stall)
            return results;
    }
    const RunOptions unobserved{options.replication, options.recording, options.stop};
    return Simulation(scenario, unobserved, futile_stall).run();
}

} // namespace lotka
