#include "app/document/examples.hpp"
#include "engine/io/scenario_file.hpp"
#include "engine/policies/planners/evaluator.hpp"

#include <QCoreApplication>
#include <QProcess>
#include <benchmark/benchmark.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <numeric>

namespace {

using namespace lotka;

Study studyOf(const std::string& yaml) {
    return prepareStudy(parseScenario(yaml, ""), {exampleFile("benchmark.yaml")});
}

/// Lengths average 30 s. A load of 0 sends all at once.
std::string stream(double count, int vms, const char* sharing, double load,
                   const char* scheduler = "round-robin") {
    return fmt::format(
        "{{vms: [{{count: {}, mips: 1000, sharing: {}}}], policies: {{scheduler: {}}}, workload: "
        "[{{count: {}, length_mi: {{kind: uniform, min: 10000, max: 50000}}, arrival: {}}}]}}",
        vms, sharing, scheduler, count,
        load > 0 ? fmt::format("{{kind: poisson, rate_per_s: {}}}", load * vms / 30) : "at");
}

std::string manyHosts(const char* placement) {
    return fmt::format("{{datacenters: [{{hosts: [{{count: 50000, pes: 4, mips: 1000, power: "
                       "{{idle_w: 86, max_w: 117}}}}]}}], vms: [{{count: 100000, mips: 1000}}],"
                       " workload: [{{count: 100000, length_mi: {{kind: exponential, mean: "
                       "9000}}}}], policies: {{placement: {}}}}}",
                       placement);
}

/// Cloudlets wait for a wide VM that a scaler leases only now and then.
std::string stranded(int count) {
    return fmt::format(
        "{{vms: [{{count: 20, pool: 60, mips: 1000, sharing: space}}, {{count: 0, pool: 2, pes: 4, "
        "mips: 1000, sharing: space}}], workload: [{{count: {}, arrival: {{kind: wave, "
        "min_rate_per_s: 1, max_rate_per_s: 40, period_s: 100}}, length_mi: {{kind: exponential, "
        "mean: 1000}}, pes: {{kind: choice, values: [1, 4], weights: [9, 1]}}}}], policies: "
        "{{scaler: {{kind: step, interval_s: 5}}}}}}",
        count);
}

/// One overloaded VM, whose queue of mixed widths grows for the whole run.
std::string backfill(int count) {
    return fmt::format(
        "{{vms: [{{pes: 4, mips: 1000, sharing: space-backfill}}], workload: [{{count: {}, "
        "arrival: {{kind: poisson, rate_per_s: 2}}, length_mi: {{kind: exponential, mean: 1000}}, "
        "pes: {{kind: choice, values: [1, 2, 4]}}}}]}}",
        count);
}

std::string withAccounts(const std::string& flow_map) {
    return "{accounts: true, " + flow_map.substr(1);
}

/// Checking the scenario, drawing the cloudlets, the run and its timeline.

void run(benchmark::State& state, const std::string& yaml) {
    Metrics metrics;
    for ([[maybe_unused]] auto turn : state)
        metrics = simulate(studyOf(yaml).cases[0], {.recording = {1000}}).metrics;
    state.counters["cloudlets"] = {metrics.completed,
                                   benchmark::Counter::kIsIterationInvariantRate};
    state.counters["response_s"] = metrics.response_mean_s;
}

void growth(benchmark::State& state, std::string (*yaml)(int)) {
    run(state, yaml(static_cast<int>(state.range(0))));
}

std::string heftBag(int count) {
    return stream(count, 20, "space", 0, "heft");
}
std::string annealOnline(int count) {
    return stream(count, 20, "space", 0.9, "anneal");
}

/// One spot VM, which is lost every 50 cloudlets while all the others wait.
std::string queueOnSpotVms(int count) {
    return fmt::format("{{vms: [{{mips: 1000, boot_s: 10, lifetime_s: 500}}], workload: [{{count: "
                       "{}, length_mi: 10000}}], policies: {{scheduler: fcfs}}}}",
                       count);
}

/// A plan for each cloudlet, and a lost VM for every two.
std::string heftOnSpotVms(int count) {
    return fmt::format("{{vms: [{{count: 5, mips: 1000, price_per_hour: 1, lifetime_s: {{kind: "
                       "exponential, mean: 100}}}}], workload: [{{count: {}, length_mi: 1000, "
                       "arrival: {{kind: poisson, rate_per_s: 0.1}}}}], policies: {{scheduler: "
                       "heft}}}}",
                       count);
}

void simgrid(benchmark::State& state, const char* workload) {
    QProcess peer;
    for ([[maybe_unused]] auto turn : state) {
        peer.start(QCoreApplication::applicationDirPath() + "/simgrid-peer", {workload});
        peer.waitForFinished(-1);
    }
    const QList<QByteArray> figures = peer.readAll().split(' ');
    if (figures.size() < 2)
        return state.SkipWithError("install libsimgrid-dev for this comparison");
    state.counters["cloudlets/s"] = figures[0].toDouble();
    state.counters["response_s"] = figures[1].toDouble();
}

void sweep(benchmark::State& state) {
    std::vector<int> values(20);
    std::ranges::generate(values, [value = 0]() mutable { return value += 10; });
    const auto jobs = static_cast<std::size_t>(state.range(0));
    const std::string axes =
        fmt::format("sweep={{policies.scaler.alpha: [{0}], policies.scaler.gamma: [{0}]}}",
                    fmt::join(values, ","));
    for ([[maybe_unused]] auto turn : state)
        state.counters["runs"] =
            static_cast<double>(runStudy(loadStudy(exampleFile("alvec-reactive.yaml"),
                                                   {axes, "replications=10"}, {jobs}),
                                         {jobs})
                                    .runs.size());
}

void evaluator(benchmark::State& state) {
    const Scenario scenario = loadStudy(exampleFile("workflows.yaml")).cases[0];
    RunState run_state(scenario, drawWorkload(scenario, 0), 0, false, false);
    for (const VmGroup& group : scenario.vms) {
        for (std::size_t i = 0; i < group.count; ++i) {
            Vm& vm =
                run_state.vms.emplace_back(static_cast<VmId>(run_state.vms.size()), group, group);
            vm.state = VmState::Ready;
            vm.host = vm.datacenter = vm.id % 3;
        }
    }
    const Cloud cloud(run_state, {});
    std::vector<CloudletId> batch(run_state.workload.size());
    std::iota(batch.begin(), batch.end(), 0);
    policies::Evaluator scorer(cloud, batch, {});
    Random random(1, 0, "");
    std::vector<policies::Schedule> schedules(
        1000, {std::vector<std::uint32_t>(batch.size()), scorer.levelOrder()});
    for (policies::Schedule& schedule : schedules)
        std::ranges::generate(schedule.machine, [&] { return random.below(run_state.vms.size()); });
    std::size_t next = 0;
    for ([[maybe_unused]] auto turn : state)
        benchmark::DoNotOptimize(scorer.objectives(schedules[next++ % schedules.size()]));
    state.counters["schedules"] = {1, benchmark::Counter::kIsIterationInvariantRate};
}

} // namespace

