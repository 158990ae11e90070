#pragma once

#include "engine/sim/meters/meter_set.hpp"

#include <unordered_map>

namespace lotka {

/// Records each cloudlet, with its stints, transfers and moves, if the run is small enough.
class CloudletLog : public Meter {
public:
    explicit CloudletLog(const MeterContext& context);

    bool isOn() const { return is_on_; }

    void on(const change::Born& born) { addRecord(born.cloudlet); }
    void on(const change::Transition& passed);
    void on(const change::Ended& ended);
    void on(const change::DataAwaited& awaited);
    void on(const change::WorkLost& /*lost*/) {
        results_->lost_stints.push_back(results_->stints.size() - 1);
    }
    void on(const change::Moved& moved);
    void measure(Results& results) const;

private:
    void addRecord(CloudletId cloudlet);
    CloudletRecord& recordOf(CloudletId cloudlet) {
        return results_->cloudlets[state_->workload.numberOf(cloudlet)];
    }
    void endStint(CloudletId cloudlet);

    bool is_on_;
    std::unordered_map<CloudletId, double> resumed_s_; ///< When interrupted cloudlets resumed.
};

} // namespace lotka
