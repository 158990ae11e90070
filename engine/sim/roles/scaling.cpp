#include "engine/sim/roles/periodic_role.hpp"

#include <fmt/format.h>

#include <climits>

namespace lotka {
namespace {

/// Resizes the fleet as the scaler says. A scaler only counts VMs, so two rules keep it from
/// stranding work: what no leased VM can take gets one that can, and the last VM that some work
/// can use stays.
class ScalingRole : public PeriodicRole {
public:
    ScalingRole(const RunParts& parts, std::unique_ptr<Scaler> scaler, const Cloud& scope)
        : PeriodicRole(scaler->interval_s), parts_(parts), cloud_(scope),
          scaler_(std::move(scaler)), binds_vms_(parts.broker.dispatchers()[0].traits().binds_vms) {
        const Workload& workload = cloud_.workload();
        for (CloudletId cloudlet = 0; binds_vms_ && cloudlet < workload.size(); ++cloudlet)
            bound_[workload.vm[cloudlet]].push(cloudlet);
        if (scaler_->allowed.grows_cheapest)
            parts.fleet.preferCheapest();
        if (!binds_vms_) // Bound cloudlets need the very VM that was lost.
            parts.fleet.limitReplacements(scaler_->allowed.max_vms, scope.datacenter().has_value());
    }

    double wakeAt() const override { return scaler_->wakeAt(); }
    double wakePeriod() const override { return scaler_->wakePeriod(); }
    bool addsVms() const override { return true; }

    void act() override {
        // Before the scaler grows, which could fill the hosts with VMs that are of no use to it.
        if (binds_vms_)
            supplyBoundWork();
        else
            supplyWideWork();
        std::optional<Scaling> scaling = scaler_->scale(cloud_);
        parts_.fleet.expectGrowthUntil(scaler_->plansUntil());
        if (scaling && !scaling->by_group.empty())
            resizeGroups(*scaling);
        else if (scaling)
            resize(*scaling);
        // The bounds on the size hold even when the scaler has nothing to say.
        const std::int64_t size = cloud_.fleetSize();
        if ((!scaling || !scaling->by_group.empty()) &&
            (size < scaler_->allowed.min_vms || size > scaler_->allowed.max_vms))
            resize({size, "the fleet is out of bounds"});
        // No cloudlet is routed to an empty datacenter, so no signal would ever make it grow.
        else if (size == 0 && parts_.fleet.whole().fleetSize() > 0)
            resize({1, "it has no VM"});
    }

private:
    void resize(const Scaling& scaling) {
        const std::int64_t before = cloud_.fleetSize();
        const double spare_units =
            scaling.is_capacity ? cloud_.fleetUnits() - static_cast<double>(scaling.vms) : infinity;
        const std::int64_t wanted =
            scaling.is_capacity ? parts_.fleet.sizeWithout(spare_units) : scaling.vms;
        std::string bound;
        const std::int64_t size = scaler_->allowed.allow(wanted, before, bound);
        const std::string refusal =
            size > before
                ? parts_.fleet.grow(size, cloud_)
                : shrink(size, nullptr, before > scaler_->allowed.max_vms ? infinity : spare_units);
        record(scaling, before, bound + (bound.empty() || refusal.empty() ? "" : "; ") + refusal);
    }

