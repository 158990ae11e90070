#pragma once

#include "engine/figures/run/catalogue.hpp"

/// Which figures the Live page shows of a run, and how it makes them.
namespace lotka {

constexpr const char* datacenter_view = "Datacenter";
constexpr const char* scaling_view = "Scaling";
constexpr const char* functions_view = "Functions";
constexpr const char* services_view = "Services";

/// The views that have something to show of the run, the most telling first.
std::vector<std::string> viewsOf(const LiveRun& run);

/// What the figures are made from. A copy can be used on any thread.
struct LiveFigures {
    static constexpr std::size_t most_services = 8; ///< Only so many get a panel each.

    std::string view;
    std::vector<NamedRun> runs; ///< The chosen one first.
    bool is_side_by_side = false;
    std::string service; ///< The one that is chosen; empty for all.
    std::shared_ptr<const LiveRun> previous;
    std::shared_ptr<const Node> tree; ///< Of the chosen case.
    Node where;                       ///< As a declared figure would select the runs.
    double until_s = infinity;
    Target decision;

    std::vector<const RunFigure*> kinds() const;
    /// Whether each figure has a panel for each service.
    bool splitsByService() const;
    Figure make(const RunFigure& kind, const std::stop_token& stop) const;

private:
    /// Of one service, or of the whole if `of_service` is empty.
    Figure plotOf(const RunFigure& kind, const std::string& of_service,
                  const std::stop_token& stop) const;
    Figure panelsOfServices(const RunFigure& kind, const std::stop_token& stop) const;
};

} // namespace lotka
