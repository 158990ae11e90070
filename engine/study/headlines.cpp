#include "engine/study/headlines.hpp"

#include "engine/study/served.hpp"

namespace lotka {

std::vector<const Metric*> headlinesOf(const Metrics& metrics) {
    const bool is_elastic = metrics.scaling_actions > 0 || !std::isnan(metrics.sla_violation_rate);
    // The makespan of a long stream says only when its last cloudlet arrived.
    const bool is_stream = metrics.makespan_s > 20 * metrics.response_mean_s;
    std::vector<std::string_view> names{"unfinished", "rejected"};
    Shares everything;
    everything.fill(1);
    if (const Served served = servedBeside(Shares(metrics, {}), everything); served.isShort())
        names.emplace(names.begin(), share_metrics.at(served.measure));
    if (metrics.vm_rejection_rate >= 0)
        names.insert(names.end(),
                     {metrics.vm_wait_mean_s > 0 ? "vm_wait_mean_s" : "vm_rejection_rate",
                      "packing_density", "active_hosts_mean"});
    else if (std::isnan(metrics.response_mean_s))
        names.insert(names.end(), {"energy_kwh", "slatah", "vm_migrations", "active_hosts_mean"});
    else if (metrics.cold_start_rate >= 0 && std::isnan(metrics.speedup))
        names.insert(names.end(),
                     {"cold_start_rate", "idle_gb_s", "response_mean_s", "cost", "vm_seconds"});
    else if (is_elastic)
        names.insert(names.end(), {std::isnan(metrics.cost) ? "vm_seconds" : "cost", "host_seconds",
                                   "sla_violation_rate", "response_mean_s", "response_p95_s"});
    else if (is_stream)
        names.insert(names.end(), {"response_mean_s", "response_p95_s", "cost", "utilization"});
    names.insert(names.end(), {"makespan_s", "response_mean_s", "wait_mean_s", "utilization",
                               "cost", "energy_kwh", "carbon_kg"});
    std::vector<const Metric*> chosen;
    for (const std::string_view name : names) {
        const auto found = std::ranges::find(allMetrics(), name, &Metric::name);
        const bool counts_losses = name == "unfinished" || name == "rejected";
        if (found != allMetrics().end() && found->of(metrics) >= (counts_losses ? 1 : 0) &&
            std::ranges::count(chosen, &*found) == 0 &&
            !(is_elastic && (name == "makespan_s" || name == "wait_mean_s")))
            chosen.push_back(&*found);
    }
    return chosen;
}

} // namespace lotka
