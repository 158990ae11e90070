#include "engine/workload/loads/load_player.hpp"

#include "engine/workload/table_settings.hpp"

#include <cmath>
#include <numbers>

namespace lotka {

Parameter loadParameter() {
    using namespace declare;
    Parameter load = Distribution::parameter(
        share("load", "The share of its MIPS that each VM asks for, from 0 to 1; a draw above 1 "
                      "counts as 1. Such a VM is a tenant: it takes no cloudlets, and no scaler "
                      "counts it."));
    std::vector<Kind> kinds{
        {"file",
         "Traces: PlanetLab's, Bitbrains', or a table with a column or an id for each VM. `kind` "
         "may be "
         "left out.",
         Parameters{
             file("file", "One trace for all VMs, or a table, folder or archive with one for each. "
                          "Groups that name the same one take its traces in turn.")
                 .required(),
             choice("unit", {"auto", "percent", "share"},
                    "Of loads without one in the file. auto: percent, unless there are fractions "
                    "and nothing above 1.")
                 .rare(),
             flag("reuse", false, "With more VMs than traces, begin again at the first.").rare()} +
             seriesParameters()},
        {"wander",
         "Like a server's day: a wave, times a level for each VM, plus noise that lingers.",
         {share("mean", "The mean over VMs and time.").byDefault(0.2),
          share("spread", "A VM's own mean is drawn evenly within this share of the mean.")
              .byDefault(0.5),
          share("amplitude", "The wave's height as a share of the mean. It starts at its top.")
              .byDefault(0),
          seconds("period_s", "The length of the wave.").above(0).byDefault(86400).rare(),
          share("stddev", "The standard deviation of the noise.").byDefault(0.05),
          share("memory", "The noise's correlation from one interval to the next.")
              .byDefault(0.8)
              .rare()}}};
    kinds.insert(kinds.end(), load.kinds->begin(), load.kinds->end());
    for (Kind& kind : kinds)
        kind.parameters.push_back(
            seconds("interval_s", "The time between two loads, unless a file states times.")
                .atLeast(1e-3)
                .byDefault(usual_load_interval_s)
                .rare());
    load.kinds = std::make_shared<const std::vector<Kind>>(std::move(kinds));
    load.implied_kind = "file";
    return load;
}

LoadPlayer::LoadPlayer(const Scenario& scenario, const VmGroup& group, const VmLoad& load,
                       std::size_t replication)
    : load_(load), interval_s_(load.settings.numberOr("interval_s", infinity)),
      random_(scenario.seed, replication, "loads/" + group.name), distribution_(load.settings),
      steps_(group.count) {
    const Node& settings = load.settings;
    if (settings.text("kind") != "wander")
        return;
    wander_ = {settings.number("mean"), settings.number("amplitude"), settings.number("period_s"),
               settings.number("stddev"), settings.number("memory")};
    const double spread = settings.number("spread");
    for (std::size_t i = 0; i < group.count; ++i) {
        wander_.levels.push_back(wander_.mean * random_.uniform(1 - spread, 1 + spread));
        wander_.noise.push_back(wander_.stddev * random_.normal(0, 1));
    }
}

LoadPlayer::Step LoadPlayer::next(std::size_t member) {
    if (load_.file)
        return fromTrace(member);
    const auto step = static_cast<double>(steps_[member]++);
    const double share =
        wander_.levels.empty() ? distribution_.draw(random_) : wander(member, step * interval_s_);
    return {std::clamp(share, 0.0, 1.0), (step + 1) * interval_s_};
}

/// Step n > 0 gives value n - 1, and step 0 the nothing that comes before the first.
LoadPlayer::Step LoadPlayer::fromTrace(std::size_t member) {
    const LoadTrace& trace = load_.traceOf(member);
    std::size_t& step = steps_[member];
    if (step == 0 && trace.timeOf(0, interval_s_) == 0)
        ++step;
    const std::size_t coming = step++;
    return {coming == 0 ? 0 : trace.shares[coming - 1],
            coming < trace.shares.size() ? trace.timeOf(coming, interval_s_) : infinity};
}

double LoadPlayer::wander(std::size_t member, double time_s) {
    const auto& [mean, amplitude, period_s, stddev, memory, levels, noises] = wander_;
    double& noise = wander_.noise[member];
    noise = memory * noise + stddev * std::sqrt(1 - memory * memory) * random_.normal(0, 1);
    return levels[member] * (1 + amplitude * std::cos(2 * std::numbers::pi * time_s / period_s)) +
           noise;
}

} // namespace lotka
