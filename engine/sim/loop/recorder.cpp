#include "engine/sim/loop/recorder.hpp"

#include "engine/sim/cloudlets/brokers.hpp"
#include "engine/sim/estimates/run_length.hpp"

#include <cmath>

namespace lotka {

Recorder::Recorder(const RunContext& run, const Brokers& brokers)
    : brokers_(brokers), recording_(run.options.recording),
      load_thinner_(2 * recording_.samples + 2),
      gap_s_(run.state.scenario.sample_s.value_or(0x1p-30)),
      next_s_(recording_.samples > 0 ? 0 : infinity) {}

[[gnu::noinline]] void Recorder::catchUp(Books& books, double time_s) {
    const Scenario& scenario = books.state.scenario;
    Results& results = books.results;
    const double known_end_s =
        std::max(time_s, scenario.duration_s.value_or(books.state.workload.lastArrival()));
    while (!scenario.sample_s && known_end_s / gap_s_ > static_cast<double>(recording_.samples)) {
        gap_s_ *= 2;
        keepEveryOther(results.timeline);
        keepEveryOther(results.loads);
        for (ServiceHistory& history : results.service_histories)
            keepEveryOther(history.timeline);
    }
    refuseTooManySamples(scenario, known_end_s);
    Sample sample;
    books.meters.sample(sample);
    while ((next_s_ = static_cast<double>(results.timeline.size()) * gap_s_) < time_s) {
        if (recording_.loads)
            load_thinner_.offer(results.loads, results.timeline.size(),
                                [&] { return loadSample(books.state, results); });
        sample.time_s = next_s_;
        results.timeline.push_back(sample);
    }
    for (std::uint32_t service = 0; ServiceHistory & history : results.service_histories) {
        Sample of_service;
        books.meters.sample(service++, of_service);
        while (history.timeline.size() < results.timeline.size()) {
            of_service.time_s = results.timeline[history.timeline.size()].time_s;
            history.timeline.push_back(of_service);
        }
    }
}

void Recorder::finish(Books& books) {
    sampleBefore(books, std::nextafter(books.state.now, infinity));
    books.meters.sample(books.results.last_sample);
    books.results.last_sample.time_s = books.state.now;
    for (std::uint32_t service = 0; ServiceHistory & history : books.results.service_histories) {
        books.meters.sample(service++, history.last_sample);
        history.last_sample.time_s = books.state.now;
    }
}

LoadSample Recorder::loadSample(const RunState& state, Results& results) const {
    LoadSample loads{next_s_};
    results.queue_names.clear();
    auto on_vms = static_cast<float>(state.totals.present - state.totals.running);
    for (const auto& [name, length] : brokers_.queues()) {
        results.queue_names.push_back(name);
        loads.queues.push_back(static_cast<float>(length));
        on_vms -= loads.queues.back();
    }
    results.queue_names.emplace_back("waiting on VMs");
    loads.queues.push_back(std::max(on_vms, 0.0F));
    const auto share = [](std::int64_t claimed, std::int64_t pes) {
        return pes > 0 ? static_cast<float>(claimed) / static_cast<float>(pes) : std::nanf("");
    };
    for (const Totals& datacenter : state.datacenter_totals)
        loads.datacenters.push_back(share(datacenter.claimed_pes, datacenter.ready_pes));
    for (const Vm& vm : std::span(state.vms).first(std::min(limits::sampled_vms, state.vms.size())))
        loads.vms.push_back(vm.isTenant() && vm.isLeased()
                                ? static_cast<float>(vm.askedMips() / vm.capacityMips())
                                : share(vm.claimed_pes, vm.isLeased() ? vm.pes : 0));
    const std::span<const Host> hosts = state.hosts.all();
    for (const Host& host :
         hosts.first(state.shares_hosts ? std::min(limits::sampled_hosts, hosts.size()) : 0))
        loads.hosts.push_back(host.vms > 0
                                  ? static_cast<float>(host.used_mips / host.group->capacity.mips)
                                  : std::nanf(""));
    return loads;
}

} // namespace lotka