    /// The limits apply to the sums over the groups, and the earlier groups are served first.
    void resizeGroups(const Scaling& scaling) {
        const ScalingLimits& allowed = scaler_->allowed;
        const std::int64_t before = cloud_.fleetSize();
        const std::vector<std::int64_t> sizes = parts_.fleet.sizes(cloud_);
        std::vector<std::int64_t> changes;
        std::int64_t adds = 0, removals = 0;
        for (std::size_t group = 0; group < sizes.size(); ++group) {
            changes.push_back(scaling.by_group.at(group).value_or(sizes[group]) - sizes[group]);
            (changes.back() > 0 ? adds : removals) += std::abs(changes.back());
        }
        std::vector<std::string> refusals;
        const auto cut = [&](std::int64_t& count, std::int64_t most, const char* key) {
            if (count <= std::max<std::int64_t>(most, 0))
                return;
            count = std::max<std::int64_t>(most, 0);
            refusals.push_back(
                fmt::format("{} lets {} {}", key, count, &count == &adds ? "come" : "go"));
        };
        cut(adds, allowed.max_add, "max_add");
        cut(removals, allowed.max_remove, "max_remove");
        cut(adds, allowed.max_vms - before + removals, "max_vms");
        cut(removals, before + adds - allowed.min_vms, "min_vms");

        // VMs go first, to make room. The last can go only once others have come.
        const auto remove = [&] {
            const std::int64_t size = cloud_.fleetSize();
            shrink(size - removals, &changes);
            removals -= size - cloud_.fleetSize();
        };
        remove();
        for (std::size_t group = 0; group < sizes.size(); ++group) {
            const std::int64_t more = std::clamp<std::int64_t>(changes[group], 0, adds);
            adds -= more;
            if (std::string refusal = parts_.fleet.growGroup(group, more, cloud_); !refusal.empty())
                refusals.push_back(inQuotes(cloud_.scenario().vms[group].name) + ": " + refusal);
        }
        remove();
        record(scaling, before, joined(refusals, "; "), parts_.fleet.sizes(cloud_) != sizes);
    }

    struct Need {
        int pes;
        std::int64_t vms;
    };

    void supplyWideWork() {
        const std::set<int> widths = parts_.broker.waitingWidths();
        for (auto pes = widths.rbegin(); pes != widths.rend(); ++pes) {
            if (*pes <= parts_.fleet.whole().widest() || parts_.fleet.expects(*pes))
                return;
            const std::int64_t before = cloud_.fleetSize();
            const std::string refusal = parts_.fleet.growByOneWith(*pes, cloud_);
            // The same refusal would come at every decision, so it is logged once.
            if (refusal.empty() || refused_widths_.insert(*pes).second)
                record({.reason = fmt::format("a waiting cloudlet needs {}, which no leased VM has",
                                              counted(static_cast<std::size_t>(*pes), "PE"))},
                       before, refusal);
            if (refusal.empty())
                refused_widths_.erase(*pes);
        }
    }

    /// VMs are numbered as they are leased, so one of a pool comes only after those before it.
    void supplyBoundWork() {
        const auto leasedSoFar = [&] { return static_cast<VmId>(cloud_.allVms().size()); };
        for (auto entry = bound_.rbegin(); entry != bound_.rend() && entry->first >= leasedSoFar();
             ++entry) {
            const CloudletId cloudlet = firstUnplaced(entry->second);
            if (cloudlet == no_cloudlet || !isAdmitted(cloud_.stateOf(cloudlet)))
                continue;
            const std::int64_t before = cloud_.fleetSize();
            parts_.fleet.grow(before + cloud_.totals().draining + entry->first + 1 - leasedSoFar());
            return record(
                {.reason = fmt::format("a waiting cloudlet is bound to VM {}", entry->first)},
                before, {});
        }
    }

    /// Drops those of `cloudlets` that have reached a VM or ended, up to the first that has not.
    CloudletId firstUnplaced(Fifo<CloudletId>& cloudlets) const {
        while (!cloudlets.empty() && cloud_.stateOf(cloudlets.front()) >= CloudletState::InTransit)
            cloudlets.take();
        return cloudlets.empty() ? no_cloudlet : cloudlets.front();
    }

    /// Returns why it stopped short of `size`, or nothing. One VM always stays. With `changes`,
    /// a group gives up VMs only while its own is below 0, and that is counted up. The VMs that go
    /// have at most `spare_units` of capacity together.
    std::string shrink(std::int64_t size, std::vector<std::int64_t>* changes = nullptr,
                       double spare_units = infinity) {
        size = std::max<std::int64_t>(size, 1);
        if (size >= cloud_.fleetSize())
            return {};
        Need need = widestNeed();
        bool spares_needed_vm = false;
        const auto isSpare = [&](const Vm& vm) {
            const double units = inUnits(cloud_.scenario(), vm.capacityMips());
            if (units > spare_units + 1e-5)
                return false;
            const auto work = bound_.find(vm.original);
            const bool goes = work != bound_.end() ? firstUnplaced(work->second) == no_cloudlet
                                                   : vm.pes < need.pes || --need.vms > 0;
            spare_units -= goes ? units : 0;
            spares_needed_vm = spares_needed_vm || !goes;
            return goes;
        };
        parts_.fleet.shrink(parts_.fleet.whole().fleetSize() - (cloud_.fleetSize() - size),
                            [&](const Vm& vm) {
                                if (!cloud_.contains(vm))
                                    return false;
                                if (!changes)
                                    return isSpare(vm);
                                std::int64_t& change = (*changes)[parts_.state.groupOf(vm)];
                                const bool goes = change < 0 && isSpare(vm);
                                change += goes ? 1 : 0;
                                return goes;
                            });
        return cloud_.fleetSize() > size && spares_needed_vm
                   ? "the other VMs stay, as cloudlets are bound to them"
                   : "";
    }

