#include "engine/tune/gauge.hpp"

#include "engine/core/random.hpp"
#include "engine/tune/trials.hpp"

#include <fmt/ranges.h>

#include <charconv>

namespace lotka::tune {
namespace {

/// The inverse of joining measures with spaces.
Measures measuresIn(std::string_view text) {
    Measures measures;
    for (std::size_t at = 0; at < text.size();)
        at = std::from_chars(&text[at], text.data() + text.size(), measures.emplace_back()).ptr -
             text.data() + 1;
    return measures;
}

} // namespace

/// A search depends only on what its runs measure, so one that is given the same measures again
/// goes the same way.
Measures Gauge::measure(const Scenario& scenario, std::size_t variant, const Setting& setting,
                        std::size_t replication) {
    Checkpoint* checkpoint = options_.checkpoint;
    const std::size_t number =
        checkpoint ? hashOf(fmt::format("{}\n{}{}", variant, spelling(setting), replication)) : 0;
    if (const auto kept = checkpoint ? checkpoint->find(number) : std::nullopt) {
        ++resumed_;
        return measuresIn(*kept);
    }
    const Results results = simulate(scenario, {.replication = replication, .stop = options_.stop});
    Measures measures;
    for (const Metric& metric : metrics_)
        measures.push_back(metric.of(results.metrics));
    if (checkpoint)
        checkpoint->add(number, fmt::format("{}", fmt::join(measures, " ")));
    return measures;
}

void Gauge::report(std::size_t variant, std::size_t done) {
    const double elapsed_s = std::chrono::duration<double>(Clock::now() - start_).count();
    if (!options_.progress || elapsed_s < reported_s_ + 0.1)
        return;
    reported_s_ = elapsed_s;
    const std::size_t resumed = resumed_;
    const double run_s = done > resumed ? elapsed_s / static_cast<double>(done - resumed) : absent;
    options_.progress(variant, {done, runs_, run_s * static_cast<double>(runs_ - done)});
}

} // namespace lotka::tune
