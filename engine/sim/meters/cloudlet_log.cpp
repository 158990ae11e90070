#include "engine/sim/meters/cloudlet_log.hpp"

#include "engine/core/limits.hpp"

namespace lotka {

CloudletLog::CloudletLog(const MeterContext& context)
    : state_(context.state), results_(context.results),
      is_on_(state_.workload.size() <= context.recording.cloudlets) {
    if (!is_on_)
        return;
    for (const Datacenter& datacenter : state_.scenario.datacenters)
        results_.datacenter_names.push_back(datacenter.name);
    const Workload& workload = state_.workload;
    results_.category_names = workload.categories;
    results_.cloudlets.resize(workload.size());
    for (CloudletId cloudlet = 0; cloudlet < workload.size(); ++cloudlet)
        recordOf(cloudlet) = {.arrival_s = workload.arrival_s[cloudlet],
                              .category = workload.category[cloudlet],
                              .length_mi = workload.length_mi[cloudlet],
                              .pes = workload.pes[cloudlet]};
}

void CloudletLog::on(const change::DataAwaited& awaited) {
    results_.transfers.push_back(
        {state_.workload.numberOf(awaited.cloudlet), awaited.vm, awaited.from_s, awaited.to_s});
}

void CloudletLog::on(const change::Started& started) {
    CloudletRecord& record = recordOf(started.cloudlet);
    record.last_vm = started.vm.id;
    record.attempts = state_.cloudlets.attempt[started.cloudlet];
    record.datacenter = started.vm.datacenter;
    if (started.is_first) {
        record.vm = started.vm.id;
        record.start_s = state_.now;
    } else {
        resumed_s_[started.cloudlet] = state_.now;
    }
}

void CloudletLog::endStint(CloudletId cloudlet) {
    const CloudletRecord& record = recordOf(cloudlet);
    const auto resumed = resumed_s_.extract(cloudlet);
    results_.stints.push_back({state_.workload.numberOf(cloudlet), record.last_vm,
                               resumed ? resumed.mapped() : record.start_s, state_.now});
}

void CloudletLog::on(const change::Moved& moved) {
    if (results_.migrations.size() < limits::logged_decisions)
        results_.migrations.push_back({state_.now, moved.from, moved.to});
}

void CloudletLog::on(const change::Completed& completed) {
    if (state_.cloudlets.interruptions[completed.cloudlet] > 0)
        endStint(completed.cloudlet);
    CloudletRecord& record = recordOf(completed.cloudlet);
    record.arrival_s = completed.arrival_s;
    record.finish_s = record.answered_s = completed.finish_s;
    record.datacenter = completed.vm.datacenter;
    record.status = Status::Completed;
}

void CloudletLog::on(const change::TurnedAway& ended) {
    CloudletRecord& record = recordOf(ended.cloudlet);
    record.arrival_s = state_.workload.arrival_s[ended.cloudlet];
    record.answered_s = absent;
    record.reason = ended.reason;
    record.status = ended.status;
}

} // namespace lotka
