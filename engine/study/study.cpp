#include "engine/study/study.hpp"

#include "engine/core/cancel.hpp"
#include "engine/core/parallel.hpp"
#include "engine/study/differences.hpp"

#include <fmt/format.h>

#include <chrono>
#include <cmath>
#include <utility>

namespace lotka {
namespace {

using Clock = std::chrono::steady_clock;

double secondsSince(Clock::time_point start) {
    return std::chrono::duration<double>(Clock::now() - start).count();
}

class ProgressMeter {
public:
    ProgressMeter(std::size_t runs, const StudyOptions& options)
        : options_(options), total_(runs) {}

    /// A run has advanced by `share` of itself.
    void advance(double share, bool ended) {
        if (!options_.progress)
            return;
        const std::scoped_lock lock(mutex_);
        work_ += share;
        done_ += ended ? 1 : 0;
        const double elapsed_s = secondsSince(start_);
        if (elapsed_s < reported_s_ + 0.1)
            return;
        reported_s_ = elapsed_s;
        options_.progress({done_, total_,
                           work_ > 0
                               ? elapsed_s * std::max(0.0, static_cast<double>(total_) / work_ - 1)
                               : absent});
    }

private:
    const StudyOptions& options_;
    std::size_t total_;
    Clock::time_point start_ = Clock::now();
    std::mutex mutex_;
    std::size_t done_ = 0;
    double work_ = 0;
    double reported_s_ = 0;
};

/// Nothing if it was stopped.
std::optional<Run> attempt(const Study& study, std::size_t number, const StudyOptions& options,
                           ProgressMeter& meter) {
    const std::size_t cases = study.design.cases();
    Run run{number % cases, number / cases};
    // Timelines get coarser in a large sweep, so that together they stay small.
    const std::size_t samples =
        run.replication < study.timelines ? std::clamp<std::size_t>(40'000 / cases, 50, 1000) : 0;
    double reported = 0;
    const auto observer = [&](const Results&, double done) {
        if (done > reported + 0.01)
            meter.advance(done - std::exchange(reported, done), false);
    };
    const auto start = Clock::now();
    try {
        throwIfStopped(options.stop);
        if (const auto refusal = study.refusals.find(run.case_index);
            refusal != study.refusals.end())
            throw InputError({}, refusal->second);
        run.results = simulate(study.cases[run.case_index],
                               {run.replication,
                                {samples, options.cloudlets ? SIZE_MAX : 0, false, study.accounts},
                                options.stop,
                                observer});
    } catch (const Cancelled&) {
        return std::nullopt;
    } catch (const std::exception& error) {
        run.failure = error.what();
        run.failed_on_input = dynamic_cast<const InputError*>(&error) != nullptr;
    }
    if (run.replication > 0) { // Beyond the first, only the timeline and the search are wanted.
        run.results.decisions = {};
        run.results.distribution = {};
        run.results.vm_migrations = {};
        run.results.hosts = {};
    }
    run.results.metrics.wall_s = secondsSince(start);
    meter.advance(1 - reported, true);
    return run;
}

} // namespace

std::vector<std::string> recordedNames(std::span<const Run> runs) {
    std::set<std::string> names;
    for (const Run& run : runs)
        for (const auto& [name, mean] : run.results.metrics.recorded.entries())
            names.insert(name);
    return {names.begin(), names.end()};
}

std::string Progress::text() const {
    std::string line = fmt::format("run {} of {}", std::min(done + 1, total), total);
    if (!std::isnan(seconds_left))
        line += seconds_left < 100 ? fmt::format(", about {:.0f} s left", std::ceil(seconds_left))
                                   : fmt::format(", about {:.0f} min left", seconds_left / 60);
    return line;
}

StudyResults runStudy(const Study& study, const StudyOptions& options) {
    const Design& design = study.design;
    const std::size_t first = options.shard.first(design.runs());
    std::vector<std::optional<Run>> runs(options.shard.size(design.runs()));
    // The numbers of the runs to do, with those that would be the same together.
    std::map<std::size_t, std::vector<std::size_t>> by_original;
    std::size_t wanted = 0;
    for (std::size_t number = first; number < first + runs.size(); ++number) {
        if (options.is_done && options.is_done(number))
            continue;
        const std::size_t i = number % design.cases();
        by_original[number - i + (i < study.originals.size() ? study.originals[i] : i)].push_back(
            number);
        ++wanted;
    }
    std::vector<const std::vector<std::size_t>*> work;
    for (const auto& [original, numbers] : by_original)
        work.push_back(&numbers);

    StudyResults results{.design = design,
                         .settings = variantSettings(study.tree, design, study.origin.forWorker()),
                         .currency = currencyOf(study.tree)};
    ProgressMeter meter(wanted, options);
    parallelFor(work.size(), options.jobs, [&](std::size_t i) {
        std::optional<Run> run;
        if (!options.stop.stop_requested())
            run = attempt(study, work[i]->front(), options, meter);
        if (!run)
            return;
        for (const std::size_t number : *work[i]) {
            std::optional<Run>& kept = runs[number - first];
            if (number == work[i]->back()) {
                kept.swap(run);
            } else {
                kept = run;
                meter.advance(1, true);
            }
            kept->case_index = number % design.cases();
            if (options.finished)
                options.finished(*kept);
        }
    });
    results.runs.reserve(wanted);
    for (std::optional<Run>& run : runs)
        if (run)
            results.runs.push_back(std::move(*run));
    results.stopped = results.runs.size() < wanted;
    return results;
}

} // namespace lotka
