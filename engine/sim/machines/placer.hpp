#pragma once

#include "engine/sim/loop/run_context.hpp"

namespace lotka {

/// Changes what hosts have reserved, and tells the meters and the placement policy.
class Placer {
public:
    explicit Placer(RunContext& run) : run_(run), placement_(run.policies.make<Placement>()) {}

    /// Reserves the host that the placement policy chooses. Returns `no_host` if none fits.
    std::uint32_t place(VmId vm, const VmRequest& request) {
        run_.heartbeat();
        const std::span<const Host> hosts = run_.state.hosts.all();
        const std::uint32_t host = hosts.empty() ? no_host : placement_->place(hosts, request);
        if (host == no_host)
            return host;
        if (host >= hosts.size() || !hosts[host].fits(request))
            throw PolicyError("placement", run_.state.scenario.placement, run_.state.now,
                              "chose host " + std::to_string(host) +
                                  ", which does not fit a VM of " + inQuotes(request.group->name));
        reserve(host, vm, request);
        return host;
    }

    void reserve(std::uint32_t host, VmId vm, const VmSpec& spec) {
        run_.state.hosts.reserve(host, vm, spec, run_.state.now);
        announce(change::Reserved{host, 1, spec});
    }
    void vacate(std::uint32_t host, const Vm& vm) {
        run_.state.hosts.release(host, vm.id, vm);
        announce(change::Reserved{host, -1, vm});
        ++times_freed_;
        if (const Host& left = run_.state.hosts.all()[host];
            left.state == HostState::Draining && left.vms == 0)
            setState(host, HostState::Spare);
    }
    /// Gives the VM another size, which its host must have room for.
    void resize(Vm& vm, const VmSpec& size) {
        const change::Resized resized{vm, vm};
        static_cast<VmSpec&>(vm) = size;
        vm.was_resized = true;
        if (vm.host != no_host) {
            run_.state.hosts.resize(vm.host, resized.before, size);
            placement_->hostChanged(run_.state.hosts.all(), vm.host);
            ++times_freed_;
        }
        run_.meters.note(resized);
    }
    void setState(std::uint32_t host, HostState state) {
        const bool was_leased = run_.state.hosts.all()[host].isLeased();
        run_.state.hosts.setState(host, state, run_.state.now);
        announce(
            change::HostLeased{host, (state == HostState::Spare ? 0 : 1) - (was_leased ? 1 : 0)});
        times_freed_ += state == HostState::Ready ? 1 : 0;
        hosts_given_back_ += state == HostState::Spare ? 1 : 0;
    }
    /// The caller must end the leases on a host that goes down.
    void setDown(std::uint32_t host, bool is_down) {
        run_.state.hosts.setDown(host, is_down);
        announce(change::HostToggled{host});
        times_freed_ += is_down ? 0 : 1;
    }

    /// How often a host has gained room.
    std::uint64_t timesFreed() const { return times_freed_; }
    std::uint64_t hostsGivenBack() const { return hosts_given_back_; }

private:
    void announce(const auto& change) {
        run_.meters.note(change);
        placement_->hostChanged(run_.state.hosts.all(), change.host);
    }

    RunContext& run_;
    std::unique_ptr<Placement> placement_;
    std::uint64_t times_freed_ = 0, hosts_given_back_ = 0;
};

} // namespace lotka
