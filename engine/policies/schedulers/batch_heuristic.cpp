#include "engine/policies/schedulers/batch_heuristic.hpp"

#include <utility>

namespace lotka::policies {

Parameter windowParameter() {
    return declare::seconds("window_s",
                            "Plans at multiples of this time; at 0, whenever cloudlets arrive.")
        .byDefault(0)
        .slider(0, 300);
}

Plan BatchHeuristic::plan(const Cloud& cloud, std::span<const CloudletId> batch) {
    free_at_s_.resize(cloud.allVms().size());
    for (const VmId vm : cloud.ready())
        free_at_s_[vm] = cloud.vm(vm).freeAt(cloud.now());
    assignAll(cloud, {batch.begin(), batch.end()});
    return std::exchange(plan_, {});
}

BatchHeuristic::Offers BatchHeuristic::offersFor(const Cloud& cloud, CloudletId cloudlet) const {
    Offers offers;
    for (const VmId vm : cloud.candidates(cloudlet)) {
        const double finish_s = finishOn(cloud, cloudlet, vm);
        if (finish_s < offers.finish_s)
            offers = {vm, offers.vm, finish_s, offers.finish_s};
        else if (finish_s < offers.second_s)
            offers = {offers.vm, vm, offers.finish_s, finish_s};
    }
    return offers;
}

void BatchHeuristic::assign(const Cloud& cloud, CloudletId cloudlet, VmId vm) {
    poll_();
    free_at_s_[vm] +=
        cloud.seconds(cloudlet, vm) * cloud.workload().pes[cloudlet] / cloud.vm(vm).pes;
    plan_.push_back({cloudlet, vm});
}

void BatchHeuristic::assignByUrgency(const Cloud& cloud, const std::vector<CloudletId>& batch,
                                     double (*urgency)(const Offers&)) {
    std::vector<std::pair<CloudletId, Offers>> open;
    open.reserve(batch.size());
    for (const CloudletId cloudlet : batch)
        open.emplace_back(cloudlet, Offers());
    for (VmId filled = no_vm; !open.empty();) {
        // Only offers from the VM that has just been filled are out of date.
        for (auto& [cloudlet, offers] : open) {
            poll_();
            if (offers.vm == filled || offers.second_vm == filled)
                offers = offersFor(cloud, cloudlet);
        }
        const auto chosen = std::ranges::max_element(
            open, {}, [&](const auto& entry) { return urgency(entry.second); });
        filled = chosen->second.vm;
        assign(cloud, chosen->first, filled);
        open.erase(chosen);
    }
}

bool BatchHeuristic::hasOneOrder(const Cloud& cloud, std::span<const CloudletId> batch) {
    return std::ranges::all_of(batch, [&](CloudletId cloudlet) {
        return !cloud.workload().runtime_s[cloudlet] &&
               cloud.workload().fetched_bytes[cloudlet] == 0 &&
               cloud.candidates(cloudlet).size() == cloud.ready().size();
    });
}

} // namespace lotka::policies
