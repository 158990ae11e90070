#include "engine/figures/system/host_facts.hpp"

#include "engine/scenario/layout.hpp"

#include <numeric>

namespace lotka {

std::vector<float> inBuckets(const std::vector<double>& shares) {
    std::vector<float> means(std::min<std::size_t>(shares.size(), 48));
    for (std::size_t i = 0; i < means.size(); ++i) {
        const std::size_t first = i * shares.size() / means.size();
        const std::span part =
            std::span(shares).subspan(first, (i + 1) * shares.size() / means.size() - first);
        means[i] = static_cast<float>(std::reduce(part.begin(), part.end()) /
                                      static_cast<double>(part.size()));
    }
    return means;
}

std::string hostsKey(const std::string& datacenter, const std::string& group) {
    return "datacenters." + datacenter + ".hosts." + group;
}

void addReservations(const Scenario& scenario, SystemFacts& facts, const std::stop_token& stop) {
    const Layout layout = layOut(scenario, stop);
    std::map<std::string, std::vector<double>> shares;
    for (std::size_t first = 0; const Datacenter& datacenter : scenario.datacenters) {
        for (const HostGroup& group : datacenter.hosts) {
            std::vector<double>& of_group = shares[hostsKey(datacenter.name, group.name)];
            for (const Host& host : std::span(layout.hosts).subspan(first, group.count))
                of_group.push_back(
                    std::clamp(1 - host.free.mips / group.reservable().mips, 0.0, 1.0));
            first += group.possible();
        }
    }
    for (const auto& [key, of_group] : shares)
        if (!of_group.empty())
            facts.parts[key] = {.result =
                                    wholePercent(std::reduce(of_group.begin(), of_group.end()) /
                                                 static_cast<double>(of_group.size())) +
                                    " reserved at the start",
                                .hosts = inBuckets(of_group)};
}

void addLeasedHosts(const Scenario& scenario, const Results& results, SystemFacts& facts) {
    constexpr std::size_t moments = 48;
    std::size_t first = 0, waiting = 0;
    for (const Sample& sample : results.timeline)
        waiting = std::max(waiting, static_cast<std::size_t>(sample.hostless_vms));
    const std::string waited = waiting > 0 ? "up to " + counted(waiting, "VM") + " waited" : "";
    for (const Datacenter& datacenter : scenario.datacenters) {
        for (const HostGroup& group : datacenter.hosts) {
            const std::size_t end = first + group.possible();
            std::vector<float> shares(moments);
            double seconds = 0;
            for (const HostLease& lease : results.host_leases) {
                if (lease.host < first || lease.host >= end)
                    continue;
                seconds += lease.released_s - lease.leased_s;
                for (std::size_t i = 0; i < moments; ++i)
                    if (const double time_s =
                            (static_cast<double>(i) + 0.5) * results.horizon_s / moments;
                        lease.leased_s <= time_s && time_s < lease.released_s)
                        shares[i] += 1 / static_cast<float>(group.possible());
            }
            facts.parts[hostsKey(datacenter.name, group.name)] = {
                .result =
                    "mean " +
                    roundedText(std::round(10 * seconds / std::max(results.horizon_s, 1e-300)) /
                                10) +
                    " leased" + (waiting > 0 ? " · " + counted(waiting, "VM") + " waited" : ""),
                .details = "The cells show how many were leased over time" +
                           (waited.empty() ? "." : "; " + waited + " for a host at once."),
                .hosts = shares};
            first = end;
        }
    }
}

} // namespace lotka
