#include "app/cli/figures_command.hpp"
#include "app/document/examples.hpp"
#include "app/pages/design/canvas.hpp"
#include "app/window/main_window.hpp"
#include "app/window/theme.hpp"
#include "engine/core/files/files.hpp"
#include "engine/core/parallel.hpp"
#include "engine/io/results/run_to_folder.hpp"
#include "engine/io/scenario_file.hpp"
#include "engine/io/yaml/yaml.hpp"

#include "widgets/text_table.hpp"

#include <QApplication>
#include <QComboBox>
#include <QLineEdit>
#include <QPushButton>
#include <QSlider>
#include <QTemporaryDir>
#include <QTimer>
#include <QToolButton>
#include <benchmark/benchmark.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <numeric>

namespace {

using namespace lotka;

/// The real window, and the longest that its thread has gone without handling events.
class Bench {
public:
    Bench() {
        window.runner().patience_s = infinity;
        window.files().open(exampleFile(tour_example), false);
        window.resize(1280, 720);
        window.show();
        waitUntil([&] { return window.session().isCurrent(); });
        pulse_.start(1);
        since_pulse_.start();
        QObject::connect(&pulse_, &QTimer::timeout, [this] {
            longest_block_ms =
                std::max(longest_block_ms, static_cast<double>(since_pulse_.restart()));
        });
    }

    /// And for the painting that follows.
    static void waitUntil(const std::function<bool()>& condition) {
        while (!condition())
            QApplication::processEvents(QEventLoop::WaitForMoreEvents);
        QApplication::processEvents();
        QApplication::processEvents();
    }

    void load(double cloudlets) {
        for (const char* key : {"replications", "figures", "tables", "variants"})
            window.document().edit({key}, {});
        window.document().edit({"workload", "0", "arrival", "to_s"}, {});
        window.document().edit({"workload", "0", "count"}, Node::scalar(cloudlets));
    }

    void settle() {
        waitUntil([&] { return !window.isBusy(); });
    }

    void choose(const char* name, int index) {
        auto* box = window.findChild<QComboBox*>(name);
        box->setCurrentIndex(index);
        emit box->activated(index);
        settle();
    }

    void edit(const Path& path, const std::string& yaml) {
        window.document().edit(path, parseYaml(yaml, ""));
    }

