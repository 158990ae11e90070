#include "engine/policies/consolidators/forecast.hpp"
#include "engine/policies/consolidators/headroom.hpp"
#include "engine/policies/consolidators/host_plan.hpp"

#include <fmt/format.h>

#include <bit>

namespace lotka::policies {
namespace {

/// Fills the most efficient hosts up to a headroom that their VMs' variance calls for. A VM leaves
/// only a host that is short of CPU, or one that is emptied, so few move.
class PackConsolidator : public Consolidator {
public:
    explicit PackConsolidator(const PolicyContext& context)
        : Consolidator(context), headroom_(context.settings.numberOr("headroom", Headroom::usual)),
          margin_(context.settings.number("margin")), forecast_(context.settings.number("memory")),
          poll_(context.stop) {
        if (context.settings.has("slatah"))
            steered_.assign(context.scenario.datacenters.size(),
                            Headroom(context.settings.number("slatah")));
    }

    Consolidation consolidate(const Cloud& cloud, const LoadHistory& history) override {
        cloud_ = &cloud;
        survey(history);
        std::size_t relieved = 0;
        std::size_t emptied = 0;
        std::vector<std::string> headrooms;
        for (std::uint32_t first = 0; first < plan_.hosts();) {
            const std::uint32_t datacenter = plan_.host(first).datacenter;
            first = enterDatacenter(first);
            for (const std::uint32_t host : std::vector(used_))
                relieved += relieve(host) ? 1 : 0;
            if (steered_.empty() || !steered_[datacenter].isOutrun())
                emptied += drain();
            const std::vector<Datacenter>& all = cloud.scenario().datacenters;
            headrooms.push_back(fmt::format("{:.1f}{}", headroom_,
                                            all.size() > 1 ? " in " + all[datacenter].name : ""));
        }
        return {plan_.moves(), fmt::format("{} short of CPU, {} emptied; headroom {}",
                                           counted(relieved, "host"), emptied, joined(headrooms))};
    }

private:
    static constexpr std::size_t failures_per_round = 3;

    /// Sets the headroom of the datacenter whose hosts are listed.
    void steerHeadroom(std::uint32_t datacenter) {
        Headroom& steered = steered_[datacenter];
        headroom_ = steered.next(static_cast<double>(used_.size()),
                                 cloud_->shortHostSeconds(datacenter), interval_s);
        for (const std::uint32_t host : used_) {
            double share = 0;
            for (const VmId vm : plan_.vmsOn(host))
                share += shareTooFast(vm, fastest_mips_);
            steered.excuse(std::min(1.0, share) * interval_s);
        }
    }

    /// About the share of its time in which a VM asks for more than PEs of this speed can give. A
    /// worker asks for its full speed whenever it runs a cloudlet.
    double shareTooFast(VmId id, double pe_mips) const {
        const Vm& vm = cloud_->vm(id);
        const double now_mips = forecast_.of(id).now_mips;
        if (vm.isTenant())
            return now_mips > pe_mips * vm.pes ? 1 : 0;
        return vm.mips > pe_mips ? now_mips / vm.mips : 0;
    }

    double capacityOf(std::uint32_t host) const { return plan_.host(host).group->capacity.mips; }
    double roomOf(std::uint32_t host, const Outlook& more, double headroom) const {
        return capacityOf(host) - loads_[host].plus(more).peak(headroom);
    }
    /// The order of `used_`: the most efficient first, and of those the fullest.
    std::tuple<double, double, std::uint32_t> rankOf(std::uint32_t host) const {
        return {costs_[host], rooms_mips_[host], host};
    }
    double wattsOf(std::uint32_t host) const {
        const Host& planned = plan_.host(host);
        return planned.residents.empty() && planned.group->sleep_when_empty
                   ? planned.sleepPower()
                   : planned.power(loads_[host].mean_mips);
    }

