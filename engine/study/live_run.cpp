#include "engine/study/live_run.hpp"

namespace lotka {

std::shared_ptr<const LiveRun> liveRun(std::shared_ptr<const Scenario> scenario,
                                       std::size_t replication, const std::stop_token& stop,
                                       const decltype(RunOptions::observer)& observer,
                                       Detail detail) {
    const bool in_brief = detail == Detail::Curves;
    auto run = std::make_shared<LiveRun>();
    run->results = simulate(*scenario, {replication,
                                        {1000, in_brief ? 0 : LiveRun::most_recorded, !in_brief,
                                         detail == Detail::Accounts},
                                        stop,
                                        observer});
    run->scenario = std::move(scenario);
    run->replication = replication;
    return run;
}

std::shared_ptr<const LiveRun> partialRun(std::shared_ptr<const Scenario> scenario,
                                          const Results& so_far, double done) {
    return std::make_shared<LiveRun>(LiveRun{std::move(scenario),
                                             {.horizon_s = so_far.timeline.back().time_s,
                                              .timeline = so_far.timeline,
                                              .signal = so_far.signal,
                                              .service_histories = so_far.service_histories},
                                             done});
}

Results resultsOfService(const Results& whole, const std::string& name) {
    Results part{.horizon_s = whole.horizon_s};
    if (const auto history =
            std::ranges::find(whole.service_histories, name, &ServiceHistory::name);
        history != whole.service_histories.end()) {
        part.timeline = history->timeline;
        part.last_sample = history->last_sample;
        part.signal = history->signal;
        part.distribution = history->distribution;
    }
    const auto service = std::ranges::find(whole.services, name, &NamedMetrics::name);
    if (service == whole.services.end())
        return part;
    part.metrics = service->metrics;
    std::ranges::copy_if(
        whole.decisions, std::back_inserter(part.decisions),
        [&](const Decision& made) { return made.service == service - whole.services.begin(); });
    return part;
}

std::shared_ptr<const LiveRun> runOfService(std::shared_ptr<const LiveRun> whole,
                                            const std::string& name) {
    const std::vector<Service>& services = whole->scenario->services;
    const auto service = static_cast<std::uint32_t>(
        std::ranges::find(services, name, &Service::name) - services.begin());
    if (service == services.size())
        return nullptr;
    return std::make_shared<const LiveRun>(
        LiveRun{std::make_shared<const Scenario>(seenByService(*whole->scenario, service)),
                resultsOfService(whole->results, name), whole->progress, whole->replication,
                std::move(whole), service});
}

} // namespace lotka