    MainWindow window;
    QTemporaryDir folder;
    double longest_block_ms = 0;

private:
    QTimer pulse_;
    QElapsedTimer since_pulse_;
};

void moveSlider(benchmark::State& state, Bench& bench, const char* setting) {
    auto* slider = bench.window.findChild<QWidget*>(setting)->findChild<QSlider*>();
    for ([[maybe_unused]] auto turn : state) {
        slider->setSliderDown(true);
        slider->setValue(slider->maximum() / 5 +
                         (slider->value() + 7) % (slider->maximum() * 3 / 5));
        Bench::waitUntil([&] { return bench.window.session().isCurrent(); });
    }
    state.counters["longest_block_ms"] = bench.longest_block_ms;
}

/// From moving γ on the tour until its four figures are painted: alone (0), with its three
/// other variants overlaid (1), and with a slider that moves all four (2).
void sliderMove(benchmark::State& state) {
    Bench bench;
    bench.choose("company", state.range(0) > 0 ? 1 : 0);
    if (state.range(0) == 2)
        bench.window.session().setEditsOneVariant(false);
    moveSlider(state, bench,
               state.range(0) == 2 ? "policies.scaler.interval_s" : "policies.scaler.gamma");
}

/// From moving γ on the shop until its figures are painted: the call graph (0), or each service's
/// curves and phase plane (1).
void shopSliderMove(benchmark::State& state) {
    Bench bench;
    bench.window.files().open(exampleFile("services-shop.yaml"), false);
    bench.settle();
    bench.choose("view", static_cast<int>(state.range(0)));
    moveSlider(state, bench, "policies.scaler.gamma");
}

/// How many runs a second are shown while γ on the shop is dragged, with a move every 16 ms.
void shopDrag(benchmark::State& state) {
    Bench bench;
    bench.window.files().open(exampleFile("services-shop.yaml"), false);
    bench.settle();
    bench.choose("view", static_cast<int>(state.range(0)));
    auto* slider = bench.window.findChild<QWidget*>("policies.scaler.gamma")->findChild<QSlider*>();
    double runs = 0;
    const Session& session = bench.window.session();
    QObject::connect(&session, &Session::runChanged,
                     [&] { runs += session.run()->isPartial() ? 0 : 1; });
    slider->setSliderDown(true);
    for ([[maybe_unused]] auto turn : state) {
        QElapsedTimer since_move;
        since_move.start();
        slider->setValue(slider->maximum() / 2 + (slider->value() + 1) % (slider->maximum() / 4));
        Bench::waitUntil([&] { return since_move.elapsed() >= 16; });
    }
    state.counters["runs"] = {runs, benchmark::Counter::kIsRate};
}

/// One frame of a million cloudlets, on the figures of scaling (0), of the schedule (1), or of
/// 10,000 hosts (2).
void playback(benchmark::State& state) {
    Bench bench;
    bench.load(1e6);
    if (state.range(0) == 2) {
        bench.edit({"datacenters", "0", "hosts", "0"}, "{count: 10000, pes: 2, mips: 1000}");
        bench.edit({"vms", "0", "count"}, "15000");
        bench.edit({"policies", "scaler"}, "none");
    }
    bench.settle();
    bench.choose("view", static_cast<int>(state.range(0)));
    auto* scrubber = bench.window.findChild<QSlider*>("scrubber");
    for ([[maybe_unused]] auto turn : state) {
        scrubber->setValue((scrubber->value() + 397) % scrubber->maximum());
        Bench::waitUntil([] { return true; });
    }
    state.counters["longest_block_ms"] = bench.longest_block_ms;
}

/// Closing the window in the middle of ten million cloudlets.
void closeDuringARun(benchmark::State& state) {
    for ([[maybe_unused]] auto turn : state) {
        state.PauseTiming();
        auto bench = std::make_unique<Bench>();
        bench->load(1e7);
        Bench::waitUntil([&] { return bench->window.session().run()->isPartial(); });
        state.ResumeTiming();
        bench.reset();
    }
}

/// From an edit until the Design page has been painted and the run has ended.
void designTenThousandHosts(benchmark::State& state) {
    Bench bench;
    bench.window.findChild<QAction*>("Design")->trigger();
    double hosts = 10'000;
    for ([[maybe_unused]] auto turn : state) {
        bench.window.document().edit({"datacenters", "0", "hosts", "0", "count"},
                                     Node::scalar(++hosts));
        bench.settle();
    }
    state.counters["longest_block_ms"] = bench.longest_block_ms;
}

/// One frame of zooming a canvas of 12 sources, 15 VM groups and 10 datacenters of 1,000 hosts,
/// with all its type.
void canvasFrame(benchmark::State& state) {
    Bench bench;
    std::string yaml = "datacenters:\n";
    for (int i = 0; i < 10; ++i)
        yaml += fmt::format("- {{name: d{}, hosts: [{{count: 1000, mips: 1}}]}}\n", i);
    yaml += "vms:\n";
    for (int i = 0; i < 15; ++i)
        yaml += fmt::format("- {{count: 300, mips: 1, datacenter: d{}}}\n", i % 10);
    yaml += "workload:\n";
    for (int i = 0; i < 12; ++i)
        yaml += "- {count: 1000, length_mi: 1}\n";
    bench.window.document().replace(parseYaml(yaml, ""), {});
    bench.window.findChild<QAction*>("Design")->trigger();
    bench.settle();
    auto* canvas = bench.window.findChild<Canvas*>();
    canvas->zoomBy(0.7 / canvas->zoom());
    double factor = 1.01;
    for ([[maybe_unused]] auto turn : state) {
        canvas->zoomBy(std::exchange(factor, 1 / factor));
        canvas->repaint();
    }
}

/// The longest that the window's thread is blocked during `work`.
void block(benchmark::State& state, void (*work)(Bench&)) {
    Bench bench;
    for ([[maybe_unused]] auto turn : state) {
        work(bench);
        bench.settle();
    }
    state.counters["longest_block_ms"] = bench.longest_block_ms;
}

void exportAMillion(Bench& bench) {
    bench.load(1e6);
    bench.window.findChild<QAction*>("Run all")->trigger();
    bench.settle();
    bench.window.runner().exportAll(bench.folder.path().toStdString(), "png",
                                    bench.window.document());
}

/// 1.8 million samples, and 180,000 decisions of the scaler.
void denseTimeline(Bench& bench) {
    const double horizon_s = bench.window.session().run()->results.horizon_s;
    bench.edit({"sample_s"}, exactText(horizon_s / 1.8e6));
    bench.edit({"policies", "scaler", "interval_s"}, exactText(horizon_s / 1.8e5));
}

void endlessScript(Bench& bench) {
    const std::string file = bench.folder.filePath("endless.lua").toStdString();
    writeFile(file, "while true do end");
    bench.edit({"policies", "scaler"}, "{kind: script, file: " + file + "}");
}

void sortTheLongestTable(Bench& bench) {
    bench.load(LiveRun::most_recorded);
    bench.window.findChild<QToolButton*>("show cloudlets")->click();
    bench.settle();
    bench.window.findChild<QTableView*>("cloudlets")->sortByColumn(1, Qt::DescendingOrder);
    bench.settle();
    bench.window.findChild<QLineEdit*>("cloudlet search")->setText("late");
}

void tellAStory(Bench& bench) {
    bench.load(LiveRun::most_recorded);
    bench.settle();
    bench.window.findChild<QToolButton*>("why late")->click();
}

void doesItHold(benchmark::State& state) {
    for ([[maybe_unused]] auto turn : state) {
        state.PauseTiming();
        Bench bench;
        bench.window.findChild<QAction*>("Run all")->trigger();
        bench.settle();
        state.ResumeTiming();
        bench.window.findChild<QPushButton*>("does it hold")->click();
        bench.settle();
    }
}

/// 19,600 cases: shown on Live, run, and shown on Compare.
void largestSweep(Bench& bench) {
    std::vector<int> values(140);
    std::iota(values.begin(), values.end(), 1);
    bench.edit({"workload", "0", "count"}, "20");
    for (const char* key : {"replications", "figures", "tables", "variants"})
        bench.edit({key}, "~");
    bench.edit({"sweep"},
               fmt::format("{{policies.scaler.alpha: [{0}], policies.scaler.gamma: [{0}]}}",
                           fmt::join(values, ",")));
    bench.settle();
    bench.window.findChild<QAction*>("Run all")->trigger();
}

/// Ten figures from the stored results of 10,000 runs, as `lotka figures FOLDER` draws them, or as
/// `lotka report FOLDER` writes them to the file `report`.
void redrawStored(benchmark::State& state, const std::string& report) {
    const QTemporaryDir folder;
    const std::filesystem::path file = folder.filePath("s.yaml").toStdString();
    writeFile(file, R"(replications: 25
datacenters: [{prices: {vm_s: 1}, hosts: [{pes: 99, mips: 9}]}]
vms: [{name: v, mips: 1, sharing: space}]
workload: [{name: w, count: 50, arrival: {kind: poisson, rate_per_s: 3}, length_mi: {kind: exponential, mean: 1}, deadline_s: 3}]
variants: [{name: a}, {set: {policies.scheduler: mct}}, {set: {policies.scheduler: random}}, {set: {policies.scheduler: fcfs}}]
sweep: {vms.v.count: {from: 1, to: 10, step: 1}, vms.v.mips: {from: 1, to: 5.5, step: 0.5}}
figures:
  - {name: a, kind: heatmap, y: cost}
  - {name: b, kind: lines, y: response_mean_s, where: {mips: 1}}
  - {name: c, kind: lines, y: makespan_s, relative_to: a}
  - {name: d, kind: bars, x: v.count, y: wait_mean_s, where: {mips: 2}, significance: true}
  - {name: e, kind: boxes, y: makespan_s, where: {mips: 1}}
  - {name: f, kind: scatter, x: cost, y: sla_violation_rate, front: true}
  - {name: g, kind: cdf, where: {mips: 1, v.count: 4}}
  - {name: h, kind: timeline, y: running, where: {mips: 1, v.count: [2, 4]}}
  - {name: i, kind: bars, x: source, y: response_p95_s, where: {mips: 1, v.count: 4}}
  - {name: j, panels: [{kind: heatmap, y: utilization, where: {variant: a}}, {kind: lines, y: cost, where: {mips: 3}}]}
)");
    runToFolder(loadStudy(file), {coreCount()}, file.parent_path() / "out");
    for ([[maybe_unused]] auto turn : state)
        if (cli::writeFigures({.source = file.parent_path() / "out",
                               .out = report.empty() ? "" : file.parent_path() / report,
                               .is_report = !report.empty()},
                              [] {}) != 0)
            state.SkipWithError("a figure was not drawn");
}

} // namespace