    void survey(const LoadHistory& history) {
        plan_.reset(*cloud_);
        std::vector<VmId> vms;
        for (std::uint32_t host = 0; host < plan_.hosts(); ++host)
            vms.insert(vms.end(), plan_.vmsOn(host).begin(), plan_.vmsOn(host).end());
        forecast_.update(vms, *cloud_, history);
        loads_.assign(plan_.hosts(), {});
        rooms_mips_.resize(plan_.hosts());
        for (const VmId vm : vms)
            loads_[plan_.hostOf(vm)] = loads_[plan_.hostOf(vm)].plus(forecast_.of(vm));
        if (!by_efficiency_.empty())
            return;
        for (const Host& host : cloud_->hosts()) {
            const HostGroup& group = *host.group;
            const double watts = group.power ? group.power->table_w.back() : 1;
            by_efficiency_.push_back(static_cast<std::uint32_t>(costs_.size()));
            costs_.push_back(watts / group.capacity.mips);
        }
        std::ranges::stable_sort(by_efficiency_, {}, [&](std::uint32_t host) {
            return std::pair(plan_.host(host).datacenter, costs_[host]);
        });
    }

    /// Lists the hosts of the datacenter that begins at `first`, and returns where the next does.
    std::uint32_t enterDatacenter(std::uint32_t first) {
        used_.clear();
        unused_.clear();
        std::uint32_t end = first;
        for (; end < plan_.hosts() && plan_.host(end).datacenter == plan_.host(first).datacenter;
             ++end) {
            const std::uint32_t host = by_efficiency_[end];
            (plan_.vmsOn(host).empty() ? unused_ : used_).push_back(host);
        }
        const std::uint32_t datacenter = plan_.host(first).datacenter;
        fastest_mips_ = 0;
        for (const HostGroup& group : cloud_->scenario().datacenters[datacenter].hosts)
            fastest_mips_ = std::max(fastest_mips_, group.possible() > 0 ? group.mips : 0);
        if (!steered_.empty())
            steerHeadroom(datacenter);
        for (const std::uint32_t host : used_)
            rooms_mips_[host] = roomOf(host, {}, headroom_);
        std::ranges::sort(used_, {}, [&](std::uint32_t host) { return rankOf(host); });
        return end;
    }

    void move(VmId vm, std::uint32_t to) {
        const std::uint32_t from = plan_.hostOf(vm);
        const auto placeOf = [&](std::uint32_t host) {
            return std::ranges::lower_bound(used_, rankOf(host), {},
                                            [&](std::uint32_t other) { return rankOf(other); });
        };
        used_.erase(placeOf(from));
        if (plan_.vmsOn(to).empty())
            unused_.erase(std::ranges::find(unused_, to));
        else
            used_.erase(placeOf(to));
        plan_.move(vm, to);
        loads_[from] = loads_[from].plus(forecast_.of(vm), -1);
        loads_[to] = loads_[to].plus(forecast_.of(vm));
        for (const std::uint32_t host : {from, to}) {
            rooms_mips_[host] = roomOf(host, {}, headroom_);
            const auto costOf = [&](std::uint32_t other) { return costs_[other]; };
            if (plan_.vmsOn(host).empty())
                unused_.insert(std::ranges::upper_bound(unused_, costs_[host], {}, costOf), host);
            else
                used_.insert(placeOf(host), host);
        }
    }

    /// Whether the host's PEs are fast enough for what a tenant is likely to ask. A worker needs
    /// its full speed, or the most that there is.
    bool isFastEnough(std::uint32_t host, VmId id) const {
        const Vm& vm = cloud_->vm(id);
        const double pe_mips = plan_.host(host).group->mips;
        return vm.isTenant() ? forecast_.of(id).peak(headroom_) <= pe_mips * vm.pes
                             : std::min(vm.mips, fastest_mips_) <= pe_mips;
    }

    /// The fullest of the most efficient hosts in use that keeps its headroom with the VM.
    std::uint32_t bestFit(VmId vm, double headroom) {
        poll_();
        for (auto first = used_.cbegin(); first != used_.cend();) {
            const auto isAsCostly = [&](std::uint32_t host) {
                return costs_[host] == costs_[*first];
            };
            const auto end = std::partition_point(first, used_.cend(), isAsCostly);
            if (const std::uint32_t host = fullestOf({first, end}, vm, headroom); host != no_host)
                return host;
            first = end;
        }
        return no_host;
    }

