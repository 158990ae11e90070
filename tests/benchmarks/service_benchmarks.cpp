#include "engine/io/scenario_file.hpp"
#include "tests/benchmarks/peak_memory.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace {

using namespace lotka;

/// `count` services of `vms_each` VMs. Calls take 30 s on average, as in `run/queues`.
/// `callsOf(i)` gives the calls of service i.
std::string services(int count, int vms_each, const std::function<std::string(int)>& callsOf,
                     const std::string& source) {
    std::vector<std::string> vms, all;
    for (int i = 0; i < count; ++i) {
        vms.push_back(
            fmt::format("{{name: s{}, count: {}, mips: 1000, sharing: space}}", i, vms_each));
        all.push_back(fmt::format(
            "{{name: s{}, length_mi: {{kind: uniform, min: 10000, max: 50000}}, calls: [{}]}}", i,
            callsOf(i)));
    }
    return fmt::format("{{vms: [{}], services: [{}], workload: [{{service: s0, {}}}]}}",
                       fmt::join(vms, ","), fmt::join(all, ","), source);
}

/// It keeps `vms` VMs 80% busy.
std::string stream(int requests, int vms = 100, const char* more = "") {
    return fmt::format("count: {}, arrival: {{kind: poisson, rate_per_s: {}}}{}", requests,
                       0.8 * vms / 30, more);
}

std::string chain(int length, const std::string& source, const char* client = "{}") {
    return services(
        length, 100,
        [&](int i) {
            return i + 1 < length ? fmt::format("{{to: s{}, client: {}}}", i + 1, client) : "";
        },
        source);
}

std::string moreRequests(int requests) {
    return chain(5, stream(requests));
}

std::string withTimeouts(int requests) {
    return chain(5, stream(requests, 100, ", client: {timeout_s: 900, retries: 2}"),
                 "{timeout_s: 800}");
}

/// A tree in which each service calls three others, one after another.
std::string moreServices(int count) {
    return services(
        count, 10,
        [&](int i) {
            std::vector<std::string> calls;
            for (int callee = 3 * i + 1; callee < std::min(3 * i + 4, count); ++callee)
                calls.push_back(fmt::format("{{to: s{}}}", callee));
            return fmt::to_string(fmt::join(calls, ","));
        },
        stream(50'000, 10));
}

/// Each user sends about twenty requests, to a fleet that grows with their number.
std::string moreUsers(int users) {
    return fmt::format("{{duration_s: 200, vms: [{{count: {}, mips: 1000}}], workload: [{{users: "
                       "{}, think_s: {{kind: exponential, mean: 9}}, length_mi: {{kind: "
                       "exponential, mean: 100}}}}]}}",
                       users / 50, users);
}

/// The same million requests, of which each makes this many calls.
std::string moreCalls(int calls) {
    return chain(calls, stream(1'000'000));
}

/// From the text to the metrics and the timeline. `calls` compares with the `cloudlets` of
/// `run/queues`.
void calls(benchmark::State& state, std::string (*yaml)(int)) {
    const PeakMemory memory(state);
    double calls = 0;
    for ([[maybe_unused]] auto turn : state) {
        const Study study =
            prepareStudy(parseScenario(yaml(static_cast<int>(state.range(0))), ""), {"bench.yaml"});
        const Results results = simulate(study.cases[0], {.recording = {1000}});
        calls = results.services.empty() ? results.metrics.arrived : 0;
        for (const NamedMetrics& service : results.services)
            calls += service.metrics.arrived;
    }
    state.counters["calls"] = {calls, benchmark::Counter::kIsIterationInvariantRate};
}

} // namespace

BENCHMARK_CAPTURE(calls, requests, moreRequests)->Arg(200'000)->Arg(2'000'000);
BENCHMARK_CAPTURE(calls, with_timeouts, withTimeouts)->Arg(200'000);
BENCHMARK_CAPTURE(calls, services, moreServices)->Arg(10)->Arg(100);
BENCHMARK_CAPTURE(calls, users, moreUsers)->Arg(10'000)->Arg(100'000);
BENCHMARK_CAPTURE(calls, of_each_request, moreCalls)->Arg(1)->Arg(10);
