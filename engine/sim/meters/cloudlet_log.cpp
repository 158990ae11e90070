#include "engine/sim/meters/cloudlet_log.hpp"

#include "engine/core/limits.hpp"

namespace lotka {

CloudletLog::CloudletLog(const MeterContext& context)
    : Meter(context), is_on_(state_->workload.size() <= context.recording.cloudlets) {
    if (!is_on_)
        return;
    for (const Datacenter& datacenter : state_->scenario.datacenters)
        results_->datacenter_names.push_back(datacenter.name);
    results_->category_names = state_->workload.categories;
    for (CloudletId cloudlet = 0; cloudlet < state_->workload.drawn; ++cloudlet)
        addRecord(cloudlet);
}

void CloudletLog::addRecord(CloudletId cloudlet) {
    const Workload& workload = state_->workload;
    results_->cloudlets.resize(workload.size());
    recordOf(cloudlet) = {.arrival_s = workload.arrival_s[cloudlet],
                          .category = workload.category[cloudlet],
                          .length_mi = workload.length_mi[cloudlet],
                          .pes = workload.pes[cloudlet]};
}

void CloudletLog::on(const change::DataAwaited& awaited) {
    results_->transfers.push_back(
        {state_->workload.numberOf(awaited.cloudlet), awaited.vm, awaited.from_s, awaited.to_s});
}

void CloudletLog::on(const change::Transition& passed) {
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

void CloudletLog::endStint(CloudletId cloudlet) {
    const CloudletRecord& record = recordOf(cloudlet);
    const auto resumed = resumed_s_.extract(cloudlet);
    results_->stints.push_back({state_->workload.numberOf(cloudlet), record.last_vm,
                                resumed ? resumed.mapped() : record.start_s, state_->now});
}

void CloudletLog::on(const change::Moved& moved) {
    if (results_->migrations.size() < limits::logged_decisions)
        results_->migrations.push_back({state_->now, moved.from, moved.to});
}

void CloudletLog::on(const change::Ended& ended) {
    CloudletRecord& record = recordOf(ended.cloudlet);
    record.arrival_s = ended.arrival_s;
    record.answered_s = ended.completed() ? state_->now : absent;
    record.reason = ended.reason;
    record.status = ended.status;
}

void CloudletLog::measure(Results& results) const {
    const Workload& workload = state_->workload;
    results.ranges = workload.sources;
    for (auto born = static_cast<CloudletId>(workload.drawn); born < workload.size(); ++born) {
        if (born == workload.drawn || workload.source[born] != workload.source[born - 1])
            results.ranges.push_back({workload.sources[workload.source[born]].name, born});
        ++results.ranges.back().count;
    }
}

} // namespace lotka
