#include "engine/sim/recorder.hpp"

#include "engine/sim/cloudlets/broker.hpp"
#include "engine/sim/foresight.hpp"

#include <cmath>

namespace lotka {

Recorder::Recorder(const RunState& state, const Meters& meters, const Broker& broker,
                   const Recording& recording, Results& results)
    : state_(state), meters_(meters), broker_(broker), recording_(recording), results_(results),
      load_thinner_(2 * recording.samples + 2), gap_s_(state.scenario.sample_s.value_or(0x1p-30)),
      next_s_(recording.samples > 0 ? 0 : infinity) {}

[[gnu::noinline]] void Recorder::catchUp(double time_s) {
    const double known_end_s =
        std::max(time_s, state_.scenario.duration_s.value_or(state_.workload.lastArrival()));
    if (!state_.scenario.sample_s) {
        while (known_end_s / gap_s_ > static_cast<double>(recording_.samples))
            halve();
    }
    refuseTooManySamples(state_.scenario, known_end_s);
    Sample state = sample();
    while ((next_s_ = static_cast<double>(results_.timeline.size()) * gap_s_) < time_s) {
        if (recording_.loads)
            load_thinner_.offer(results_.loads, results_.timeline.size(),
                                [&] { return loadSample(); });
        state.time_s = next_s_;
        results_.timeline.push_back(state);
    }
}

void Recorder::finish() {
    sampleBefore(std::nextafter(state_.now, infinity));
    results_.last_sample = sample();
    results_.last_sample.time_s = state_.now;
}

void Recorder::halve() {
    gap_s_ *= 2;
    keepEveryOther(results_.timeline);
    keepEveryOther(results_.loads);
}

Sample Recorder::sample() const {
    Sample now;
    meters_.sample(now);
    return now;
}

LoadSample Recorder::loadSample() {
    LoadSample loads{next_s_};
    results_.queue_names.clear();
    auto on_vms = static_cast<float>(state_.totals.present - state_.totals.running);
    for (const auto& [name, length] : broker_.queues()) {
        results_.queue_names.push_back(name);
        loads.queues.push_back(static_cast<float>(length));
        on_vms -= loads.queues.back();
    }
    results_.queue_names.emplace_back("waiting on VMs");
    loads.queues.push_back(std::max(on_vms, 0.0F));
    const auto share = [](std::int64_t claimed, std::int64_t pes) {
        return pes > 0 ? static_cast<float>(claimed) / static_cast<float>(pes) : std::nanf("");
    };
    for (const Totals& datacenter : state_.datacenter_totals)
        loads.datacenters.push_back(share(datacenter.claimed_pes, datacenter.ready_pes));
    for (const Vm& vm : std::span(state_.vms).first(std::min(sampled_vms, state_.vms.size())))
        loads.vms.push_back(vm.isTenant() && vm.isLeased()
                                ? static_cast<float>(vm.askedMips() / vm.capacityMips())
                                : share(vm.claimed_pes, vm.isLeased() ? vm.pes : 0));
    const std::span<const Host> hosts = state_.hosts.all();
    for (const Host& host :
         hosts.first(state_.shares_hosts ? std::min(sampled_hosts, hosts.size()) : 0))
        loads.hosts.push_back(host.vms > 0
                                  ? static_cast<float>(host.used_mips / host.group->capacity.mips)
                                  : std::nanf(""));
    return loads;
}

} // namespace lotka
