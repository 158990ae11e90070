#pragma once

#include "engine/core/containers/min_tree.hpp"
#include "engine/sim/state/processor.hpp"

namespace lotka {

/// The links into and out of each datacenter. Transfers on one share it equally, as cloudlets share
/// a PE: two of 1 MB that meet on 8 Mbit/s both take 2 s.
class Links {
public:
    explicit Links(const Scenario& scenario)
        : scenario_(scenario), links_(2 * scenario.datacenters.size()) {}

    static std::size_t into(std::size_t datacenter) { return 2 * datacenter; }
    static std::size_t outOf(std::size_t datacenter) { return 2 * datacenter + 1; }
    static std::uint32_t datacenterOf(std::size_t link) {
        return static_cast<std::uint32_t>(link / 2);
    }

    /// Begins a transfer, which the caller names by `number`. False, and nothing begins, if it
    /// takes no time.
    bool start(double now, std::size_t link, std::uint32_t number, double mb) {
        if (mb == 0 || mbpsOf(link) == infinity)
            return false;
        links_[link].start(now, number, 8 * mb, 1);
        share(link);
        return true;
    }

    /// Breaks off a transfer that is under way.
    void stop(double now, std::size_t link, std::uint32_t number) {
        links_[link].evict(now, number, 1);
        share(link);
    }

    double nextEnd() const { return ends_.least(); }
    /// Ends the transfer of `nextEnd`, and returns its number.
    std::uint32_t endNext(double now) {
        const std::size_t link = ends_.leastIndex();
        const std::uint32_t number = links_[link].first();
        links_[link].finishFirst(now, 1);
        share(link);
        return number;
    }

private:
    double mbpsOf(std::size_t link) const {
        return scenario_.datacenters[datacenterOf(link)].link_mbps;
    }
    void share(std::size_t link) {
        Processor& transfers = links_[link];
        if (transfers.size() > 0)
            transfers.setRate(mbpsOf(link) / static_cast<double>(transfers.size()));
        ends_.set(link, transfers.nextFinish());
    }

    const Scenario& scenario_;
    std::vector<Processor> links_; ///< A link is a Processor whose work is in Mbit.
    MinTree ends_;                 ///< By link: when its next transfer ends.
};

} // namespace lotka
