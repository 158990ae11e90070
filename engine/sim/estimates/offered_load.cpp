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

/// Adds up one OfferedLoad, a cloudlet at a time.
class LoadSum {
public:
    explicit LoadSum(const Scenario& scenario)
        : scenario_(scenario), end_s_(scenario.duration_s.value_or(infinity)),
          load_{scenario.elasticity.value_or(Elasticity()).window_s} {}

    void add(double pes, double from_s, double to_s) {
        if (from_s >= end_s_)
            return;
        to_s = std::min(to_s, end_s_);
        const std::size_t first = load_.windowAt(from_s);
        const std::size_t last = load_.windowAt(to_s);
        if (last >= partial_.size()) {
            refuseTooManyWindows(scenario_,
                                 static_cast<double>(last) *
                                     std::max<double>(std::ssize(scenario_.services), 1));
            for (std::vector<double>* column : {&pes_change_, &partial_, &load_.arrivals})
                column->resize(last + 1);
        }
        ++load_.arrivals[first];
        pes_change_[first] += pes;
        pes_change_[last] -= pes;
        partial_[first] -= pes * (from_s - load_.startOf(first)) / load_.window_s;
        partial_[last] += pes * (to_s - load_.startOf(last)) / load_.window_s;
    }

    OfferedLoad inVmsOf(const VmSpec& unit) && {
        const double pes_in_vm = unit.pes * scenario_.elasticity.value_or(Elasticity()).utilization;
        double pes = 0;
        for (std::size_t window = 0; window < partial_.size(); ++window) {
            pes += pes_change_[window];
            // The run may end within its last window.
            const double covered =
                std::clamp((end_s_ - load_.startOf(window)) / load_.window_s, 1e-3, 1.0);
            load_.vms.push_back(std::max(0.0, pes + partial_[window]) / covered / pes_in_vm);
        }
        while (!load_.vms.empty() && wholeVms(load_.vms.back()) == 0)
            load_.vms.pop_back();
        return std::move(load_);
    }

private:
    const Scenario& scenario_;
    double end_s_;
    OfferedLoad load_;
    // A cloudlet counts whole from its first window on. `partial_` takes off the unused parts of
    // its first and last windows.
    std::vector<double> pes_change_, partial_;
};

} // namespace

const std::vector<OfferedLoad>& offeredLoads(const RunState& state) {
    if (state.offered_loads)
        return *state.offered_loads;
    const Scenario& scenario = state.scenario;
    const Workload& workload = state.workload;
    std::vector sums(std::max<std::size_t>(scenario.services.size(), 1), LoadSum(scenario));
    if (scenario.services.empty())
        forEachUnhindered(scenario, workload, [&](CloudletId cloudlet, double from_s, double to_s) {
            sums[0].add(workload.pes[cloudlet], from_s, to_s);
        });
    else
        for (CloudletId request = 0; request < workload.drawn; ++request)
            state.calls.graph->forEachCall(
                workload, request, state.keyOf(request), [&](const CallGraph::Unhindered& call) {
                    sums[call.service].add(call.pes, call.from_s, call.to_s);
                });
    std::vector<OfferedLoad> loads;
    for (std::uint32_t service = 0; service < sums.size(); ++service)
        loads.push_back(std::move(sums[service]).inVmsOf(scenario.unitGroup(service)));
    state.offered_loads = std::make_shared<const std::vector<OfferedLoad>>(std::move(loads));
    return *state.offered_loads;
}

} // namespace lotka
