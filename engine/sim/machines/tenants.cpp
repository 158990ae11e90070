#include "engine/sim/machines/tenants.hpp"

#include "engine/sim/foresight.hpp"

#include <fmt/format.h>

#include <bit>

namespace lotka {

Tenants::Tenants(RunContext& run, Cpus cpus) : run_(run), state_(run.state), cpus_(cpus) {
    const RunState& state = run.state;
    VmId first = 0;
    for (const VmGroup& group : state.scenario.vms) {
        if (group.load && group.count > 0) {
            for (std::uint32_t number = 0; number < group.count; ++number)
                due_[group.start_s].push_back(
                    {first + number, static_cast<std::uint32_t>(players_.size()), number});
            players_.emplace_back(state.scenario, group, *group.load, run.options.replication);
            next_s_ = due_.begin()->first;
            is_changed_.resize(state.hosts.all().size());
        }
        first += static_cast<VmId>(group.count);
    }
}

[[gnu::noinline]] void Tenants::changeLoads(double until_s) {
    if (++instants_ >= 1024 && std::has_single_bit(instants_))
        refuseTooMany();
    while (next_s_ <= until_s) {
        const std::vector<Member> members = std::move(due_.extract(due_.begin()).mapped());
        auto later = due_.end();
        for (const Member& member : members) {
            run_.heartbeat();
            Vm& vm = state_.vms[state_.successorOf(member.vm)];
            const LoadPlayer::Step step = players_[member.player].next(member.number);
            if (const double time_s = vm.group->start_s + step.until_s; time_s < infinity) {
                if (later == due_.end() || later->first != time_s)
                    later = due_.try_emplace(time_s).first;
                later->second.push_back(member);
            }
            if (std::exchange(vm.load, step.share) == step.share)
                continue;
            run_.meters.note(change::LoadChanged{vm});
            if (vm.state != VmState::Ready || is_changed_[vm.host])
                continue;
            is_changed_[vm.host] = true;
            changed_hosts_.push_back(vm.host);
        }
        next_s_ = due_.empty() ? infinity : due_.begin()->first;
    }
    for (const std::uint32_t host : changed_hosts_) {
        is_changed_[host] = false;
        cpus_.shareOut(host);
    }
    changed_hosts_.clear();
}

void Tenants::refuseTooMany() const {
    const double finish_s = state_.finishes.least();
    const double lasts_s = state_.scenario.duration_s.value_or(
        std::max(sureEnd(state_), finish_s < infinity ? finish_s : 0));
    for (const VmGroup& group : state_.scenario.vms)
        if (const std::string refusal = tooManyDraws(group, lasts_s); !refusal.empty())
            throw InputError({state_.scenario.file},
                             fmt::format("vms.{}.load.interval_s: {}", group.name, refusal));
}

} // namespace lotka
