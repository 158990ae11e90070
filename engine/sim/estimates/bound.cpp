#include "engine/sim/estimates/bound.hpp"

#include <algorithm>

namespace lotka {

double makespanBound(const Scenario& scenario, const Workload& workload) {
    double fastest_mips = 0;
    double capacity_mips = 0;
    double pes = 0;
    std::size_t vms = 0;
    for (const VmGroup& group : scenario.vms) {
        const auto count = static_cast<double>(group.workers());
        fastest_mips = std::max(fastest_mips, count > 0 ? group.mips : 0);
        capacity_mips += count * group.capacityMips();
        pes += count * group.pes;
        vms += group.count;
    }
    // A VM may grow, or work on beside its replacement as its host goes.
    if (workload.drawn == 0 || pes == 0 || scenario.resizesVms() || scenario.scalesHosts())
        return absent;

    double work_mi = 0;
    double matrix_pe_s = 0;
    double end_s = 0;
    const double seconds_per_mi = 1 / fastest_mips;
    const auto leastSeconds = [&](CloudletId cloudlet) {
        const double* row = workload.runtime_s[cloudlet];
        return row ? *std::min_element(row, row + vms)
                   : workload.length_mi[cloudlet] * seconds_per_mi;
    };
    const auto add = [&](CloudletId cloudlet, bool has_matrix, int its_pes) {
        const double length_mi = workload.length_mi[cloudlet];
        const double least_s = has_matrix ? leastSeconds(cloudlet) : length_mi * seconds_per_mi;
        if (has_matrix)
            matrix_pe_s += least_s * its_pes;
        else
            work_mi += length_mi * its_pes;
        end_s = std::max(end_s, workload.arrival_s[cloudlet] + least_s);
    };
    if (workload.isPlain()) // With constants, the loop is half as long.
        for (CloudletId cloudlet = 0; cloudlet < workload.drawn; ++cloudlet)
            add(cloudlet, false, 1);
    else
        for (CloudletId cloudlet = 0; cloudlet < workload.drawn; ++cloudlet)
            add(cloudlet, workload.runtime_s[cloudlet] != nullptr, workload.pes[cloudlet]);
    for (const WorkflowRun& run : workload.runs) {
        double chain_s = 0;
        for (const std::uint32_t task : run.workflow->critical_path)
            chain_s += leastSeconds(run.first + task);
        end_s = std::max(end_s, workload.arrival_s[run.first] + chain_s);
    }
    return std::max({end_s - workload.arrival_s[0], work_mi / capacity_mips, matrix_pe_s / pes});
}

double sequentialSeconds(const Scenario& scenario, const Workload& workload) {
    if (workload.drawn == 0 ||
        (workload.runs.empty() && workload.arrival_s[0] < workload.lastArrival()))
        return absent;
    double fastest_mips = 0;
    std::vector<double> mips; // By VM, as the columns of a run-time matrix are.
    const bool has_matrix = workload.runtime_s.varies() || workload.runtime_s[0];
    for (const VmGroup& group : scenario.vms) {
        fastest_mips = std::max(fastest_mips, group.workers() > 0 ? group.mips : 0);
        mips.insert(mips.end(), has_matrix ? group.count : 0, group.mips);
    }
    double length_mi = 0;
    std::vector<double> matrix_s(mips.size());
    for (CloudletId cloudlet = 0; cloudlet < workload.drawn; ++cloudlet) {
        if (const double* row = workload.runtime_s[cloudlet])
            std::transform(matrix_s.begin(), matrix_s.end(), row, matrix_s.begin(), std::plus());
        else
            length_mi += workload.length_mi[cloudlet];
    }
    double least_s = has_matrix ? infinity : length_mi / fastest_mips;
    for (std::size_t vm = 0; vm < mips.size(); ++vm)
        least_s = std::min(least_s, matrix_s[vm] + length_mi / mips[vm]);
    return least_s;
}

} // namespace lotka
