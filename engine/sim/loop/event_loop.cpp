#include "engine/sim/loop/event_loop.hpp"

#include "engine/sim/cloudlets/closing.hpp"
#include "engine/sim/estimates/run_length.hpp"

namespace lotka {
namespace {

/// With nothing else left to happen, a scaler gets this many chances to supply a VM.
constexpr std::size_t patience = 1000;
/// After so many waits for a VM with no completion between them, a run counts as hopeless.
constexpr std::size_t most_futile_waits = 100;

Workload drawWithinLimits(const Scenario& scenario, const RunOptions& options) {
    const double lasts_s = leastEndOfLargeWorkload(scenario);
    if (options.recording.samples > 0)
        refuseTooManySamples(scenario, lasts_s);
    if (scenario.elasticity)
        refuseTooManyWindows(scenario, lasts_s / scenario.elasticity->window_s);
    return drawWorkload(scenario, options.replication, options.stop);
}

} // namespace

EventLoop::EventLoop(const Scenario& scenario, const RunOptions& options)
    : run_(scenario, drawWithinLimits(scenario, options), options), machines_(run_),
      tenants_(run_, machines_.cpus), executor_(run_, machines_),
      deliveries_(run_, machines_.pools.makePolicies(run_), executor_),
      brokers_(run_, machines_, deliveries_), requests_(run_, brokers_, deliveries_, executor_),
      completions_(run_, executor_, deliveries_),
      failures_(run_, machines_, {run_, machines_, deliveries_, brokers_, requests_}),
      network_events_(run_, brokers_, deliveries_),
      arrivals_(run_, brokers_, requests_, deliveries_),
      interventions_(run_, brokers_, requests_, deliveries_),
      ticks_({run_, machines_, executor_, deliveries_, brokers_}), notices_(run_, machines_.pools),
      horizon_{scenario.duration_s.value_or(infinity)},
      calendar_(completions_, tenants_, machines_.migrations, failures_, machines_.fleet,
                deliveries_, network_events_, notices_, requests_, arrivals_, interventions_,
                brokers_, ticks_, horizon_),
      recorder_(run_, brokers_),
      has_rare_sources_(std::min({failures_.pace(), network_events_.pace(), notices_.pace(),
                                  interventions_.pace()}) == Pace::Stepwise) {}

Results EventLoop::run() {
    Results results = runToEnd();
    results.answers = run_.journal.takeAnswers();
    return results;
}

Results EventLoop::runToEnd() {
    const RunState& state = run_.state;
    tenants_.advance(0);
    addCheckpointWork(run_.state);
    failures_.advance(0);
    machines_.fleet.advance(0);
    ticks_.start();
    if (const std::optional<double> end_s = state.cut_s)
        while (state.now < *end_s || calendar_.nextWork() <= *end_s * same_instant)
            stepOn();
    while (!state.cut_s && !state.allEnded()) {
        if (calendar_.nextWork() < infinity) [[likely]]
            stepOn();
        else if (std::optional<Results> given_up = waitForVm())
            return *std::move(given_up);
    }
    recorder_.finish(run_);
    return cutOff(run_, "it was not done when the run ended at duration_s");
}

Results EventLoop::measureAt(double time_s) const {
    Books books = booksAt(time_s);
    books.state.cut_s = time_s;
    return cutOff(books, "it was not done when the run was measured");
}

Books EventLoop::booksAt(double time_s) const {
    Books books(run_);
    Recorder recorder = recorder_;
    recorder.sampleBefore(books, time_s);
    books.moveTo(time_s);
    recorder.finish(books);
    return books;
}

void EventLoop::stepOn() {
    step();
    if (run_.state.has_calls)
        return has_rare_sources_
                   ? void()
                   : stepUntilAnyOf<Tenants, Migrations, Failures, Fleet, NetworkEvents,
                                    FinishNotices, Interventions, Ticks, Horizon>();
    if (--steps_before_asking_ > 0)
        return;
    const Pace allowed = calendar_.pace();
    // Stepping is never wrong, so a run that has to step asks again only now and then.
    steps_before_asking_ = allowed == Pace::Stepwise ? 64 : 1;
    if (allowed == Pace::Stepwise)
        return;
    const Pace pace = std::min(allowed, run_.meters.pace());
    const double before_s = run_.state.now;
    if (pace == Pace::Plain)
        takeFastPath<Pace::Plain>();
    else
        takeFastPath<Pace::Fast>();
    if (run_.state.now > before_s)
        pace_taken_ = std::max(pace_taken_, pace);
}

void EventLoop::step() {
    if (!has_rare_sources_ && !run_.state.has_calls)
        return stepWithout<Failures, NetworkEvents, FinishNotices, Requests, Interventions>();
    if (!has_rare_sources_)
        return stepWithout<Failures, NetworkEvents, FinishNotices, Interventions>();
    while (halt_after_s_ < infinity && calendar_.nextInstant() > halt_after_s_ * same_instant) {
        is_halted_ = true;
        run_.options.pause();
        is_halted_ = false;
    }
    stepWithout<>();
    notices_.advance(run_.state.now); // A source after it may have completed a cloudlet too.
}

template <class... Idle>
void EventLoop::stepWithout() {
    const double time_s = calendar_.nextInstant<Idle...>();
    recorder_.sampleBefore(run_, time_s);
    calendar_.advance<Idle...>(run_.moveTo(time_s));
}

template <class... Idle>
void EventLoop::stepUntilAnyOf() {
    const RunState& state = run_.state;
    const Fleet& fleet = machines_.fleet; // A scheduler may lease, so this is asked each time.
    const double limit_s = std::min(calendar_.nextOf<Idle...>(), recorder_.nextEvent());
    while (fleet.pace() != Pace::Stepwise && (state.cut_s || !state.allEnded())) {
        const double time_s = calendar_.nextInstant<Idle...>();
        if (time_s * (same_instant * same_instant) >= std::min(limit_s, fleet.nextEvent()))
            return;
        calendar_.advance<Idle...>(run_.moveTo(time_s));
    }
}

template <Pace pace>
void EventLoop::takeFastPath() {
    const double limit_s =
        std::min(calendar_.nextExcept<Completions, Arrivals>(), recorder_.nextEvent()) /
        (same_instant * same_instant);
    for (Broker& broker = brokers_.first();;) {
        const double arrival_s = arrivals_.nextEvent();
        // The processor cannot predict this branch, so it comes before anything else is worked out.
        if (const double finish_s = run_.state.finishes.least(); arrival_s < finish_s) {
            if (arrival_s >= limit_s || finish_s <= arrival_s * same_instant)
                return;
            const double until_s = run_.moveTo(arrival_s);
            do {
                run_.heartbeat();
                broker.arrive(arrivals_.take(), pace);
            } while (arrivals_.nextEvent() <= until_s);
        } else {
            if (finish_s >= limit_s || arrival_s <= finish_s * same_instant)
                return;
            executor_.finishUntil(
                run_.moveTo(finish_s), [&](CloudletId) { run_.heartbeat(); }, pace);
        }
    }
}

EventLoop::Prospect EventLoop::prospect() {
    const Fleet& fleet = machines_.fleet;
    Prospect any;
    for (std::uint32_t service = 0; const Tier& tier : machines_.pools.tiers()) {
        const VmNeed need{brokers_.ofService(service).narrowestStranded(), service};
        ++service;
        if (tier.home().service() && tier.home().totals().present == 0)
            continue;
        // A VM that waits for a host may get one from a tenant that leaves, or from a scaler.
        const bool awaits_host =
            fleet.anyAwaitsHost([&](const VmRequest& vm) { return need.isMetBy(*vm.group); });
        const bool awaits_repair = failures_.repairWillBring(need);
        const bool is_coming =
            fleet.expects(need) || awaits_repair || (awaits_host && fleet.nextEvent() < infinity);
        const bool could_grow =
            !tier.scaled.empty() && PoolSizer(run_, machines_, tier.in({})).couldGrow(need.pes);
        // A pool that is run on demand has tried, and can only hope for room on a host.
        const bool has_chances = !tier.home().policies().scaling.is_on_demand ||
                                 failures_.isAnyHostDown() || fleet.nextEvent() < infinity ||
                                 ticks_.chancesToAddVms();
        const bool could_widen = std::ranges::any_of(tier.home().ready(), [&](VmId id) {
            return cloud().vm(id).pes < need.pes && need.isMetBy(*cloud().vm(id).group);
        });
        const bool may_come = is_coming || could_widen ||
                              (awaits_host && ticks_.chancesToAddVms()) ||
                              (could_grow && has_chances);
        any = {any.is_coming || is_coming, any.may_come || may_come,
               any.is_replacement || (may_come && fleet.isReplacing(need, awaits_repair))};
    }
    return any;
}

// A wait for a VM that never comes is no part of the horizon. Only waiting shows whether one will
// come, so the books are copied first. The wait for a lost VM's replacement counts whatever comes
// of it, and needs no copy; that matters, as a run may lose its last VM many thousands of times.
// For the same reason, every wait of a hopeless run counts.
[[gnu::noinline]] std::optional<Results> EventLoop::waitForVm() {
    const Fleet& fleet = machines_.fleet;
    const std::int64_t completed = run_.state.completed();
    futile_waits_ =
        std::exchange(completed_at_wait_, completed) == completed ? futile_waits_ + 1 : 1;

    const std::size_t most_lost = std::max(patience, 20 * run_.state.scenario.possibleVms());
    const bool has_on_demand = run_.state.scenario.anyPolicies(
        [](const PolicySet& set) { return set.scaling.is_on_demand; });
    std::size_t lost_before = run_.state.vms_lost;
    std::optional<Books> before;
    // By service: the most PEs that a ready VM had, at the time of `before`.
    std::vector<int> widest(machines_.pools.tiers().size());
    // A birth or a cancellation ends the wait as work does, so the time before it counts.
    const std::size_t interventions = interventions_.carriedOut();
    for (std::size_t idle_chances = 0;
         calendar_.nextWork() == infinity && interventions_.carriedOut() == interventions;) {
        if (fleet.isStillToGrow())
            lost_before = run_.state.vms_lost;
        const bool are_always_lost = run_.state.vms_lost - lost_before > most_lost;
        const auto [is_coming, may_come, is_replacement] = prospect();
        const std::optional<std::size_t> chances = ticks_.chancesToAddVms();
        for (std::size_t service = 0; !before && service < widest.size(); ++service)
            widest[service] = machines_.pools.tiers()[service].home().widest();
        if (are_always_lost || !may_come || idle_chances >= patience) {
            if (!before)
                recorder_.finish(run_);
            return giveUp(before ? *before : run_, [&](CloudletId cloudlet) {
                const std::uint32_t service =
                    (before ? *before : run_).state.workload.service[cloudlet];
                return brokers_.ofService(service).whyUnplaced(cloudlet, widest[service],
                                                               are_always_lost);
            });
        }
        if (!before && calendar_.nextInstant() > run_.state.now && !is_replacement &&
            futile_waits_ <= most_futile_waits)
            before.emplace(booksAt(run_.state.now));
        const std::int64_t size = cloud().fleetSize();
        const std::uint64_t given_back = machines_.placer.hostsGivenBack();
        step();
        const bool had_chance = chances ? ticks_.chancesToAddVms() != chances : has_on_demand;
        // A scaler that gives back what was coming, a VM or a host, has used up a chance too.
        if (had_chance && (!is_coming || cloud().fleetSize() < size ||
                           machines_.placer.hostsGivenBack() > given_back))
            ++idle_chances;
    }

    return std::nullopt;
}

} // namespace lotka
