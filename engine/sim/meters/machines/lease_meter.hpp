#pragma once

#include "engine/sim/meters/accounts/cost_parts.hpp"
#include "engine/sim/meters/meter_set.hpp"

#include <unordered_map>

namespace lotka {

/// The number, time and cost of leases: in all, and for each datacenter, VM group and service.
class LeaseMeter : public Meter {
public:
    explicit LeaseMeter(const MeterContext& context)
        : Meter(context), keeps_leases_(context.recording.loads),
          datacenters_(state_->scenario.datacenters.size()), groups_(state_->scenario.vms.size()),
          services_(state_->services.size()) {}

    void on(const change::VmChanged& changed) {
        if (changed.from == VmState::Unleased)
            post(changed.vm,
                 [](Sums& account) { account.peak = std::max(account.peak, ++account.vms); });
        else if (changed.vm.state == VmState::Released)
            post(changed.vm, [](Sums& account) { --account.vms; });
    }

    void on(const change::MoveBegan& began) {
        if (keeps_leases_)
            first_hosts_.try_emplace(began.vm.id, began.vm.host);
    }

    void on(const change::Resized& resized) {
        const Vm& vm = resized.vm;
        ++resizes_;
        earlier_sizes_[vm.id].push_back(sizeUntil(state_->now, vm, resized.before));
    }

    /// A released VM is priced once, and then leaves `unsettled_`.
    void accrue(Accrued& accrued) {
        for (; listed_ < state_->vms.size(); ++listed_)
            unsettled_.push_back(listed_);
        Sums open;
        std::erase_if(unsettled_, [&](VmId id) {
            const Vm& vm = state_->vms[id];
            if (vm.state == VmState::Unleased)
                return false;
            const Lease lease = leaseOf(vm);
            Sums& account = vm.isLeased() ? open : settled_;
            account.seconds += lease.released_s - lease.leased_s;
            account.cost += costOf(state_->scenario, lease);
            return !vm.isLeased();
        });
        accrued.vm_seconds = settled_.seconds + open.seconds;
        if (hasPrices(state_->scenario))
            accrued.cost = knownCost(settled_.cost + open.cost);
    }

    void measure(Results& results) {
        const std::size_t starting_vms = state_->scenario.startingVms();
        if (state_->scenario.resizesVms())
            results.metrics.vm_resizes = resizes_;
        CostParts whole_parts;
        std::vector<CostParts> service_parts(state_->keeps_accounts ? services_.size() : 0);
        for (const Vm& vm : state_->vms) {
            if (vm.state == VmState::Unleased) {
                if (vm.id < starting_vms && vm.group->start_s <= state_->now) {
                    ++whole_.unplaced;
                    ++groups_[state_->groupOf(vm)].unplaced;
                }
                continue;
            }
            const Lease lease = leaseOf(vm);
            const double cost = costOf(state_->scenario, lease);
            if (cost == infinity && whole_.cost < infinity)
                if (const auto unknown = unknownPriceOf(state_->scenario, *vm.group, vm.datacenter))
                    results.warnings.push_back("cost is empty, as the run rented VMs of " +
                                               inQuotes(vm.group->name) +
                                               whyUnknown(state_->scenario, *unknown));
            post(vm, [&](Sums& account) {
                account.seconds += lease.released_s - lease.leased_s;
                account.cost += cost;
            });
            if (state_->keeps_accounts) {
                const CostParts parts = partsOfCost(state_->scenario, lease, useOf(vm, lease));
                whole_parts += parts;
                if (vm.service < service_parts.size())
                    service_parts[vm.service] += parts;
            }
            if (keeps_leases_)
                results.leases.push_back(lease);
        }
        std::ranges::stable_sort(results.leases, {}, &Lease::leased_s);

        const auto write = [priced = hasPrices(state_->scenario)](const Sums& account,
                                                                  Metrics& metrics) {
            metrics.vm_seconds = account.seconds;
            metrics.peak_vms = static_cast<double>(account.peak);
            metrics.cost = priced ? knownCost(account.cost) : absent;
        };
        write(whole_, results.metrics);
        for (std::size_t i = 0; i < results.datacenters.size(); ++i)
            write(datacenters_[i], results.datacenters[i].metrics);
        for (std::size_t i = 0; i < results.groups.size(); ++i)
            write(groups_[i], results.groups[i].metrics);
        for (std::size_t i = 0; i < results.services.size(); ++i)
            write(services_[i], results.services[i].metrics);
        if (state_->keeps_accounts)
            results.accounts.push_back({AccountOf::Cost, "", whole_parts.dividedBy(1)});
        for (std::size_t i = 0; i < service_parts.size(); ++i)
            if (const NamedMetrics& service = results.services[i];
                !std::isnan(service.metrics.cost))
                results.accounts.push_back(
                    {AccountOf::Cost, service.name, service_parts[i].dividedBy(1)});
        if (datacenters_.empty())
            return;
        results.metrics.vms_unplaced = static_cast<double>(whole_.unplaced);
        for (std::size_t i = 0; i < results.groups.size(); ++i)
            results.groups[i].metrics.vms_unplaced = static_cast<double>(groups_[i].unplaced);
    }

private:
    struct Sums {
        std::int64_t vms = 0;
        std::int64_t peak = 0;
        double seconds = 0;
        double cost = 0;
        std::int64_t unplaced = 0;
    };

