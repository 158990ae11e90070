#include "engine/policies/planners/bill.hpp"

#include "engine/sim/loop/calendar.hpp"
#include "engine/sim/meters/machines/billing.hpp"

namespace lotka::policies {
namespace {

/// Workers come first, or the tenants' place in `vms` would sway rounding, and so break ties.
std::pair<bool, VmId> orderOf(const Vm& vm) {
    return {vm.isTenant(), vm.id};
}

} // namespace

Bill::Bill(const Cloud& cloud, const EarlierPlans& earlier)
    : cloud_(cloud), open_(earlier.unsettled) {
    for (VmId id = earlier.next_vm; id < cloud.allVms().size(); ++id)
        open_.push_back(id);
    std::erase_if(open_, [&](VmId id) {
        const Vm& vm = cloud.vm(id);
        return vm.state != VmState::Unleased &&
               cloud.datacenter().value_or(vm.datacenter) != vm.datacenter;
    });
    std::ranges::sort(open_, {}, [&](VmId id) { return orderOf(cloud.vm(id)); });
    for (const VmId id : open_) {
        const Vm& vm = cloud.vm(id);
        const bool is_due = vm.state == VmState::Unleased;
        const auto datacenter =
            is_due ? static_cast<std::uint32_t>(vm.group->datacenter.value_or(0)) : vm.datacenter;
        if (cloud.datacenter().value_or(datacenter) != datacenter ||
            (is_due && vm.group->start_s <= cloud.now()))
            continue;
        const auto found = earlier.commitments.find(vm.id);
        const Commitments promised =
            found == earlier.commitments.end() ? Commitments() : found->second;
        before_.push_back({.vm = vm.id,
                           .group = cloud.scenario().indexOf(*vm.group),
                           .datacenter = datacenter,
                           .leased_s = is_due ? vm.group->start_s : vm.leased_s,
                           .ready_s = is_due ? vm.group->start_s + vm.group->boot_s : vm.ready_s,
                           .released_s = vm.state == VmState::Draining
                                             ? std::fmax(cloud.now(), promised.last_finish_s)
                                             : std::min(vm.released_s, vm.leaves_s),
                           .first_start_s = promised.first_start_s,
                           .last_finish_s = promised.last_finish_s,
                           .was_taken_back = vm.was_taken_back,
                           .spec = vm,
                           .price_factor = vm.group->priceFactor(vm)});
        stretches_before_.push_back(promised.stretches);
        billed_ += promised.billed;
    }
    clear();
}

std::size_t Bill::placeOf(VmId vm) const {
    const auto orderOfLease = [&](const Lease& lease) { return orderOf(cloud_.vm(lease.vm)); };
    return std::ranges::lower_bound(before_, orderOf(cloud_.vm(vm)), {}, orderOfLease) -
           before_.begin();
}

void Bill::addUse(std::size_t place, double start_s, double finish_s) {
    Lease& lease = leases_[place];
    Stretches& stretches = stretches_[place];
    if (!(start_s * same_instant < lease.last_finish_s)) {
        if (!std::isnan(stretches.from_s))
            stretches.billed_s += billedSeconds(cloud_.scenario().vms[lease.group].billing,
                                                lease.last_finish_s - stretches.from_s, start_s);
        stretches.from_s = start_s;
    }
    ++stretches.calls;
    lease.first_start_s = std::fmin(lease.first_start_s, start_s);
    lease.last_finish_s = std::fmax(lease.last_finish_s, finish_s);
}

double Bill::costUntil(std::size_t place, double horizon_s) const {
    Lease lease = leases_[place];
    if (const Stretches& stretches = stretches_[place]; stretches.calls > 0) {
        lease.calls = stretches.calls;
        lease.busy_billed_s =
            stretches.billed_s + billedSeconds(cloud_.scenario().vms[lease.group].billing,
                                               lease.last_finish_s - stretches.from_s,
                                               lease.last_finish_s);
    }
    lease.released_s = std::min(lease.released_s, horizon_s);
    return lease.leased_s > horizon_s ? 0 : costOf(cloud_.scenario(), lease);
}

double Bill::cost(double horizon_s) const {
    double total = 0;
    for (std::size_t place = 0; place < leases_.size(); ++place)
        total += costUntil(place, horizon_s);
    return std::max(0.0, total - billed_);
}

void Bill::commit(EarlierPlans& earlier) const {
    for (std::size_t place = 0; place < leases_.size(); ++place) {
        const Lease& lease = leases_[place];
        Commitments& promised = earlier.commitments[lease.vm];
        promised.first_start_s = lease.first_start_s;
        promised.last_finish_s = lease.last_finish_s;
        promised.stretches = stretches_[place];
        promised.billed = costUntil(place, earlier.horizon_s);
    }
    // A released VM is now billed in full, so later plans need not go over it.
    earlier.next_vm = static_cast<VmId>(cloud_.allVms().size());
    earlier.unsettled.clear();
    for (const VmId id : open_) {
        if (cloud_.vm(id).state == VmState::Released)
            earlier.commitments.erase(id);
        else
            earlier.unsettled.push_back(id);
    }
}

} // namespace lotka::policies
