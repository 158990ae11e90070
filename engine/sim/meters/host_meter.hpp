#pragma once

#include "engine/sim/meters/meter_set.hpp"

namespace lotka {

/// How many hosts have a VM, and how often one is emptied.
class HostMeter : public Meter {
public:
    using Meter::Meter;

    void on(const change::Reserved& reserved) {
        const Host& host = state_->hosts.all()[reserved.host];
        if (host.vms != (reserved.more > 0 ? 1 : 0))
            return;
        active_.add(state_->now, reserved.more);
        shutdowns_ += reserved.more < 0 && !host.is_down ? 1 : 0;
    }

    void sample(Sample& sample) const {
        if (!state_->hosts.all().empty())
            sample.active_hosts = active_.value();
    }

    void measure(Results& results) const {
        if (state_->hosts.all().empty())
            return;
        results.metrics.active_hosts_mean =
            state_->now > 0 ? active_.until(state_->now) / state_->now : active_.value();
        results.metrics.host_shutdowns = static_cast<double>(shutdowns_);
    }

private:
    Integral active_;
    std::size_t shutdowns_ = 0;
};

} // namespace lotka
