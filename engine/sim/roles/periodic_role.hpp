#pragma once

#include "engine/sim/cloudlets/broker.hpp"
#include "engine/sim/machines/migrations.hpp"
#include "engine/sim/policy_factory.hpp"

namespace lotka {

/// What a periodic role may work with.
struct RunParts {
    RunState& state;
    Meters& meters;
    Fleet& fleet;
    Executor& executor;
    Deliveries& deliveries;
    Broker& broker;
    Journal& journal;
    PolicyFactory& policies;
    Migrations& migrations;
};

/// Asks a policy at each multiple of its interval, and checks and carries out what it decides.
class PeriodicRole {
public:
    explicit PeriodicRole(double every_s) : interval_s(every_s) {}
    PeriodicRole(const PeriodicRole&) = delete;
    PeriodicRole& operator=(const PeriodicRole&) = delete;
    virtual ~PeriodicRole() = default;

    virtual void act() = 0;
    /// When to act next, besides at each interval.
    virtual double wakeAt() const { return infinity; }
    /// The mean time between those wakes, if they go on for ever.
    virtual double wakePeriod() const { return infinity; }
    /// Whether acting can bring VMs, so that it is worth waiting for.
    virtual bool addsVms() const { return false; }

    const double interval_s;
};

// The file of each role defines its KEYRole, which gives null if there is nothing to do.
#define ROLE(...)
#define PERIODIC_ROLE(Interface, key, ...)                                                         \
    std::unique_ptr<PeriodicRole> key##Role(const RunParts& parts);
#include "engine/model/roles.inc"

} // namespace lotka
