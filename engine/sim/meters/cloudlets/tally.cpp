#include "engine/sim/meters/cloudlets/tally.hpp"

#include <algorithm>
#include <functional>

namespace lotka {

[[gnu::noinline]] void Tail::makeRoom() {
    if (held_ < 2 * kept_)
        return values_.resize(std::min(2 * kept_, 8 * held_ + 16));
    // A sample mostly gives a floor that keeps a little more than enough, without any sorting.
    std::vector<double> sample;
    for (std::size_t i = 0; i < values_.size(); i += 64)
        sample.push_back(values_[i]);
    const auto guess = sample.begin() + std::ssize(sample) * 4 / 9;
    std::ranges::nth_element(sample, guess);
    std::size_t above = 0;
    for (double& held : values_) { // Without a branch, which would be a toss-up.
        const bool stays = held > *guess;
        std::swap(held, values_[above]);
        above += stays ? 1 : 0;
    }
    if (above >= kept_ && 2 * above <= 3 * kept_) {
        floor_ = *guess;
        held_ = above;
        return;
    }
    const auto last_kept = values_.begin() + static_cast<std::ptrdiff_t>(kept_ - 1);
    std::nth_element(values_.begin(), last_kept, values_.end(), std::greater<>());
    floor_ = *last_kept;
    held_ = kept_;
}

double Tail::percentile(std::size_t percent) {
    const std::size_t rank = (count_ * percent + 99) / 100;
    const auto value = values_.begin() + static_cast<std::ptrdiff_t>(count_ - rank);
    values_.resize(held_);
    std::nth_element(values_.begin(), value, values_.end(), std::greater<>());
    return *value;
}

void Tally::turnAway(Status status, double arrival_s, double wait_s, bool is_excused) {
    ++(status == Status::Rejected ? rejected : unfinished);
    first_arrival_s = std::min(first_arrival_s, arrival_s);
    if (wait_s > 0)
        wait_sum_s = std::max(0.0, wait_sum_s - wait_s);
    excused += is_excused ? 1 : 0;
}

void Tally::measure(const RunState& state, Metrics& metrics) {
    const auto done = static_cast<double>(completed);
    metrics.arrived = static_cast<double>(completed + rejected + unfinished);
    metrics.completed = done;
    metrics.rejected = static_cast<double>(rejected);
    metrics.unfinished = static_cast<double>(unfinished);
    if (const double owed = metrics.arrived - static_cast<double>(excused); owed > 0)
        metrics.served_share = done / owed;
    if (on_time + late > 0)
        metrics.sla_violation_rate =
            static_cast<double>(late) / static_cast<double>(on_time + late);
    const double span_s = state.cut_s     ? *state.cut_s - state.scenario.warmup_s
                          : completed > 0 ? last_finish_s - first_arrival_s
                                          : 0;
    if (span_s > 0 && metrics.arrived > 0)
        metrics.throughput_per_s = done / span_s;
    if (completed == 0)
        return;
    metrics.makespan_s = last_finish_s - first_arrival_s;
    metrics.response_mean_s = response_sum_s / done;
    metrics.response_p95_s = responses.percentile(95);
    metrics.response_p99_s = responses.percentile(99);
    metrics.wait_mean_s = wait_sum_s / done;
    metrics.execution_mean_s = std::max(0.0, response_sum_s - wait_sum_s - back_sum_s) / done;
    if (state.scenario.hasTrips())
        metrics.network_mean_s = (out_sum_s + back_sum_s) / done;
}

} // namespace lotka
