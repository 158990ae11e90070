#include "engine/policies/consolidators/detector.hpp"
#include "engine/policies/consolidators/host_plan.hpp"
#include "engine/policies/consolidators/power_index.hpp"
#include "engine/policies/consolidators/selector.hpp"

#include <fmt/format.h>

#include <cmath>
#include <numeric>

namespace lotka::policies {
namespace {

/// Beloglazov and Buyya's round, as CloudSim runs it: take VMs off overloaded hosts, place them
/// where power rises least, and then try to empty every other host, the least loaded first.
class ClassicConsolidator : public Consolidator {
public:
    ClassicConsolidator(const PolicyContext& context, Detector::Rule rule)
        : Consolidator(context),
          detector_{rule, context.settings.number("upper"), context.settings.numberOr("safety", 0)},
          selector_(context), counts_waking_(context.settings.flag("count_waking")),
          poll_(context.stop) {
        std::uint32_t first = 0;
        const std::vector<Datacenter>& datacenters = context.scenario.datacenters;
        for (std::uint32_t datacenter = 0; datacenter < datacenters.size(); ++datacenter) {
            for (const HostGroup& group : datacenters[datacenter].hosts) {
                if (group.possible() > 0)
                    racks_.push_back({&group, datacenter, first, PowerIndex(group)});
                first += static_cast<std::uint32_t>(group.possible());
                seats_.resize(first, {.rack = racks_.size() - 1});
            }
        }
    }

    template <Detector::Rule rule>
    static std::unique_ptr<Consolidator> with(const PolicyContext& context) {
        return std::make_unique<ClassicConsolidator>(context, rule);
    }

    Consolidation consolidate(const Cloud& cloud, const LoadHistory& history) override {
        cloud_ = &cloud;
        history_ = &history;
        survey();
        const std::size_t overloaded = relieve();
        const std::size_t emptied = drain();
        return {plan_.moves(),
                fmt::format("{} overloaded, {} emptied", counted(overloaded, "host"), emptied)};
    }

private:
    /// The hosts of one group, which are numbered from `first`.
    struct Rack {
        const HostGroup* group;
        std::uint32_t datacenter;
        std::uint32_t first;
        PowerIndex index;
    };

    /// One host during a round.
    struct Seat {
        std::size_t rack;
        std::size_t place = 0; ///< In the rack's index.
        double start_mips = 0;

        bool was_used = false;
        bool is_open = true;
        bool has_received = false; ///< From a host that was emptied.
        LoadSeries load;
    };

    std::span<const double> readingsOf(VmId vm) const {
        return detector_.rule == Detector::Rule::Threshold ? std::span(&mips_[vm], 1)
                                                           : history_->of(vm);
    }
    double capacityOf(std::uint32_t host) const { return plan_.host(host).group->capacity.mips; }

    /// `lr` looks as many intervals ahead as a host's slowest VM would take to leave, and at least
    /// one.
    double stepsToLeave(VmId vm, std::uint32_t host) const {
        const double seconds = copySeconds(cloud_->scenario().migration, cloud_->vm(vm),
                                           plan_.host(host), plan_.host(host));
        return std::max(1.0, std::ceil(seconds / interval_s));
    }

    /// Whether `load`, that of `vms` and any `newcomer`, overloads the host.
    bool overloads(std::uint32_t host, const LoadSeries& load, std::span<const VmId> vms,
                   VmId newcomer = no_vm) const {
        double steps = 1;
        if (looks_further_) {
            steps = newcomer == no_vm ? 1 : stepsToLeave(newcomer, host);
            for (const VmId vm : vms)
                steps = std::max(steps, stepsToLeave(vm, host));
        }
        return detector_.isOverloaded(load, capacityOf(host), steps);
    }

    /// True if `lr` may look more than one interval ahead on some host.
    bool mayLookFurther() const {
        if (detector_.rule != Detector::Rule::Lr)
            return false;
        VmId largest = no_vm;
        for (std::uint32_t host = 0; host < seats_.size(); ++host)
            for (const VmId vm : plan_.vmsOn(host))
                if (largest == no_vm ||
                    cloud_->vm(vm).needs.ram_mb > cloud_->vm(largest).needs.ram_mb)
                    largest = vm;
        return largest != no_vm && std::ranges::any_of(racks_, [&](const Rack& rack) {
                   return stepsToLeave(largest, rack.first) > 1;
               });
    }