    /// Calls `update` with each account that `vm` belongs to.
    template <class Update>
    void post(const Vm& vm, const Update& update) {
        update(whole_);
        update(groups_[state_->groupOf(vm)]);
        if (vm.service < services_.size())
            update(services_[vm.service]);
        if (!datacenters_.empty())
            update(datacenters_[vm.datacenter]);
    }

    /// A size that a VM had until a time, and its use by then.
    struct Size {
        double until_s, busy_s, executing_s;
        double price_factor, ram_mb;
    };

    Size sizeUntil(double time_s, const Vm& vm, const VmSpec& spec) const {
        return {time_s, std::as_const(state_->use_spans)[vm.id].busyUntil(state_->now),
                std::as_const(state_->executing)[vm.id].until(state_->now),
                vm.group->priceFactor(spec), spec.needs.ram_mb};
    }

    LeaseUse useOf(const Vm& vm, const Lease& lease) const {
        const Size last = sizeUntil(lease.released_s, vm, vm);
        if (!vm.was_resized)
            return {last.busy_s, last.executing_s, last.price_factor, last.price_factor};
        return {last.busy_s, last.executing_s, meanPriceFactor(vm, lease, &Size::executing_s),
                meanPriceFactor(vm, lease, [&](const Size& size) {
                    return std::min(size.until_s, lease.ready_s) - lease.leased_s;
                })};
    }

    /// Of a VM that was resized. Each size counts for the seconds that `clock` advances by in it.
    template <class Clock>
    double meanPriceFactor(const Vm& vm, const Lease& lease, const Clock& clock) const {
        const Size last = sizeUntil(lease.released_s, vm, vm);
        const double all_s = std::invoke(clock, last);
        double weighted_s = 0, before_s = 0;
        for (const Size& size : earlier_sizes_.at(vm.id)) {
            const double so_far_s = std::invoke(clock, size);
            weighted_s += size.price_factor * (so_far_s - std::exchange(before_s, so_far_s));
        }
        return all_s > 0 ? (weighted_s + last.price_factor * (all_s - before_s)) / all_s
                         : last.price_factor;
    }

    Lease leaseOf(const Vm& vm) const {
        const UseSpan used = std::as_const(state_->use_spans)[vm.id];
        Lease lease{.vm = vm.id,
                    .group = state_->groupOf(vm),
                    .datacenter = vm.datacenter,
                    .host = first_hosts_.contains(vm.id) ? first_hosts_.at(vm.id) : vm.host,
                    .leased_s = vm.leased_s,
                    .ready_s = vm.ready_s,
                    .released_s = std::min(state_->now, vm.released_s),
                    .first_start_s = used.from_s,
                    .last_finish_s = std::min(used.to_s, state_->now),
                    .was_taken_back = vm.was_taken_back,
                    .spec = vm,
                    .busy_billed_s =
                        used.billed_s +
                        (used.isOpen()
                             ? billedSeconds(vm.group->billing, state_->now - used.stretch_from_s,
                                             state_->now)
                             : 0),
                    .calls = used.starts,
                    .price_factor = vm.group->priceFactor(vm)};
        if (!vm.was_resized)
            return lease;
        lease.price_factor =
            meanPriceFactor(vm, lease, [&, billed = vm.group->billing.billed](const Size& size) {
                return billed == Billed::Busy ? size.busy_s
                       : billed == Billed::Leased
                           ? size.until_s - lease.leased_s
                           : std::max(0.0, std::min(size.until_s, lease.last_finish_s) -
                                               lease.first_start_s);
            });
        for (const Size& size : earlier_sizes_.at(vm.id)) // RAM is paid at its most.
            lease.spec.needs.ram_mb = std::max(lease.spec.needs.ram_mb, size.ram_mb);
        return lease;
    }

    bool keeps_leases_;
    std::unordered_map<VmId, std::uint32_t> first_hosts_; ///< The first host of each moved VM.
    std::unordered_map<VmId, std::vector<Size>> earlier_sizes_;
    double resizes_ = 0;
    Sums whole_;
    std::vector<Sums> datacenters_, groups_, services_;
    // These serve `accrue` alone.
    Sums settled_;
    std::vector<VmId> unsettled_;
    VmId listed_ = 0;
};

} // namespace lotka
