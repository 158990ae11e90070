#include "engine/policies/planners/search.hpp"
#include "engine/policies/schedulers/batch_heuristic.hpp"
#include "engine/sim/meters/machines/billing.hpp"

namespace lotka::policies {
namespace {

/// Whether every price that a plan could meet is known.
bool knowsAllPrices(const Scenario& scenario) {
    for (std::size_t i = 0; i < scenario.datacenters.size(); ++i)
        if (scenario.pricesAt(i).transfer_gb == infinity ||
            (scenario.statesRate(&Datacenter::price_per_kwh) &&
             !scenario.datacenters[i].price_per_kwh))
            return false;
    return std::ranges::none_of(scenario.vms, [&](const VmGroup& group) {
        return !group.isEmpty() && unknownPriceOf(scenario, group).has_value();
    });
}

} // namespace

Parameter Search::weightParameter(const std::string& key, bool on) {
    static const std::map<std::string, std::string> helps{
        {"makespan_weight", "How much the makespan counts."},
        {"energy_weight", "How much the hosts' energy counts."},
        {"balance_weight", "How much the spread of the VMs' loads counts."},
        {"cost_weight", "How much the cost counts: of VMs, transfers and electricity."}};
    return declare::number(key, helps.at(key)).atLeast(0).byDefault(on ? 1 : 0).slider(0, 1);
}

Parameter Search::startParameter() {
    return declare::choice("start", {"random", "heft"},
                           "heft: the first population holds HEFT's plan, and every plan has its "
                           "order of tasks.");
}

Parameters Search::parameters(double evaluations, bool weighs_all) {
    using namespace declare;
    return {windowParameter(),
            integer("evaluations", "The most schedules scored for one batch.")
                .atLeast(1)
                .atMost(1e9)
                .byDefault(evaluations),
            weightParameter("makespan_weight", true),
            weightParameter("energy_weight", weighs_all),
            weightParameter("balance_weight", weighs_all),
            weightParameter("cost_weight", false),
            number("budget", "The most that the plan of one batch may cost.").above(0),
            seconds("deadline_s", "The longest that one batch may take, from its first arrival.")
                .above(0),
            integer("front_point", "Runs this point of the Pareto front, counted from 0 by "
                                   "makespan, in place of the best score.")};
}

void Search::check(const Scenario& scenario, const Path& path, Reporter& reporter) {
    const Node& settings = scenario.scheduler.settings;
    const bool by_use = std::ranges::any_of(scenario.vms, [](const VmGroup& group) {
        return group.billing.billed != Billed::Leased || group.billing.per_call;
    });
    for (const char* key : {"cost_weight", "budget"}) {
        if (settings.numberOr(key, 0) == 0)
            continue;
        if (!hasPrices(scenario))
            reporter.warn(path + key, "no VM has a price, so it has no effect; give the VMs a "
                                      "price_per_hour, or leave cost out");
        else if (!knowsAllPrices(scenario))
            reporter.error(path + key, "a price is stated for some VMs or datacenters and not for "
                                       "others, so plans cannot be compared by cost; state it for "
                                       "all, even if it is 0");
        else if (!by_use && !scenario.hasTrips() &&
                 !scenario.statesRate(&Datacenter::price_per_kwh))
            reporter.warn(path + key, "every VM is billed whether it works or not, so cost only "
                                      "follows the makespan; give the VMs billed: used");
    }
}

Parameter populationParameter(std::string help, double fallback) {
    return declare::integer("population", std::move(help))
        .atLeast(2)
        .atMost(1000)
        .byDefault(fallback)
        .slider(2, 200);
}

Parameter shareParameter(std::string key, std::string help, double fallback) {
    return declare::number(std::move(key), std::move(help))
        .atLeast(0)
        .atMost(1)
        .byDefault(fallback)
        .slider(0, 1);
}

} // namespace lotka::policies
