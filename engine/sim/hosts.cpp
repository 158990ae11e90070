#include "engine/sim/hosts.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace lotka {
namespace {

struct Resource {
    double Resources::*amount;
    const char* unit;
};

constexpr auto resources =
    std::to_array<Resource>({{&Resources::mips, "MIPS"},
                             {&Resources::ram_mb, "MB of RAM"},
                             {&Resources::bandwidth_mbps, "Mbit/s of bandwidth"},
                             {&Resources::storage_mb, "MB of storage"}});

/// Ten VMs of 0.1 must fit in 1, whatever the rounding of the sum.
bool enough(double free, double need) {
    return free >= need * (1 - 1e-9);
}

} // namespace

bool Host::fits(const VmGroup& vm) const {
    return vm.pes <= group->pes && vm.mips <= group->mips &&
           vm.datacenter.value_or(datacenter) == datacenter && enough(free.mips, vm.needs.mips) &&
           enough(free.ram_mb, vm.needs.ram_mb) &&
           enough(free.bandwidth_mbps, vm.needs.bandwidth_mbps) &&
           enough(free.storage_mb, vm.needs.storage_mb);
}

double Host::power(double mips, double more_ram_mb) const {
    if (!group->power)
        return 0;
    const PowerModel& model = *group->power;
    const Resources& capacity = group->capacity;
    const double ram_share = std::isfinite(capacity.ram_mb) && capacity.ram_mb > 0
                                 ? 1 - (free.ram_mb - more_ram_mb) / capacity.ram_mb
                                 : 0;
    const double load = std::clamp(
        model.cpu_weight * mips / capacity.mips + model.ram_weight * ram_share, 0.0, 1.0);
    const double position = load * static_cast<double>(model.table_w.size() - 1);
    const std::size_t below =
        std::min(static_cast<std::size_t>(position), model.table_w.size() - 2);
    return model.table_w[below] + (model.table_w[below + 1] - model.table_w[below]) *
                                      (position - static_cast<double>(below));
}

Hosts::Hosts(const Scenario& scenario) {
    for (std::uint32_t datacenter = 0; datacenter < scenario.datacenters.size(); ++datacenter) {
        for (const HostGroup& group : scenario.datacenters[datacenter].hosts) {
            if (group.count == 0)
                continue;
            const auto count = static_cast<double>(group.count);
            hosts_.insert(hosts_.end(), group.count, {&group, datacenter, group.capacity});
            capacity_.ram_mb += count * group.capacity.ram_mb;
            capacity_.bandwidth_mbps += count * group.capacity.bandwidth_mbps;
            has_power_ = has_power_ || group.power.has_value();
            power_w_.add(0, count * hosts_.back().powerNow());
        }
    }
}

std::string Hosts::whyNoFit(const VmGroup& vm) const {
    std::vector<const Host*> left;
    for (const Host& host : hosts_)
        if (vm.datacenter.value_or(host.datacenter) == host.datacenter)
            left.push_back(&host);
    if (left.empty())
        return "there is no host for it";
    // Each test narrows the hosts; the one that leaves none is the cause.
    std::string cause;
    const auto narrow = [&](double need, std::string_view unit, std::string_view verb,
                            const auto& offered) {
        double most = 0;
        for (const Host* host : left)
            most = std::max(most, offered(*host));
        if (std::erase_if(left, [&](const Host* host) { return !enough(offered(*host), need); }) >
                0 &&
            left.empty())
            cause = fmt::format("it needs {:.10g} {}, and the most {} is {:.10g}", need, unit, verb,
                                most);
    };
    narrow(vm.pes, "PEs", "on a host",
           [](const Host& host) { return static_cast<double>(host.group->pes); });
    narrow(vm.mips, "MIPS per PE", "on a host with enough PEs",
           [](const Host& host) { return host.group->mips; });
    for (const Resource& resource : resources)
        narrow(vm.needs.*resource.amount, resource.unit, "free on a suitable host",
               [&](const Host& host) { return host.free.*resource.amount; });
    return cause.empty() ? "the placement policy chose no host" : cause;
}

void Hosts::change(double now, Host& host, const VmGroup& vm, int count) {
    const double before_w = host.powerNow();
    host.vms += count;
    for (const Resource& resource : resources)
        host.free.*resource.amount -= count * vm.needs.*resource.amount;
    if (host.vms == 0)
        host = {host.group, host.datacenter, host.group->capacity};
    power_w_.add(now, host.powerNow() - before_w);
    ram_mb_.add(now, count * vm.needs.ram_mb);
    bandwidth_mbps_.add(now, count * vm.needs.bandwidth_mbps);
}

[[gnu::noinline]] void Hosts::use(double now, std::size_t host, double more_mips) {
    if (more_mips == 0)
        return;
    Host& used = hosts_[host];
    const double before_w = used.powerNow();
    used.used_mips += more_mips;
    power_w_.add(now, used.powerNow() - before_w);
}

double Hosts::meanShare(const Integral& reserved, double capacity, double now) {
    return std::isfinite(capacity) && capacity * now > 0 ? reserved.until(now) / (capacity * now)
                                                         : absent;
}

} // namespace lotka