    void survey() {
        plan_.reset(*cloud_);
        looks_further_ = mayLookFurther();
        overloaded_.clear();
        mips_.resize(cloud_->allVms().size());
        for (std::uint32_t host = 0; host < seats_.size(); ++host) {
            Seat& seat = seats_[host];
            seat.load = {};
            for (const VmId vm : plan_.vmsOn(host)) {
                mips_[vm] = history_->latest(vm);
                seat.load.add(readingsOf(vm));
            }
            seat.start_mips = seat.load.latest();

            seat.was_used = !plan_.vmsOn(host).empty();
            seat.has_received = false;
            seat.is_open = !seat.was_used || !overloads(host, seat.load, plan_.vmsOn(host));
            if (!seat.is_open)
                overloaded_.push_back(host);
        }
    }

    /// A host's cost counts from its power when the round began, and a sleeping one's from idle.
    PowerIndex::Entry entryOf(std::uint32_t host) const {
        const Seat& seat = seats_[host];
        if (!seat.is_open)
            return {};
        const Host& planned = plan_.host(host);
        const double mips = std::max(0.0, seat.load.latest());
        const double limit = detector_.rule == Detector::Rule::Threshold && hasLoad(host)
                                 ? std::min(1.0, detector_.upper)
                                 : 1;
        const double added_mips = mips - seat.start_mips;
        const bool wakes = counts_waking_ && planned.isAsleep() && planned.residents.empty();
        return {
            .low_mips = seat.start_mips,
            .high_mips = seat.start_mips,
            .added_mips = added_mips > 1e-9 * capacityOf(host) ? added_mips : 0,
            .room_mips = (limit + 1e-9) * capacityOf(host) - mips,
            .free_ram_mb = planned.free.ram_mb,
            .surcharge_w = wakes ? racks_[seat.rack].index.curve().at(0) - planned.sleepPower() : 0,
            .host = host,
            .ceiling_mips = (limit + 1e-9) * capacityOf(host),
            .forecast_room_mips =
                hasLoad(host) ? detector_.forecastRoom(seat.load, capacityOf(host), 1) : infinity};
    }

    bool hasLoad(std::uint32_t host) const {
        return seats_[host].load.latest() > 1e-9 * capacityOf(host);
    }

    void indexOpenHosts() {
        std::vector<PowerIndex::Entry> entries;
        for (Rack& rack : racks_) {
            entries.clear();
            for (std::uint32_t host = rack.first; host < rack.first + rack.group->count; ++host)
                if (seats_[host].is_open)
                    entries.push_back(entryOf(host));
            const auto loaded = std::ranges::stable_partition(
                entries, [](const PowerIndex::Entry& entry) { return entry.low_mips == 0; });
            std::ranges::stable_sort(loaded, {}, &PowerIndex::Entry::low_mips);
            for (std::size_t place = 0; place < entries.size(); ++place)
                seats_[entries[place].host].place = place;
            rack.index.build(entries);
        }
    }

    void reindex(std::uint32_t host) {
        racks_[seats_[host].rack].index.update(seats_[host].place, entryOf(host));
    }

    bool accepts(std::uint32_t host, VmId vm) const {
        if (!plan_.fits(vm, host))
            return false;
        if (detector_.rule == Detector::Rule::Threshold || !hasLoad(host))
            return true; // The index knows the room below a threshold.
        LoadSeries load = seats_[host].load;
        load.add(readingsOf(vm));
        return !overloads(host, load, plan_.vmsOn(host), vm);
    }

    std::uint32_t bestHostFor(VmId id) {
        poll_();
        const Vm& vm = cloud_->vm(id);
        PowerSearch::Load load{mips_[id], vm.needs.ram_mb};
        if (detector_.rule == Detector::Rule::Lr && !looks_further_) {
            LoadSeries own;
            own.add(readingsOf(id));
            load.forecast_mips = Detector::forecastOf(own, 1);
        }
        search_.begin(load);
        for (const Rack& rack : racks_)
            if (rack.datacenter == vm.datacenter && mips_[id] <= rack.group->mips * vm.pes)
                search_.include(rack.index);
        std::uint32_t host = search_.next();
        while (host != no_host && !accepts(host, id))
            host = search_.next();
        return host;
    }

    void move(VmId vm, std::uint32_t to) {
        const std::uint32_t from = plan_.hostOf(vm);
        plan_.move(vm, to);
        seats_[from].load.add(readingsOf(vm), -1);
        seats_[to].load.add(readingsOf(vm));
        for (const std::uint32_t host : {from, to})
            if (seats_[host].is_open)
                reindex(host);
    }

    void sortByFallingLoad(std::vector<VmId>& vms) const {
        std::ranges::sort(vms, {}, [&](VmId vm) { return std::pair(-mips_[vm], vm); });
    }

