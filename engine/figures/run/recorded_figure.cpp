#include "engine/figures/run/catalogue.hpp"

namespace lotka::figures {
namespace {

Figure recordedFigure(const LiveRun& run, const RunView& /*view*/) {
    const auto& names = run.results.metrics.recorded.entries();
    Figure figure = timedFigure(run, names.size() == 1 ? names[0].first : "Recorded value");
    if (names.empty())
        figure.note = "A policy in Lua or Python adds a line here with record(name, value).";
    for (Colour colour = 0; const Recorded::Entry& entry : names) {
        const auto latest = [&](const Sample& at) { return at.recorded.valueOf(entry.first); };
        figure.lines.push_back({.name = entry.first,
                                .points = overTime(run.results, latest),
                                .colour = colour++,
                                .steps = true});
    }
    return figure;
}

bool hasRecorded(const Scenario& /*scenario*/, const Results& results) {
    return !results.recorded.empty();
}

} // namespace

RunFigure recorded() {
    return {"recorded", "Recorded by the policy", recordedFigure, {"Recorded"}, hasRecorded,
            hasRecorded};
}

} // namespace lotka::figures
