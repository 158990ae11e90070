#include "engine/sim/simulation.hpp"

#include "engine/core/fiber.hpp"
#include "engine/sim/loop/event_loop.hpp"

namespace lotka {

Results simulate(const Scenario& scenario, const RunOptions& options) {
    return EventLoop(scenario, options).run();
}

struct Simulation::Parts {
    EventLoop loop;
    std::optional<Results> results; ///< Set once the run has ended.
    double reached_s = 0;           ///< The latest `until_s` that it has halted at.
    Fiber fiber{[this] { results = loop.run(); }};
};

Simulation::Simulation(const Scenario& scenario, RunOptions options) {
    options.pause = [this] { pause(); };
    parts_.reset(new Parts{{scenario, options}}); // NOLINT(modernize-make-unique): an aggregate
}

Simulation::~Simulation() = default;

Simulation::Halt Simulation::advance(double until_s) {
    if (std::isnan(until_s))
        throw InputError({}, "a run cannot be advanced to NaN; give a time in seconds");
    parts_->loop.haltAfter(std::max(until_s, now()));
    parts_->fiber.resume();
    if (parts_->results)
        return Halt::Ended;
    if (!parts_->loop.isHalted())
        return Halt::AtDecision;
    parts_->reached_s = std::max(until_s, now());
    return Halt::AtTime;
}

double Simulation::now() const {
    return parts_->results ? parts_->results->horizon_s
                           : std::max(parts_->reached_s, cloud().now());
}

const Cloud& Simulation::cloud() const {
    return parts_->loop.cloud();
}

Results Simulation::measure() const {
    parts_->fiber.rethrowIfFailed();
    return parts_->results ? *parts_->results : parts_->loop.measureAt(now());
}

Accrued Simulation::accrued() {
    parts_->fiber.rethrowIfFailed();
    return parts_->results ? parts_->results->accrued : parts_->loop.accrued();
}

void Simulation::pause() {
    if (!parts_)
        throw std::logic_error("a policy may pause in a decision, but not as it is made");
    parts_->fiber.yield();
}

CloudletId Simulation::add(const NewCloudlet& cloudlet, double delay_s) {
    return parts_->loop.interventions().add(cloudlet, timeAfter(delay_s));
}

void Simulation::cancel(CloudletId cloudlet, double delay_s) {
    parts_->loop.interventions().cancel(cloudlet, timeAfter(delay_s));
}

double Simulation::timeAfter(double delay_s) const {
    parts_->fiber.rethrowIfFailed();
    if (parts_->results)
        throw InputError({}, "the run has ended; add cloudlets sooner, with a delay, or give the "
                             "scenario a duration_s");
    if (!(delay_s >= 0 && delay_s <= limits::magnitude))
        throw InputError({}, "the delay is " + exactText(delay_s) + " s; give one from 0 to 1e15");
    return now() + delay_s;
}

} // namespace lotka
