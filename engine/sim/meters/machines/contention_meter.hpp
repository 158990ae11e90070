#pragma once

#include "engine/sim/meters/meter_set.hpp"

namespace lotka {

/// What sharing hosts and moving between them costs the VMs, and an account of each host.
class ContentionMeter : public Meter {
public:
    explicit ContentionMeter(const MeterContext& context)
        : Meter(context), keeps_records_(context.recording.samples > 0),
          accounts_(isOn() ? state_->hosts.all().size() : 0) {
        for (std::uint32_t host = 0; host < accounts_.size(); ++host)
            post(host);
    }

    bool isOn() const { return state_->shares_hosts; }

    void on(const change::HostShared& shared) { post(shared.host); }
    void on(const change::HostToggled& toggled) { post(toggled.host); }
    void on(const change::HostLeased& leased) { post(leased.host); }

    void on(const change::Reserved& reserved) {
        post(reserved.host);
        Sums& account = accounts_[reserved.host];
        account.sums.shutdowns +=
            account.is_active || state_->hosts.all()[reserved.host].is_down ? 0 : 1;
    }

    void on(const change::Receiving& receiving) {
        post(receiving.host);
        accounts_[receiving.host].incoming += receiving.more;
    }

    void on(const change::MoveBegan& began) {
        const Vm& vm = began.vm;
        ++accounts_[vm.host].sums.moves_out;
        ++accounts_[vm.target].sums.moves_in;
        if (!keeps_records_)
            return;
        move_of_[vm.id] = results_->vm_migrations.size();
        results_->vm_migrations.push_back(
            {vm.id, state_->groupOf(vm), vm.host, vm.target, state_->now});
    }

    void on(const change::MoveEnded& ended) {
        if (!keeps_records_)
            return;
        VmMigration& move = results_->vm_migrations[move_of_[ended.vm.id]];
        move.end_s = state_->now;
        move.has_arrived = ended.has_arrived;
    }

    void measure(Results& results) {
        double active_s = 0;
        double short_s = 0;
        std::size_t moves = 0;
        for (std::uint32_t host = 0; host < accounts_.size(); ++host) {
            post(host);
            const HostRecord& sums = accounts_[host].sums;
            active_s += sums.active_s;
            short_s += sums.short_s;
            moves += sums.moves_out;
            if (keeps_records_)
                results.hosts.push_back(recordOf(host));
        }
        Metrics& metrics = results.metrics;
        metrics.vm_migrations = static_cast<double>(moves);
        if (active_s == 0)
            return;
        metrics.slatah = std::min(1.0, short_s / active_s);
        metrics.slatah_cloudsim = std::min(1.0, short_or_receiving_s_ / active_s);
        metrics.pdm = asked_mi_ > 0 ? denied_mi_ / asked_mi_ : 0;
        metrics.slav = metrics.slatah * metrics.pdm;
        metrics.slav_cloudsim = metrics.slatah_cloudsim * metrics.pdm;
        if (metrics.slatah > state_->scenario.consolidator.settings.numberOr("slatah", infinity))
            results.warnings.emplace_back(
                "slatah ended above the consolidator's limit; give it more or faster hosts or a "
                "shorter interval_s, choose a placement that does not overload hosts, or raise the "
                "limit");
    }

private:
    /// A host as it has been since `since_s`, and its sums until then.
    struct Sums {
        double since_s = 0;
        HostUse use;
        double granted_mips = 0;
        double watts = 0; ///< Kept only for the records.
        bool is_active = false;
        int incoming = 0;
        HostRecord sums;
    };

    /// Adds the time since the last call to the sums, and takes the host's new state.
    void post(std::uint32_t host) {
        Sums& account = accounts_[host];
        if (const double seconds = state_->now - std::exchange(account.since_s, state_->now);
            seconds > 0) {
            HostRecord& sums = account.sums;
            sums.active_s += account.is_active ? seconds : 0;
            sums.short_s += account.use.is_short ? seconds : 0;
            sums.granted_mi += account.granted_mips * seconds;
            sums.energy_j += account.watts * seconds;
            short_or_receiving_s_ += account.use.is_short || account.incoming > 0 ? seconds : 0;
            asked_mi_ += account.use.asked_mips * seconds;
            denied_mi_ += account.use.denied_mips * seconds;
        }
        const Host& now = state_->hosts.all()[host];
        account.use = now.use;
        account.granted_mips = now.used_mips;
        account.is_active = now.vms > 0;
        if (keeps_records_)
            account.watts = now.powerNow();
    }

    HostRecord recordOf(std::uint32_t number) const {
        const Host& host = state_->hosts.all()[number];
        HostRecord record = accounts_[number].sums;
        record.datacenter = state_->scenario.datacenters[host.datacenter].name;
        record.group = host.group->name;
        record.mips = host.group->capacity.mips;
        if (!host.group->power)
            record.energy_j = absent;
        return record;
    }

    bool keeps_records_;
    ById<std::size_t> move_of_; ///< By VM: its latest move in `Results::vm_migrations`.
    std::vector<Sums> accounts_;
    double asked_mi_ = 0;
    double denied_mi_ = 0;
    double short_or_receiving_s_ = 0;
};

} // namespace lotka
