#include "engine/sim/roles/periodic_role.hpp"

#include <fmt/format.h>

namespace lotka {
namespace {

/// Reads the VMs' loads, and starts the moves that the consolidator asks for.
class ConsolidatingRole : public PeriodicRole {
public:
    ConsolidatingRole(const RunParts& parts, std::unique_ptr<Consolidator> consolidator)
        : PeriodicRole(consolidator->interval_s), parts_(parts),
          consolidator_(std::move(consolidator)) {}

    void act() override {
        const RunState& state = parts_.run.state;
        readLoads();
        const Consolidation decided =
            consolidator_->consolidate(parts_.machines.pools.whole(), history_);
        for (const VmMove& move : decided.moves) {
            if (const std::string obstacle = parts_.machines.migrations.begin(move);
                !obstacle.empty())
                throw PolicyError(
                    "consolidator", state.scenario.consolidator, state.now,
                    fmt::format("moved VM {} to host {}, but {}", move.vm, move.host, obstacle));
        }
        if (!decided.moves.empty() && parts_.run.journal.enabled())
            parts_.run.journal.log({.time_s = state.now,
                                    .policy = state.scenario.consolidator.kind(),
                                    .reason = "moved " + counted(decided.moves.size(), "VM") +
                                              (decided.reason.empty() ? "" : ": " + decided.reason),
                                    .moved = static_cast<double>(decided.moves.size())});
    }

private:
    /// The VMs are read in the order of their numbers, which is their order in memory.
    void readLoads() {
        const RunState& state = parts_.run.state;
        while (known_vms_ < state.vms.size())
            unreleased_.push_back(known_vms_++);
        auto kept = unreleased_.begin();
        for (const VmId id : unreleased_) {
            const Vm& vm = state.vms[id];
            if (vm.isLeased())
                history_.add(id, readingOf(vm));
            if (vm.state != VmState::Released)
                *kept++ = id;
        }
        unreleased_.erase(kept, unreleased_.end());
    }

    /// Cloudlets come and go between two decisions, so a worker's reading is a mean.
    double readingOf(const Vm& vm) {
        if (vm.isTenant())
            return vm.askedMips();
        const RunState& state = parts_.run.state;
        const double seconds = std::min(interval_s, state.now - vm.ready_s);
        const double asked_mi = state.asked_mips[vm.id].until(state.now);
        const double more_mi = asked_mi - std::exchange(asked_mi_[vm.id], asked_mi);
        // Rounding must not make a VM that was busy throughout too fast for a host of its speed.
        return seconds <= 0 ? vm.askedMips() : std::min(more_mi / seconds, vm.capacityMips());
    }

    RunParts parts_;
    std::unique_ptr<Consolidator> consolidator_;
    LoadHistory history_;
    VmId known_vms_ = 0;
    std::vector<VmId> unreleased_;
    ById<double> asked_mi_; ///< By VM: what it had asked for by the last decision.
};

} // namespace

PeriodicRoles consolidatorRoles(const RunParts& parts) {
    PeriodicRoles roles;
    if (auto consolidator = parts.run.policies.make<Consolidator>())
        roles.push_back(std::make_unique<ConsolidatingRole>(parts, std::move(consolidator)));
    return roles;
}

} // namespace lotka
