#pragma once

#include "engine/study/live_run.hpp"

namespace lotka {

/// The hosts and VMs of a run at one moment.
struct FleetState {
    struct VmState {
        VmId id;
        std::uint32_t group;
        bool is_booting;
        float load; ///< As `LoadStep::share`.
        bool is_moving = false;
        double reserved_mips = 0;
    };
    struct HostState {
        std::uint32_t first_vm = 0, vms = 0; ///< In `FleetState::vms`.
        float load = 0;                      ///< The share of its MIPS that is in use.
        bool is_booting = false;             ///< Every VM on it is booting.
        bool is_asleep = false;
        bool is_down = false;
        bool is_spare = false, is_starting = false; ///< It is not leased, or is itself booting.
        bool is_short = false;                      ///< Its VMs ask for more than it has.
    };
    struct Move {
        std::uint32_t from, to;
        float age; ///< 0 while the VM is copied, and then rising to 1, when it is forgotten.
    };

    std::vector<HostState> hosts; ///< Without datacenters there is one, which has every VM.
    std::vector<VmState> vms;     ///< By host.
    std::vector<Move> moves;      ///< Those under way, and those that have just ended.
    std::size_t hostless = 0;     ///< The VMs that wait for a host, as of the latest sample.
};

/// A run's records, indexed so that any moment is quick to look up. Making one may take a while.
class FleetHistory {
public:
    explicit FleetHistory(std::shared_ptr<const LiveRun> run);

    const LiveRun& run() const { return *run_; }
    /// The time at which most cloudlets were running; without any, just before the end.
    double peakTime() const { return peak_s_; }
    /// False if the run is too large to have kept each cloudlet, so that loads are unknown.
    bool hasLoads() const { return !run_->results.vm_loads.empty(); }
    const HostGroup* groupOf(std::size_t host) const { return hosts_[host]; }
    FleetState stateAt(double time_s) const;

private:
    /// The VM's latest move to have begun; null if there is none.
    const VmMigration* moveOf(VmId vm, double time_s) const;
    std::vector<FleetState::Move> movesAt(double time_s) const;

    void markLeases(FleetState& state, double time_s) const;

    std::shared_ptr<const LiveRun> run_;
    std::vector<const HostGroup*> hosts_;
    std::vector<std::vector<const VmMigration*>> moves_; ///< By VM, in order.
    ById<std::vector<const LoadStep*>> vm_loads_, host_loads_;
    double peak_s_ = 0;
};

} // namespace lotka
