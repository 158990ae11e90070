#pragma once

#include "engine/sim/cloudlets/arrivals.hpp"
#include "engine/sim/cloudlets/completions.hpp"
#include "engine/sim/cloudlets/finish_notices.hpp"
#include "engine/sim/cloudlets/interventions.hpp"
#include "engine/sim/failures/failures.hpp"
#include "engine/sim/loop/recorder.hpp"
#include "engine/sim/machines/tenants.hpp"
#include "engine/sim/network/network_events.hpp"
#include "engine/sim/roles/ticks.hpp"

namespace lotka {

/// Owns the parts of one run, and takes them from one instant to the next.
class EventLoop {
public:
    EventLoop(const Scenario& scenario, const RunOptions& options);

    /// Runs to the end. Call it once.
    Results run();
    /// The quickest pace at which time has passed.
    Pace paceTaken() const { return pace_taken_; }

    // These serve an open run, which is one with `RunOptions::pause`.
    /// From now on `run` pauses before any instant that is later than this.
    void haltAfter(double time_s) { halt_after_s_ = time_s; }
    /// True while `run` is paused for that reason.
    bool isHalted() const { return is_halted_; }
    Results measureAt(double time_s) const;
    Accrued accrued() { return run_.meters.accrued(); }
    const Cloud& cloud() const { return machines_.pools.whole(); }
    Interventions& interventions() { return interventions_; }

private:
    /// An event at `duration_s`, so that the clock stops exactly there.
    struct Horizon {
        static constexpr EventKind event_kind{.is_stated = true, .is_work = false};
        static Pace pace() { return Pace::Plain; }
        double nextEvent() const { return time_s; }
        static void advance(double /*until_s*/) {}

        double time_s;
    };

    Results runToEnd();
    /// Handles one instant, and then as many as the fast path can take.
    void stepOn();
    void step();
    template <class... Idle>
    [[gnu::flatten, gnu::noinline]] void stepWithout();
    /// Does as `step`, for as long as each instant has only completions or only arrivals. Most of a
    /// large run is spent here, so it is inlined whole, and what it seldom calls is marked
    /// noinline.
    template <Pace pace>
    [[gnu::flatten, gnu::noinline]] void takeFastPath();
    /// What a run with requests does instead: it steps without asking these, until one is due.
    template <class... Idle>
    [[gnu::flatten, gnu::noinline]] void stepUntilAnyOf();
    /// Steps on until there is work again. If no VM comes, it returns the results of the run.
    std::optional<Results> waitForVm();
    /// What may yet bring a VM to the cloudlets that wait for one.
    struct Prospect {
        bool is_coming = false; ///< It is booting, or sure to find a host.
        bool may_come = false;
        bool is_replacement = false;
    };
    Prospect prospect();
    /// The books as they would be if the run ended at `time_s`, before which nothing is due.
    Books booksAt(double time_s) const;

    RunContext run_;
    Machines machines_;
    Tenants tenants_;
    Executor executor_;
    Deliveries deliveries_;
    Brokers brokers_;
    Requests requests_;
    Completions completions_;
    Failures failures_;
    NetworkEvents network_events_;
    Arrivals arrivals_;
    Interventions interventions_;
    Ticks ticks_;
    FinishNotices notices_;
    Horizon horizon_;
    /// The sources of events, in their order at one instant.
    Calendar<Completions, Tenants, Migrations, Failures, Fleet, Deliveries, NetworkEvents,
             FinishNotices, Requests, Arrivals, Interventions, Brokers, Ticks, Horizon>
        calendar_;
    Recorder recorder_;

    bool has_rare_sources_; ///< True if failures, trips, notices or interventions can happen.
    Pace pace_taken_ = Pace::Stepwise;
    int steps_before_asking_ = 1;
    std::size_t futile_waits_ = 0; ///< The waits for a VM since a cloudlet last completed.
    std::int64_t completed_at_wait_ = 0;
    double halt_after_s_ = infinity;
    bool is_halted_ = false;
};

} // namespace lotka
