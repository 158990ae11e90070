#pragma once

#include "engine/sim/cloud.hpp"
#include "engine/sim/load_history.hpp"

#include <cmath>

namespace lotka::policies {

/// The load of some VMs, taken to be independent: now, and as it is expected to be.
struct Outlook {
    double now_mips = 0;
    double mean_mips = 0;
    double variance = 0;
    double most_mips = 0; ///< All that they could ask for.

    Outlook plus(const Outlook& other, double sign = 1) const {
        return {now_mips + sign * other.now_mips, mean_mips + sign * other.mean_mips,
                variance + sign * other.variance, most_mips + sign * other.most_mips};
    }
    /// The mean and so many standard deviations, but no less than it is now.
    double peak(double deviations) const {
        return std::max(
            now_mips,
            std::min(most_mips, mean_mips + deviations * std::sqrt(std::max(0.0, variance))));
    }
};

/// Follows each VM's load with moving averages of it and of their squared error. A young VM is
/// taken to be like the others until its own readings outweigh that. While all VMs together are
/// above their mean, each mean is raised by that share.
class Forecast {
public:
    /// `memory` is the number of readings that the mean spans.
    explicit Forecast(double memory) : memory_(memory) {}

    /// Takes the latest readings of `vms`.
    void update(std::span<const VmId> vms, const Cloud& cloud, const LoadHistory& history);
    const Outlook& of(VmId vm) const { return outlooks_[vm]; }

private:
    /// In shares of the VM's MIPS.
    struct Track {
        double readings = 0;
        double mean = 0;
        double variance = 0;
    };

    double memory_;
    std::vector<Track> tracks_;
    std::vector<Outlook> outlooks_;
};

} // namespace lotka::policies
