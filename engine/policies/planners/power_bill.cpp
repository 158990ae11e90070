#include "engine/policies/planners/power_bill.hpp"

namespace lotka::policies {

PowerBill::PowerBill(const Cloud& cloud)
    : cloud_(cloud), idle_w_(cloud.scenario().datacenters.size()) {
    for (const Host& host : cloud.hosts())
        if (cloud.contains(host))
            idle_w_[host.datacenter] += host.powerAt(host.use.tenant_mips);
}

void PowerBill::clear() {
    changes_.clear();
    sums_ = {};
}

void PowerBill::draw(std::uint32_t datacenter, double watts, double from_s, double to_s) {
    const Datacenter& site = cloud_.scenario().datacenters[datacenter];
    const double kwh_per_s = watts * site.pue / joules_per_kwh;
    sums_.energy_kwh += kwh_per_s * (to_s - from_s);
    if (site.price_per_kwh)
        sums_.cost += kwh_per_s * site.price_per_kwh->integral(from_s, to_s);
}

/// Where power is linear in load, each task adds its own share. On other hosts, overlap matters.
void PowerBill::addUse(std::uint32_t host, double mips, double from_s, double to_s) {
    const Host& used = cloud_.hosts()[host];
    if (!used.group->power)
        return;
    const PowerModel& model = *used.group->power;
    if (model.table_w.size() == 2 && model.cpu_weight + model.ram_weight <= 1) {
        draw(used.datacenter,
             (model.table_w[1] - model.table_w[0]) * model.cpu_weight * mips /
                 used.group->capacity.mips,
             from_s, to_s);
    } else {
        changes_.push_back({host, from_s, mips});
        changes_.push_back({host, to_s, -mips});
    }
}

PowerBill::Sums PowerBill::total(double from_s, double to_s) {
    for (std::uint32_t datacenter = 0; datacenter < idle_w_.size(); ++datacenter)
        draw(datacenter, idle_w_[datacenter], from_s, to_s);
    std::ranges::sort(changes_, {}, [](const LoadChange& change) {
        return std::pair(change.host, change.time_s);
    });
    double mips = 0;
    for (std::size_t i = 0; i + 1 < changes_.size(); ++i) {
        const Host& host = cloud_.hosts()[changes_[i].host];
        const double tenant_mips = host.use.tenant_mips;
        mips += changes_[i].mips;
        if (changes_[i + 1].host == changes_[i].host)
            draw(host.datacenter, host.power(tenant_mips + mips) - host.power(tenant_mips),
                 changes_[i].time_s, changes_[i + 1].time_s);
    }
    return sums_;
}

} // namespace lotka::policies
