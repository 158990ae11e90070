#pragma once

#include "engine/figures/figure.hpp"
#include "engine/study/live_run.hpp"

namespace lotka {

/// How a run is being looked at.
struct RunView {
    const LiveRun* previous = nullptr; ///< Its curves are drawn faintly.
    double until_s = infinity;         ///< The time of playback.
    Target decision;                   ///< The one that is chosen in the log.
    Colour colour = 0;                 ///< Of the run's variant.
    std::stop_token stop;
    /// The run's case with the scenario's `style` and `canvas`, if the figure is a declared one.
    const Node* tree = nullptr;
};

/// A figure of one run. It is declared in a file of this folder, and named in catalogue.inc; the
/// Live page, `figures:` and exports then have it.
struct RunFigure {
    using Test = bool (*)(const Scenario&, const Results&);
    static bool always(const Scenario& /*scenario*/, const Results& /*results*/) { return true; }
    static bool never(const Scenario& /*scenario*/, const Results& /*results*/) { return false; }

    /// Whether it can be drawn from `runOfService`. With `Always`, a run with services has this
    /// figure only for each service, and not for the whole.
    enum class ByService : std::uint8_t { Never, IfAsked, Always };

    const char* name;
    const char* title;
    Figure (*make)(const LiveRun&, const RunView&);
    std::vector<std::string> views; ///< The views of the Live page that offer it.
    Test is_shown = always;         ///< Whether those views offer it for this run.
    Test is_exported = never;       ///< Whether a study that declares no figures writes it.
    bool overlays = false;          ///< Several runs can share it, each with its lead line.
    bool follows_time = false;      ///< It is made again for each moment of playback.
    ByService by_service = ByService::Never;

    RunFigure splitting(ByService how = ByService::IfAsked) && {
        by_service = how;
        return std::move(*this);
    }
};

std::span<const RunFigure> runFigureCatalogue();
const RunFigure* findRunFigure(std::string_view name);

struct NamedRun {
    std::string name;
    Colour colour;
    std::shared_ptr<const LiveRun> run;
};

/// The figure of the first run, with the lead lines of the others.
Figure overlaid(const RunFigure& kind, const std::vector<NamedRun>& runs, RunView view);

/// An empty plot over the run's time.
Figure timedFigure(const LiveRun& run, std::string y_title);
/// A point for each sample of the timeline, or for every few of a very long one.
std::vector<Point> overTime(const std::vector<Sample>& timeline,
                            const std::function<double(const Sample&)>& value);
inline std::vector<Point> overTime(const Results& results,
                                   const std::function<double(const Sample&)>& value) {
    return overTime(results.timeline, value);
}
double leasedVms(const Sample& sample);
double presentCloudlets(const Sample& sample);

} // namespace lotka
