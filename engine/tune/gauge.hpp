#pragma once

#include "engine/io/results/checkpoint.hpp"
#include "engine/tune/aim.hpp"
#include "engine/tune/knob.hpp"

#include <atomic>
#include <chrono>

namespace lotka::tune {

/// How the runs of a tuning or a sensitivity study are made.
struct RunningOptions {
    std::size_t jobs = 1;
    std::stop_token stop;
    /// Called up to ten times a second, on any of the threads but never on two at once.
    std::function<void(std::size_t variant, const Progress&)> progress;
    /// Keeps each run as it ends. A run that it already has is not simulated again.
    Checkpoint* checkpoint = nullptr;
};

/// Measures runs, keeps them in the checkpoint, and reports the progress.
class Gauge {
public:
    Gauge(std::vector<Metric> metrics, const RunningOptions& options, std::size_t runs)
        : metrics_(std::move(metrics)), options_(options), runs_(runs) {}

    /// `scenario` is the variant's with that setting. It is safe on many threads.
    Measures measure(const Scenario& scenario, std::size_t variant, const Setting& setting,
                     std::size_t replication);
    /// Reports that `done` of all the runs are finished. Call it on one thread at a time.
    void report(std::size_t variant, std::size_t done);

private:
    using Clock = std::chrono::steady_clock;

    std::vector<Metric> metrics_;
    const RunningOptions& options_;
    std::size_t runs_;
    Clock::time_point start_ = Clock::now();
    double reported_s_ = 0;
    std::atomic<std::size_t> resumed_ = 0;
};

} // namespace lotka::tune
