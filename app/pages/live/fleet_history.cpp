#include "app/pages/live/fleet_history.hpp"

namespace lotka {

namespace {

/// The last of `steps` up to `time_s`, or a load of 0.
LoadStep stepAt(const std::vector<const LoadStep*>& steps, double time_s) {
    const auto later = std::ranges::upper_bound(steps, time_s, {}, &LoadStep::time_s);
    return later == steps.begin() ? LoadStep() : **std::prev(later);
}

} // namespace

FleetHistory::FleetHistory(std::shared_ptr<const LiveRun> run) : run_(std::move(run)) {
    const Results& results = run_->results;
    for (const Datacenter& datacenter : run_->scenario->datacenters)
        for (const HostGroup& group : datacenter.hosts)
            hosts_.insert(hosts_.end(), group.possible(), &group);
    if (hosts_.empty())
        hosts_.push_back(nullptr);
    std::size_t vms = 0;
    for (const Lease& lease : results.leases)
        vms = std::max<std::size_t>(vms, lease.vm + 1);
    moves_.resize(vms);
    for (const VmMigration& move : results.vm_migrations)
        if (move.vm < vms)
            moves_[move.vm].push_back(&move);

    for (const LoadStep& step : results.vm_loads)
        vm_loads_[step.number].push_back(&step);
    for (const LoadStep& step : results.host_loads)
        host_loads_[step.number].push_back(&step);
    if (run_->scenario->workload.empty())
        peak_s_ = std::nextafter(results.horizon_s, 0.0);
    else if (!results.timeline.empty())
        peak_s_ = std::ranges::max(results.timeline, {}, &Sample::running).time_s;
}

const VmMigration* FleetHistory::moveOf(VmId vm, double time_s) const {
    const auto later = std::ranges::upper_bound(moves_[vm], time_s, {}, &VmMigration::start_s);
    return later == moves_[vm].begin() ? nullptr : *std::prev(later);
}

/// A move takes seconds of a day, so one that has ended lingers for long enough to be seen.
std::vector<FleetState::Move> FleetHistory::movesAt(double time_s) const {
    const double lingers_s = run_->results.horizon_s / 300;
    std::vector<FleetState::Move> moves;
    for (VmId vm = 0; vm < moves_.size(); ++vm) {
        const VmMigration* move = moveOf(vm, time_s);
        if (!move)
            continue;
        if (!(move->end_s <= time_s))
            moves.push_back({move->from, move->to, 0});
        else if (move->has_arrived && time_s < move->end_s + lingers_s)
            moves.push_back(
                {move->from, move->to, static_cast<float>((time_s - move->end_s) / lingers_s)});
    }
    return moves;
}

void FleetHistory::markLeases(FleetState& state, double time_s) const {
    for (FleetState::HostState& host : state.hosts)
        host.is_spare = true;
    for (const HostLease& lease : run_->results.host_leases) {
        if (lease.leased_s <= time_s && time_s < lease.released_s) {
            state.hosts[lease.host].is_spare = false;
            state.hosts[lease.host].is_starting = time_s < lease.ready_s;
        }
    }
    for (FleetState::HostState& host : state.hosts) {
        host.is_down = host.is_down && !host.is_spare;
        host.is_asleep = host.is_asleep && !host.is_spare && !host.is_starting;
    }
}

FleetState FleetHistory::stateAt(double time_s) const {
    FleetState state{.hosts = std::vector<FleetState::HostState>(hosts_.size()),
                     .moves = movesAt(time_s)};
    std::vector<std::pair<std::uint32_t, FleetState::VmState>> placed;
    std::vector<bool> is_receiving(hosts_.size());
    for (const Lease& lease : run_->results.leases) {
        if (time_s < lease.leased_s || time_s >= lease.released_s)
            continue;
        const VmMigration* move = moveOf(lease.vm, time_s);
        if (move && move->start_s < lease.leased_s) // It was in an earlier lease.
            move = nullptr;
        const bool is_moving = move && !(move->end_s <= time_s);
        const std::uint32_t number = !move ? (lease.host < hosts_.size() ? lease.host : 0)
                                     : !is_moving && move->has_arrived ? move->to
                                                                       : move->from;
        const bool is_booting = time_s < lease.ready_s;
        const float load = stepAt(vm_loads_[lease.vm], time_s).share;
        FleetState::HostState& host = state.hosts[number];
        host.is_booting = is_booting && (host.vms == 0 || host.is_booting);
        ++host.vms;
        if (is_moving)
            is_receiving[move->to] = true;
        placed.push_back(
            {number, {lease.vm, lease.group, is_booting, load, is_moving, lease.spec.needs.mips}});
    }
    state.vms.resize(placed.size());
    std::vector<std::uint32_t> next_places(hosts_.size());
    for (std::uint32_t i = 0, place = 0; i < hosts_.size(); place += state.hosts[i++].vms) {
        FleetState::HostState& host = state.hosts[i];
        host.first_vm = next_places[i] = place;
        host.is_asleep =
            host.vms == 0 && !is_receiving[i] && hosts_[i] && hosts_[i]->sleep_when_empty;
        const LoadStep asked = stepAt(host_loads_[i], time_s);
        host.load = asked.share;
        host.is_short = asked.is_short;
    }
    for (const auto& [host, vm] : placed)
        state.vms[next_places[host]++] = vm;
    for (const Downtime& down : run_->results.downtimes)
        if (down.from_s <= time_s && time_s < down.to_s)
            state.hosts[down.host].is_down = true;
    if (run_->scenario->leasesHosts())
        markLeases(state, time_s);
    const std::vector<Sample>& timeline = run_->results.timeline;
    if (const auto later = std::ranges::upper_bound(timeline, time_s, {}, &Sample::time_s);
        later != timeline.begin())
        state.hostless = static_cast<std::size_t>(std::fmax(std::prev(later)->hostless_vms, 0));
    return state;
}

} // namespace lotka
