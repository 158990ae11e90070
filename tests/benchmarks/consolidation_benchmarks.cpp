#include "app/document/examples.hpp"
#include "engine/io/scenario_file.hpp"

#include <benchmark/benchmark.h>
#include <fmt/format.h>

namespace {

using namespace lotka;

/// CloudSim's PlanetLab datacenter, `times` as large, with loads of about that day's mean and
/// spread.
std::string dayOfTenants(std::int64_t times, const char* consolidator) {
    const auto hosts = [&](int mips, const char* table_w) {
        return fmt::format("{{count: {}, pes: 2, mips: {}, ram_mb: 4096, bandwidth_mbps: 1000, "
                           "sleep_when_empty: true, power: {{table_w: [{}]}}, overcommit: {{cpu: "
                           "100, ram: 100, bandwidth: 100}}}}",
                           400 * times, mips, table_w);
    };
    std::vector<std::string> vms;
    for (const auto& [mips, ram_mb] :
         {std::pair{2500, 870}, {2000, 1740}, {1000, 1740}, {500, 613}})
        vms.push_back(fmt::format("{{count: {}, mips: {}, ram_mb: {}, bandwidth_mbps: 100, load: "
                                  "{{kind: wander, mean: 0.11, spread: 1, stddev: 0.09, memory: "
                                  "0.2}}}}",
                                  263 * times, mips, ram_mb));
    return fmt::format("{{duration_s: 86400, datacenters: [{{hosts: [{}, {}]}}], vms: [{}], "
                       "policies: {{consolidator: {}}}}}",
                       hosts(1860, "86, 89.4, 92.6, 96, 99.5, 102, 106, 108, 112, 114, 117"),
                       hosts(2660, "93.7, 97, 101, 105, 110, 116, 121, 125, 129, 133, 135"),
                       joined(vms), consolidator);
}

/// Checking the scenario, the run and its timeline.
void consolidate(benchmark::State& state, const char* consolidator) {
    const std::string yaml = dayOfTenants(state.range(0), consolidator);
    Metrics metrics;
    for ([[maybe_unused]] auto turn : state) {
        const Study study = prepareStudy(parseScenario(yaml, ""), {exampleFile("benchmark.yaml")});
        metrics = simulate(study.cases[0], {.recording = {1000}}).metrics;
    }
    state.counters["energy_kwh"] = metrics.energy_kwh;
    state.counters["vm_migrations"] = metrics.vm_migrations;
}

} // namespace

BENCHMARK_CAPTURE(consolidate, threshold, "threshold")->Arg(1)->Arg(10);
BENCHMARK_CAPTURE(consolidate, mad, "mad")->Arg(1)->Arg(10);
BENCHMARK_CAPTURE(consolidate, iqr, "iqr")->Arg(1)->Arg(10);
BENCHMARK_CAPTURE(consolidate, lr, "lr")->Arg(1)->Arg(10);
BENCHMARK_CAPTURE(consolidate, pack, "pack")->Arg(1)->Arg(10);
