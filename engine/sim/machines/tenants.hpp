#pragma once

#include "engine/sim/estimates/run_length.hpp"
#include "engine/sim/loop/calendar.hpp"
#include "engine/sim/machines/cpus.hpp"
#include "engine/workload/loads/load_player.hpp"

#include <bit>
#include <fmt/format.h>

namespace lotka {

/// Changes the loads of tenants. A load goes on whether or not its VM has a host, so that every
/// policy meets the same draws.
class Tenants {
public:
    static constexpr EventKind event_kind{.is_stated = true, .is_work = false};

    Tenants(RunContext& run, Cpus cpus) : run_(run), state_(run.state), cpus_(cpus) {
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

    static Pace pace() { return Pace::Plain; }
    double nextEvent() const { return next_s_; }
    void advance(double until_s) {
        if (next_s_ <= until_s)
            changeLoads(until_s);
    }

private:
    struct Member {
        VmId vm;
        std::uint32_t player;
        std::uint32_t number; ///< The tenant's position within its group.
    };

    [[gnu::noinline]] void changeLoads(double until_s) {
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

    void refuseTooMany() const {
        const double finish_s = state_.finishes.least();
        const double lasts_s = state_.scenario.duration_s.value_or(
            std::max(sureEnd(state_), finish_s < infinity ? finish_s : 0));
        for (const VmGroup& group : state_.scenario.vms)
            if (const std::string refusal = tooManyDraws(group, lasts_s); !refusal.empty())
                throw InputError({state_.scenario.file},
                                 fmt::format("vms.{}.load.interval_s: {}", group.name, refusal));
    }

    RunContext& run_;
    RunState& state_;
    Cpus cpus_;
    std::vector<LoadPlayer> players_;
    std::map<double, std::vector<Member>> due_; ///< The tenants, by their next change of load.
    double next_s_ = infinity;
    std::size_t instants_ = 0; ///< How many instants have changed a load.
    std::vector<std::uint32_t> changed_hosts_;
    std::vector<bool> is_changed_; ///< By host: true if it is in `changed_hosts_`.
};

} // namespace lotka
