#include "engine/policies/planners/trip_model.hpp"

#include "engine/sim/meters/machines/billing.hpp"
#include "engine/sim/network/links.hpp"

namespace lotka::policies {

TripModel::TripModel(const Cloud& cloud, std::span<const CloudletId> batch)
    : scenario_(cloud.scenario()), now_(cloud.now()) {
    const Workload& workload = cloud.workload();
    // Where its datacenter is known beforehand, a lone cloudlet travels before it meets a planner.
    const bool plan_picks_datacenter = !cloud.datacenter() && scenario_.datacenters.size() > 1;
    for (const CloudletId cloudlet : batch) {
        const Task* task = workload.isTask(cloudlet) ? &workload.taskOf(cloudlet) : nullptr;
        const bool has_input = !task || task->parents.empty();
        const bool answers = !task || task->children.empty();
        travellers_.push_back({workload.source[cloudlet],
                               has_input && (task || plan_picks_datacenter), answers,
                               has_input ? workload.input_mb[cloudlet] : 0,
                               answers ? workload.output_mb[cloudlet] : 0});
    }
}

double TripModel::outSeconds(std::size_t task, std::uint32_t datacenter) const {
    const Traveller& of = travellers_[task];
    return of.sets_out
               ? scenario_.latencyOut(of.source, datacenter) + linkSeconds(of.input_mb, datacenter)
               : 0;
}

double TripModel::backSeconds(std::size_t task, std::uint32_t datacenter) const {
    const Traveller& of = travellers_[task];
    return of.answers ? linkSeconds(of.output_mb, datacenter) +
                            scenario_.latencyBack(of.source, datacenter)
                      : 0;
}

double TripModel::cost(std::size_t task, std::uint32_t datacenter) const {
    return transferCost(scenario_, datacenter,
                        travellers_[task].input_mb + travellers_[task].output_mb);
}

std::vector<double> TripModel::landings(const std::vector<std::uint32_t>& datacenters) const {
    std::vector<Transfer> inputs;
    inputs.reserve(travellers_.size());
    for (std::size_t task = 0; const Traveller& of : travellers_) {
        const std::uint32_t datacenter = datacenters[task++];
        inputs.push_back({now_ + (of.sets_out ? scenario_.latencyOut(of.source, datacenter) : 0),
                          Links::into(datacenter), of.sets_out ? of.input_mb : 0});
    }
    return endsOf(inputs);
}

double TripModel::lastAnswer(const std::vector<std::uint32_t>& datacenters,
                             const std::vector<double>& finish_s) const {
    std::vector<Transfer> outputs;
    outputs.reserve(travellers_.size());
    for (std::size_t task = 0; task < travellers_.size(); ++task)
        outputs.push_back(
            {finish_s[task], Links::outOf(datacenters[task]), travellers_[task].output_mb});
    const std::vector<double> sent_s = endsOf(outputs);
    double last_s = now_;
    for (std::size_t task = 0; task < travellers_.size(); ++task)
        if (const Traveller& of = travellers_[task]; of.answers)
            last_s = std::max(last_s,
                              sent_s[task] + scenario_.latencyBack(of.source, datacenters[task]));
    return last_s;
}

std::vector<double> TripModel::endsOf(const std::vector<Transfer>& transfers) const {
    std::vector<double> ends_s;
    std::vector<std::uint32_t> slow; // Those that take time.
    for (const Transfer& transfer : transfers) {
        if (linkSeconds(transfer.mb, Links::datacenterOf(transfer.link)) > 0)
            slow.push_back(static_cast<std::uint32_t>(ends_s.size()));
        ends_s.push_back(transfer.from_s);
    }
    if (slow.empty())
        return ends_s;
    std::ranges::sort(slow, {}, [&](std::uint32_t i) { return transfers[i].from_s; });
    Links links(scenario_);
    const auto endAllBefore = [&](double time_s) {
        for (double end_s = links.nextEnd(); end_s < time_s; end_s = links.nextEnd())
            ends_s[links.endNext(end_s)] = end_s;
    };
    for (const std::uint32_t i : slow) {
        endAllBefore(transfers[i].from_s);
        links.start(transfers[i].from_s, transfers[i].link, i, transfers[i].mb);
    }
    endAllBefore(infinity);
    return ends_s;
}

} // namespace lotka::policies