    /// `hosts` are in order of room, which is nearly the order of their room with the VM. So
    /// bisection finds about where it begins to fit, and only the hosts near there are compared.
    std::uint32_t fullestOf(std::span<const std::uint32_t> hosts, VmId vm, double headroom) const {
        constexpr std::size_t near = 32;
        const auto roomWith = [&](std::uint32_t host) {
            return roomOf(host, forecast_.of(vm), headroom);
        };
        std::size_t edge = 0;
        for (std::size_t step = std::bit_floor(hosts.size()); step >= near; step /= 2)
            if (edge + step < hosts.size() && roomWith(hosts[edge + step]) < 0)
                edge += step;
        std::uint32_t best = no_host;
        double least_mips = infinity;
        for (std::size_t i = edge - std::min(edge, near);
             i < hosts.size() && (best == no_host || i < edge + 2 * near); ++i) {
            const std::uint32_t host = hosts[i];
            if (const double room_mips = roomWith(host);
                room_mips >= 0 && room_mips < least_mips && host != plan_.hostOf(vm) &&
                isFastEnough(host, vm) && plan_.fits(vm, host)) {
                least_mips = room_mips;
                best = host;
            }
        }
        return best;
    }

    /// The most efficient host without VMs that takes the VM, if it costs less than `cost`.
    std::uint32_t freshHost(VmId vm, double cost) const {
        for (const std::uint32_t host : unused_) {
            if (costs_[host] >= cost)
                break;
            if (host != plan_.hostOf(vm) && isFastEnough(host, vm) && plan_.fits(vm, host))
                return host;
        }
        return no_host;
    }

    /// Moves VMs off a host that cannot give what they ask for.
    bool relieve(std::uint32_t host) {
        std::vector<VmId> movable;
        bool has_moved = false;
        const auto moveOff = [&](VmId vm) {
            std::uint32_t to = bestFit(vm, headroom_);
            if (to == no_host)
                to = bestFit(vm, headroom_ - margin_);
            if (to == no_host)
                to = freshHost(vm, infinity);
            // With every host in use, a real shortage is worse than less headroom elsewhere.
            const bool is_short = loads_[host].now_mips > capacityOf(host);
            for (const double share : {0.5, 0.25, 0.0})
                if (to == no_host && is_short)
                    to = bestFit(vm, share * (headroom_ - margin_));
            if (to != no_host)
                move(vm, to);
            has_moved |= to != no_host;
        };
        for (const VmId vm : std::vector(plan_.vmsOn(host))) {
            if (!plan_.canMove(vm))
                continue;
            if (shareTooFast(vm, plan_.host(host).group->mips) > 0 && !isFastEnough(host, vm))
                moveOff(vm);
            else
                movable.push_back(vm);
        }
        const auto excessWithout = [&](const Outlook& outlook) {
            return loads_[host].plus(outlook, -1).peak(headroom_ - 2 * margin_) - capacityOf(host);
        };
        while (excessWithout({}) > 1e-9 * capacityOf(host) && !movable.empty() &&
               plan_.vmsOn(host).size() > 1) {
            // The shortage lasts until the copy ends, so the VM with the least RAM that ends it
            // goes.
            const VmId vm = leastBy(movable, [&](VmId id) {
                const double excess_mips = excessWithout(forecast_.of(id));
                return std::tuple(std::max(0.0, excess_mips), cloud_->vm(id).needs.ram_mb,
                                  excess_mips);
            });
            std::erase(movable, vm);
            moveOff(vm);
        }
        return has_moved;
    }

    /// Empties hosts, the least efficient and then the least loaded first, until a few in a row
    /// cannot be.
    std::size_t drain() {
        const std::vector hosts(used_.rbegin(), used_.rend());
        std::size_t emptied = 0;
        for (std::size_t i = 0, failures = 0; i < hosts.size() && failures < failures_per_round;
             ++i) {
            const bool is_emptied = empty(hosts[i]);
            emptied += is_emptied ? 1 : 0;
            failures = is_emptied ? 0 : failures + 1;
        }
        return emptied;
    }

