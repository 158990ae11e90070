#include "engine/policies/planners/matching.hpp"

namespace lotka::policies {
namespace {

void scaleToLargest(std::vector<std::array<double, 4>>& rows) {
    for (std::size_t resource = 0; resource < 4; ++resource) {
        const double largest =
            std::ranges::max(rows, {}, [&](const auto& row) { return row[resource]; })[resource];
        for (auto& row : rows)
            row[resource] = largest > 0 ? row[resource] / largest : 0;
    }
}

} // namespace

Matching::Matching(const Cloud& cloud, std::span<const CloudletId> batch) {
    const Workload& workload = cloud.workload();
    for (const CloudletId cloudlet : batch) {
        const Task* task = workload.isTask(cloudlet) ? &workload.taskOf(cloudlet) : nullptr;
        demands_.push_back({workload.length_mi[cloudlet], workload.ram_mb[cloudlet],
                            task ? task->input_bytes : 0, task ? task->output_bytes : 0});
    }
    for (const VmGroup& listed : cloud.scenario().vms) {
        // A type that cannot take this batch must not set the scale, so one that can stands in.
        const bool is_foreign =
            listed.workers() == 0 ||
            (cloud.datacenter() && listed.datacenter && *listed.datacenter != *cloud.datacenter());
        const VmSpec vm = is_foreign ? VmSpec(cloud.vm(cloud.ready().front())) : VmSpec(listed);
        offers_.push_back({vm.mips, vm.needs.ram_mb, vm.needs.bandwidth_mbps, vm.needs.storage_mb});
    }
    scaleToLargest(demands_);
    scaleToLargest(offers_);
    for (std::size_t task = 0; task < batch.size(); ++task)
        class_shares_[static_cast<std::size_t>(classOf(task))] +=
            1 / static_cast<double>(batch.size());
}

Matching::Class Matching::classOf(std::size_t task) const {
    const double cpu = demands_[task][0];
    const double memory = demands_[task][1];
    return cpu >= 0.5 && memory >= 0.5 ? Class::Both : cpu >= memory ? Class::Cpu : Class::Memory;
}

double Matching::degree(std::size_t task, std::size_t group) const {
    double product = 1;
    for (std::size_t resource = 0; resource < 4; ++resource) {
        const double asked = demands_[task][resource];
        const double offered = offers_[group][resource];
        // Eq. 21. A resource in which all types are alike cannot tell them apart, and is left out.
        if (std::ranges::any_of(offers_,
                                [&](const Amounts& other) { return other[resource] != offered; }))
            product *= asked > offered ? offered * offered / (asked * asked) : 1 - offered + asked;
    }
    return product;
}

int Matching::historyKey(std::size_t task) const {
    int key = static_cast<int>(classOf(task));
    for (const double demand : demands_[task])
        key = key * 11 + static_cast<int>(demand * 10);
    return key;
}

} // namespace lotka::policies
