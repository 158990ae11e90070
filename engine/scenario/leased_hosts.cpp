#include "engine/scenario/sections.hpp"

namespace lotka {

Parameters hostLeaseParameters() {
    using namespace declare;
    const auto withPrice = [](Parameter parameter) {
        return std::move(parameter).rare().when(
            "with price_per_hour", [](const Node& hosts) { return hosts.has("price_per_hour"); });
    };
    return {integer("pool", "How many more a host scaler may lease.")
                .labelled("Spare hosts")
                .atMost(limits::hosts)
                .slider(0, 100)
                .rare(),
            seconds("boot_s",
                    "From its lease until it takes VMs. The starting hosts are ready at once.")
                .slider(0, 600)
                .rare(),
            number("price_per_hour", "Of one host, while it is leased.").atLeast(0).rare(),
            withPrice(seconds("billing_s", "Billed time is rounded up to whole units of this.")
                          .labelled("Billing unit")),
            withPrice(seconds("billing_min_s", "A lease is billed for at least this long.")
                          .labelled("Least billed"))};
}

void readHostLease(const Node& hosts, HostGroup& group) {
    group.pool = static_cast<std::size_t>(hosts.numberOr("pool", 0));
    group.boot_s = hosts.numberOr("boot_s", 0);
    group.billing = {parseNumber(hosts.text("price_per_hour")), hosts.numberOr("billing_s", 0),
                     hosts.numberOr("billing_min_s", 0)};
}

void checkLeasedHosts(const Scenario& scenario, Reporter& reporter) {
    const Path of_scaler{"policies", "host_scaler"};
    if (scenario.scalesHosts() && scenario.datacenters.empty())
        reporter.error(of_scaler, "it leases hosts, and there are none; add a datacenter");
    for (std::size_t i = 0; i < scenario.datacenters.size(); ++i) {
        for (std::size_t j = 0; const HostGroup& group : scenario.datacenters[i].hosts) {
            const Path path = Path{"datacenters"} + i + "hosts" + j++;
            if (group.pool > 0 && !reporter.isStated(of_scaler))
                reporter.warn(path + "pool",
                              "no policy leases from it, so it has no effect; choose "
                              "a host_scaler, or say host_scaler: none");
            if (scenario.hasHostPrices() && !group.billing.price_per_hour && group.possible() > 0)
                reporter.warn(path, "cost is empty in a run that has these hosts, as only others "
                                    "have a price; give them a price_per_hour, even if it is 0");
        }
    }
}

} // namespace lotka
