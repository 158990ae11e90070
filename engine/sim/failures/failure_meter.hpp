#pragma once

#include "engine/core/limits.hpp"
#include "engine/sim/failures/checkpoints.hpp"
#include "engine/sim/meters/meter_set.hpp"

#include <unordered_map>

namespace lotka {

/// Downtime, lost VMs and lost work, over the whole horizon. It fills in the entries that the
/// meters before it have made. A host counts only while it is leased.
class FailureMeter : public Meter {
public:
    explicit FailureMeter(const MeterContext& context)
        : Meter(context), is_on_(state_->scenario.hasFailures()),
          keeps_downtimes_(context.recording.loads) {
        if (!is_on_)
            return;
        datacenters_.resize(std::max<std::size_t>(state_->scenario.datacenters.size(), 1));
        groups_.resize(state_->scenario.vms.size());
        sources_.resize(state_->workload.sources.size());
        categories_.resize(state_->workload.categories.size());
        for (std::uint32_t host = 0; host < state_->hosts.all().size(); ++host)
            on(change::HostLeased{host, state_->hosts.all()[host].isLeased() ? 1 : 0});
    }

    bool isOn() const { return is_on_; }

    void on(const change::HostLeased& leased) {
        const Host& host = state_->hosts.all()[leased.host];
        for (Sums* account : {&whole_, &datacenters_[host.datacenter]}) {
            account->has_hosts = true;
            account->hosts.add(state_->now, leased.more);
            account->hosts_down.add(state_->now, host.is_down ? leased.more : 0);
        }
    }

    void on(const change::HostToggled& toggled) {
        const Host& host = state_->hosts.all()[toggled.host];
        for (Sums* account : {&whole_, &datacenters_[host.datacenter]}) {
            if (!host.isLeased())
                break;
            account->hosts_down.add(state_->now, host.is_down ? 1 : -1);
            account->host_failures += host.is_down ? 1 : 0;
        }
        std::vector<Downtime>& downtimes = results_->downtimes;
        if (const auto open = open_downtimes_.extract(toggled.host)) {
            downtimes[open.mapped()].to_s = state_->now;
        } else if (host.is_down && keeps_downtimes_ && downtimes.size() < limits::hosts) {
            open_downtimes_[toggled.host] = downtimes.size();
            downtimes.push_back({toggled.host, state_->now, infinity});
        }
    }

    void on(const change::VmLost& lost) {
        for (Sums* account :
             {&whole_, &datacenters_[lost.vm.datacenter], &groups_[state_->groupOf(lost.vm)]})
            ++account->vms_lost;
    }

    void on(const change::WorkLost& lost) {
        post(lost.cloudlet, lost.vm.datacenter, 1, lost.work_mi);
        if (state_->cloudlets.share_left[lost.cloudlet] <
            Checkpoints(*state_, lost.cloudlet).whole())
            saved_in_[lost.cloudlet] = lost.vm.datacenter;
    }

    void on(const change::CallEnded& call) {
        if (!state_->callOf(call.ended.cloudlet).wastesOwnWork())
            on(call.ended);
        saved_in_.erase(call.ended.cloudlet);
    }

    /// What a cloudlet had saved is lost with it, unless only the end of the run stopped it.
    void on(const change::Ended& ended) {
        if (ended.completed() || ended.is_cut_off || state_->workload.isRequest(ended.cloudlet))
            return;
        const Demand demand = state_->demandOf(ended.cloudlet);
        const auto saved = saved_in_.find(ended.cloudlet);
        post(ended.cloudlet, saved == saved_in_.end() ? 0 : saved->second, 0,
             (Checkpoints(*state_, ended.cloudlet).whole() - demand.share_left) * demand.length_mi *
                 demand.pes);
    }

    void sample(Sample& sample) const { sample.hosts_down = whole_.hosts_down.value(); }

    void measure(Results& results) const {
        write(whole_, results.metrics, MetricScope::Run);
        for (std::size_t i = 0; i < results.datacenters.size(); ++i)
            write(datacenters_[i], results.datacenters[i].metrics, MetricScope::Datacenter);
        for (std::size_t i = 0; i < results.groups.size(); ++i)
            write(groups_[i], results.groups[i].metrics, MetricScope::Group);
        for (std::size_t i = 0; i < results.sources.size(); ++i)
            write(sources_[i], results.sources[i].metrics, MetricScope::Cloudlets);
        const std::vector<std::string>& names = state_->workload.categories;
        for (NamedMetrics& category : results.categories)
            write(categories_[std::ranges::find(names, category.name) - names.begin()],
                  category.metrics, MetricScope::Cloudlets);
    }

private:
    struct Sums {
        bool has_hosts = false;
        double host_failures = 0, vms_lost = 0, interruptions = 0, lost_mi = 0;
        Integral hosts, hosts_down;
    };

    void post(CloudletId cloudlet, std::uint32_t datacenter, double interruptions, double lost_mi) {
        for (Sums* account :
             {&whole_, &datacenters_[datacenter], &sources_[state_->workload.source[cloudlet]],
              &categories_[state_->workload.category[cloudlet]]}) {
            account->interruptions += interruptions;
            account->lost_mi += lost_mi;
        }
    }

    void write(const Sums& account, Metrics& metrics, MetricScope scope) const {
        if (scope != MetricScope::Cloudlets)
            metrics.vms_lost = account.vms_lost;
        if (scope != MetricScope::Group) {
            metrics.interruptions = account.interruptions;
            metrics.lost_work_mi = account.lost_mi;
        }
        if (!account.has_hosts)
            return;
        metrics.host_failures = account.host_failures;
        if (const double leased_s = account.hosts.until(state_->now); leased_s > 0)
            metrics.availability = 1 - account.hosts_down.until(state_->now) / leased_s;
    }

    bool is_on_;
    bool keeps_downtimes_;
    Sums whole_;
    std::vector<Sums> datacenters_, groups_, sources_, categories_;
    std::unordered_map<std::uint32_t, std::size_t> open_downtimes_; ///< Their places, by host.
    /// For each cloudlet with saved progress, the datacenter of its latest loss.
    std::unordered_map<CloudletId, std::uint32_t> saved_in_;
};

} // namespace lotka