BENCHMARK_CAPTURE(redrawStored, figures, "")->UseRealTime()->Iterations(3);
BENCHMARK_CAPTURE(redrawStored, pdfReport, "report.pdf")->UseRealTime()->Iterations(3);
BENCHMARK_CAPTURE(redrawStored, htmlReport, "report.html")->UseRealTime()->Iterations(3);
BENCHMARK(sliderMove)->DenseRange(0, 2)->UseRealTime();
BENCHMARK(shopSliderMove)->DenseRange(0, 1)->UseRealTime()->Iterations(20);
BENCHMARK(shopDrag)->DenseRange(0, 1)->UseRealTime()->Iterations(200);
BENCHMARK(playback)->DenseRange(0, 2)->UseRealTime()->Iterations(60);
BENCHMARK(closeDuringARun)->UseRealTime()->Iterations(2);
BENCHMARK(designTenThousandHosts)->UseRealTime();
BENCHMARK(canvasFrame)->UseRealTime();

BENCHMARK_CAPTURE(block, exportAMillion, exportAMillion)->UseRealTime()->Iterations(1);
BENCHMARK_CAPTURE(block, denseTimeline, denseTimeline)->UseRealTime()->Iterations(1);
BENCHMARK_CAPTURE(block, endlessScript, endlessScript)->UseRealTime()->Iterations(1);
BENCHMARK_CAPTURE(block, sortTheLongestTable, sortTheLongestTable)->UseRealTime()->Iterations(1);
BENCHMARK_CAPTURE(block, tellAStory, tellAStory)->UseRealTime()->Iterations(1);
BENCHMARK_CAPTURE(block, largestSweep, largestSweep)->UseRealTime()->Iterations(1);
BENCHMARK(doesItHold)->UseRealTime()->Iterations(1);

int main(int argc, char** argv) {
    const QTemporaryDir home;
    for (const char* variable : {"XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_RUNTIME_DIR"})
        qputenv(variable, home.path().toUtf8());
    qputenv("QT_QPA_PLATFORM", "offscreen");
    benchmark::SetDefaultTimeUnit(benchmark::kMillisecond);
    benchmark::Initialize(&argc, argv);
    const QApplication application(argc, argv);
    prepareApplication();
    benchmark::RunSpecifiedBenchmarks();
}
