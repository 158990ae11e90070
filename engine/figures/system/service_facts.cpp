#include "engine/figures/system/service_facts.hpp"

#include <fmt/format.h>

namespace lotka {
namespace {

constexpr std::size_t stretches = 48;

/// What one service did between two samples.
struct Stretch {
    Stretch(const std::vector<Sample>& timeline, std::size_t first, std::size_t last, int pes) {
        const Sample &from = timeline[first], &to = timeline[last];
        utilization =
            std::clamp((to.used_mi - from.used_mi) / (to.leased_mi - from.leased_mi), 0.0, 1.0);
        response_s = (to.response_sum_s - from.response_sum_s) / (to.completed - from.completed);
        const auto samples = static_cast<double>(last - first);
        double present = 0, vms = 0, ready = 0;
        for (const Sample& sample : std::span(timeline).subspan(first + 1, last - first)) {
            present += (sample.running + sample.waiting) / samples;
            waiting += sample.waiting / samples;
            vms += sample.vms / samples;
            ready += (sample.vms - sample.booting) / samples;
        }
        busy = ready > 0 ? std::min(utilization * vms / ready, 1.0) : 1;
        delayed = present - utilization * vms * pes;
    }

    double utilization = absent, response_s = absent;
    double busy = 0;    ///< The utilization of the VMs that have booted.
    double delayed = 0; ///< The mean of the calls beyond those that its busy PEs would run alone.
    double waiting = 0; ///< The mean of the calls that have not started.
};

/// Adds up stretches, and names the bottleneck among them.
class Judge {
public:
    Judge(const Scenario& scenario, const Results& results)
        : scenario_(scenario), histories_(results.service_histories), saturated_(histories_.size()),
          placeless_(histories_.size()) {}

    Stretch add(std::uint32_t service, std::size_t first, std::size_t last) {
        const Stretch stretch(histories_[service].timeline, first, last,
                              scenario_.unitGroup(service).pes);
        if (stretch.busy >= 0.8 && stretch.delayed >= 1)
            saturated_[service] += stretch.delayed;
        else if (stretch.waiting >= 1 && limitsPlaces(service))
            placeless_[service] += stretch.waiting;
        return stretch;
    }

    std::optional<Bottleneck> verdict() const {
        if (const auto most = std::ranges::max_element(saturated_);
            most != saturated_.end() && *most > 0)
            return Bottleneck{static_cast<std::uint32_t>(most - saturated_.begin()),
                              "Its VMs are saturated, and its calls wait for their PEs."};
        std::vector<double> own = placeless_;
        for (const Operation& operation : scenario_.operations)
            for (const CallRule& rule : operation.calls)
                for (const std::uint32_t to : rule.to)
                    if (const std::uint32_t callee = scenario_.operations[to].service;
                        std::max(callee, operation.service) < own.size() &&
                        callee != operation.service && placeless_[callee] > 0)
                        own[operation.service] = 0;
        if (const auto most = std::ranges::max_element(own); most != own.end() && *most > 0)
            return Bottleneck{static_cast<std::uint32_t>(most - own.begin()),
                              "Its calls wait for places, though its VMs have time to spare."};
        return std::nullopt;
    }

private:
    bool limitsPlaces(std::uint32_t service) const {
        return std::ranges::any_of(scenario_.services[service].groups, [&](std::uint32_t group) {
            return scenario_.vms[group].limitsPlaces();
        });
    }

    const Scenario& scenario_;
    const std::vector<ServiceHistory>& histories_;
    std::vector<double> saturated_, placeless_; ///< By service: the calls held up in either way.
};

std::size_t strideOf(const Results& results) {
    return results.timeline.size() / stretches + 1;
}

} // namespace

std::string loadText(double utilization, double response_s) {
    if (std::isnan(utilization))
        return "no VM";
    std::string busy = wholePercent(utilization) + " busy";
    if (std::isnan(response_s))
        return busy;
    const double shown = response_s < 1 ? 1000 * response_s : response_s;
    return fmt::format("{} · {} {}", busy,
                       shown < 10 ? fmt::format("{:.2g}", shown) : roundedText(std::round(shown)),
                       response_s < 1 ? "ms" : "s");
}

std::optional<Bottleneck> bottleneckOfRun(const Scenario& scenario, const Results& results) {
    Judge judge(scenario, results);
    const std::size_t stride = strideOf(results);
    for (std::uint32_t service = 0; service < results.service_histories.size(); ++service)
        for (std::size_t last = stride; last < results.timeline.size(); last += stride)
            judge.add(service, last - stride, last);
    return judge.verdict();
}

SystemFacts serviceFactsAt(const LiveRun& run, double time_s) {
    const Results& results = run.results;
    SystemFacts facts;
    if (results.timeline.size() < 2)
        return facts;
    const auto last = static_cast<std::size_t>(std::max<std::ptrdiff_t>(
        std::ranges::upper_bound(results.timeline, time_s, {}, &Sample::time_s) -
            results.timeline.begin() - 1,
        1));
    const std::size_t first = last - std::min(last, strideOf(results));
    Judge judge(*run.scenario, results);
    for (std::uint32_t service = 0; const ServiceHistory& history : results.service_histories) {
        const Stretch stretch = judge.add(service++, first, last);
        facts.parts["services." + history.name] = {
            .result = loadText(stretch.utilization, stretch.response_s),
            .count = "× " + roundedText(history.timeline[last].vms),
            .load = stretch.utilization,
            .peak = stretch.utilization,
            .response_s = stretch.response_s};
    }
    if (const std::optional<Bottleneck> found = judge.verdict())
        facts.parts["services." + results.service_histories[found->service].name].bottleneck =
            found->reason;
    return facts;
}

} // namespace lotka
