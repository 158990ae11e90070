#include "engine/sim/roles/periodic_role.hpp"

#include <fmt/format.h>

namespace lotka {
namespace {

/// Moves waiting cloudlets as the balancers say. There is one for each scheduler.
class BalancingRole : public PeriodicRole {
public:
    BalancingRole(const RunParts& parts, std::vector<std::unique_ptr<Balancer>> balancers)
        : PeriodicRole(balancers[0]->interval_s), parts_(parts), balancers_(std::move(balancers)) {}

    void act() override {
        for (std::size_t i = 0; i < balancers_.size(); ++i) {
            const Cloud& cloud = parts_.broker.dispatchers()[i].cloud();
            std::size_t moved = 0;
            for (const Move& move : balancers_[i]->balance(cloud))
                moved += carryOut(move, cloud) ? 1 : 0;
            if (moved > 0 && parts_.journal.enabled())
                log(moved, cloud);
        }
    }

private:
    bool carryOut(const Move& move, const Cloud& cloud) {
        RunState& state = parts_.state;
        const auto usable = [&](VmId id) {
            return id < state.vms.size() && cloud.vm(id).state == VmState::Ready &&
                   cloud.contains(cloud.vm(id));
        };
        if (move.cloudlet >= state.workload.size() || !usable(move.from) || !usable(move.to) ||
            cloud.vm(move.to).pes < state.workload.pes[move.cloudlet])
            throw PolicyError("balancer", state.scenario.balancer, state.now,
                              fmt::format("made a move from VM {} to VM {} that is not possible",
                                          move.from, move.to));
        // An earlier move may have unblocked the queue, so that this cloudlet has started.
        if (state.stateOf(move.cloudlet) != CloudletState::OnVm ||
            !parts_.deliveries.interrupt(move.cloudlet, state.vms[move.from]))
            return false;
        parts_.deliveries.assign(state.demandOf(move.cloudlet), state.vms[move.to]);
        parts_.meters.note(change::Moved{move.from, move.to});
        return true;
    }

    void log(std::size_t moved, const Cloud& cloud) {
        const Scenario& scenario = cloud.scenario();
        const std::optional<std::uint32_t> datacenter = cloud.datacenter();
        const std::string where = datacenter ? " in " + scenario.datacenters[*datacenter].name : "";
        parts_.journal.log({.time_s = cloud.now(),
                            .policy = scenario.balancer.kind(),
                            .reason = "moved " + counted(moved, "waiting cloudlet") +
                                      " off overloaded VMs" + where,
                            .cloudlets = static_cast<double>(parts_.state.totals.present),
                            .moved = static_cast<double>(moved)});
    }

    RunParts parts_;
    std::vector<std::unique_ptr<Balancer>> balancers_;
};

} // namespace

std::unique_ptr<PeriodicRole> balancerRole(const RunParts& parts) {
    std::vector<std::unique_ptr<Balancer>> balancers;
    for (std::size_t i = 0; i < parts.broker.dispatchers().size(); ++i)
        if (auto balancer = parts.policies.make<Balancer>())
            balancers.push_back(std::move(balancer));
    if (balancers.empty() || parts.executor.keepsPlans())
        return nullptr;
    return std::make_unique<BalancingRole>(parts, std::move(balancers));
}

} // namespace lotka
