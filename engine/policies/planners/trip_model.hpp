#pragma once

#include "engine/sim/cloud.hpp"

namespace lotka::policies {

/// What the trips of one batch take and cost, as `Trips` will carry them out. A task is a position
/// in the batch. The scenario must have trips.
class TripModel {
public:
    TripModel(const Cloud& cloud, std::span<const CloudletId> batch);

    // These take the task to have the link to itself.
    double outSeconds(std::size_t task, std::uint32_t datacenter) const;
    double backSeconds(std::size_t task, std::uint32_t datacenter) const;

    /// Of its input and its output.
    double cost(std::size_t task, std::uint32_t datacenter) const;

    /// When each task is in its datacenter, if all set out now and share the links.
    std::vector<double> landings(const std::vector<std::uint32_t>& datacenters) const;
    /// When the last answer is back, if the outputs share the links.
    double lastAnswer(const std::vector<std::uint32_t>& datacenters,
                      const std::vector<double>& finish_s) const;

private:
    struct Traveller {
        std::uint32_t source;
        bool sets_out; ///< Its trip out is still to come.
        bool answers;
        double input_mb, output_mb; ///< 0 for a task that makes no such trip.
    };

    struct Transfer {
        double from_s;
        std::size_t link;
        double mb;
    };

    /// When each transfer ends.
    std::vector<double> endsOf(const std::vector<Transfer>& transfers) const;
    double linkSeconds(double mb, std::uint32_t datacenter) const {
        return 8 * mb / scenario_.datacenters[datacenter].link_mbps;
    }

    const Scenario& scenario_;
    double now_;
    std::vector<Traveller> travellers_; ///< By task.
};

} // namespace lotka::policies
