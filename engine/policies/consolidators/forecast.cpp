#include "engine/policies/consolidators/forecast.hpp"

namespace lotka::policies {

void Forecast::update(std::span<const VmId> vms, const Cloud& cloud, const LoadHistory& history) {
    tracks_.resize(cloud.allVms().size());
    outlooks_.resize(tracks_.size());
    const auto shareOf = [&](VmId vm) { return history.latest(vm) / cloud.vm(vm).capacityMips(); };
    const auto count = static_cast<double>(vms.size());
    double mean = 0;
    for (const VmId vm : vms)
        mean += shareOf(vm) / count;
    double variance = 0;
    for (const VmId vm : vms)
        variance += (shareOf(vm) - mean) * (shareOf(vm) - mean) / count;

    double now_mips = 0, mean_mips = 0;
    for (const VmId vm : vms) {
        Track& track = tracks_[vm];
        if (track.readings == 0) // All VMs together count as its first reading.
            track = {1, mean, variance};
        const double error = shareOf(vm) - track.mean;
        ++track.readings;
        track.mean += error / std::min(track.readings, memory_);
        // Spikes are rare, so the variance needs a longer memory than the mean.
        track.variance += (error * error - track.variance) / std::min(track.readings, 2 * memory_);
        const Vm& machine = cloud.vm(vm);
        // A worker's reading is a mean, which hides that each PE is either busy or idle.
        const double hidden = machine.isTenant() ? 0 : track.mean * (1 - track.mean) / machine.pes;
        const double mips = machine.capacityMips();
        outlooks_[vm] = {history.latest(vm), track.mean * mips,
                         std::max(track.variance, hidden) * mips * mips, mips};
        now_mips += outlooks_[vm].now_mips;
        mean_mips += outlooks_[vm].mean_mips;
    }
    // Means lag behind a rise that all VMs share, and such a rise does not average out on a host.
    if (now_mips > mean_mips && mean_mips > 0)
        for (const VmId vm : vms)
            outlooks_[vm].mean_mips *= now_mips / mean_mips;
}

} // namespace lotka::policies
