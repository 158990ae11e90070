#include "app/document/examples.hpp"
#include "app/window/main_window.hpp"
#include "app/window/theme.hpp"
#include "engine/core/files.hpp"
#include "engine/io/scenario_file.hpp"
#include "engine/io/yaml.hpp"

#include <QApplication>
#include <QTemporaryDir>
#include <benchmark/benchmark.h>
#include <fmt/format.h>

#include <numeric>

namespace {

using namespace lotka;

/// The real window, and the longest that its thread has gone without handling events.
class Bench {
public:
    Bench() {
        window.files().open(exampleFile(tour_example), false);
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
        window.document().edit({"workload", "0", "arrival", "to_s"}, {});
        window.document().edit({"workload", "0", "count"}, Node::scalar(cloudlets));
    }

    void settle() {
        waitUntil([&] {
            return !window.session().isBusy() && !window.runner().isBusy() &&
                   !window.findChild<ComparePage*>()->isBusy();
        });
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

/// From moving γ on the tour until its four figures are painted.
void sliderMove(benchmark::State& state) {
    Bench bench;
    auto* slider = bench.window.findChild<QWidget*>("policies.scaler.gamma")->findChild<QSlider*>();
    for ([[maybe_unused]] auto turn : state) {
        slider->setValue((slider->value() + 7) % slider->maximum());
        Bench::waitUntil([&] { return bench.window.session().isCurrent(); });
    }
}

/// One frame of a million cloudlets, on the figures of scaling (0) or of the schedule (1).
void playback(benchmark::State& state) {
    Bench bench;
    bench.load(1e6);
    Bench::waitUntil([&] { return bench.window.session().isCurrent(); });
    bench.window.findChild<QComboBox*>("figures")->setCurrentIndex(
        static_cast<int>(state.range(0)));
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
        Bench::waitUntil([&] { return !bench.window.session().isBusy(); });
    }
    state.counters["longest_block_ms"] = bench.longest_block_ms;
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
    bench.window.runner().exportAll(bench.folder.path().toStdString(), "png");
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
    bench.load(TextTable::most_sorted);
    bench.window.findChild<QTabWidget*>("log")->setCurrentIndex(2);
    bench.settle();
    bench.window.findChild<QTableView*>("cloudlets")->sortByColumn(5, Qt::DescendingOrder);
}

/// 19,600 cases: shown on Live, run, and shown on Compare.
void largestSweep(Bench& bench) {
    std::vector<int> values(140);
    std::iota(values.begin(), values.end(), 1);
    bench.edit({"workload", "0", "count"}, "20");
    bench.edit({"variants"}, "~");
    bench.edit({"sweep"},
               fmt::format("{{policies.scaler.alpha: [{0}], policies.scaler.gamma: [{0}]}}",
                           fmt::join(values, ",")));
    bench.settle();
    bench.window.findChild<QAction*>("Run all")->trigger();
}

} // namespace

BENCHMARK(sliderMove)->UseRealTime();
BENCHMARK(playback)->Arg(0)->Arg(1)->UseRealTime()->Iterations(60);
BENCHMARK(closeDuringARun)->UseRealTime()->Iterations(2);
BENCHMARK(designTenThousandHosts)->UseRealTime();

BENCHMARK_CAPTURE(block, exportAMillion, exportAMillion)->UseRealTime()->Iterations(1);
BENCHMARK_CAPTURE(block, denseTimeline, denseTimeline)->UseRealTime()->Iterations(1);
BENCHMARK_CAPTURE(block, endlessScript, endlessScript)->UseRealTime()->Iterations(1);
BENCHMARK_CAPTURE(block, sortTheLongestTable, sortTheLongestTable)->UseRealTime()->Iterations(1);
BENCHMARK_CAPTURE(block, largestSweep, largestSweep)->UseRealTime()->Iterations(1);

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
