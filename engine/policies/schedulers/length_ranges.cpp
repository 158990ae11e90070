#include "engine/policies/schedulers/length_ranges.hpp"

#include <numeric>
#include <utility>

namespace lotka::policies {

void LengthRanges::follow(const Cloud& cloud) {
    if (std::exchange(revision_, cloud.revision()) == cloud.revision())
        return;
    if (lengths_mi_.empty()) {
        for (CloudletId cloudlet = 0; cloudlet < cloud.workload().drawn; ++cloudlet)
            lengths_mi_.push_back(cloud.workload().length_mi[cloudlet]);
        std::ranges::sort(lengths_mi_, [&](double a, double b) {
            poll_();
            return a < b;
        });
        totals_mi_.resize(lengths_mi_.size() + 1);
        std::partial_sum(lengths_mi_.begin(), lengths_mi_.end(), totals_mi_.begin() + 1);
    }
    const auto speed = [&](VmId vm) { return cloud.vm(vm).capacityMips(); };
    by_speed_.assign(cloud.ready().begin(), cloud.ready().end());
    std::ranges::stable_sort(by_speed_, {}, speed);
    double total_mips = 0;
    for (const VmId vm : by_speed_)
        total_mips += speed(vm);

    upper_mi_.clear();
    loads_s_.resize(cloud.allVms().size());
    least_load_s_ = infinity;
    greatest_load_s_ = 0;
    double mips_so_far = 0;
    std::size_t begin = 0;
    for (const VmId vm : by_speed_) {
        mips_so_far += speed(vm);
        upper_mi_.push_back(vm == by_speed_.back()
                                ? infinity
                                : lengths_mi_.front() + (lengths_mi_.back() - lengths_mi_.front()) *
                                                            mips_so_far / total_mips);
        const std::size_t end =
            std::ranges::upper_bound(lengths_mi_, upper_mi_.back()) - lengths_mi_.begin();
        loads_s_[vm] = (totals_mi_[end] - totals_mi_[std::exchange(begin, end)]) / speed(vm);
        least_load_s_ = std::min(least_load_s_, loads_s_[vm]);
        greatest_load_s_ = std::max(greatest_load_s_, loads_s_[vm]);
    }
}

VmId LengthRanges::targetOf(const Cloud& cloud, CloudletId cloudlet) const {
    const VmId vm =
        by_speed_[std::ranges::lower_bound(upper_mi_, cloud.workload().length_mi[cloudlet]) -
                  upper_mi_.begin()];
    return cloud.vm(vm).pes >= cloud.workload().pes[cloudlet]
               ? vm
               : earliestFinish(cloud, cloudlet, cloud.candidates(cloudlet));
}

} // namespace lotka::policies
