#pragma once

#include "engine/policies/declared.hpp"

#include <deque>

namespace lotka::policies {

/// What a scaler watches. Read it once in every interval.
class Signal {
public:
    /// `signal`, its `window`, `interval_s` and `headroom`.
    static Parameters parameters();
    static bool isInSeconds(const Node& settings) { return settings.text("signal") == "response"; }
    /// `parameter` for a signal that is a share, and its twin with `_s` for one in seconds.
    static Parameters level(const Parameter& parameter, double share, double seconds);

    Signal(std::string name, double interval_s, std::size_t window)
        : name_(std::move(name)), interval_s_(interval_s), window_(window) {}
    explicit Signal(const Node& settings);

    const std::string& name() const { return name_; }
    /// `absent` while no VM is ready.
    double read(const Cloud& cloud);

private:
    double utilization(const Cloud& cloud);
    double backlog(const Cloud& cloud) const;
    double response(const Cloud& cloud);

    std::string name_;
    double interval_s_;
    std::size_t window_;
    double gain_ = 1;
    double used_before_ = 0, ready_before_ = 0;
    double response_sum_before_s_ = 0;
    std::int64_t completed_before_ = 0;
    std::deque<double> responses_s_;
};

/// `headroom`, the one setting that makes any of these scalers more or less generous.
Parameter headroomParameter();
/// The factor on the load that a scaler sees.
double gainOf(const Node& settings);
/// The setting `key`, or `key`_s if the signal is in seconds.
double levelOf(const Node& settings, const std::string& key);
/// Warns of a scaler that has no VMs to add.
void checkPool(const Scenario& scenario, const Path& path, Reporter& reporter);
/// Also refuses `scope: datacenter`, for a scaler that goes by the whole workload.
void checkDemandScaler(const Scenario& scenario, const Path& path, Reporter& reporter);
/// The longest mean boot time of the VMs that a scaler can add.
double bootOfPools(const Cloud& cloud);

} // namespace lotka::policies
