#pragma once

#include "engine/sim/state/processor.hpp"
#include "engine/sim/state/waiting_line.hpp"

#include <utility>

namespace lotka {

enum class VmState : std::uint8_t { Unleased, Booting, Ready, Draining, Released };

/// A worker runs cloudlets. A tenant takes none: while it is ready, it asks its host for its load.
enum class VmKind : std::uint8_t { Worker, Tenant };

/// One VM, for one lease. The event loop reads a Vm at every event, so keep it small. What the
/// sharing of a host reads comes first, close together.
struct Vm : VmSpec {
    Vm(VmId number, const VmGroup& of, const VmSpec& size)
        : VmSpec(size), slot_count(of.slot_count), id(number), sharing(of.sharing),
          kind(of.isTenant() ? VmKind::Tenant : VmKind::Worker), speed_mips(of.mips),
          original(number), concurrency(of.concurrency), service(of.service), group(&of) {}

    int slot_count;
    VmId id;
    Sharing sharing;
    VmKind kind;
    VmState state = VmState::Unleased;
    bool needs_follow_up = false; ///< It drains or shares a host: see `Executor::followUp`.
    bool is_copied = false;       ///< Its RAM is on its way to `target`.
    bool was_taken_back = false;  ///< It is a spot VM, and its `lifetime_s` ended its lease.
    bool is_pending = false; ///< It is a worker that waits for the host scaler to find it room.
    bool is_evicted = false; ///< Its host is going, and it has given back its place in the pool.
    bool was_resized = false;
    double speed_mips; ///< What its host grants each PE: `mips`, unless the host is shared.
    double load = 1;   ///< The share of its speed that a busy PE asks for.
    int busy_pes = 0;  ///< PEs with a cloudlet. For a ready tenant, all its PEs.
    std::uint32_t host = no_host;
    std::uint32_t target = no_host; ///< The host that it is moving to.
    std::uint32_t datacenter = 0;

    Processor processor;
    // A cloudlet counts from its assignment, also while it waits for its data or its turn.
    std::int64_t cloudlets = 0;
    std::int64_t claimed_pes = 0;
    double unstarted_mi = 0; ///< The PE-MI of its cloudlets that have not started.
    double assigned_mi = 0;  ///< The PE-MI assigned to it over the whole run.
    VmId original;           ///< The VM whose place it took after losses, or itself.
    int callers = 0;         ///< Calls that have done their own work here, and keep their places.
    int concurrency;
    std::uint32_t service;
    /// Its place among the VMs that its service has had. A service's policy keeps its tables by
    /// this and not by `id`, so that a thousand services do not each have room for every VM.
    std::uint32_t rank = 0;
    WaitingLine waiting;

    const VmGroup* group;
    double leased_s = 0;
    double boot_s = 0; ///< The boot time that was drawn for this VM.
    double ready_s = 0;
    double released_s = infinity;
    double leaves_s = infinity; ///< When a tenant leaves for good; known once it has been ready.
    double stalled_s = 0;       ///< The time lost to swapping, a present stall included.

    bool isLeased() const { return state != VmState::Unleased && state != VmState::Released; }
    bool isTenant() const { return kind == VmKind::Tenant; }
    /// True if it is booting or ready, and so counts towards the size of its pool.
    bool isActive() const { return state == VmState::Booting || state == VmState::Ready; }
    bool canBeReclaimed() const { return state == VmState::Draining && !is_evicted; }
    bool isMoving() const { return target != no_host; }
    /// Its host, or its target while it moves.
    std::uint32_t destination() const { return isMoving() ? target : host; }
    bool isIdle() const { return cloudlets == 0; }
    /// True if it is idle and holds no caller, so that it can be released.
    bool isVacant() const { return placesTaken() == 0; }
    std::int64_t placesTaken() const { return cloudlets + callers; }
    bool hasPlace() const { return placesTaken() < concurrency; }
    /// True if a cloudlet that was sent here without a place may start.
    bool hasPlaceToStart() const { return std::cmp_less(processor.size() + callers, concurrency); }
    /// The MIPS that its running cloudlets, or its load, ask of its host.
    double askedMips() const { return mips * load * static_cast<double>(busy_pes); }
    double grantedMips() const { return speed_mips * static_cast<double>(busy_pes); }
    std::int64_t freePes() const { return pes - claimed_pes; }
    bool hasRoom(int needed_pes) const {
        return hasPlace() && (slot_count > 0 ? cloudlets < slot_count && needed_pes <= pes
                                             : needed_pes <= freePes());
    }
    double backlogMi(double now) const { return unstarted_mi + processor.remaining(now); }
    double freeAt(double now) const {
        return std::max(now, ready_s) + backlogMi(now) / capacityMips();
    }

    /// The speed of each running cloudlet's PEs: speed * min(1, pes / PEs in use). With n cloudlets
    /// in fewer slots, a share 1 - slots / n of the quanta begin with a swap.
    double rate() const {
        const std::int64_t in_use = processor.pesInUse();
        const double shared =
            in_use <= pes ? speed_mips : speed_mips * pes / static_cast<double>(in_use);
        if (slot_count == 0 || std::cmp_less_equal(processor.size(), slot_count)) [[likely]]
            return shared;
        return shared * group->quantum_s /
               (group->quantum_s +
                group->swap_s * (1 - slot_count / static_cast<double>(processor.size())));
    }
};

} // namespace lotka