    std::size_t relieve() {
        std::vector<VmId> evicted;
        std::vector<VmId> movable;
        for (const std::uint32_t host : overloaded_) {
            std::vector<VmId> staying = plan_.vmsOn(host);
            movable.clear();
            std::ranges::copy_if(staying, std::back_inserter(movable),
                                 [&](VmId vm) { return plan_.canMove(vm); });
            for (LoadSeries load = seats_[host].load;
                 !movable.empty() && overloads(host, load, staying);) {
                evicted.push_back(selector_.select(movable, *cloud_, *history_));
                std::erase(movable, evicted.back());
                std::erase(staying, evicted.back());
                load.add(readingsOf(evicted.back()), -1);
            }
        }
        if (!evicted.empty())
            indexOpenHosts();
        sortByFallingLoad(evicted);
        for (const VmId vm : evicted)
            if (const std::uint32_t host = bestHostFor(vm); host != no_host)
                move(vm, host);
        return overloaded_.size();
    }

    std::size_t drain() {
        std::vector<std::pair<double, std::uint32_t>> by_load;
        for (std::uint32_t host = 0; host < seats_.size(); ++host) {
            Seat& seat = seats_[host];
            seat.is_open = seat.is_open && seat.was_used;
            if (seat.is_open && seat.start_mips < capacityOf(host))
                by_load.emplace_back(seat.start_mips / capacityOf(host), host);
        }
        std::ranges::sort(by_load);
        indexOpenHosts();
        std::size_t emptied = 0;
        for (const auto& [load, host] : by_load) {
            if (seats_[host].has_received)
                continue;
            seats_[host].is_open = false;
            reindex(host);
            emptied += empty(host) ? 1 : 0;
        }
        return emptied;
    }

    /// Moves all of a host's VMs, or none.
    bool empty(std::uint32_t host) {
        std::vector<VmId> vms = plan_.vmsOn(host);
        if (!std::ranges::all_of(vms, [&](VmId vm) { return plan_.canMove(vm); }))
            return false;
        sortByFallingLoad(vms);
        for (std::size_t placed = 0; placed < vms.size(); ++placed) {
            if (const std::uint32_t to = bestHostFor(vms[placed]); to != no_host) {
                move(vms[placed], to);
                continue;
            }
            while (placed > 0)
                move(vms[--placed], host);
            return false;
        }
        for (const VmId vm : vms)
            seats_[plan_.hostOf(vm)].has_received = true;
        return true;
    }

    Detector detector_;
    Selector selector_;
    bool counts_waking_;
    StopPoll poll_;
    std::vector<Rack> racks_;
    std::vector<Seat> seats_;
    PowerSearch search_;

    const Cloud* cloud_ = nullptr;
    const LoadHistory* history_ = nullptr;
    HostPlan plan_;
    bool looks_further_ = false; ///< This round's `mayLookFurther`.
    std::vector<double> mips_;   ///< By VM: its present reading.
    std::vector<std::uint32_t> overloaded_;
};

Parameter upperLoad(const char* help, double fallback) {
    return declare::number("upper", help).above(0).atMost(1).byDefault(fallback).slider(0.3, 1);
}

Parameters classicParameters(Parameters own) {
    return std::move(own) +
           Parameters{Selector::parameter(), consolidationInterval(),
                      declare::flag("count_waking", false,
                                    "Counts a sleeping host's idle power against placing a VM "
                                    "there, which CloudSim does not.")};
}

Parameters adaptiveParameters(const char* help, double safety) {
    return classicParameters(
        {declare::number("safety", help).atLeast(0).byDefault(safety).slider(0.5, 4),
         upperLoad("The threshold for a host whose VMs have too short a history.", 0.7).rare()});
}

} // namespace

Declared<Consolidator> thresholdConsolidator() {
    return {
        {"threshold", "Moves VMs off hosts above a fixed load, and empties the hosts that it can.",
         classicParameters({upperLoad("A host is overloaded above this share of its MIPS.", 0.8)})},
        ClassicConsolidator::with<Detector::Rule::Threshold>};
}

Declared<Consolidator> madConsolidator() {
    return {{"mad",
             "As threshold, but a host keeps room for the median absolute deviation of its load.",
             adaptiveParameters("The room kept, in deviations.", 2.5)},
            ClassicConsolidator::with<Detector::Rule::Mad>};
}

Declared<Consolidator> iqrConsolidator() {
    return {{"iqr", "As threshold, but a host keeps room for the interquartile range of its load.",
             adaptiveParameters("The room kept, in ranges.", 1.5)},
            ClassicConsolidator::with<Detector::Rule::Iqr>};
}

Declared<Consolidator> lrConsolidator() {
    return {{"lr",
             "As threshold, but by a line through a host's last ten loads, carried on for as many "
             "intervals as its slowest VM takes to move.",
             adaptiveParameters("A host is overloaded if this times the forecast fills it.", 1.2)},
            ClassicConsolidator::with<Detector::Rule::Lr>};
}

} // namespace lotka::policies
