#pragma once

#include "engine/sim/state/run_state.hpp"

namespace lotka {

/// A warning if the service has calls, no VM and no hope of room for one, while another service's
/// VMs wait for their own calls. Otherwise it is empty.
inline std::string deadlockOf(const RunState& state, std::uint32_t service) {
    const std::span<const Service> services = state.scenario.statedServices();
    if (service >= services.size())
        return {};
    const Totals& totals = state.services[service].totals;
    const auto callers = std::ranges::find_if(
        state.services, [](const RunState::OfService& other) { return other.callers > 0; });
    if (totals.present == totals.held || totals.ready + totals.booting > 0 ||
        callers == state.services.end() || state.hosts.all().empty())
        return {};
    for (const Host& host : state.hosts.all()) {
        Host soon = host.withoutResidents();
        if (host.state == HostState::Booting ||
            (host.state == HostState::Spare && state.scenario.scalesHosts()))
            soon.state = HostState::Ready;
        for (const std::uint32_t group : services[service].groups)
            if (soon.fits(state.scenario.vms[group]))
                return {};
    }
    return "found no room for any VM of " + inQuotes(services[service].name) + " while VMs of " +
           inQuotes(services[callers - state.services.begin()].name) +
           " waited for their calls; callers that fill the hosts wait for ever, so give their "
           "scaler a max_vms that leaves room";
}

/// Call as a run ends, before its cloudlets do.
inline void warnOfDeadlock(const RunState& state, std::vector<std::string>& warnings) {
    for (std::uint32_t service = 0; service < state.scenario.statedServices().size(); ++service)
        if (const std::string text = deadlockOf(state, service); !text.empty())
            if (const std::string warning =
                    state.scenario.policiesOf(service).scaler.kind() + " " + text;
                std::ranges::count(warnings, warning) == 0)
                warnings.push_back(warning);
}

} // namespace lotka
