#pragma once

#include "engine/policies/declared.hpp"

#include <tuple>

namespace lotka::policies {

inline double latencyTo(const Cloud& datacenter, CloudletId cloudlet) {
    return datacenter.latencyOut(cloudlet, *datacenter.datacenter());
}

/// The PEs that its cloudlets ask for, those on their way included, over its ready PEs.
inline double loadOf(const Cloud& datacenter) {
    return static_cast<double>(datacenter.totals().demand_pes) /
           static_cast<double>(datacenter.readyPes());
}

/// Picks the datacenter with the least `score` within `max_latency_ms`, or the nearest if none is
/// within it. Ties go to the nearer, and then to the less loaded.
class SiteRouter : public Router {
public:
    static Parameter maxLatency() {
        return declare::number("max_latency_ms",
                               "Only datacenters this near, one way, are chosen from; if there is "
                               "none, the nearest. No limit if left out.")
            .labelled("Max latency")
            .in("ms")
            .atLeast(0)
            .slider(0, 500);
    }

    explicit SiteRouter(const PolicyContext& context)
        : max_latency_s_(context.settings.numberOr("max_latency_ms", infinity) / 1000) {}

    std::size_t route(std::span<const Cloud> datacenters, std::span<const std::size_t> able,
                      CloudletId cloudlet) override {
        return leastBy(able, [&](std::size_t i) {
            const double latency_s = latencyTo(datacenters[i], cloudlet);
            const bool is_too_far = latency_s > max_latency_s_;
            return std::tuple(is_too_far, is_too_far ? 0 : score(datacenters[i], cloudlet),
                              latency_s, loadOf(datacenters[i]));
        });
    }

    static std::size_t nearest(std::span<const Cloud> datacenters,
                               std::span<const std::size_t> able, CloudletId cloudlet) {
        std::size_t best = able[0];
        double least_s = latencyTo(datacenters[best], cloudlet);
        for (const std::size_t i : able.subspan(1)) {
            const double latency_s = latencyTo(datacenters[i], cloudlet);
            if (latency_s < least_s ||
                (latency_s == least_s && loadOf(datacenters[i]) < loadOf(datacenters[best]))) {
                best = i;
                least_s = latency_s;
            }
        }
        return best;
    }

protected:
    virtual double score(const Cloud& datacenter, CloudletId cloudlet) = 0;

private:
    double max_latency_s_;
};

/// Warns of a limit that is never met for want of a network.
inline void checkMaxLatency(const Scenario& scenario, const Path& path, Reporter& reporter) {
    if (scenario.network.regions.empty() && scenario.router.settings.has("max_latency_ms"))
        reporter.warn(path + "max_latency_ms", "there is no network, so it has no effect; add one");
}

} // namespace lotka::policies
