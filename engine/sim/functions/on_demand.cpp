#include "engine/sim/functions/on_demand.hpp"

#include "engine/sim/functions/deadlock.hpp"

namespace lotka {

using Reuse = OnDemandScaler::Reuse;

OnDemand::OnDemand(RunContext& run, Machines& machines, const Pool& pool, IdleVms& idle)
    : state_(run.state), journal_(run.journal), fleet_(machines.fleet), cloud_(pool.cloud),
      scaler_(static_cast<OnDemandScaler&>(*pool.scaler)), sizer_(run, machines, pool), idle_(idle),
      random_(state_.scenario.seed, run.options.replication,
              "reuse/" + state_.scenario.unitGroup(cloud_.service().value_or(no_service)).name),
      needs_vms_(scaler_.allowed.min_vms > 0) {}

VmId OnDemand::welcome(CloudletId cloudlet) {
    const bool is_busy = cloud_.totals().present > 1 || cloud_.callers() > 0;
    scaler_.called(cloud_, is_busy ? 0 : state_.now - idle_since_s_);
    if (!prewarms_.empty()) [[unlikely]]
        prewarms_.clear();
    return waiting_.empty() ? openVm(state_.workload.pes[cloudlet]) : no_vm;
}

VmId OnDemand::openVm(int pes) {
    const std::size_t count = open_.size();
    const std::size_t passed =
        scaler_.reuse == Reuse::Random && count > 1 ? random_.below(count) : 0;
    for (std::size_t i = passed; i < passed + count; ++i)
        if (const VmId vm = open_[i < count ? count - 1 - i : 2 * count - 1 - i];
            state_.vms[vm].pes >= pes)
            return vm;
    return no_vm;
}

void OnDemand::setOpen(const Vm& vm, bool is_open) {
    const bool by_number = scaler_.reuse != Reuse::Recent;
    if (is_open && (!by_number || open_.empty() || open_.back() < vm.id))
        open_.push_back(vm.id);
    else if (is_open)
        open_.insert(std::ranges::upper_bound(open_, vm.id), vm.id);
    else if (open_.back() == vm.id)
        open_.pop_back();
    else
        open_.erase(by_number ? std::ranges::lower_bound(open_, vm.id)
                              : std::ranges::find(open_, vm.id));
}

void OnDemand::vmChanged(const Cloud& /*cloud*/, const Vm& vm) {
    IdleVms::Record& record = idle_.recordOf(vm.id);
    const bool is_ready = vm.state == VmState::Ready;
    const bool has_place = vm.placesTaken() + record.promised < vm.concurrency;
    if (record.is_open && scaler_.reuse == Reuse::Recent && is_ready && has_place) {
        setOpen(vm, false);
        setOpen(vm, true);
    } else if (std::exchange(record.is_open, is_ready && has_place) != record.is_open) {
        setOpen(vm, record.is_open);
    }
    const bool is_idle = is_ready && vm.isVacant() && record.promised == 0;
    if (std::exchange(record.is_idle, is_idle) != is_idle) {
        if (is_idle)
            newly_idle_.push_back(vm.id);
        else
            idle_.unlist(vm);
    }
    if (!vm.isVacant())
        record.was_used = true;
    if (vm.state == VmState::Booting && has_place)
        joinable_.insert(vm.id);
    else if (!joinable_.empty())
        joinable_.erase(vm.id);
    if (is_ready && record.promised > 0 && !std::exchange(record.has_booted, true))
        booted_.push(vm.id);
    if (vm.state != VmState::Released)
        return;
    const auto [first, last] = promises_.equal_range(vm.id);
    const auto let_down = std::ranges::subrange(first, last) | std::views::values;
    waiting_.insert(waiting_.begin(), let_down.begin(), let_down.end());
    promises_.erase(first, last);
    needs_vms_ = scaler_.allowed.min_vms > 0;
}

std::optional<Assignment> OnDemand::next(const Cloud& /*cloud*/) {
    for (; !booted_.empty(); booted_.take()) {
        const VmId vm = booted_.front();
        if (const auto kept = promises_.lower_bound(vm);
            kept != promises_.end() && kept->first == vm) {
            --idle_.recordOf(vm).promised;
            return Assignment{promises_.extract(kept).mapped(), vm};
        }
    }
    const VmId vm = waiting_.empty() ? no_vm : openVm(state_.workload.pes[waiting_.front()]);
    if (vm == no_vm)
        return std::nullopt;
    const Assignment assignment{waiting_.front(), vm};
    waiting_.pop_front();
    return assignment;
}

std::vector<CloudletId> OnDemand::takeAll() {
    std::vector<CloudletId> all;
    for (const auto& [vm, cloudlet] : promises_)
        all.push_back(cloudlet);
    all.insert(all.end(), waiting_.begin(), waiting_.end());
    for (const CloudletId cloudlet : all)
        withdraw(cloud_, cloudlet);
    return all;
}

void OnDemand::withdraw(const Cloud& cloud, CloudletId cloudlet) {
    const auto promise =
        std::ranges::find(promises_, cloudlet, &decltype(promises_)::value_type::second);
    if (promise == promises_.end()) {
        waiting_.erase(std::ranges::find(waiting_, cloudlet));
        return;
    }
    const VmId vm = promises_.extract(promise).key();
    --idle_.recordOf(vm).promised;
    vmChanged(cloud, state_.vms[vm]);
}

VmId OnDemand::lease(int pes, bool may_evict, const char* reason) {
    if (cloud_.fleetSize() >= scaler_.allowed.max_vms ||
        (may_evict && starved_at_ == idle_.chances()))
        return no_vm;
    bool has_spares = false;
    for (const bool evicts : {false, true}) {
        for (const VmGroup* group : sizer_.groupsWithSpares(pes)) {
            has_spares = true;
            if (evicts && !(may_evict && idle_.makeRoom(*group)))
                continue;
            if (const VmId vm = fleet_.hire(*group, reason); vm != no_vm)
                return vm;
        }
    }
    if (has_spares && may_evict) {
        starved_at_ = idle_.chances();
        if (cloud_.service())
            idle_.starve(*cloud_.service());
        if (cloud_.fleetSize() == 0 && !has_warned_)
            warnOfDeadlock();
    } else if (!has_spares && !has_run_out_ && !waiting_.empty() &&
               std::ranges::any_of(cloud_.groups(), &VmGroup::pool)) {
        warnOfEmptyPool();
    }
    return no_vm;
}

[[gnu::noinline]] void OnDemand::warnOfDeadlock() {
    if (const std::string text = deadlockOf(state_, cloud_.service().value_or(no_service));
        !text.empty()) {
        has_warned_ = true;
        journal_.warn("deadlock", {state_.now, cloud_.policies().scaler.kind(), text});
    }
}

[[gnu::noinline]] void OnDemand::warnOfEmptyPool() {
    has_run_out_ = true;
    journal_.warn("empty pool", {state_.now, cloud_.policies().scaler.kind(),
                                 "had no spare VM of " + inQuotes(cloud_.groups()[0]->name) +
                                     " left, so calls queued in place of starting cold; enlarge "
                                     "the pool, or state max_vms if a cap is meant"});
}

bool OnDemand::promiseFirst() {
    const int pes = state_.workload.pes[waiting_.front()];
    const auto booting =
        std::ranges::find_if(joinable_, [&](VmId vm) { return state_.vms[vm].pes >= pes; });
    const VmId vm = booting != joinable_.end() ? *booting : lease(pes, true, "a cold start");
    if (vm == no_vm)
        return false;
    promises_.emplace(vm, waiting_.front());
    waiting_.pop_front();
    ++idle_.recordOf(vm).promised;
    vmChanged(cloud_, state_.vms[vm]);
    // The end of a boot moves no cloudlet by itself, and so would not keep the run going.
    if (state_.vms[vm].state == VmState::Booting)
        alarms_.add(state_.vms[vm].ready_s, no_vm);
    return true;
}

[[gnu::noinline]] void OnDemand::wish() {
    if (wished_)
        fleet_.wishFor(*std::exchange(wished_, nullptr), 0);
    for (const VmGroup* group :
         sizer_.groupsWithSpares(waiting_.empty() ? 1 : state_.workload.pes[waiting_.front()])) {
        if (!fitsAnEmptyHost(state_.scenario, *group))
            continue;
        const std::int64_t size = cloud_.fleetSize();
        const std::int64_t needed =
            std::max((std::ssize(waiting_) + group->concurrency - 1) / group->concurrency,
                     scaler_.allowed.min_vms - size);
        if (const std::int64_t vms = std::min({needed, scaler_.allowed.max_vms - size,
                                               static_cast<std::int64_t>(sizer_.sparesOf(*group))});
            vms > 0)
            fleet_.wishFor(*(wished_ = group), vms);
        return;
    }
}

void OnDemand::setAlarm(VmId vm, double time_s) {
    if (double& alarm_s = idle_.recordOf(vm).alarm_s; time_s < alarm_s)
        alarms_.add(alarm_s = time_s, vm);
}

void OnDemand::rest(VmId vm) {
    IdleVms::Record& record = idle_.recordOf(vm);
    const Vm& idler = state_.vms[vm];
    if (!record.is_idle || record.is_listed)
        return;
    std::optional<double> worth;
    if (record.was_used)
        idle_since_s_ = state_.now;
    if (record.was_used || !record.is_prewarmed) {
        const Rest rest = scaler_.rest(cloud_, idler, idle_.clock());
        const bool returns = rest.prewarm_s > 0 && cloud_.fleetSize() > scaler_.allowed.min_vms;
        if (returns) {
            prewarms_.emplace(state_.now + rest.prewarm_s, rest.keep_s);
            return fleet_.dismiss(vm, "an idle VM goes until it is likely to be needed");
        }
        record.expires_s = state_.now + rest.prewarm_s + rest.keep_s;
        worth = rest.worth;
    }
    record.expires_s = std::min(record.expires_s, idler.leased_s + scaler_.max_life_s);
    idle_.list(idler, worth);
    setAlarm(vm, std::max(record.expires_s, state_.now));
}

/// A VM has one alarm, and keeps it while it is used again. So most calls set none.
void OnDemand::lookAt(VmId vm, double until_s) {
    IdleVms::Record& record = idle_.recordOf(vm);
    if (record.alarm_s > until_s)
        return;
    record.alarm_s = infinity;
    if (record.is_idle && record.expires_s > until_s)
        setAlarm(vm, record.expires_s);
    else if (record.is_idle && cloud_.fleetSize() > scaler_.allowed.min_vms)
        fleet_.dismiss(vm, "an idle VM's time is up");
}

bool OnDemand::tend(double until_s) {
    while (!waiting_.empty() && promiseFirst())
        if (!booted_.empty() || !open_.empty())
            return true;
    if ((!waiting_.empty() || needs_vms_ || wished_) && state_.scenario.scalesHosts()) [[unlikely]]
        wish();
    for (const VmId vm : newly_idle_)
        rest(vm);
    newly_idle_.clear();
    if (wakeAt() > until_s && !needs_vms_) [[likely]]
        return false;
    const std::uint64_t revision = cloud_.revision();
    while (alarms_.nextTime() <= until_s)
        if (const VmId vm = alarms_.take(); vm != no_vm)
            lookAt(vm, until_s);
    while (!prewarms_.empty() && prewarms_.begin()->first <= until_s) {
        const double keep_s = prewarms_.extract(prewarms_.begin()).mapped();
        if (const VmId vm = lease(1, false, "a VM is warmed up ahead of a call"); vm != no_vm) {
            idle_.recordOf(vm).is_prewarmed = true;
            idle_.recordOf(vm).expires_s = state_.now + keep_s;
        }
    }
    while (needs_vms_ && cloud_.fleetSize() < scaler_.allowed.min_vms &&
           lease(1, true, "the fleet is below min_vms") != no_vm) {
    }
    needs_vms_ = cloud_.fleetSize() < scaler_.allowed.min_vms;
    if (wished_)
        wish();
    return cloud_.revision() != revision;
}

} // namespace lotka