    /// Moves all of a host's VMs if that saves power, and otherwise none.
    bool empty(std::uint32_t host) {
        std::vector<VmId> vms = plan_.vmsOn(host);
        if (!std::ranges::all_of(vms, [&](VmId vm) { return plan_.canMove(vm); }))
            return false;
        std::ranges::stable_sort(vms, {}, [&](VmId vm) { return -forecast_.of(vm).peak(1); });
        double more_w = 0;
        std::size_t placed = 0;
        for (; placed < vms.size(); ++placed) {
            const VmId vm = vms[placed];
            std::uint32_t to = bestFit(vm, headroom_);
            if (to == no_host || costs_[to] >= costs_[host])
                if (const std::uint32_t fresh = freshHost(vm, costs_[host]);
                    fresh != no_host && couldFill(fresh))
                    to = fresh;
            if (to == no_host)
                break;
            // A host that is woken to be filled is no cost of the first VM to come.
            const bool is_fresh = plan_.vmsOn(to).empty();
            more_w -= wattsOf(host) + (is_fresh ? plan_.host(to).power(0) : wattsOf(to));
            move(vm, to);
            more_w += wattsOf(host) + wattsOf(to);
        }
        if (placed == vms.size() && (more_w < 0 || !plan_.host(host).group->power))
            return true;
        while (placed > 0)
            move(vms[--placed], host);
        return false;
    }

    /// Whether the less efficient hosts that `fresh` could stand in for draw more than it would.
    bool couldFill(std::uint32_t fresh) const {
        const Host& machine = plan_.host(fresh);
        Outlook load;
        double ram_mb = 0;
        double saved_w = 0;
        for (auto host = used_.rbegin(); host != used_.rend(); ++host) {
            if (costs_[*host] <= costs_[fresh])
                continue;
            load = load.plus(loads_[*host]);
            for (const VmId vm : plan_.vmsOn(*host))
                ram_mb += cloud_->vm(vm).needs.ram_mb;
            saved_w += wattsOf(*host);
            const double hosts = std::ceil(std::max(
                {1.0, load.peak(headroom_) / capacityOf(fresh), ram_mb / machine.free.ram_mb}));
            if (hosts * machine.power(load.mean_mips / hosts) < saved_w)
                return true;
        }
        return false;
    }

    double headroom_;               ///< That of the datacenter at hand.
    double fastest_mips_ = 0;       ///< The fastest PE of the datacenter at hand.
    std::vector<Headroom> steered_; ///< By datacenter. Empty if the headroom is fixed.
    double margin_;
    Forecast forecast_;
    StopPoll poll_;
    std::vector<double> costs_;                ///< By host: its watts for each MIPS at full load.
    std::vector<std::uint32_t> by_efficiency_; ///< Within each datacenter.

    const Cloud* cloud_ = nullptr;
    HostPlan plan_;
    std::vector<Outlook> loads_;     ///< By host, as planned.
    std::vector<double> rooms_mips_; ///< By host: what that load and the headroom leave.
    /// The hosts of one datacenter with VMs, by `rankOf`, and those without, by rising cost.
    std::vector<std::uint32_t> used_, unused_;
};

} // namespace

Declared<Consolidator> pack() {
    using namespace declare;
    return {
        {"pack",
         "Lotka's own: best fit on the most efficient hosts, with headroom from each VM's "
         "variance. It empties a host only if that saves power.",
         {number("headroom", "A fixed headroom: a host takes VMs while it keeps room for so many "
                             "standard deviations of its load.")
              .atLeast(0)
              .rare(),
          number("slatah", "The most SLATAH that a run should end with: 0.001 is 0.1%. The "
                           "headroom widens or narrows to stay just below it.")
              .labelled("SLATAH limit")
              .above(0)
              .atMost(1)
              .byDefault(0.001)
              .slider(0.0001, 0.01)
              .when("without a headroom", [](const Node& given) { return !given.has("headroom"); }),
          number("margin", "The headroom may fall by this before a host is woken, and by twice "
                           "this before a VM must leave.")
              .atLeast(0)
              .byDefault(0.75)
              .rare(),
          number("memory", "The number of readings that a VM's mean load spans.")
              .atLeast(1)
              .byDefault(24)
              .rare(),
          consolidationInterval()}},
        make<Consolidator, PackConsolidator>};
}

} // namespace lotka::policies
