#include "engine/policies/consolidators/forecast.hpp"
#include "engine/policies/consolidators/host_plan.hpp"

#include <fmt/format.h>

namespace lotka::policies {
namespace {

/// Fills the most efficient hosts up to a headroom that their VMs' variance calls for. A VM leaves
/// only a host that is short of CPU, or one that is emptied, so few move.
class PackConsolidator : public Consolidator {
public:
    explicit PackConsolidator(const PolicyContext& context)
        : Consolidator(context), headroom_(context.settings.number("headroom")),
          margin_(context.settings.number("margin")), forecast_(context.settings.number("memory")),
          poll_(context.stop) {}

    Consolidation consolidate(const Cloud& cloud, const LoadHistory& history) override {
        cloud_ = &cloud;
        survey(history);
        std::size_t relieved = 0;
        std::size_t emptied = 0;
        for (std::uint32_t first = 0; first < plan_.hosts();) {
            first = enterDatacenter(first);
            for (const std::uint32_t host : std::vector(used_))
                relieved += relieve(host) ? 1 : 0;
            emptied += drain();
        }
        return {plan_.moves(),
                fmt::format("{} short of CPU, {} emptied", counted(relieved, "host"), emptied)};
    }

private:
    static constexpr std::size_t failures_per_round = 3;

    double capacityOf(std::uint32_t host) const { return plan_.host(host).group->capacity.mips; }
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
        return end;
    }

    void move(VmId vm, std::uint32_t to) {
        const std::uint32_t from = plan_.hostOf(vm);
        plan_.move(vm, to);
        loads_[from] = loads_[from].plus(forecast_.of(vm), -1);
        loads_[to] = loads_[to].plus(forecast_.of(vm));
        if (plan_.vmsOn(to).size() == 1) {
            std::erase(unused_, to);
            used_.push_back(to);
        }
        if (plan_.vmsOn(from).empty()) {
            std::erase(used_, from);
            const auto costOf = [&](std::uint32_t host) { return costs_[host]; };
            unused_.insert(std::ranges::upper_bound(unused_, costs_[from], {}, costOf), from);
        }
    }

    /// Whether the host's PEs are fast enough for what the VM is likely to ask.
    bool isFastEnough(std::uint32_t host, VmId id) const {
        const Vm& vm = cloud_->vm(id);
        return std::min(forecast_.of(id).peak(headroom_), vm.capacityMips()) <=
               plan_.host(host).group->mips * vm.pes;
    }

    /// The fullest of the most efficient hosts in use that keeps its headroom with the VM.
    std::uint32_t bestFit(VmId vm, double headroom) {
        poll_();
        const Outlook& outlook = forecast_.of(vm);
        std::uint32_t best = no_host;
        std::pair least(infinity, infinity);
        for (const std::uint32_t host : used_) {
            const Outlook load = loads_[host].plus(outlook);
            if (costs_[host] > least.first || host == plan_.hostOf(vm))
                continue;
            const double room_mips = capacityOf(host) - load.peak(headroom);
            if (const std::pair rank(costs_[host], room_mips);
                room_mips >= 0 && rank < least && isFastEnough(host, vm) && plan_.fits(vm, host)) {
                least = rank;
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
            if (to != no_host)
                move(vm, to);
            has_moved |= to != no_host;
        };
        for (const VmId vm : std::vector(plan_.vmsOn(host))) {
            if (!plan_.canMove(vm))
                continue;
            if (forecast_.of(vm).now_mips > plan_.host(host).group->mips * cloud_->vm(vm).pes)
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
        std::vector<std::uint32_t> hosts = used_;
        std::ranges::stable_sort(hosts, {}, [&](std::uint32_t host) {
            return std::pair(-costs_[host], loads_[host].peak(headroom_));
        });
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

    double headroom_;
    double margin_;
    Forecast forecast_;
    StopPoll poll_;
    std::vector<double> costs_;                ///< By host: its watts for each MIPS at full load.
    std::vector<std::uint32_t> by_efficiency_; ///< Within each datacenter.

    const Cloud* cloud_ = nullptr;
    HostPlan plan_;
    std::vector<Outlook> loads_; ///< By host, as planned.
    /// The hosts of one datacenter with VMs, and those without by rising cost.
    std::vector<std::uint32_t> used_, unused_;
};

} // namespace

Declared<Consolidator> pack() {
    using namespace declare;
    return {{"pack",
             "Lotka's own: best fit on the most efficient hosts, with headroom from each VM's "
             "variance. It empties a host only if that saves power.",
             {number("headroom", "A host takes VMs while it keeps room for so many standard "
                                 "deviations of its load.")
                  .atLeast(0)
                  .byDefault(2.5)
                  .slider(0, 5),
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
