#include "engine/io/scenario_file.hpp"

#include <benchmark/benchmark.h>
#include <fmt/format.h>

#include <chrono>

namespace {

using namespace lotka;

struct Setup {
    const char* network = "";
    const char* router = "none";
    const char* link = "";
    const char* sizes = "";
    const char* failures = "";
};

/// A million cloudlets from six sources, on 17 space-shared VMs in each of six datacenters, at 80%
/// load.
std::string sixRegions(const Setup& setup) {
    std::string datacenters, vms, sources;
    for (const std::string& name : worldNetwork().regions) {
        const std::string region = *setup.network ? "region: " + name + ", " : "";
        datacenters +=
            fmt::format("{{name: {}, {}{}hosts: [{{count: 6, pes: 4, {}mips: 1000}}]}}, ", name,
                        region, setup.link, setup.failures);
        vms += fmt::format("{{count: 17, mips: 1000, sharing: space, datacenter: {}}}, ", name);
        sources += fmt::format(
            "{{name: {}, {}{}count: 166667, arrival: {{kind: poisson, rate_per_s: 0.45}}, "
            "length_mi: {{kind: uniform, min: 10000, max: 50000}}}}, ",
            name, region, setup.sizes);
    }
    return fmt::format(
        "{{{}datacenters: [{}], vms: [{}], workload: [{}], policies: {{router: {}}}}}",
        setup.network, datacenters, vms, sources, setup.router);
}

double secondsOf(const Setup& setup) {
    const auto start = std::chrono::steady_clock::now();
    const Study study = prepareStudy(parseScenario(sixRegions(setup), ""), {"benchmark.yaml"});
    benchmark::DoNotOptimize(simulate(study.cases[0], {.recording = {1000}}).metrics.completed);
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

/// `times_plain` compares it with the same cloud without a network, a router or failures, run in
/// turn.
void regions(benchmark::State& state, const Setup& setup) {
    double own_s = 0, plain_s = 0;
    for ([[maybe_unused]] auto turn : state) {
        plain_s += secondsOf({});
        const double seconds = secondsOf(setup);
        own_s += seconds;
        state.SetIterationTime(seconds);
    }
    state.counters["times_plain"] = own_s / plain_s;
}

} // namespace

BENCHMARK_CAPTURE(regions, latency, Setup{"network: world, ", "nearest"})->UseManualTime();
BENCHMARK_CAPTURE(regions, links,
                  Setup{"network: world, ", "nearest", "link_mbps: 100, ",
                        "input_mb: 1, output_mb: 5, "})
    ->UseManualTime();
BENCHMARK_CAPTURE(
    regions, failures,
    Setup{.failures = "failures: {up_s: {kind: exponential, mean: 20000}, repair_s: 600}, "})
    ->UseManualTime();
