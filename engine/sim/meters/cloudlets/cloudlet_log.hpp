#pragma once

#include "engine/core/limits.hpp"
#include "engine/sim/meters/meter_set.hpp"

#include <unordered_map>

namespace lotka {

/// Records each cloudlet, with its stints, transfers and moves, if the run is small enough.
class CloudletLog : public Meter {
public:
    explicit CloudletLog(const MeterContext& context)
        : Meter(context), is_on_(state_->workload.size() <= context.recording.cloudlets) {
        if (!is_on_)
            return;
        for (const Datacenter& datacenter : state_->scenario.datacenters)
            results_->datacenter_names.push_back(datacenter.name);
        results_->category_names = state_->workload.categories;
        for (CloudletId cloudlet = 0; cloudlet < state_->workload.drawn; ++cloudlet)
            addRecord(cloudlet);
    }

    bool isOn() const { return is_on_; }

    void on(const change::Born& born) { addRecord(born.cloudlet); }

    void on(const change::Transition& passed) {
        const CloudletId cloudlet = passed.demand.cloudlet;
        CloudletRecord& record = recordOf(cloudlet);
        if (passed.finishes())
            record.finish_s = state_->now;
        // A cloudlet that runs to its end in one go needs no stint beside its record.
        if (passed.from == CloudletState::Running &&
            (!passed.finishes() || state_->cloudlets.interruptions[cloudlet] > 0))
            endStint(cloudlet);
        if (!passed.starts())
            return;
        record.last_vm = passed.vm->id;
        record.attempts = state_->cloudlets.attempt[cloudlet];
        record.datacenter = passed.vm->datacenter;
        if (passed.is_first_start) {
            record.vm = passed.vm->id;
            record.start_s = state_->now;
        } else {
            resumed_s_[cloudlet] = state_->now;
        }
    }

    void on(const change::Ended& ended) {
        CloudletRecord& record = recordOf(ended.cloudlet);
        record.arrival_s = ended.arrival_s;
        record.answered_s = ended.completed() ? state_->now : absent;
        record.reason = ended.reason;
        record.status = ended.status;
    }

    void on(const change::DataAwaited& awaited) {
        results_->transfers.push_back({state_->workload.numberOf(awaited.cloudlet), awaited.vm,
                                       awaited.from_s, awaited.to_s});
    }

    void on(const change::WorkLost& /*lost*/) {
        results_->lost_stints.push_back(results_->stints.size() - 1);
    }

    void on(const change::Moved& moved) {
        if (results_->migrations.size() < limits::logged_decisions)
            results_->migrations.push_back({state_->now, moved.from, moved.to});
    }

    void measure(Results& results) const {
        const Workload& workload = state_->workload;
        results.ranges = workload.sources;
        for (auto born = static_cast<CloudletId>(workload.drawn); born < workload.size(); ++born) {
            if (born == workload.drawn || workload.source[born] != workload.source[born - 1])
                results.ranges.push_back({workload.sources[workload.source[born]].name, born});
            ++results.ranges.back().count;
        }
    }

private:
    void addRecord(CloudletId cloudlet) {
        const Workload& workload = state_->workload;
        results_->cloudlets.resize(workload.size());
        recordOf(cloudlet) = {.arrival_s = workload.arrival_s[cloudlet],
                              .category = workload.category[cloudlet],
                              .length_mi = workload.length_mi[cloudlet],
                              .pes = workload.pes[cloudlet]};
    }

    CloudletRecord& recordOf(CloudletId cloudlet) {
        return results_->cloudlets[state_->workload.numberOf(cloudlet)];
    }

    void endStint(CloudletId cloudlet) {
        const CloudletRecord& record = recordOf(cloudlet);
        const auto resumed = resumed_s_.extract(cloudlet);
        results_->stints.push_back({state_->workload.numberOf(cloudlet), record.last_vm,
                                    resumed ? resumed.mapped() : record.start_s, state_->now});
    }

    bool is_on_;
    std::unordered_map<CloudletId, double> resumed_s_; ///< When interrupted cloudlets resumed.
};

} // namespace lotka