BENCHMARK_CAPTURE(run, queues, stream(1e6, 100, "space", 0.8));
BENCHMARK_CAPTURE(run, queues_ten_million, stream(1e7, 100, "space", 0.8));
BENCHMARK_CAPTURE(run, queues_with_accounts, withAccounts(stream(1e6, 100, "space", 0.8)));
BENCHMARK_CAPTURE(run, wide, stream(1e6, 1000, "time", 0.9));
BENCHMARK_CAPTURE(run, crowded, stream(1e6, 50, "time", 0));
BENCHMARK_CAPTURE(simgrid, queues, "queues")->Iterations(1);
BENCHMARK_CAPTURE(simgrid, wide, "wide")->Iterations(1);
BENCHMARK_CAPTURE(run, hosts_most_free, manyHosts("most-free"));
BENCHMARK_CAPTURE(run, hosts_first_fit, manyHosts("first-fit"));
BENCHMARK_CAPTURE(run, hosts_best_fit, manyHosts("best-fit"));
BENCHMARK_CAPTURE(run, hosts_least_power, manyHosts("least-power"));
BENCHMARK_CAPTURE(run, min_min, stream(1e4, 100, "space", 0, "min-min"));
BENCHMARK_CAPTURE(run, least_connections_100_vms,
                  stream(2e5, 100, "space", 0.9, "least-connections"));
BENCHMARK_CAPTURE(run, least_connections_10000_vms,
                  stream(2e5, 10'000, "space", 0.9, "least-connections"));
BENCHMARK_CAPTURE(run, olb_100_vms, stream(2e5, 100, "space", 0.9, "olb"));
BENCHMARK_CAPTURE(run, olb_10000_vms, stream(2e5, 10'000, "space", 0.9, "olb"));
BENCHMARK_CAPTURE(run, lua_mct,
                  stream(1e5, 20, "space", 0.9, "{kind: script, file: script-mct.lua}"));
BENCHMARK_CAPTURE(growth, stranded, stranded)->Arg(50'000)->Arg(500'000);
BENCHMARK_CAPTURE(growth, backfill, backfill)->Arg(20'000)->Arg(200'000);
BENCHMARK_CAPTURE(growth, heft_bag, heftBag)->Arg(10'000)->Arg(100'000);
BENCHMARK_CAPTURE(growth, anneal_online, annealOnline)->Arg(1000)->Arg(10'000);
BENCHMARK_CAPTURE(growth, queue_on_spot_vms, queueOnSpotVms)->Arg(40'000)->Arg(400'000);
BENCHMARK_CAPTURE(growth, heft_on_spot_vms, heftOnSpotVms)->Arg(4000)->Arg(40'000);
BENCHMARK(sweep)->Arg(1)->Arg(2)->UseRealTime();
BENCHMARK(evaluator)->Unit(benchmark::kMicrosecond);
