#include "engine/sim/estimates/offered_load.hpp"

#include "engine/sim/estimates/run_length.hpp"

namespace lotka {
namespace {

/// Calls `visit` with each cloudlet, its arrival and its finish. A task arrives as its last parent
/// finishes.
template <class Visit>
void forEachUnhindered(const Scenario& scenario, const Workload& workload, const Visit& visit) {
    const VmGroup& unit = scenario.unitGroup();
    std::size_t unit_vm = 0; // Its first VM's column of a run-time matrix.
    for (const VmGroup* group = scenario.vms.data(); group != &unit; ++group)
        unit_vm += group->count;
    const auto offeredSeconds = [&](CloudletId cloudlet) {
        const double* row = workload.runtime_s[cloudlet];
        return row ? row[std::min(unit_vm, scenario.possibleVms() - 1)]
                   : workload.length_mi[cloudlet] / unit.mips;
    };
    for (CloudletId cloudlet = 0; cloudlet < workload.drawn; ++cloudlet)
        if (const double from_s = workload.arrival_s[cloudlet]; !workload.isTask(cloudlet))
            visit(cloudlet, from_s, from_s + offeredSeconds(cloudlet));
    std::vector<double> finish_s;
    for (const WorkflowRun& run : workload.runs) {
        finish_s.resize(run.workflow->tasks.size());
        for (const std::uint32_t task : run.workflow->order) {
            double from_s = workload.arrival_s[run.first + task];
            for (const Link& parent : run.workflow->tasks[task].parents)
                from_s = std::max(from_s, finish_s[parent.task]);
            finish_s[task] = from_s + offeredSeconds(run.first + task);
            visit(run.first + task, from_s, finish_s[task]);
        }
    }
}

} // namespace

OfferedLoad::OfferedLoad(const Scenario& scenario, const Workload& workload)
    : window_s(scenario.elasticity.value_or(Elasticity()).window_s) {
    const double end_s = scenario.duration_s.value_or(infinity);
    // A cloudlet counts whole from its first window on. `partial` takes off the unused parts
    // of its first and last windows.
    std::vector<double> pes_change, partial;
    const auto add = [&](CloudletId cloudlet, double from_s, double to_s) {
        if (from_s >= end_s)
            return;
        to_s = std::min(to_s, end_s);
        const std::size_t first = windowAt(from_s);
        const std::size_t last = windowAt(to_s);
        refuseTooManyWindows(scenario, static_cast<double>(last));
        if (last >= partial.size())
            for (std::vector<double>* column : {&pes_change, &partial, &arrivals})
                column->resize(last + 1);
        const double pes = workload.pes[cloudlet];
        ++arrivals[first];
        pes_change[first] += pes;
        pes_change[last] -= pes;
        partial[first] -= pes * (from_s - startOf(first)) / window_s;
        partial[last] += pes * (to_s - startOf(last)) / window_s;
    };
    forEachUnhindered(scenario, workload, add);

    const double pes_in_vm =
        scenario.unitGroup().pes * scenario.elasticity.value_or(Elasticity()).utilization;
    double pes = 0;
    for (std::size_t window = 0; window < partial.size(); ++window) {
        pes += pes_change[window];
        // The run may end within its last window.
        const double covered = std::clamp((end_s - startOf(window)) / window_s, 1e-3, 1.0);
        vms.push_back(std::max(0.0, pes + partial[window]) / covered / pes_in_vm);
    }
    while (!vms.empty() && wholeVms(vms.back()) == 0)
        vms.pop_back();
}

} // namespace lotka
