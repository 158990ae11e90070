#pragma once

#include "engine/sim/state/vm.hpp"

namespace lotka {

/// What the time of a transfer depends on, at one of its ends.
struct Endpoint {
    std::uint32_t zone; ///< Transfers within a zone are free.
    double seconds_per_byte;
    std::uint32_t datacenter = 0;
    std::uint32_t region = 0;
    const double* latency_ms = nullptr; ///< The latency to each region; null without a network.
    double link_seconds_per_byte = 0;   ///< The slowness of its datacenter's link.
};

inline Endpoint endpointOf(const Scenario& scenario, const Vm& vm) {
    Endpoint end{scenario.transfers == Transfers::None                 ? 0
                 : scenario.transfers == Transfers::BetweenDatacenters ? vm.datacenter
                                                                       : vm.id,
                 8 / (1e6 * vm.needs.bandwidth_mbps), vm.datacenter};
    if (!scenario.datacenters.empty())
        end.link_seconds_per_byte = 8 / (1e6 * scenario.datacenters[vm.datacenter].link_mbps);
    if (!scenario.network.regions.empty()) {
        end.region = static_cast<std::uint32_t>(scenario.datacenters[vm.datacenter].region);
        end.latency_ms = scenario.network.latency_ms[end.region].data();
    }
    return end;
}

/// Data moves at the lower bandwidth: 1 MB between VMs of 8 and 100 Mbit/s takes 1 s. Between
/// datacenters their links count too, and it waits out the latency. The simulator and the planners
/// both go by this; in the simulator, a link that is shared makes it longer.
inline double transferSeconds(double bytes, const Endpoint& from, const Endpoint& to) {
    if (from.zone == to.zone)
        return 0;
    const double seconds_per_byte = std::max(from.seconds_per_byte, to.seconds_per_byte);
    if (from.datacenter == to.datacenter) [[likely]]
        return bytes * seconds_per_byte;
    return bytes *
               std::max({seconds_per_byte, from.link_seconds_per_byte, to.link_seconds_per_byte}) +
           (from.latency_ms ? from.latency_ms[to.region] / 1000 : 0);
}

} // namespace lotka
