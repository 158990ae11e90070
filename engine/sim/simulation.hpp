#pragma once

#include "engine/sim/policy.hpp"

#include <functional>

namespace lotka {

struct RunOptions {
    std::size_t replication = 0;
    Recording recording;
    std::stop_token stop;
    /// Called now and then on the run's thread, with what is recorded so far and the share of
    /// cloudlets that have completed, or of `duration_s` that has passed.
    std::function<void(const Results& so_far, double done)> observer;
    std::function<void()> pause; ///< Simulation sets it, to get control back.
    bool is_rehearsal = false;   ///< See PolicyContext.
};

/// A pure function of the scenario and the replication. Throws Cancelled when stopped, and
/// InputError if a policy misbehaves or a limit is passed.
Results simulate(const Scenario& scenario, const RunOptions& options = {});

/// A run that its caller advances, looks at and steers. Advancing it in pieces, or measuring it,
/// changes none of its results. The scenario must outlive it.
class Simulation {
public:
    /// Why `advance` returned: it reached its time, a policy paused it, or the run has ended.
    enum class Halt : std::uint8_t { AtTime, AtDecision, Ended };

    explicit Simulation(const Scenario& scenario, RunOptions options = {});
    Simulation(const Simulation&) = delete;
    Simulation& operator=(const Simulation&) = delete;
    ~Simulation();

    /// Handles every event up to and at `until_s`, unless the run halts sooner. Throws as
    /// `simulate` does, and the run cannot go on after that.
    Halt advance(double until_s = infinity);
    /// The time that it has been advanced to or, once it has ended, its horizon. That is earlier if
    /// it last waited for a VM that never came, as such a wait is no part of a run.
    double now() const;
    /// The whole cloud, as of the latest event.
    const Cloud& cloud() const;
    /// The results of the run if it has ended, and otherwise those of a run that is cut off now.
    /// It copies the run's state, so its time grows with the cloudlets and VMs.
    Results measure() const;
    /// The sums as of the latest event. Its time grows only with the VMs that are leased.
    Accrued accrued();
    /// For the observer: makes `advance` return `AtDecision`, and returns at the next one.
    void pause();

    // These take effect `delay_s` from now, once the run is advanced. They throw InputError if the
    // run has ended, or a value is out of range.
    CloudletId add(const NewCloudlet& cloudlet, double delay_s = 0);
    /// Ends a cloudlet as unfinished, with the tasks that depend on it. It does nothing to one that
    /// by then has not arrived, or has ended.
    void cancel(CloudletId cloudlet, double delay_s = 0);

private:
    struct Parts;

    double timeAfter(double delay_s) const;

    std::unique_ptr<Parts> parts_;
};

} // namespace lotka