    /// The most PEs that a waiting cloudlet needs and the fleet has, and how many VMs have them.
    Need widestNeed() const {
        const std::set<int> widths = binds_vms_ ? std::set<int>() : parts_.broker.waitingWidths();
        for (auto pes = widths.rbegin(); pes != widths.rend() && *pes > 1; ++pes)
            if (const std::int64_t vms = parts_.fleet.countWith(*pes); vms > 0)
                return {*pes, vms};
        return {INT_MAX, 0};
    }

    /// Counts and logs a decision, unless it came to nothing and nothing stood in its way.
    void record(const Scaling& scaling, std::int64_t before, const std::string& refusal,
                bool has_swapped = false) {
        const std::int64_t after = cloud_.fleetSize();
        if (after != before || has_swapped)
            parts_.meters.note(change::Scaled{});
        else if (refusal.empty())
            return;
        parts_.journal.log(
            {.time_s = cloud_.now(),
             .policy = cloud_.scenario().scaler.kind(),
             .reason =
                 (cloud_.datacenter()
                      ? "in " + cloud_.scenario().datacenters[*cloud_.datacenter()].name + ": "
                      : "") +
                 scaling.reason + (refusal.empty() ? "" : "; " + refusal),
             .signal = scaling.signal,
             .vms_before = static_cast<double>(before),
             .vms_after = static_cast<double>(after),
             .cloudlets = static_cast<double>(cloud_.totals().present),
             .lv = scaling.lv});
    }

    RunParts parts_;
    const Cloud& cloud_;
    std::unique_ptr<Scaler> scaler_;
    bool binds_vms_;
    std::map<VmId, Fifo<CloudletId>> bound_; ///< The cloudlets of each VM, in order of arrival.
    std::set<int> refused_widths_;
};

/// A scaler for each datacenter, which sees and changes that one alone. They act in order.
class DatacenterScalingRole : public PeriodicRole {
public:
    explicit DatacenterScalingRole(std::vector<std::unique_ptr<PeriodicRole>> roles)
        : PeriodicRole(roles[0]->interval_s), roles_(std::move(roles)) {}

    double wakeAt() const override {
        double time_s = infinity;
        for (const auto& role : roles_)
            time_s = std::min(time_s, role->wakeAt());
        return time_s;
    }
    double wakePeriod() const override { return roles_[0]->wakePeriod(); }
    bool addsVms() const override { return true; }

    void act() override {
        for (const auto& role : roles_)
            role->act();
    }

private:
    std::vector<std::unique_ptr<PeriodicRole>> roles_;
};

} // namespace

std::unique_ptr<PeriodicRole> scalerRole(const RunParts& parts) {
    const PolicyChoice& choice = parts.state.scenario.scaler;
    const bool is_split =
        choice.settings.text("scope") == "datacenter" && parts.fleet.datacenters().size() > 1;
    std::vector<std::unique_ptr<PeriodicRole>> roles;
    for (const Cloud& scope :
         is_split ? parts.fleet.datacenters() : std::span(&parts.fleet.whole(), 1)) {
        std::unique_ptr<Scaler> scaler = parts.policies.make<Scaler>();
        if (!scaler)
            return nullptr;
        roles.push_back(std::make_unique<ScalingRole>(parts, std::move(scaler), scope));
    }
    return is_split ? std::make_unique<DatacenterScalingRole>(std::move(roles))
                    : std::move(roles[0]);
}

} // namespace lotka
