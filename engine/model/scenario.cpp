#include "engine/model/scenario.hpp"

namespace lotka {

Scenario seenByService(const Scenario& scenario, std::size_t service) {
    const Service& own = scenario.services[service];
    Scenario seen{own.policies};
    seen.name = own.name;
    seen.file = scenario.file;
    seen.warmup_s = scenario.warmup_s;
    seen.duration_s = scenario.duration_s;
    seen.elasticity = scenario.elasticity;
    seen.datacenters = scenario.datacenters;
    seen.network = scenario.network;
    seen.unstated_prices = scenario.unstated_prices;
    for (const std::uint32_t group : own.groups) {
        seen.vms.push_back(scenario.vms[group]);
        seen.vms.back().service = 0;
    }
    return seen;
}

} // namespace lotka
