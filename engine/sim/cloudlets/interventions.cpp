#include "engine/sim/cloudlets/interventions.hpp"

namespace lotka {

CloudletId Interventions::add(const NewCloudlet& cloudlet, double time_s) {
    const auto require = [](bool holds, const char* fault) {
        if (!holds)
            throw InputError({}, std::string("a cloudlet cannot be added: ").append(fault));
    };
    const Workload& workload = run_.state.workload;
    require(cloudlet.source < workload.sources.size(), "the scenario has no such source");
    require(cloudlet.length_mi >= 0 && cloudlet.length_mi <= limits::magnitude,
            "its length_mi must be from 0 to 1e15");
    require(cloudlet.pes >= 1 && cloudlet.deadline_s >= 0,
            "its pes must be at least 1, and its deadline_s at least 0");
    require(workload.size() < limits::cloudlets, "the run is at its limit of cloudlets");
    const CloudletId born = Lifecycle(run_).bear(cloudlet, time_s);
    births_.add(time_s, born);
    return born;
}

void Interventions::cancel(CloudletId cloudlet, double time_s) {
    if (cloudlet >= run_.state.workload.size())
        throw InputError({}, "there is no cloudlet " + std::to_string(cloudlet) + " to cancel");
    cancellations_.add(time_s, cloudlet);
}

[[gnu::noinline]] void Interventions::carryOutNext(double until_s) {
    run_.heartbeat();
    if (births_.nextTime() <= until_s) {
        const CloudletId born = births_.take();
        run_.state.born.add(run_.state.workload, born);
        return broker_.arrive(born);
    }
    const CloudletId cloudlet = cancellations_.take();
    if (const CloudletState state = run_.state.stateOf(cloudlet);
        state == CloudletState::Expected || hasEnded(state))
        return;
    broker_.withdraw(cloudlet);
    deliveries_.abandon(cloudlet, Status::Unfinished, "it was cancelled");
}

} // namespace lotka
